#include "core/kernel/jit_helpers.h"

#include <algorithm>
#include <set>

namespace kshelf {

using python::Node;

namespace {

bool returnsValue(const Node& node) {
    return std::ranges::any_of(node.children, [](const Node& child) {
        if (child.is("return_statement"))
            return child.at(0) && !child.at(0).is("none");
        return !child.kind.ends_with("_definition") && returnsValue(child);
    });
}

/// A method, or a function that takes what only device code can make.
bool takesDeviceObject(const ModuleView& module, const Node& function) {
    return std::ranges::any_of(function["parameters"].children, [&](const Node& parameter) {
        const std::string type = module.resolve(python::dottedName(parameter["type"].at(0)));
        return python::parameterName(parameter).text == "self" ||
               (type.starts_with("asc.") &&
                isOneOf(type.substr(type.rfind('.') + 1),
                        {"LocalTensor", "GlobalTensor", "TQue", "TQueBind", "TBuf", "TPipe", "Matmul"}));
    });
}

} // namespace

void tellHelpersFromKernels(const ModuleView& module, Outline& outline) {
    const auto isCandidate = [](const Definition& definition) {
        return definition.kernel.kind == Kernel::Kind::Kernel && definition.kernel.dialect != pyptoDialect().name;
    };
    if (std::ranges::none_of(outline.definitions, isCandidate))
        return;
    std::set<std::string_view> launched;
    python::walk(module.root(), [&](const Node& call) {
        if (call.is("call") && call["function"].is("subscript"))
            launched.insert(call["function"]["value"].text);
    });
    std::set<std::string_view> usedOnDevice;
    for (const Definition& definition : outline.definitions) {
        for (const python::Use& use : outline.statements[definition.kernel.statement].names.reads) {
            if (use.deferred && use.name() != definition.kernel.name)
                usedOnDevice.insert(use.name());
        }
    }
    for (Definition& definition : outline.definitions) {
        const std::string& name = definition.kernel.name;
        if (isCandidate(definition) && !launched.contains(name) &&
            (usedOnDevice.contains(name) || returnsValue(*definition.function) ||
             takesDeviceObject(module, *definition.function)))
            definition.kernel.kind = Kernel::Kind::Helper;
    }
}

} // namespace kshelf
