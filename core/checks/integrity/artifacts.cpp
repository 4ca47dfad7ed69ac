#include "core/checks/integrity/artifacts.h"

#include "core/base/files.h"

#include <boost/algorithm/string/join.hpp>

namespace kshelf::integrity {
namespace {

/// `a/{b,c}.py` names both files.
Strings expanded(const std::string& citation) {
    constexpr std::size_t most = 256;
    Strings paths{citation};
    for (std::size_t i = 0; i < paths.size() && paths.size() < most;) {
        const std::string path = paths[i];
        const auto open = path.find('{');
        const auto close = path.find('}', open);
        if (close == std::string::npos) {
            ++i;
            continue;
        }
        paths.erase(paths.begin() + static_cast<std::ptrdiff_t>(i));
        for (const std::string_view choice : split(std::string_view(path).substr(open + 1, close - open - 1), ','))
            paths.push_back(path.substr(0, open).append(choice).append(path, close + 1));
    }
    return paths;
}

/// From one blank line to the next, so the items of a list share the sentence that leads into it.
LineRange blockAround(LineRange range, const LineIndex& lines) {
    while (range.first > 1 && !trim(lines.text(range.first - 1)).empty())
        --range.first;
    while (range.last < lines.count() && !trim(lines.text(range.last + 1)).empty())
        ++range.last;
    return range;
}

Strings branchesIn(std::string_view text) {
    static const Regex branch(R"(on\s+branch\s+`([^`]+)`)");
    Strings names;
    for (const Strings& match : branch.all(text))
        appendOnce(names, match[1]);
    return names;
}

} // namespace

Artifacts::Artifacts(const Subject& subject)
    : m_root(subject.repository() ? std::optional(joinPath(subject.snapshot().folder(), *subject.repository()))
                                  : std::nullopt),
      m_git(m_root.value_or("")) {}

Artifacts::Presence Artifacts::lookFor(const std::string& path, const Strings& branches, std::string& whyUnknown) {
    if (!m_root) {
        whyUnknown = noRepository();
        return Presence::Unknown;
    }
    if (leavesFolder(path))
        return Presence::Missing;
    if (!realPath(joinPath(*m_root, path)).empty())
        return Presence::Found;
    Presence presence = Presence::Missing;
    for (const std::string& branch : branches) {
        const auto held =
            commitOf(branch).and_then([&](const std::string& commit) { return m_git.holds(commit, path); });
        if (held && *held)
            return Presence::Found;
        if (!held) {
            whyUnknown = held.error().cause;
            presence = Presence::Unknown;
        }
    }
    return presence;
}

const Result<std::string>& Artifacts::commitOf(const std::string& branch) {
    // The name comes from a page. Anything else could be a search through the history.
    static const Regex plainName(R"(^(?!.*\.\.)\w[\w./+#-]*\z)");
    const auto [known, isNew] = m_commits.try_emplace(branch);
    Result<std::string>& commit = known->second;
    if (isNew && plainName.finds(branch) && m_git.hasRepository())
        commit = m_git.commitOf(branch);
    if (commit && commit->empty())
        commit = badInput(phrase("the branch \"{}\" is not in this clone", branch));
    return commit;
}

bool citesArtifact(const markdown::CodeSpan& span) {
    static const Regex artifact(R"(^(?:custom|tools)/[\w./{},-]+$)");
    return artifact.finds(span.text);
}

std::size_t Artifacts::check(const SourceFile& page, BranchScope scope, Outcome& outcome) {
    std::size_t cited = 0;
    const LineIndex lines(page.text());
    LineRange block; // where `branches` were found
    Strings branches;
    for (const markdown::CodeSpan& span : page.page().pathSpans) {
        if (!citesArtifact(span))
            continue;
        ++cited;
        if (!block.holds(span.paragraph.first)) {
            block = scope == BranchScope::Page ? LineRange{1, lines.count()} : blockAround(span.paragraph, lines);
            branches = branchesIn(Span{lines.span(block.first).begin, lines.span(block.last).end}.in(page.text()));
        }
        Strings missing;
        for (const std::string& path : expanded(span.text)) {
            std::string why;
            const Presence presence = lookFor(joinPath("", path), branches, why);
            if (presence == Presence::Missing)
                missing.push_back(path);
            if (presence == Presence::Unknown && !std::exchange(outcome.inconclusive, true))
                outcome.skipped = why;
        }
        if (!missing.empty())
            reportAtWords(page, '`' + span.text + '`', span.paragraph.first, outcome,
                          branches.empty() ? phrase("`{}` is not in the repository, and no branch is named for it",
                                                    boost::join(missing, "`, `"))
                                           : phrase("`{}` is neither in the repository nor on the branch {}",
                                                    boost::join(missing, "`, `"), boost::join(branches, ", ")));
    }
    return cited;
}

} // namespace kshelf::integrity
