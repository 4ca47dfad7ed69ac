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
    return {hostCast(),    hostLayout(),   hostAlloc(),      hostCompute(),  hostSync(),
            launchCount(), launchForm(),   wrapperDtype(),   wrapperShape(), wrapperOrder(),
            kernelCount(), halfTheCores(), inheritedClaim(), unknownCall()};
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

/// The top-level statement around an offset, or null. An indented line that is broken belongs to the `def` above.
const python::Stmt* ownerOf(const python::Module& module, std::size_t offset) {
    const python::Stmt* function = nullptr;
    for (const python::Stmt* statement : module.body) {
        const std::size_t begin = statement->span.begin;
        if (statement->span.holds(offset))
            return function != nullptr && statement->is<python::InvalidStmt>() &&
                           isOneOf(std::string_view(module.text).substr(begin - 1, 1), {" ", "\t"})
                       ? function
                       : statement;
        function = statement->is<python::FunctionDef>() ? statement : function;
    }
    return nullptr;
}

/// The top-level statements whose host code has a syntax error, or uses what such a statement defines.
std::set<const python::Stmt*> spoiledStatements(const KernelFile& code) {
    const python::Module& module = code.model->module();
    std::set<const python::Stmt*> spoiled;
    std::vector<const python::Stmt*> pending;
    const auto spoil = [&](std::size_t offset) {
        const bool isOnDevice = std::ranges::any_of(code.definitions, [&](const Kernel& kernel) {
            return kernel.function != nullptr && kernel.function->span.holds(offset);
        });
        const python::Stmt* owner = isOnDevice ? nullptr : ownerOf(module, offset);
        if (owner != nullptr && spoiled.insert(owner).second)
            pending.push_back(owner);
    };
    for (const python::Stmt* statement : module.syntaxErrors.empty() ? python::Body() : module.body) {
        python::walk(*statement, [&](const python::Node& node) {
            if (node.is<python::InvalidStmt>())
                spoil(node.span.begin);
        });
    }
    while (!pending.empty()) {
        const Span span = pending.back()->span;
        pending.pop_back();
        const auto isThere = [&](const python::Binding& binding) { return span.holds(binding.name->span.begin); };
        for (const python::Symbol* symbol : code.model->moduleScope().symbols) {
            if (std::ranges::any_of(symbol->bindings, isThere))
                std::ranges::for_each(symbol->references,
                                      [&](const python::Reference& read) { spoil(read.name->span.begin); });
        }
    }
    return spoiled;
}

/// What a broken statement would have done is unknown, so code that depends on one is not judged.
void dropSpoiled(const KernelFile& code, Subject& subject) {
    const std::set<const python::Stmt*> spoiled = spoiledStatements(code);
    const auto isSpoiled = [&](const auto& each) {
        return spoiled.contains(ownerOf(code.model->module(), each.site.span.begin));
    };
    std::erase_if(subject.wrappers, isSpoiled);
    std::erase_if(subject.launches, isSpoiled);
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
    const bool isWhole = model.module().syntaxErrors.empty();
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
    dropSpoiled(*file.code(), subject);

    WrapperAudit result;
    for (const Trace& trace : subject.wrappers) {
        result.wrappers.push_back(trace.wrapper);
        std::ranges::copy(trace.launches, std::back_inserter(subject.launches));
    }
    const bool hasKernel = !file.code()->kernels().empty();
    result.holdsKernelCode =
        hasKernel || subject.isDeliverable || !subject.launches.empty() || !result.wrappers.empty();
    result.lacksWrapper = isWhole && result.wrappers.empty() && ((pypto && hasKernel) || subject.isDeliverable);
    for (const WrapperCheck& check : allChecks()) {
        Outcome& outcome = result.outcomes.emplace_back(Outcome{.rule = check.rule});
        check.run(subject, outcome);
        // What the file as a whole lacks may be in a broken statement.
        std::erase_if(outcome.findings, [&](const Finding& finding) { return !isWhole && finding.line == 0; });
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
