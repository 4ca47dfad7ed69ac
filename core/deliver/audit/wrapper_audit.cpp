#include "core/deliver/audit/wrapper_audit.h"

#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/deliver/audit/follow/follow.h"
#include "core/deliver/audit/rules/rules.h"
#include "core/deliver/project_files.h"
#include "core/kb/source_file.h"

#include <algorithm>
#include <set>

namespace kshelf {
namespace {

using namespace audit;

std::vector<WrapperCheck> allChecks() {
    return {hostCast(),    hostLayout(), hostAlloc(),   hostCompute(),    hostSync(),
            launchCount(), launchForm(), kernelCount(), inheritedClaim(), unknownCall()};
}

/// `custom/<op>/test_<op>.py`, in a class's folder too.
bool isDeliverable(const std::string& path) {
    const std::string op = operatorAt(path);
    return !op.empty() && fs::path(path).stem().string() == "test_" + op;
}

/// Without the decorators and helpers that only have a wrapper's name.
std::vector<Trace> wrappersOf(HostCode& code) {
    std::vector<Trace> traces;
    std::set<std::string> helpers;
    for (const std::string& name : code.wrapperNames()) {
        auto trace = helpers.contains(name) ? std::nullopt : code.follow(name);
        if (!trace)
            continue;
        for (const std::string& entered : trace->entered) {
            if (entered != name)
                helpers.insert(entered);
        }
        traces.push_back(std::move(*trace));
    }
    std::vector<Trace> wrappers;
    for (const Trace& trace : traces) {
        if (!helpers.contains(trace.wrapper))
            wrappers.push_back(trace);
    }
    return wrappers.empty() ? traces : wrappers;
}

} // namespace

const char* profileName(Profile profile) {
    return profile == Profile::Strict ? "strict" : "relaxed";
}

std::optional<Profile> profileNamed(std::string_view name) {
    for (const Profile profile : {Profile::Strict, Profile::Relaxed}) {
        if (name == profileName(profile))
            return profile;
    }
    return std::nullopt;
}

std::string noWrapperFound() {
    return phrase("No wrapper was found: a PyPTO-Pro wrapper is a function named `<op>_wrapper`.");
}

Rules wrapperRules() {
    return rulesOf(allChecks());
}

Result<WrapperAudit> auditWrappers(const SourceFile& file, Profile profile, const std::string& diskPath) {
    if (file.code() && file.code()->syntaxError() != nullptr)
        return Failure(*file.code()->syntaxError());
    const auto root = file.code() ? python::parse(file.text(), file.path()) : Failure(file.code().error());
    if (!root)
        return Failure(root.error());
    HostCode code(*root);
    Subject subject{.file = file, .lines = LineIndex(file.text()), .profile = profile};
    subject.isDeliverable = isDeliverable(diskPath.empty() ? file.path() : diskPath);
    const bool pypto = code.imports("pypto_pro");
    if (code.imports("asc") || code.imports("triton")) {
        subject.launches = code.allLaunches();
        std::erase_if(subject.launches, [](const Launch& launch) { return isOneOf(launch.dialect, {"", "pypto"}); });
    }
    const bool otherDialect = !pypto && (code.imports("asc") || code.imports("triton"));
    subject.isDeliverable = subject.isDeliverable && !otherDialect;
    if (!otherDialect)
        subject.wrappers = wrappersOf(code);
    // Any Python project has functions called `..._wrapper`.
    if (!pypto && !subject.isDeliverable && !code.imports("torch"))
        std::erase_if(subject.wrappers, [](const Trace& trace) { return trace.launches.empty(); });

    WrapperAudit result;
    for (const Trace& trace : subject.wrappers) {
        result.wrappers.push_back(trace.wrapper);
        std::ranges::copy(trace.launches, std::back_inserter(subject.launches));
    }
    const bool hasKernel = !file.code()->kernels().empty();
    result.holdsKernelCode =
        hasKernel || subject.isDeliverable || !subject.launches.empty() || !result.wrappers.empty();
    result.lacksWrapper = result.wrappers.empty() && ((pypto && hasKernel) || subject.isDeliverable);
    for (const WrapperCheck& check : allChecks()) {
        Outcome& outcome = result.outcomes.emplace_back(Outcome{.rule = check.rule});
        check.run(subject, outcome);
        dropRepeats(outcome.findings);
        if (outcome.examined == 0)
            outcome.skipped = noWrapperFound();
    }
    return result;
}

Result<WrapperAudit> auditWrappers(const std::string& text, const std::string& path, Profile profile) {
    return auditWrappers(SourceFile(path, decode(text, path)), profile);
}

} // namespace kshelf
