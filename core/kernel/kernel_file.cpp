#include "core/kernel/kernel_file.h"

#include "core/base/phrase.h"
#include "core/kernel/ascendc/reader.h"
#include "core/kernel/definitions.h"
#include "core/kernel/dialect.h"
#include "core/kernel/driver_steps.h"
#include "core/kernel/jit_signature.h"
#include "core/kernel/languages.h"
#include "core/kernel/launch_form.h"
#include "core/kernel/roles.h"
#include "core/kernel/signature.h"
#include "core/kernel/statements.h"
#include "core/python/semantic/model.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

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
    if (named && !binds.empty())
        return shorten(boost::join(binds, ", "), 60);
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

const Error* KernelFile::syntaxError() const {
    return model && !model->module().syntaxErrors.empty() ? model->module().syntaxErrors.data() : nullptr;
}

std::size_t KernelFile::statementAt(std::size_t offset) const {
    const auto after =
        std::ranges::upper_bound(statements, offset, {}, [](const Statement& any) { return any.span.begin; });
    auto index = static_cast<std::size_t>(after - statements.begin()) - 1;
    while (!statements[index].span.holds(offset) && statements[index].parent)
        index = statements[index].parent.value_or(0);
    return index;
}

Result<KernelFile> readKernelFile(std::string_view text, const std::string& path) {
    if (isCppPath(path))
        return readAscendFile(text, path);
    auto module = python::parseModule(std::string(text), path);
    if (!module)
        return Failure(module.error());
    KernelFile file{.model = std::make_shared<const python::SemanticModel>(std::move(*module))};
    listStatements(file);
    findDefinitions(file);
    assignRoles(file);
    readSignatures(file);
    readJitSignatures(file);
    addDriverSteps(file);
    for (Kernel& kernel : file.definitions) {
        if (kernel.kind == Kernel::Kind::Kernel)
            describeLaunch(kernel);
    }
    return file;
}

} // namespace kshelf
