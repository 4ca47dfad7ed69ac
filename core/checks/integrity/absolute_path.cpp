#include "core/base/work.h"
#include "core/checks/integrity/rules.h"

#include <algorithm>

namespace kshelf::integrity {
namespace {

/// Most slashes start none of these, and that is much cheaper to see than a match is.
bool mayStartPath(std::string_view rest) {
    constexpr std::array roots{"/home", "/data",    "/root",    "/Users",    "/mnt",
                               "/tmp",  "/var/tmp", "/dev/shm", "/workspace"};
    return std::ranges::any_of(roots, [&](const char* root) { return rest.starts_with(root); });
}

Outcome machinePathsIn(const SourceFile& file, const Rule& rule) {
    static const Regex path(R"((?<![\w.])/(?:home|data|root|Users|mnt|tmp|var/tmp|dev/shm|workspace)[\w./-]*)");
    static const Regex waiver(R"(kb-integrity:\s*allow-path\s*\([^)]+\))");
    Outcome outcome{.rule = rule, .examined = file.problem() == nullptr ? 1U : 0U};
    // `unreadable-file` reports only the knowledge base's own.
    if (file.problem() != nullptr && leavesFolder(file.path())) {
        outcome.inconclusive = true;
        outcome.skipped = file.path() + ": " + file.problem()->cause;
    }
    const std::string_view text = file.text();
    std::optional<LineIndex> lines;
    for (auto at = text.find('/'); at != std::string_view::npos; at = text.find('/', at + 1)) {
        if (!mayStartPath(text.substr(at)))
            continue;
        const int line = (lines ? *lines : lines.emplace(text)).lineAt(at);
        const auto matches = path.located(lines->text(line));
        if (!matches.empty() && !waiver.finds(lines->text(line)))
            outcome.report(file.path(), line, matches[0].column,
                           phrase("`{}` is a path on one particular machine", shorten(matches[0].groups[0], 80)));
        at = lines->span(line).end;
    }
    return outcome;
}

} // namespace

void reportMachinePaths(const Sources& files, Outcome& outcome) {
    Outcomes parts(files.size());
    forEachInParallel(files.size(), [&](std::size_t i) { parts[i] = machinePathsIn(*files[i], outcome.rule); });
    for (const Outcome& part : parts)
        outcome.merge(part);
}

IntegrityCheck absolutePathInFile() {
    return {
        {.name = "absolute-path",
         .summary = phrase("A file names a path on somebody's machine."),
         .reason = phrase(
             "It fails in every other checkout, and may give away a user name. A sample that writes to a shared folder teaches its copies to."),
         .remedy = phrase(
             "Use a relative path. If the path itself is the point, add `kb-integrity: allow-path (reason)` to that line.")},
        [](const Subject& subject, Outcome& outcome) { reportMachinePaths(subject.texts(), outcome); }};
}

} // namespace kshelf::integrity
