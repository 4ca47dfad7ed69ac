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
std::string_view blockAround(LineRange range, const LineIndex& lines, std::string_view text) {
    while (range.first > 1 && !trim(lines.text(range.first - 1)).empty())
        --range.first;
    while (range.last < lines.count() && !trim(lines.text(range.last + 1)).empty())
        ++range.last;
    return Span{lines.span(range.first).begin, lines.span(range.last).end}.in(text);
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
        if (!m_availability)
            m_availability = m_git.availability();
        if (!m_commits.contains(branch))
            m_commits[branch] = *m_availability ? m_git.commitOf(branch) : std::string();
        if (!m_commits[branch].empty() && m_git.holds(m_commits[branch], path))
            return Presence::Found;
        if (m_commits[branch].empty()) {
            whyUnknown = *m_availability ? phrase("the branch \"{}\" is not in this clone", branch)
                                         : m_availability->error().cause;
            presence = Presence::Unknown;
        }
    }
    return presence;
}

std::size_t Artifacts::check(const SourceFile& page, BranchScope scope, Outcome& outcome) {
    static const Regex artifact(R"(^(?:custom|tools)/[\w./{},-]+$)");
    std::size_t cited = 0;
    for (const markdown::CodeSpan& span : page.page().pathSpans) {
        if ((!span.text.starts_with("custom/") && !span.text.starts_with("tools/")) || !artifact.finds(span.text))
            continue;
        ++cited;
        const Strings branches =
            branchesIn(scope == BranchScope::Page ? page.text()
                                                  : blockAround(span.paragraph, LineIndex(page.text()), page.text()));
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
