#pragma once

#include "core/base/git.h"
#include "core/checks/integrity/rules.h"

#include <map>

namespace kshelf::integrity {

/// Whether inline code is such a citation: `custom/...` or `tools/...`.
bool citesArtifact(const markdown::CodeSpan& span);

/// Looks for the `custom/...` and `tools/...` paths that pages cite, in the repository and on its branches.
class Artifacts final {
public:
    explicit Artifacts(const Subject& subject);

    enum class BranchScope { Paragraph, Page };
    /// Reports those that are nowhere, and gives how many the page cites.
    std::size_t check(const SourceFile& page, BranchScope scope, Outcome& outcome);

private:
    enum class Presence { Found, Missing, Unknown };
    Presence lookFor(const std::string& path, const Strings& branches, std::string& whyUnknown);
    /// The error says why the branch cannot be looked at.
    const Result<std::string>& commitOf(const std::string& branch);

    std::optional<std::string> m_root;
    Git m_git;
    std::map<std::string, Result<std::string>> m_commits;
};

} // namespace kshelf::integrity
