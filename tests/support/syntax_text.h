// Prints a Python syntax tree, so that tests can compare it as text.
#pragma once

#include "core/python/syntax/ast.h"

#include <fmt/format.h>

#include <array>

namespace kshelf::test {

inline std::string constantText(const python::Constant& constant) {
    using Type = python::Constant::Type;
    switch (constant.type) {
    case Type::None:
        return "None";
    case Type::Ellipsis:
        return "...";
    case Type::Bool:
        return constant.integer == 1 ? "True" : "False";
    case Type::Integer:
        return constant.integer ? std::to_string(*constant.integer) : "huge";
    case Type::Float:
    case Type::Complex:
        return fmt::format("{:.17g}{}", constant.real, constant.type == Type::Float ? "f" : "j");
    default:
        return fmt::format("{}'{}'", constant.type == Type::Bytes ? "b" : "", constant.string);
    }
}

inline std::string labelOf(const python::Node& node) {
    using namespace python;
    static constexpr std::array kinds{
        "",      "",       "fstring", ".",      "index", "slice", "call", "star",  "",         "",       "",
        "",      "ifexp",  ":=",      "lambda", "",      "dict",  "comp", "await", "yield",    "expr",   "=",
        "annot", "",       "type",    "import", "def",   "class", "if",   "for",   "while",    "with",   "try",
        "match", "return", "raise",   "assert", "del",   "scope", "pass", "break", "continue", "invalid"};
    std::string label = kinds.at(static_cast<std::size_t>(node.kind));
    if (const auto* name = node.as<Name>())
        label = name->id;
    if (const auto* constant = node.as<Constant>())
        label = constantText(*constant);
    if (const auto* attribute = node.as<Attribute>())
        label += attribute->name;
    if (const auto* unary = node.as<UnaryOp>())
        label = spelling(unary->op);
    if (const auto* binary = node.as<BinOp>())
        label = spelling(binary->op);
    if (const auto* assignment = node.as<AugAssign>())
        label = std::string(spelling(assignment->op)) + '=';
    if (const auto* boolean = node.as<BoolOp>())
        label = boolean->isAnd ? "and" : "or";
    if (const auto* collection = node.as<Collection>())
        label = std::array{"tuple", "list", "set"}.at(static_cast<std::size_t>(collection->type));
    for (const CompareOperator op : node.is<Compare>() ? node.as<Compare>()->operators : List<CompareOperator>())
        label.append(label.empty() ? "" : ",").append(spelling(op));
    return label;
}

/// `a + f(1)` is "(+ a (call f 1))".
inline std::string syntaxText(const python::Node& node) {
    std::string children;
    python::forEachChild(node, [&](const python::Node& child) { children.append(" ").append(syntaxText(child)); });
    return children.empty() ? labelOf(node) : fmt::format("({}{})", labelOf(node), children);
}

} // namespace kshelf::test
