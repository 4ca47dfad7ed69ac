#include "core/kernel/signature.h"

#include "core/kernel/dialect.h"
#include "core/kernel/dtype.h"
#include "core/python/semantic/model.h"

#include <boost/algorithm/string/predicate.hpp>

namespace kshelf {

using python::Expr;
using python::SemanticModel;

namespace {

Parameter readParameter(const KernelFile& file, const python::Parameter& node) {
    const SemanticModel& model = *file.model;
    Parameter parameter{.name = std::string(node.name->id),
                        .annotation = sourceOf(model, node.annotation),
                        .defaultValue = sourceOf(model, node.defaultValue)};
    if (node.annotation == nullptr)
        return parameter;
    const Expr& type = typeOf(model, *node.annotation);
    const auto* generic = type.as<python::Subscript>();
    if (generic == nullptr) {
        parameter.dtype = dtypeOf(model, type);
        return parameter;
    }
    parameter.isTensor = operationName(model, *generic->value, *file.dialect) == "Tensor";
    const auto* tuple = generic->index->as<python::Collection>();
    const bool isTuple = tuple != nullptr && tuple->type == python::Collection::Type::Tuple;
    const python::Exprs items = isTuple ? tuple->items : python::Exprs(&generic->index, 1);
    if (const std::size_t position = parameter.isTensor ? 1 : 0; position < items.size())
        parameter.dtype = dtypeOf(model, *items[position]);
    return parameter;
}

void injectTilingKey(const SemanticModel& model, const Expr& option, Kernel& kernel) {
    const python::Stmt* definition = model.definitionOf(option);
    const auto* keyClass = definition != nullptr ? definition->as<python::ClassDef>() : nullptr;
    if (keyClass == nullptr || !keyClass->bases.empty())
        kernel.injectsUnknownNames = true;
    if (keyClass == nullptr)
        return;
    for (const python::Symbol* field : model.scopeOf(*keyClass).symbols) {
        if (field->bindings.empty() || field->bindings.front().kind == python::Binding::Kind::Assignment)
            kernel.injectedNames.emplace_back(field->name);
    }
}

void injectDatatypes(const SemanticModel& model, const Expr& option, Kernel& kernel) {
    const auto* table = model.valueOf(option).as<python::Dict>();
    if (table == nullptr) {
        kernel.injectsUnknownNames = true;
        return;
    }
    for (const python::DictItem& item : table->items) {
        if (const auto name = python::stringOf(&model.valueOf(*item.value)))
            appendOnce(kernel.injectedNames, *name);
        else
            kernel.injectsUnknownNames = true;
    }
}

/// Null unless the option is given, and is not `None`.
const Expr* optionOf(const Kernel& kernel, std::string_view name) {
    const auto* call = kernel.jit->as<python::Call>();
    const Expr* option = call != nullptr ? python::keywordArgument(*call, name) : nullptr;
    const auto* constant = option != nullptr ? option->as<python::Constant>() : nullptr;
    return constant != nullptr && constant->type == python::Constant::Type::None ? nullptr : option;
}

void readOptions(const SemanticModel& model, Kernel& kernel) {
    if (kernel.jit == nullptr) {
        // A helper sees whatever the kernel that calls it injects.
        kernel.injectsUnknownNames = true;
        return;
    }
    if (const Expr* option = optionOf(kernel, "tiling_key")) {
        injectTilingKey(model, *option, kernel);
        kernel.launchDictionaries.emplace_back("tiling_key");
    }
    if (const Expr* option = optionOf(kernel, "datatype")) {
        injectDatatypes(model, *option, kernel);
        kernel.launchDictionaries.emplace_back("datatype");
    }
}

} // namespace

std::string dtypeOf(const SemanticModel& model, const Expr& expression) {
    const std::string meaning = sdkName(model, expression);
    return boost::contains(meaning, ".DT_") || boost::contains(meaning, "DataType.") ? knownDtype(meaning)
                                                                                     : std::string();
}

const Expr& typeOf(const SemanticModel& model, const Expr& annotation) {
    const auto* string = annotation.as<python::Constant>();
    return model.valueOf(string != nullptr && string->quoted != nullptr ? *string->quoted : annotation);
}

std::string sourceOf(const SemanticModel& model, const Expr* expression) {
    return expression != nullptr ? squeeze(model.module().textOf(*expression)) : std::string();
}

void readSignatures(KernelFile& file) {
    for (Kernel& kernel : file.definitions) {
        for (const python::Parameter& parameter : kernel.function->parameters)
            kernel.parameters.push_back(readParameter(file, parameter));
        if (kernel.dialect == pyptoDialect().name)
            readOptions(*file.model, kernel);
    }
}

} // namespace kshelf
