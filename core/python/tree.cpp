#include "core/python/tree.h"

#include "core/base/algorithms.h"
#include "core/base/text.h"

namespace kshelf::python {
inline namespace untyped {
namespace {

const Node& orEmpty(const Node* node) {
    return node != nullptr ? *node : emptyNode();
}

} // namespace

const Node& emptyNode() {
    static const Node empty;
    return empty;
}

const Node& Node::operator[](std::string_view wantedRole) const {
    return orEmpty(findIf(children, [&](const Node& child) { return child.role == wantedRole; }));
}

const Node& Node::at(std::size_t index) const {
    return orEmpty(index < children.size() ? &children[index] : nullptr);
}

const Node& undecorated(const Node& statement) {
    return statement.is("decorated_definition") ? statement["definition"] : statement;
}

const Node& expressionOf(const Node& statement) {
    return orEmpty(statement.is("expression_statement") ? &statement.at(0) : nullptr);
}

std::string dottedName(const Node& expression) {
    if (expression.is("identifier"))
        return std::string(expression.text);
    std::string name = expression.is("attribute") ? dottedName(expression["object"]) : std::string();
    if (!name.empty())
        name.append(".").append(expression["attribute"].text);
    return name;
}

const Node& keywordArgument(const Node& call, std::string_view keyword) {
    return orEmpty(findIf(call["arguments"].children, [&](const Node& argument) {
        return argument.is("keyword_argument") && argument["name"].text == keyword;
    }))["value"];
}

std::vector<const Node*> positionalArguments(const Node& call) {
    const Node& list = call["arguments"];
    if (list.is("generator_expression"))
        return {&list};
    std::vector<const Node*> arguments;
    for (const Node& argument : list.children) {
        if (!isOneOf(argument.kind, {"keyword_argument", "dictionary_splat"}))
            arguments.push_back(&argument);
    }
    return arguments;
}

const Node& parameterName(const Node& parameter) {
    return !parameter || parameter.is("identifier") ? parameter : parameterName(parameter.at(0));
}

std::string_view stringContent(const Node& expression) {
    const bool plain = expression.is("string") && expression.children.size() == 3;
    return plain && expression.at(1).is("string_content") ? expression.at(1).text : std::string_view();
}

bool isDocstring(const Node& statement) {
    return isOneOf(expressionOf(statement).kind, {"string", "concatenated_string"});
}

} // namespace untyped
} // namespace kshelf::python
