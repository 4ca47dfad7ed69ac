#include "core/deliver/audit/audit.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/work.h"
#include "core/checks/kernel/kernel_checks.h"
#include "core/deliver/audit/open_todo.h"
#include "core/deliver/audit/package_audit.h"
#include "core/deliver/project_files.h"
#include "core/kernel/languages.h"
#include "core/kernel/unparsed_file.h"
#include "core/python/semantic/model.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <map>

namespace kshelf {
namespace {

Rule unreadableSource() {
    return {.name = "unreadable-source",
            .summary = phrase("A source file cannot be read or parsed."),
            .reason = phrase("Nothing can be said about such a file, so it must not pass in silence."),
            .remedy = phrase("Correct the file, and audit again.")};
}

struct Task {
    std::string path;
    bool named = false;
    SourcePtr source;
    std::optional<Result<WrapperAudit>> result; ///< Nothing for a file that is of no concern.
};

std::string onDisk(const std::string& folder, const std::string& path) {
    return joinPath(absolutePath(folder.empty() ? "." : folder), path);
}

void performOnPackageFile(Task& task) {
    const SourceFile& file = *task.source;
    const bool isSource = isCppPath(task.path);
    const bool concernsUs =
        isSource ? extensionOf(task.path) == "asc" || !file.code() || !file.code()->kernels().empty()
                 : boost::contains(file.text(), "ASC") || boost::contains(lower(file.text()), "ascendc_library");
    if (!task.named && !concernsUs && file.problem() == nullptr)
        return;
    const Error* problem = isSource && !file.code() ? &file.code().error() : file.problem();
    task.result = problem != nullptr ? Result<WrapperAudit>(Failure(*problem)) : WrapperAudit();
}

/// Why the file was not audited, or else its syntax errors, around which it was.
std::vector<Error> problemsOf(const Task& task) {
    if (!*task.result)
        return {task.result->error()};
    return isPackageFile(task.path) ? std::vector<Error>() : task.source->code()->model->module().syntaxErrors;
}

void perform(Task& task, const std::string& folder, const AuditOptions& options) {
    const std::string diskPath = onDisk(folder, task.path);
    if (!task.source)
        task.source = std::make_shared<const SourceFile>(task.path, readText(diskPath, task.path));
    if (isPackageFile(task.path))
        return performOnPackageFile(task);
    task.result = auditWrappers(*task.source, options.profile, diskPath);
    if (!task.named && operatorAt(diskPath).empty() && problemsOf(task).empty() && !(*task.result)->holdsKernelCode)
        task.result.reset();
}

void reportProblems(const Task& task, const std::string& folder, Audit& audit, Outcome& unreadable) {
    const std::vector<Error> problems = problemsOf(task);
    if (problems.empty())
        return;
    const bool mayMatter = task.named || !operatorAt(onDisk(folder, task.path)).empty() ||
                           task.source->problem() != nullptr || showsKernelCode(task.source->text(), task.path);
    for (const Error& problem : problems)
        unreadable.report(task.path, problem.line, 0, problem.cause).severity =
            mayMatter ? Severity::Error : Severity::Warning;
    if (task.named)
        audit.unreadable.push_back(problems.front());
}

void addTo(Outcomes& outcomes, const Outcomes& more) {
    for (const Outcome& outcome : more) {
        if (const auto known = std::ranges::find_if(
                outcomes, [&](const Outcome& each) { return each.rule.name == outcome.rule.name; });
            known != outcomes.end())
            known->merge(outcome);
        else
            outcomes.push_back(outcome);
    }
}

std::vector<Task> tasksFor(const Strings& paths, const std::string& folder, Audit& audit, Outcome& unreadable) {
    std::map<std::string, Task> byPath;
    for (const std::string& path : paths) {
        if (!isFolder(onDisk(folder, path))) {
            byPath[joinPath("", path)] = {.path = joinPath("", path), .named = true};
            continue;
        }
        const ProjectFiles files = projectFiles(onDisk(folder, path));
        if (!files.complete)
            unreadable.report(path, 0, 0, phrase("holds too many files to list them all")).remedy =
                phrase("Name a smaller folder.");
        for (const Error& problem : files.unreadable) {
            const std::string place = problem.path == "." ? path : joinPath(path, problem.path);
            unreadable.report(place, 0, 0, problem.cause).remedy = phrase("Make the folder readable, and audit again.");
            if (problem.path == ".")
                audit.unreadable.push_back({.cause = problem.cause, .path = path});
        }
        for (const std::string& name : files.knowledgeBases)
            audit.leftOut.push_back(joinPath(path, name));
        for (const std::string& name : files.paths) {
            if (extensionOf(name) == "py" || isPackageFile(name))
                byPath.emplace(joinPath(path, name), Task{.path = joinPath(path, name)});
        }
    }
    std::vector<Task> tasks;
    tasks.reserve(byPath.size());
    for (auto& [path, task] : byPath)
        tasks.push_back(std::move(task));
    return tasks;
}

/// `unreadable` becomes the last of the audit's outcomes.
void performAll(std::vector<Task>& tasks, const std::string& folder, const AuditOptions& options, Progress* progress,
                Audit& audit, Outcome unreadable) {
    forEachInParallel(
        tasks.size(), [&](std::size_t index) { perform(tasks[index], folder, options); }, progress);

    for (const Rule& rule : wrapperRules())
        audit.outcomes.push_back({.rule = rule});
    for (const Task& task : tasks) {
        if (!task.result)
            continue;
        ++unreadable.examined;
        const Result<WrapperAudit>& result = *task.result;
        if (result) {
            addTo(audit.outcomes, result->outcomes);
            audit.files.push_back({task.source, result->wrappers, result->lacksWrapper});
        } else {
            audit.files.push_back({task.source});
        }
        reportProblems(task, folder, audit, unreadable);
    }
    for (Outcome& outcome : audit.outcomes)
        outcome.skipped = outcome.examined == 0 ? noWrapperFound() : std::string();
    std::vector<SourcePtr> pythonFiles;
    std::vector<SourcePtr> packageFiles;
    for (const Task& task : tasks) {
        if (task.result && *task.result)
            (isPackageFile(task.path) ? packageFiles : pythonFiles).push_back(task.source);
    }
    std::ranges::copy(checkKernels(pythonFiles, options.platform.get()), std::back_inserter(audit.outcomes));
    std::ranges::copy(auditPackageFiles(packageFiles), std::back_inserter(audit.outcomes));
    audit.outcomes.emplace_back(findOpenTodos(pythonFiles)).merge(findOpenTodos(packageFiles));
    audit.outcomes.push_back(std::move(unreadable));
}

} // namespace

Rules auditRules() {
    Rules rules = wrapperRules();
    std::ranges::copy(kernelRules(), std::back_inserter(rules));
    std::ranges::copy(packageRules(), std::back_inserter(rules));
    rules.push_back(openTodoRule());
    rules.push_back(unreadableSource());
    return rules;
}

Audit auditPaths(const Strings& paths, const std::string& folder, const AuditOptions& options, Progress* progress) {
    Audit audit;
    Outcome unreadable{.rule = unreadableSource()};
    std::vector<Task> tasks = tasksFor(paths, folder, audit, unreadable);
    performAll(tasks, folder, options, progress, audit, std::move(unreadable));
    return audit;
}

Findings auditSource(const SourcePtr& source, const AuditOptions& options) {
    std::vector<Task> tasks{{.path = source->path(), .source = source}};
    Audit audit;
    performAll(tasks, "", options, nullptr, audit, {.rule = unreadableSource()});
    // A syntax error in a file without kernel code is the business of other tools.
    std::erase_if(audit.outcomes.back().findings, [](const Finding& each) { return each.severity != Severity::Error; });
    return findingsOf(audit.outcomes);
}

std::string describeScope(const Audit& audit) {
    Strings names;
    for (const AuditedFile& file : audit.files)
        std::ranges::copy(file.wrappers, std::back_inserter(names));
    if (names.empty() &&
        std::ranges::any_of(audit.files, [](const AuditedFile& file) { return isPackageFile(file.source->path()); }))
        return phrase("Audited Ascend C code. There is no PyPTO-Pro wrapper here.");
    if (names.empty())
        return noWrapperFound();
    return names.size() == 1 ? phrase("Audited the wrapper `{}`.", names.front())
                             : phrase("Audited {} wrappers.", names.size());
}

} // namespace kshelf
