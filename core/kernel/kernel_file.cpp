#include "core/kernel/kernel_file.h"

#include "core/base/phrase.h"
#include "core/kernel/anatomy/dissector.h"
#include "core/kernel/ascendc/reader.h"
#include "core/kernel/definitions.h"
#include "core/kernel/driver_steps.h"
#include "core/kernel/languages.h"
#include "core/kernel/launch_form.h"
#include "core/kernel/roles.h"
#include "core/kernel/signature.h"
#include "core/kernel/workings.h"

#include <boost/algorithm/string/join.hpp>

namespace kshelf {

bool isDriver(Role role) {
    return role >= Role::Wrapper;
}

std::string describeRole(Role role) {
    switch (role) {
    case Role::Docstring:
        return phrase("a docstring");
    case Role::Import:
        return phrase("an import");
    case Role::Constant:
        return phrase("a constant");
    case Role::Class:
        return phrase("a class");
    case Role::Function:
        return phrase("a function");
    case Role::DeviceHelper:
        return phrase("a device helper");
    case Role::Factory:
        return phrase("a kernel factory");
    case Role::Kernel:
        return phrase("another kernel");
    case Role::Block:
        return phrase("a block");
    case Role::Wrapper:
        return phrase("a wrapper that launches a kernel");
    case Role::Test:
        return phrase("a test");
    case Role::Golden:
        return phrase("a golden reference");
    case Role::Profiler:
        return phrase("profiler code");
    case Role::MainBlock:
        return phrase("the `__main__` block");
    case Role::Launch:
        return phrase("a launch");
    case Role::Other:
        break;
    }
    return phrase("a statement");
}

std::string Statement::label(std::string_view text) const {
    const bool named = role != Role::Block && role != Role::MainBlock && role != Role::Import && role != Role::Launch;
    if (named && !names.binds.empty())
        return shorten(boost::join(names.binds, ", "), 60);
    const std::string_view code = span.in(text);
    return shorten(code.substr(0, code.find('\n')), 60);
}

std::vector<const Kernel*> KernelFile::kernels() const {
    std::vector<const Kernel*> found;
    for (const Kernel& definition : definitions) {
        if (definition.kind == Kernel::Kind::Kernel)
            found.push_back(&definition);
    }
    return found;
}

Result<KernelFile> readKernelFile(std::string_view text, const std::string& path) {
    if (isCppPath(path))
        return readAscendFile(text, path);
    const auto root = python::parse(text, path);
    if (!root)
        return Failure(root.error());
    const ModuleView module(*root, text);
    Outline outline = outlineOf(module);
    assignRoles(module, outline);

    const Launches launches(module, outline);
    const Workings workings(module, outline);
    Dissector dissector(module, outline);
    KernelFile file{.ambientNames = module.dialect().ambientNames, .dialectModule = module.dialect().module};
    for (Definition& definition : outline.definitions) {
        readSignature(module, definition);
        if (definition.kernel.kind == Kernel::Kind::Kernel) {
            // Topologies are inferred from PyPTO-Pro's operations alone.
            if (definition.kernel.dialect == pyptoDialect().name)
                workings.describe(definition.kernel);
            definition.kernel.anatomy = dissector.anatomyOf(definition);
            describeLaunch(definition.kernel);
            definition.kernel.driverSteps = launches.stepsAround(definition.kernel);
        }
        file.definitions.push_back(std::move(definition.kernel));
    }
    file.statements = std::move(outline.statements);
    // These are kept for as long as the file is, and are most of its weight.
    file.statements.shrink_to_fit();
    file.definitions.shrink_to_fit();
    for (Statement& statement : file.statements)
        statement.names.reads.shrink_to_fit();
    return file;
}

} // namespace kshelf
