#include "core/select/sample_words.h"

#include "core/anatomy/anatomy.h"
#include "core/base/paths.h"
#include "core/base/regex.h"
#include "core/kernel/dtype.h"
#include "core/kernel/highlight.h"
#include "core/select/sample.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf {
namespace {

using Closeness = WordText::Closeness;

/// How a word matches within one place, from worst to best.
enum class Likeness { AliasInside, Inside, Alias, Start, Whole, Exact, Count };

WordHit hitAt(FoundIn place, Likeness likeness) {
    return {place, static_cast<int>(place) * static_cast<int>(Likeness::Count) + static_cast<int>(likeness)};
}

WordHit hitIn(const WordText& text, FoundIn place, const Sought& word) {
    const Closeness closeness = text.find(word.typed);
    if (closeness >= Closeness::Start)
        return hitAt(place, closeness == Closeness::Whole ? Likeness::Whole : Likeness::Start);
    // An alias must be a whole word, or "UB" would be found in "cube". Only names run words together: `l2norm`.
    constexpr std::size_t shortestInside = 4;
    bool aliasInside = false;
    for (const WordText& alias : word.aliases) {
        const Closeness found = text.find(alias);
        if (found == Closeness::Whole)
            return hitAt(place, Likeness::Alias);
        aliasInside = aliasInside || (found != Closeness::None && alias.letters().size() >= shortestInside);
    }
    // A short word is part of too many others, as `rms` is of `norms`, to be looked for in more than names.
    const bool isShort = word.typed.letters().size() < shortestInside;
    if (closeness == Closeness::Inside && place != FoundIn::Comment && (!isShort || place >= FoundIn::Helper))
        return hitAt(place, Likeness::Inside);
    return aliasInside && place >= FoundIn::Helper ? hitAt(place, Likeness::AliasInside) : WordHit();
}

/// The comment lines just above the definition, and the comments and docstrings in it.
std::string commentsOf(const SourceFile& source, const Kernel& kernel) {
    const std::string_view text = source.text();
    Span span =
        source.code()->statements[kernel.function != nullptr ? kernel.functionStatement : kernel.statement].span;
    const auto startOfLine = [&](std::size_t at) { return at == 0 ? 0 : text.rfind('\n', at - 1) + 1; };
    for (span.begin = startOfLine(span.begin); span.begin > 0; span.begin = startOfLine(span.begin - 1)) {
        const std::string_view above = trimStart(Span{startOfLine(span.begin - 1), span.begin}.in(text));
        if (!above.starts_with(kernel.function != nullptr ? "#" : "//"))
            break;
    }
    span.end = std::min(text.find('\n', span.end), text.size());
    std::string comments;
    const std::string_view code = span.in(text);
    for (const python::StyledSpan& styled : highlightFile(source.path(), code)) {
        const std::string_view words = styled.span.in(code);
        if (styled.style == python::Style::Comment || words.starts_with(R"(""")") || words.starts_with("'''"))
            comments.append(words).append("\n");
    }
    return comments;
}

std::string helpersOf(const SourceFile& source, const Kernel& kernel) {
    Strings names{kernel.factory};
    if (const AnatomyPtr& anatomy = source.anatomyOf(kernel)) {
        for (const ir::Call& call : anatomy->function->calls)
            appendOnce(names, call.name);
    }
    return boost::join(names, "\n");
}

/// `kernel` is null for a file that has none.
std::string topologiesOf(const Sample& sample, const Kernel* kernel) {
    Strings keys;
    for (const TopologyMatch& match : sample.topologies) {
        if (kernel == nullptr || match.holdsOf(*kernel))
            keys.push_back(match.key);
    }
    return boost::join(keys, "\n");
}

} // namespace

Sought::Sought(const std::string& word, const std::vector<Term>& terms)
    : text(word), dtype(knownDtype(word)), typed(word) {
    for (const std::string& alias : aliasesOf(word, terms))
        aliases.emplace_back(alias);
}

SampleWords::SampleWords(const Sample& sample) : m_path(lower(sample.path())), m_dtypes(sample.dtypes) {
    static const std::vector<Term> none;
    static const Regex suffix("(?i)_(k|kernel)$");
    m_terms = sample.snapshot ? &sample.snapshot->derived<Glossary>().terms : &none;
    // Not the folders that all samples share, nor the state: "validated" would then find a stale row.
    const fs::path path = sample.path();
    m_row = WordText(sample.technique + '\n' + (path.parent_path().filename() / path.filename()).generic_string());
    for (const Kernel* kernel : sample.kernels)
        m_kernels.push_back({WordText(kernel->name), WordText(suffix.replaced(kernel->name, "")).letters(),
                             WordText(helpersOf(*sample.source, *kernel)), WordText(topologiesOf(sample, kernel)),
                             WordText(commentsOf(*sample.source, *kernel))});
    m_kernels.push_back({.topologies = WordText(sample.kernels.empty() ? topologiesOf(sample, nullptr) : "")});
}

std::vector<WordHit> SampleWords::find(const Sought& word) const {
    const auto better = [](const WordHit& a, const WordHit& b) { return a.score >= b.score ? a : b; };
    std::vector<WordHit> hits;
    hits.reserve(m_kernels.size());
    for (const KernelWords& kernel : m_kernels)
        hits.push_back(kernel.subject == word.typed.letters() ? hitAt(FoundIn::Name, Likeness::Exact)
                                                              : better(hitIn(kernel.name, FoundIn::Name, word),
                                                                       hitIn(kernel.helpers, FoundIn::Helper, word)));
    // A row and a file name list what the file holds. A word of theirs that names one kernel is not about the others.
    const bool namesKernel = std::ranges::any_of(hits, [](const WordHit& hit) { return hit.score > 0; });
    const bool holdsOfAll =
        std::ranges::any_of(
            m_dtypes, [&](const std::string& dtype) { return dtype == word.dtype || dtype.starts_with(word.text); }) ||
        (boost::contains(word.text, "/") && boost::contains(m_path, word.text));
    const WordHit inRow = holdsOfAll    ? hitAt(FoundIn::Row, Likeness::Whole)
                          : namesKernel ? WordHit()
                                        : hitIn(m_row, FoundIn::Row, word);
    for (std::size_t at = 0; at < hits.size(); ++at) {
        hits[at] = better(hits[at], inRow);
        if (hits[at].score == 0)
            hits[at] = hitIn(m_kernels[at].topologies, FoundIn::Topology, word);
        if (hits[at].score == 0)
            hits[at] = hitIn(m_kernels[at].comments, FoundIn::Comment, word);
    }
    return hits;
}

} // namespace kshelf
