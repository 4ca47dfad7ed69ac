#include "core/kernel/anatomy/module_view.h"

#include <algorithm>
#include <array>
#include <set>

namespace kshelf {

using python::Node;

namespace {

const Node& withoutOptions(const Node& decorator) {
    return decorator.is("call") ? decorator["function"] : decorator;
}

} // namespace

ModuleView::ModuleView(const Node& root, std::string_view text)
    : m_root(root), m_lines(text), m_aliases(root, {pyptoDialect().module, pyascDialect().module, "triton"}) {
    for (const Node& statement : root.children) {
        const Node& assignment = python::expressionOf(statement);
        if (python::undecorated(statement).kind.ends_with("_definition"))
            m_definitions[python::undecorated(statement)["name"].text] = &statement;
        else if (assignment.is("assignment") && assignment["left"].is("identifier") && assignment["right"])
            m_values[assignment["left"].text] = &assignment["right"];
    }
    std::set<const Dialect*> used;
    python::walk(root, [&](const Node& part) {
        if (part.is("decorator") || (part.is("assignment") && part["right"].is("call")))
            used.insert(dialectOf(part.is("decorator") ? part.at(0) : part["right"]["function"]));
    });
    const auto dialects = pythonDialects();
    if (const auto first =
            std::ranges::find_if(dialects, [&](const Dialect* dialect) { return used.contains(dialect); });
        first != dialects.end())
        m_dialect = *first;
}

std::string ModuleView::operationName(std::string_view dotted) const {
    if (dotted.starts_with("vf."))
        return std::string(dotted);
    const std::string resolved = resolve(dotted);
    if (!resolved.starts_with(dialect().module + '.'))
        return {};
    const std::string name = resolved.substr(dialect().module.size() + 1);
    return name.starts_with("Vf.") ? "vf" + name.substr(2) : name;
}

const Dialect* ModuleView::dialectOf(const Node& expression) const {
    const std::string meaning = m_aliases.resolve(withoutOptions(valueOf(expression)));
    for (const Dialect* dialect : pythonDialects()) {
        if (contains(dialect->jit, meaning))
            return dialect;
    }
    return nullptr;
}

bool ModuleView::isJit(const Node& expression) const {
    return dialectOf(expression) != nullptr;
}

std::vector<const Node*> ModuleView::jitDecorators(const Node& statement) const {
    std::vector<const Node*> decorators;
    for (const Node& child : statement.children) {
        if (child.is("decorator") && python::undecorated(statement).is("function_definition") && isJit(child.at(0)))
            decorators.push_back(&valueOf(child.at(0)));
    }
    return decorators;
}

bool ModuleView::isDeviceHelper(const Node& statement) const {
    return std::ranges::any_of(statement.children, [&](const Node& child) {
        return child.is("decorator") &&
               contains(dialect().helperDecorators, operationName(python::dottedName(withoutOptions(child.at(0)))));
    });
}

const Node& ModuleView::definitionOf(std::string_view name) const {
    const auto found = m_definitions.find(name);
    return found != m_definitions.end() ? *found->second : python::emptyNode();
}

const Node& ModuleView::valueOf(const Node& expression) const {
    constexpr int longestChain = 16; // constants can form a cycle
    const Node* value = &expression;
    for (int step = 0; step < longestChain && value->is("identifier"); ++step) {
        const auto found = m_values.find(value->text);
        if (found == m_values.end())
            break;
        value = found->second;
    }
    return *value;
}

} // namespace kshelf
