#include "core/deliver/workspace/status.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/sha256.h"
#include "core/deliver/audit/open_todo.h"
#include "core/deliver/project_files.h"
#include "core/deliver/selection_file.h"
#include "core/deliver/workspace/checks.h"
#include "core/deliver/workspace/edit_notes.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <map>

namespace kshelf {
namespace {

std::string operatorOf(const std::string& path) {
    const auto parts = split(path, '/');
    if (parts.size() > 2 && parts[0] == operatorsFolder)
        return std::string(parts[1]);
    const bool inPackage = parts.size() > 1 && parts[0].ends_with(packageSuffix);
    return inPackage ? std::string(parts[0].substr(0, parts[0].size() - packageSuffix.size())) : std::string();
}

/// By operator. They are of the content, so that a save that changes nothing leaves a test's result standing.
std::map<std::string, std::string> sourceVersions(const std::string& folder, const Strings& paths) {
    std::map<std::string, std::string> versions;
    for (const std::string& path : paths) {
        if (extensionOf(path) == "py")
            versions[operatorOf(path)] += path + sha256(readBytes(joinPath(folder, path), path).value_or(""));
    }
    return versions;
}

std::string whyNoFolder(const std::string& path) {
    return pathExists(path) ? phrase("is no folder") : phrase("no such file or folder");
}

} // namespace

const char* sourceName(ExportStatus::Source source) {
    constexpr std::array names{"unchanged", "changed", "gone", "untracked", "unknown"};
    return names.at(static_cast<std::size_t>(source));
}

std::string ExportStatus::describe() const {
    Strings words;
    if (edited)
        words.push_back(phrase("edited here"));
    if (source == Source::Unknown)
        words.push_back(phrase("source unknown: {}", whyUnknown));
    else if (source != Source::Unchanged)
        words.push_back(source == Source::Changed ? phrase("changed upstream")
                        : source == Source::Gone  ? phrase("gone upstream")
                                                  : phrase("its source is in no knowledge base"));
    return words.empty() ? phrase("unchanged") : boost::join(words, ", ");
}

std::string SelectionStatus::describe() const {
    if (!checked)
        return phrase("not checked: {}", noKnowledgeBaseOpen());
    if (!valid)
        return phrase("not valid");
    return boost::join(Strings{phrase("valid"), complete ? phrase("complete") : phrase("incomplete"),
                               fresh ? phrase("fresh") : phrase("stale")},
                       ", ");
}

std::string SelectionStatus::describeUsage() const {
    return usagePath.empty() ? phrase("not written yet")
           : usageHolds      ? phrase("covers every selected page")
                             : phrase("has errors");
}

std::string OperatorStatus::title() const {
    return name.empty() ? phrase("Other exports") : name;
}

Strings OperatorStatus::paths() const {
    Strings all;
    for (const AuditedFile& file : files)
        appendOnce(all, file.source->path());
    for (const ExportStatus& each : exports)
        appendOnce(all, each.path);
    for (const SelectionStatus& each : selections) {
        appendOnce(all, each.path);
        if (!each.usagePath.empty())
            appendOnce(all, each.usagePath);
    }
    for (const Finding& finding : findings)
        appendOnce(all, finding.path);
    return all;
}

Findings OperatorStatus::concerns() const {
    Findings found = findings;
    std::erase_if(found, isEditNote);
    return found;
}

std::size_t OperatorStatus::openTodos() const {
    return std::ranges::count(findings, openTodoRule().name, &Finding::rule);
}

std::string OperatorStatus::describeTodos() const {
    return openTodos() > 0 ? phrase("{} open", openTodos()) : phrase("none open");
}

Strings OperatorStatus::testFiles() const {
    Strings paths;
    bool isPypto = !wrappers.empty();
    for (const AuditedFile& file : files) {
        const std::string& path = file.source->path();
        isPypto = isPypto || file.lacksWrapper;
        if (fs::path(path).filename().string().starts_with("test_") && extensionOf(path) == "py")
            paths.push_back(path);
    }
    return isPypto ? paths : Strings();
}

Findings OperatorStatus::auditFindings() const {
    Rules own = statusRules();
    own.push_back(openTodoRule());
    Findings audited = findings;
    std::erase_if(audited, [&](const Finding& finding) {
        return std::ranges::any_of(own, [&](const Rule& rule) { return rule.name == finding.rule; });
    });
    return audited;
}

std::string OperatorStatus::describeAudit() const {
    const Findings audited = auditFindings();
    if (const std::size_t count = audited.size() - countOf(audited, Severity::Note); count > 0)
        return phrase("findings: {}", count);
    return wrappers.empty() ? phrase("no PyPTO-Pro wrapper was found, so none was audited")
                            : phrase("`{}` keeps to the boundary", boost::join(wrappers, "`, `"));
}

Rules statusRules() {
    Rules rules = workspace::selectionRules();
    std::ranges::copy(workspace::usageRules(), std::back_inserter(rules));
    std::ranges::copy(workspace::exportRules(), std::back_inserter(rules));
    return rules;
}

Result<WorkspaceStatus> statusOf(const std::string& folder, const Shelves& shelves, const AuditOptions& options,
                                 Progress* progress) {
    const SnapshotPtr& snapshot = leadingShelf(shelves).snapshot;
    if (!isFolder(folder))
        return badInput(whyNoFolder(folder), folder);
    const ProjectFiles files = projectFiles(folder);
    if (!files.complete)
        return badInput(phrase("holds too many files to list them all"), folder);
    if (const auto own = std::ranges::find(files.unreadable, ".", &Error::path); own != files.unreadable.end())
        return badInput(own->cause, folder);
    workspace::Inspection inspection{.folder = folder, .snapshot = snapshot, .paths = files.paths, .shelves = shelves};
    for (const Rule& rule : statusRules())
        inspection.outcomes.push_back({rule});
    std::map<std::string, OperatorStatus> operators;
    Strings audited;
    std::map<std::string, std::string> versions = sourceVersions(folder, files.paths);
    for (const std::string& path : files.paths) {
        const std::string name = operatorOf(path);
        auto exported = isSourcePath(path) ? workspace::inspectExport(inspection, path) : std::nullopt;
        // A source that cannot be read may be an export. The audit reports it.
        if (name.empty() && isSourcePath(path) && !exported && !readText(joinPath(folder, path), path))
            audited.push_back(path);
        if (name.empty() && !exported)
            continue;
        OperatorStatus& op = operators[name];
        appendOnce(audited, name.empty() ? path : path.substr(0, path.find('/')));
        if (exported)
            op.exports.push_back(std::move(*exported));
        if (fs::path(path).filename().string() == selectionFileName(snapshot->map()))
            op.selections.push_back(workspace::inspectSelection(inspection, path));
        else if (fs::path(path).filename().string() == usageFileName(snapshot->map()) &&
                 !contains(files.paths,
                           joinPath(fs::path(path).parent_path().string(), selectionFileName(snapshot->map()))))
            inspection.outcome("usage-shape").report(path, 0, 0, phrase("has no selection file beside it"));
    }
    for (const Error& problem : files.unreadable) {
        operators[operatorOf(problem.path + '/')].isListed = false;
        if (!contains(audited, problem.path.substr(0, problem.path.find('/'))))
            audited.push_back(problem.path);
    }
    const Audit audit = auditPaths(audited, folder, options, progress);
    WorkspaceStatus status{.folder = folder, .outcomes = std::move(inspection.outcomes)};
    std::ranges::copy(audit.outcomes, std::back_inserter(status.outcomes));
    for (const AuditedFile& file : audit.files) {
        OperatorStatus& op = operators[operatorOf(file.source->path())];
        std::ranges::copy(file.wrappers, std::back_inserter(op.wrappers));
        op.files.push_back(file);
    }
    for (Finding& finding : findingsOf(status.outcomes)) {
        const std::string name = operatorOf(finding.path + (isFolder(joinPath(folder, finding.path)) ? "/" : ""));
        operators[name].findings.push_back(std::move(finding));
    }
    for (auto& [name, op] : operators) {
        op.name = name;
        op.version = sha256(versions[name] + versions[""]);
        status.operators.push_back(std::move(op));
    }
    std::stable_partition(status.operators.begin(), status.operators.end(),
                          [](const OperatorStatus& op) { return !op.name.empty(); });
    return status;
}

std::string workspaceVersion(const std::string& folder) {
    std::string versions = isFolder(folder) ? "folder" : "";
    for (const std::string& path : projectFiles(folder).paths)
        versions.append(path).append(isSourcePath(path) || isOneOf(extensionOf(path), {"json", "txt", "h"})
                                         ? versionOf(joinPath(folder, path))
                                         : "");
    return sha256(versions);
}

} // namespace kshelf
