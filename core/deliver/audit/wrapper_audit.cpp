#include "core/deliver/audit/wrapper_audit.h"

#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/checks/wrapper/rules.h"
#include "core/checks/wrapper/wrappers.h"
#include "core/deliver/audit/inherited_claim.h"
#include "core/deliver/project_files.h"
#include "core/kb/source_file.h"
#include "core/kernel/dialect.h"
#include "core/python/semantic/model.h"

#include <algorithm>
#include <set>

namespace kshelf {
namespace {

using namespace audit;

std::vector<WrapperCheck> allChecks() {
    return {hostCast(),   hostLayout(),  hostAlloc(),    hostCompute(),    hostSync(),   launchCount(),
            launchForm(), kernelCount(), halfTheCores(), inheritedClaim(), unknownCall()};
}

/// `custom/<op>/test_<op>.py`, in a class's folder too.
bool isDeliverable(const std::string& path) {
    const std::string op = operatorAt(path);
    return !op.empty() && fs::path(path).stem().string() == "test_" + op;
}

/// The packages that the file imports, anywhere, and those of its kernels, which may come through another module.
std::set<std::string_view> packagesOf(const KernelFile& code) {
    std::set<std::string_view> packages;
    for (const python::Stmt* statement : code.model->module().body) {
        python::walk(*statement, [&](const python::Node& node) {
            const auto* import = node.as<python::Import>();
            for (const python::Alias& alias :
                 import != nullptr && import->level == 0 ? import->names : python::List<python::Alias>())
                packages.insert(packageOf(import->isFrom ? import->module : alias.path));
        });
    }
    for (const Dialect* dialect : pythonDialects()) {
        if (std::ranges::find(code.definitions, dialect->name, &Kernel::dialect) != code.definitions.end())
            packages.insert(packageOf(dialect->module));
    }
    return packages;
}

} // namespace

std::string noWrapperFound() {
    return phrase("No wrapper was found: a PyPTO-Pro wrapper is a function named `<op>_wrapper`.");
}

Rules wrapperRules() {
    return rulesOf(allChecks());
}

Result<WrapperAudit> auditWrappers(const SourceFile& file, Profile profile, const std::string& diskPath) {
    if (!file.code())
        return Failure(file.code().error());
    const python::SemanticModel& model = *file.code()->model;
    if (!model.module().syntaxErrors.empty())
        return Failure(model.module().syntaxErrors.front());
    const std::set<std::string_view> packages = packagesOf(*file.code());
    Subject subject{.file = file, .lines = LineIndex(file.text()), .profile = profile};
    subject.isDeliverable = isDeliverable(diskPath.empty() ? file.path() : diskPath);
    const bool pypto = packages.contains("pypto_pro");
    if (packages.contains("asc") || packages.contains("triton")) {
        subject.launches = traceLaunches(model);
        std::erase_if(subject.launches, [](const Launch& launch) { return isOneOf(launch.dialect, {"", "pypto"}); });
    }
    const bool otherDialect = !pypto && (packages.contains("asc") || packages.contains("triton"));
    subject.isDeliverable = subject.isDeliverable && !otherDialect;
    if (!otherDialect)
        subject.wrappers = traceWrappers(model);
    // Any Python project has functions called `..._wrapper`.
    if (!pypto && !subject.isDeliverable && !packages.contains("torch"))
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
