#include "core/ir/device/signature.h"

#include "core/base/text.h"
#include "core/ir/names.h"

#include <algorithm>

namespace kshelf::ir {
namespace {

Dimension dimensionOf(Value size) {
    if (size->is(Kind::Integer))
        return size->integer >= 0 ? Dimension{Dimension::Kind::Fixed, size->integer}
                                  : Dimension{Dimension::Kind::Dynamic};
    if (size->isName("builtins.Ellipsis"))
        return {Dimension::Kind::Rest};
    const std::string word = size->is(Kind::Name) ? dslWord(size->text) : "";
    return {word == "DYNAMIC"  ? Dimension::Kind::Dynamic
            : word == "STATIC" ? Dimension::Kind::Static
                               : Dimension::Kind::Unknown};
}

/// As `jit` does, it goes by the spelling: `int[8]` cannot be evaluated.
TilingField fieldOf(const python::Name& name, const python::Expr* annotation) {
    if (const auto* text = annotation->as<python::Constant>(); text != nullptr && text->quoted != nullptr)
        annotation = text->quoted;
    const auto* array = annotation->as<python::Subscript>();
    const auto* size = array != nullptr ? array->index->as<python::Constant>() : nullptr;
    const auto* type = (array != nullptr ? array->value : annotation)->as<python::Name>();
    TilingField field{.name = std::string(name.id), .count = size != nullptr ? size->integer.value_or(0) : 0};
    constexpr long long mostItems = 2048;
    if (type != nullptr && (array == nullptr || (field.count > 0 && field.count <= mostItems)))
        field.dtype = type->id == "int" ? "int64" : type->id == "float" ? "fp32" : type->id == "bool" ? "bool" : "";
    return field;
}

std::vector<TilingField> fieldsOf(const Object& type) {
    std::vector<TilingField> fields;
    const auto* definition = type.definition != nullptr ? type.definition->as<python::ClassDef>() : nullptr;
    for (const python::Stmt* statement : definition != nullptr ? definition->body : python::Body()) {
        const auto* field = statement->as<python::AnnAssign>();
        if (const auto* name = field != nullptr ? field->target->as<python::Name>() : nullptr)
            fields.push_back(fieldOf(*name, field->annotation));
    }
    return fields;
}

void readAnnotation(Value annotation, Parameter& parameter) {
    parameter.dtype = dtypeOf(annotation);
    if (!parameter.dtype.empty() || annotation->is(Kind::Setting) ||
        isOneOf(annotation->text, {"builtins.int", "builtins.float", "builtins.bool"}))
        parameter.kind = Parameter::Kind::Scalar;
    if (const Object* type = objectOf(annotation, Object::Type::Class)) {
        parameter.kind = Parameter::Kind::Tiling;
        parameter.fields = fieldsOf(*type);
    }
    if (!annotation->is(Kind::Item))
        return;
    const std::string family = dslWord(annotation->items[0]->text);
    const Value index = annotation->items[1];
    const std::span<const Value> items = index->is(Kind::List) ? index->items : annotation->items.subspan(1);
    if (items.empty())
        return;
    if (family == "Input" || family == "Output") {
        readAnnotation(items[0], parameter);
        parameter.direction = family;
    } else if (family == "Ptr" || family == "Scalar") {
        parameter.kind = family == "Ptr" ? Parameter::Kind::Pointer : Parameter::Kind::Scalar;
        parameter.dtype = dtypeOf(items[0]);
    } else if (family == "Tensor") {
        parameter.kind = Parameter::Kind::Tensor;
        parameter.dtype = items.size() > 1 ? dtypeOf(items[1]) : "";
        if (items[0]->is(Kind::List))
            std::ranges::transform(items[0]->items, std::back_inserter(parameter.shape), dimensionOf);
        else
            parameter.shape.push_back({Dimension::Kind::Rest});
    }
    for (const Value extra : items.subspan(1)) {
        const std::string word = extra->is(Kind::Name) ? dslWord(extra->text) : "";
        if (word == "Input" || word == "Output")
            parameter.direction = word;
        else if (!word.empty() && !word.starts_with("DT_"))
            parameter.layout = word.substr(word.rfind('.') + 1);
    }
}

} // namespace

Parameter readParameter(Evaluator& evaluator, const Object& function, const python::Parameter& parameter) {
    Parameter read{.name = std::string(parameter.name->id), .span = parameter.name->span};
    if (parameter.annotation != nullptr)
        readAnnotation(evaluator.evaluateIn(*function.closure, *parameter.annotation), read);
    return read;
}

} // namespace kshelf::ir
