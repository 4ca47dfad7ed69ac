// The part of `ExpressionBuilder` that reads string literals.
#include "core/python/syntax/expression_builder.h"
#include "core/python/syntax/literals.h"

#include <utility>

namespace kshelf::python {

const Expr* ExpressionBuilder::string(const ConcreteNode& node) {
    const auto literals = node.type == "string" ? std::span(&node, 1) : node.children;
    FormattedString* formatted = nullptr;
    std::vector<const Expr*> parts;
    std::string text;
    bool isBytes = false;
    const auto takeText = [&] {
        auto* constant = make<Constant>(node.span);
        constant->type = isBytes ? Constant::Type::Bytes : Constant::Type::String;
        constant->string = storeText(std::exchange(text, {}));
        return constant;
    };
    for (const ConcreteNode& literal : literals) {
        const std::string_view prefix = textOf(literal[0]);
        if (prefix.ends_with('`'))
            reject(literal.span);
        isBytes = prefix.find_first_of("bB") != std::string_view::npos;
        if (formatted == nullptr && prefix.find_first_of("fF") != std::string_view::npos)
            formatted = make<FormattedString>(node.span);
        std::size_t from = literal[0].span.end;
        for (const ConcreteNode& field : literal.children) {
            if (field.type != "interpolation" || formatted == nullptr)
                continue;
            text += decodeString(Span{from, field.span.begin}.in(m_module.text), prefix);
            if (!text.empty())
                parts.push_back(takeText());
            addField(field, *formatted, parts);
            from = field.span.end;
        }
        const std::size_t quotes = prefix.size() - prefix.find_first_of("\"'");
        text += decodeString(Span{from, literal.span.end - quotes}.in(m_module.text), prefix);
    }
    if (formatted == nullptr) {
        Constant* constant = takeText();
        constant->quoted = m_inAnnotation && !isBytes ? quotedIn(literals) : nullptr;
        return constant;
    }
    if (!text.empty())
        parts.push_back(takeText());
    formatted->parts = store(parts);
    return formatted;
}

void ExpressionBuilder::addField(const ConcreteNode& field, FormattedString& string, std::vector<const Expr*>& parts) {
    // Without parentheses, `{x:=3}` is `x` with a format.
    const bool isWidth = field[1].type == "named_expression";
    parts.push_back(expression(isWidth ? field[1][0] : field[1]));
    string.hasFormats = string.hasFormats || isWidth || field.children.size() > 3;
    if (const ConcreteNode* format = field.find("format_specifier")) {
        for (const ConcreteNode& nested : format->parts())
            addField(nested, string, parts);
    }
}

/// Parses the literals where they stand, with parentheses for their quotes, so that the names keep their places.
const Expr* ExpressionBuilder::quotedIn(std::span<const ConcreteNode> literals) {
    const std::size_t begin = literals.front().span.begin;
    std::string code(literals.back().span.end - begin, ' ');
    for (const ConcreteNode& literal : literals) {
        const std::string_view content =
            Span{literal[0].span.end, literal.children.back().span.begin}.in(m_module.text);
        std::ranges::replace_copy(content, &code[literal[0].span.end - begin], '\n', ' ');
    }
    code.front() = '(';
    code.back() = ')';
    const ConcreteNode& root = m_parser.parse(code, begin);
    if (root.hasError || root.isTooDeep || root.children.size() != 1 || root[0].type != "expression_statement" ||
        code.find_first_of("#\\") != std::string::npos)
        return nullptr;
    try {
        return expression(root[0][0]);
    } catch (const Fault&) {
        return nullptr; // an annotation may be any string
    }
}

} // namespace kshelf::python
