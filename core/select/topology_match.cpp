#include "core/select/topology_match.h"

#include "core/anatomy/anatomy.h"
#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/kb/links.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace kshelf {
namespace {

const Json& inferenceTable() {
    static const Json table = builtInJson("topology-inference.json");
    return table;
}

/// The first of `values` that one of `patterns` fits. A pattern may end in `*`.
const std::string* firstFitting(const Strings& values, const Json& patterns) {
    const auto found = std::ranges::find_if(values, [&](const std::string& value) {
        return std::ranges::any_of(itemsOf(patterns), [&](const Json& item) {
            const std::string pattern = stringOf(item);
            return pattern.ends_with('*') ? value.starts_with(pattern.substr(0, pattern.size() - 1)) : value == pattern;
        });
    });
    return found != values.end() ? &*found : nullptr;
}

/// What shows that the kernel has the trait; empty if it has not.
std::string signOf(const std::string& trait, const Anatomy& anatomy) {
    const Json& definition = memberOf(inferenceTable(), "traits", trait);
    if (const std::string* call = firstFitting(anatomy.operations, memberOf(definition, "calls")))
        return phrase("calls {}", *call);
    if (const std::string* dtype = firstFitting(anatomy.dtypes, memberOf(definition, "dtypes")))
        return phrase("has {} data", *dtype);
    return {};
}

std::string inferFromKernel(const Json& rule, const Anatomy& anatomy) {
    const Strings forbidden = stringsOf(memberOf(rule, "none"));
    Strings signs;
    for (const std::string& trait : stringsOf(memberOf(rule, "all")))
        signs.push_back(signOf(trait, anatomy));
    if (signs.empty() || contains(signs, "") ||
        std::ranges::any_of(forbidden, [&](const std::string& trait) { return !signOf(trait, anatomy).empty(); }))
        return {};
    const std::string found = boost::join(signs, phrase(" and "));
    return forbidden.empty() ? found : phrase("{} and no matmul, reduction or indexed move", found);
}

/// A kernel that has only some of a topology's traits is of another kind: an fp32 matmul is no quantized one.
bool contradicts(const Json& rule, const Anatomy& anatomy) {
    const Strings traits = stringsOf(memberOf(rule, "all"));
    const auto held = std::ranges::count_if(traits, [&](const auto& trait) { return !signOf(trait, anatomy).empty(); });
    return held > 0 && held < std::ssize(traits);
}

std::string inferFromWords(const std::string& key, const Json& rule, const Strings& rowWords) {
    const auto said = [&](const std::string& word) { return contains(rowWords, word); };
    const bool known = !rule.is_null();
    const Strings wanted = known ? stringsOf(memberOf(rule, "words")) : wordsOf(key);
    if (std::ranges::none_of(wanted, said) || (!known && !std::ranges::all_of(wanted, said)))
        return {};
    return phrase("the row says \"{}\"", known ? *std::ranges::find_if(wanted, said) : boost::join(wanted, " "));
}

TopologyMatch matchOne(const Route& topology, const Strings& rowWords, const SourceFile& source,
                       const std::vector<const Kernel*>& kernels, const std::vector<RelatedPattern>& patterns) {
    TopologyMatch match{.key = topology.key};
    Strings reasons;
    for (const RelatedPattern& related : patterns) {
        if (related.cites() && contains(topology.patterns, related.pattern->path))
            reasons.push_back(
                phrase("the pattern {} links to it", fs::path(related.pattern->path).filename().string()));
    }
    match.cited = !reasons.empty();

    const Json& rule = memberOf(inferenceTable(), "topologies", topology.key);
    for (const Kernel* kernel : kernels) {
        const AnatomyPtr& anatomy = source.anatomyOf(*kernel);
        if (const std::string sign = anatomy ? inferFromKernel(rule, *anatomy) : ""; !sign.empty()) {
            appendOnce(reasons, kernel->name + ' ' + sign);
            appendOnce(match.kernels, kernel->name);
        }
    }
    const std::string words = inferFromWords(topology.key, rule, rowWords);
    if (!words.empty())
        reasons.push_back(words);
    match.inferred = !match.kernels.empty() || !words.empty();
    // Several topologies can route to one pattern, so its link does not outweigh the code.
    if (!match.inferred && std::ranges::any_of(kernels, [&](const Kernel* kernel) {
            const AnatomyPtr& anatomy = source.anatomyOf(*kernel);
            return anatomy && contradicts(rule, *anatomy);
        }))
        match.cited = false;
    match.reason = boost::join(reasons, "; ");
    return match;
}

} // namespace

Strings TopologyMatch::basis() const {
    Strings grounds;
    if (cited)
        grounds.emplace_back("cited");
    if (inferred)
        grounds.emplace_back("inferred");
    return grounds;
}

std::string TopologyMatch::label() const {
    return inferred ? key : phrase("{} (cited only)", key);
}

std::string RelatedPattern::meaning() const {
    return cites() ? phrase("Cites this sample. Where the page and its record differ, the narrower scope holds.")
                   : phrase("Only mentions this sample: the pattern is conceptual, and the sample may not cover it.");
}

std::map<std::string, std::vector<RelatedPattern>> patternsByLinkedFile(const Snapshot& snapshot) {
    std::map<std::string, std::vector<RelatedPattern>> linked;
    for (const Pattern& pattern : snapshot.patterns()) {
        RelatedPattern related{.pattern = &pattern, .records = snapshot.recordsOf(pattern)};
        const SourcePtr page = snapshot.file(pattern.path);
        for (const markdown::Link& link : page->page().links) {
            const LinkEnd destination = followLink(snapshot, pattern.path, link.target);
            if (destination.kind == LinkEnd::Kind::External)
                continue;
            auto& patterns = linked[destination.path];
            related.line = link.line;
            if (patterns.empty() || patterns.back().pattern != &pattern)
                patterns.push_back(related);
        }
    }
    return linked;
}

std::vector<TopologyMatch> matchTopologies(const TopologyMap& map, const std::string& technique,
                                           const SourceFile& source, const std::vector<const Kernel*>& kernels,
                                           const std::vector<RelatedPattern>& patterns) {
    const Strings rowWords = wordsOf(technique);
    std::vector<TopologyMatch> matches;
    for (const Route& topology : map.topologies) {
        if (TopologyMatch match = matchOne(topology, rowWords, source, kernels, patterns);
            match.cited || match.inferred)
            matches.push_back(std::move(match));
    }
    return matches;
}

} // namespace kshelf
