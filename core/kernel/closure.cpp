#include "core/kernel/closure.h"

#include "core/base/phrase.h"
#include "core/kernel/closure/cautions.h"
#include "core/kernel/closure/checks.h"

namespace kshelf {

Result<Closure> closureOf(const KernelFile& file, const std::string& path, const Kernel& kernel,
                          const std::string& name, const ModuleLoader& load) {
    using namespace closure;
    if (kernel.kind == Kernel::Kind::HostTest)
        return refusal(
            phrase("`{}` is a host test, not a kernel: it has the jit decorator but calls torch", kernel.name), path,
            kernel.line);
    Needs needs{kernel, Modules(file, path, load)};
    const Result<void> found = findNeeds(needs);
    // A syntax error is the likelier cause of whatever else went wrong.
    for (const Result<void>& checked : {checkSyntax(needs), found, checkHostCalls(needs), checkGuardedImports(needs)}) {
        if (!checked)
            return Failure(checked.error());
    }
    const auto names = nameVariables(needs, name);
    auto assembly = names ? assemble(needs, *names) : Failure(names.error());
    if (!assembly)
        return Failure(assembly.error());
    assembly->closure.cautions = cautionsFor(needs, *names, *assembly);
    if (needs.anchor != kernel.statement || file.statements[kernel.statement].role == Role::Factory)
        assembly->closure.factory = file.statements[needs.anchor].binds.front();
    return std::move(assembly->closure);
}

} // namespace kshelf
