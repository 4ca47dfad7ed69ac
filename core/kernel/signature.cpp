#include "core/kernel/signature.h"

#include "core/kernel/dtype.h"
#include "core/kernel/jit_signature.h"

#include <boost/algorithm/string/predicate.hpp>

namespace kshelf {

using python::Node;

namespace {

const Node& withoutTypeWrapper(const Node& node) {
    return node.is("type") ? node.at(0) : node;
}

Parameter readParameter(const ModuleView& module, const Node& node) {
    Parameter parameter{.name = std::string(python::parameterName(node).text),
                        .annotation = squeeze(node["type"].text),
                        .defaultValue = squeeze(node["value"].text)};
    const Node& type = module.valueOf(withoutTypeWrapper(node["type"]));
    // The grammar reads `Tensor[...]` as a generic type and `pl.Tensor[...]` as a subscript.
    const bool generic = type.is("generic_type");
    if (!generic && !type.is("subscript")) {
        parameter.dtype = dtypeOf(module, type);
        return parameter;
    }
    const std::string family = module.operationName(python::dottedName(type.at(0)));
    const std::size_t position = family == "Tensor" ? 1 : 0;
    parameter.isTensor = family == "Tensor";
    parameter.dtype = dtypeOf(module, generic ? withoutTypeWrapper(type.at(1).at(position)) : type.at(position + 1));
    return parameter;
}

void injectTilingKey(const ModuleView& module, const Node& option, Kernel& kernel) {
    const Node& keyClass = python::undecorated(module.definitionOf(module.valueOf(option).text));
    if (!keyClass.is("class_definition") || !keyClass["superclasses"].children.empty())
        kernel.injectsUnknownNames = true;
    for (const Node& member : keyClass["body"].children) {
        const Node& field = python::expressionOf(member)["left"];
        if (field.is("identifier"))
            appendOnce(kernel.injectedNames, field.text);
    }
}

void injectDatatypes(const ModuleView& module, const Node& option, Kernel& kernel) {
    const Node& table = module.valueOf(option);
    if (!table.is("dictionary")) {
        kernel.injectsUnknownNames = true;
        return;
    }
    for (const Node& pair : table.children) {
        const std::string_view name = python::stringContent(module.valueOf(pair["value"]));
        if (name.empty())
            kernel.injectsUnknownNames = true;
        else
            appendOnce(kernel.injectedNames, name);
    }
}

} // namespace

std::string dtypeOf(const ModuleView& module, const Node& expression) {
    const std::string meaning = module.resolve(python::dottedName(module.valueOf(expression)));
    return boost::contains(meaning, ".DT_") || boost::contains(meaning, "DataType.") ? knownDtype(meaning)
                                                                                     : std::string();
}

void readSignature(const ModuleView& module, Definition& definition) {
    Kernel& kernel = definition.kernel;
    for (const Node& parameter : (*definition.function)["parameters"].children) {
        if (python::parameterName(parameter))
            kernel.parameters.push_back(readParameter(module, parameter));
    }
    if (kernel.dialect != pyptoDialect().name) {
        readJitSignature(module, definition);
        return;
    }
    if (definition.jit == nullptr) {
        // A helper sees whatever the kernel that calls it injects.
        kernel.injectsUnknownNames = true;
        return;
    }
    if (const Node& option = python::keywordArgument(*definition.jit, "tiling_key"); option && !option.is("none")) {
        injectTilingKey(module, option, kernel);
        kernel.launchDictionaries.emplace_back("tiling_key");
    }
    if (const Node& option = python::keywordArgument(*definition.jit, "datatype"); option && !option.is("none")) {
        injectDatatypes(module, option, kernel);
        kernel.launchDictionaries.emplace_back("datatype");
    }
}

} // namespace kshelf
