#include "core/deliver/audit/open_todo.h"

#include "core/ascendc/lexer.h"
#include "core/base/phrase.h"
#include "core/kernel/languages.h"
#include "core/python/semantic/model.h"

#include <algorithm>

namespace kshelf {
namespace {

struct OpenGap {
    Span span;
    std::string what;
};

/// What is missing, if the statement is `raise NotImplementedError("TODO...: what")`.
std::optional<std::string> todoRaisedBy(const python::Stmt& statement, const python::SemanticModel& model) {
    const auto* raise = statement.as<python::Raise>();
    const auto* call = raise != nullptr && raise->exception != nullptr ? raise->exception->as<python::Call>() : nullptr;
    if (call == nullptr || call->arguments.empty() ||
        model.qualifiedName(*call->function) != "builtins.NotImplementedError")
        return std::nullopt;
    const auto* formatted = call->arguments[0]->as<python::FormattedString>();
    const auto message =
        python::stringOf(formatted != nullptr && !formatted->parts.empty() ? formatted->parts[0] : call->arguments[0]);
    if (!message || !message->starts_with("TODO"))
        return std::nullopt;
    return std::string(trim(message->substr(message->find(':') + 1)));
}

/// A scaffold's `_todo(what)`, which stands in for a value. It is no gap itself: each call of it is one.
bool isTodoHelper(const python::Stmt* statement, const python::SemanticModel& model) {
    const auto* function = statement != nullptr ? statement->as<python::FunctionDef>() : nullptr;
    return function != nullptr && function->parameters.size() == 1 && function->body.size() == 1 &&
           todoRaisedBy(*function->body[0], model) == "";
}

bool isEllipsis(const python::Expr* expression) {
    const auto* constant = expression != nullptr ? expression->as<python::Constant>() : nullptr;
    return constant != nullptr && constant->type == python::Constant::Type::Ellipsis;
}

/// `name = ...`, and then `if name is ...: raise`. The guard may stay once the name has a value.
void addGuardedGap(const python::If& guard, const python::SemanticModel& model, std::vector<OpenGap>& gaps) {
    const auto* test = guard.test->as<python::Compare>();
    if (test == nullptr || test->operators[0] != python::CompareOperator::Is || !isEllipsis(test->operands[1]) ||
        guard.body.empty())
        return;
    const auto* name = test->operands[0]->as<python::Name>();
    const python::Binding* binding = name != nullptr ? model.bindingOf(*name) : nullptr;
    if (const auto what = todoRaisedBy(*guard.body[0], model); what && binding != nullptr && isEllipsis(binding->value))
        gaps.push_back({binding->statement->span, *what});
}

/// A function that raises its TODO on every path. One that may return first has been written.
void addUnwrittenBody(const python::FunctionDef& function, const python::SemanticModel& model,
                      std::vector<OpenGap>& gaps) {
    bool mayReturn = false;
    for (const python::Stmt* statement : function.body) {
        if (const auto what = todoRaisedBy(*statement, model); what && !mayReturn)
            return gaps.push_back({statement->span, what->empty() ? std::string(function.name->id) : *what});
        if (!statement->is<python::FunctionDef>())
            python::walk(*statement, [&](const python::Node& node) { mayReturn |= node.is<python::Return>(); });
    }
}

std::vector<OpenGap> pythonGaps(const python::SemanticModel& model) {
    std::vector<OpenGap> gaps;
    const auto visit = [&](const python::Node& node) {
        if (const auto* guard = node.as<python::If>())
            addGuardedGap(*guard, model, gaps);
        if (const auto* function = node.as<python::FunctionDef>();
            function != nullptr && !isTodoHelper(function, model))
            addUnwrittenBody(*function, model, gaps);
        const auto* call = node.as<python::Call>();
        if (call != nullptr && call->arguments.size() == 1 && isTodoHelper(model.definitionOf(*call->function), model))
            gaps.push_back({node.span, std::string(python::stringOf(call->arguments[0])
                                                       .value_or(model.module().textOf(*call->arguments[0])))});
    };
    for (const python::Stmt* statement : model.module().body)
        python::walk(*statement, visit);
    return gaps;
}

/// Each `verify::todo<T>("what")`.
std::vector<OpenGap> ascendGaps(std::string_view text) {
    std::vector<OpenGap> gaps;
    const std::vector<ascendc::Token> tokens = ascendc::liveTokens(text);
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
        if (tokens[at].text != "verify" || tokens[at + 1].text != "::" || tokens[at + 2].text != "todo")
            continue;
        const auto rest = std::span(tokens).subspan(at);
        if (const auto what = std::ranges::find(rest, ascendc::Token::Kind::String, &ascendc::Token::kind);
            what != rest.end())
            gaps.push_back(
                {{tokens[at].span.begin, what->span.end}, std::string(what->text.substr(1, what->text.size() - 2))});
    }
    return gaps;
}

} // namespace

Rule openTodoRule() {
    return {.name = "open-todo",
            .severity = Severity::Warning,
            .summary = phrase("A gap that a scaffold marked TODO is not filled in."),
            .reason = phrase("The code stops there, so the operator's tests cannot pass and nothing is compared."),
            .remedy = phrase("Write what the TODO asks for, in its place.")};
}

Outcome findOpenTodos(const std::vector<SourcePtr>& files) {
    Outcome outcome{.rule = openTodoRule()};
    for (const SourcePtr& file : files) {
        if (!isSourcePath(file->path()) || !file->code())
            continue;
        ++outcome.examined;
        const LineIndex lines(file->text());
        const auto& model = file->code()->model;
        for (const OpenGap& gap : model ? pythonGaps(*model) : ascendGaps(file->text()))
            outcome.report(file->path(), lines.rangeOf(gap.span), phrase("still a TODO: {}", shorten(gap.what, 160)));
    }
    return outcome;
}

} // namespace kshelf
