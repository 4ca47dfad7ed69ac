#include "core/deliver/adapt/draft.h"

#include "core/base/phrase.h"
#include "core/ir/names.h"

#include <algorithm>

namespace kshelf::adapt {
namespace {

using namespace python;

constexpr std::size_t longestChain = 64;

/// Visits the nodes that hold the span, the outermost first.
void descend(const Node& node, Span span, const std::function<void(const Node&)>& visit) {
    if (node.span.begin > span.begin || node.span.end < span.end)
        return;
    visit(node);
    forEachChild(node, [&](const Node& child) { descend(child, span, visit); });
}

} // namespace

Draft::Draft(SourcePtr source, std::size_t index, ir::Overrides overrides)
    : m_source(std::move(source)), m_index(index), m_overrides(std::move(overrides)),
      m_functions(m_overrides.empty() ? m_source->functions() : ir::lowerKernels(*m_source->code(), m_overrides)) {}

Result<Draft> Draft::of(const SourcePtr& source, const Kernel& kernel) {
    Draft draft(source, source->indexOf(kernel), {});
    if (!draft.sharedFunction())
        return refusal(phrase("`{}` is no PyPTO-Pro kernel, and only those can be adapted", kernel.name),
                       source->path(), kernel.line);
    return draft;
}

Result<Draft> Draft::rewritten(Edits edits, const ir::Overrides& overrides) const {
    if (edits.empty() && overrides.empty())
        return *this;
    std::ranges::stable_sort(edits, [](const Edit& a, const Edit& b) {
        return a.span.begin != b.span.begin ? a.span.begin < b.span.begin : a.span.end > b.span.end;
    });
    std::string text;
    std::size_t done = 0;
    for (const Edit& edit : edits) {
        if (edit.span.begin < done)
            continue;
        text.append(textOf({done, edit.span.begin})).append(edit.text);
        done = edit.span.end;
    }
    text.append(m_source->text().substr(done));

    auto source = std::make_shared<const SourceFile>(m_source->path(), DecodedText{std::move(text)});
    const auto& code = source->code();
    if (code && code->definitions.size() == m_functions.size() &&
        code->model->module().syntaxErrors.size() <= model().module().syntaxErrors.size()) {
        ir::Overrides all = overrides;
        all.insert(m_overrides.begin(), m_overrides.end());
        if (Draft next(std::move(source), m_index, std::move(all)); next.sharedFunction())
            return next;
    }
    return refuse(phrase("`{}` cannot be read once it is rewritten", kernel().name), kernel().nameSpan);
}

Failure Draft::refuse(std::string cause, Span span) const {
    return refusal(std::move(cause), m_source->path(), function().lineOf(span));
}

Failure Draft::refuse(std::string cause, const ir::Tile& tile) const {
    return refuse(std::move(cause), function().operations[tile.declaration].span);
}

const Expr* Draft::expressionAt(Span span) const {
    const Expr* found = nullptr;
    for (const Stmt* statement : model().module().body) {
        descend(*statement, span, [&](const Node& node) {
            if (node.span == span && node.kind < NodeKind::ExprStmt)
                found = static_cast<const Expr*>(&node);
        });
    }
    return found;
}

const Stmt* Draft::statementOf(Span expression) const {
    const Stmt* found = nullptr;
    for (const Stmt* statement : model().module().body) {
        descend(*statement, expression, [&](const Node& node) {
            if (node.is<Assign>() || (node.is<ExprStmt>() && node.as<ExprStmt>()->value->span == expression))
                found = static_cast<const Stmt*>(&node);
        });
    }
    if (found == nullptr)
        return nullptr;
    const LineIndex& lines = model().module().lines;
    const LineRange range = lines.linesOf(found->span);
    const std::string before = textOf({lines.span(range.first).begin, found->span.begin});
    const std::string after = textOf({found->span.end, lines.span(range.last).end});
    return trim(before).empty() && (trim(after).empty() || trim(after).starts_with('#')) ? found : nullptr;
}

std::vector<const Expr*> Draft::definitionsOf(const Expr& expression, std::optional<std::size_t> call) const {
    std::vector<const Expr*> chain{&expression};
    while (chain.size() < longestChain && chain.back()->is<Name>()) {
        const Name& name = *chain.back()->as<Name>();
        const Binding* binding = model().bindingOf(name);
        const Expr* next = binding != nullptr ? assignedValue(*binding) : nullptr;
        if (binding != nullptr && binding->kind == Binding::Kind::Parameter && call) {
            const Expr* site = expressionAt(function().calls[*call].span);
            const auto* helper = binding->scope->node->as<FunctionDef>();
            if (site != nullptr && site->is<python::Call>() && helper != nullptr &&
                helper->name->id == function().calls[*call].name)
                next = argumentFor(*site->as<Call>(), *helper, name.id);
            call = function().calls[*call].parent;
        }
        if (next == nullptr)
            break;
        chain.push_back(next);
    }
    return chain;
}

std::string Draft::spelt(std::string_view word) const {
    std::string qualified = ir::dslName(word);
    for (const Symbol* symbol : model().moduleScope().symbols) {
        for (const Binding& binding : symbol->bindings) {
            if (binding.kind == Binding::Kind::Import && binding.qualifiedName + '.' + std::string(word) == qualified)
                return fmt::format("{}.{}", symbol->name, word);
        }
    }
    return model().moduleScope().find("pypto_pro") != nullptr ? qualified : std::string(word);
}

std::string Draft::speltDtype(std::string_view dtype) const {
    return spelt(ir::dslWord(ir::dtypeConstant(dtype)));
}

const Expr* assignedValue(const Binding& binding) {
    const auto* assign = binding.kind == Binding::Kind::Assignment ? binding.statement->as<Assign>() : nullptr;
    if (binding.value != nullptr || assign == nullptr)
        return binding.value;
    const auto* targets = assign->targets.front()->as<Collection>();
    const auto* values = assign->value->as<Collection>();
    if (targets == nullptr || values == nullptr || targets->items.size() != values->items.size())
        return nullptr;
    const auto target = std::ranges::find(targets->items, static_cast<const Expr*>(binding.name));
    return target != targets->items.end() ? values->items[target - targets->items.begin()] : nullptr;
}

const python::Parameter* parameterOf(const FunctionDef& function, std::string_view name) {
    const auto found =
        std::ranges::find(function.parameters, name, [](const python::Parameter& each) { return each.name->id; });
    return found != function.parameters.end() ? &*found : nullptr;
}

const Expr* argumentFor(const Call& call, const FunctionDef& function, std::string_view name) {
    const python::Parameter* parameter = parameterOf(function, name);
    if (parameter == nullptr || parameter->kind > python::Parameter::Kind::Positional)
        return keywordArgument(call, name);
    return argumentOf(call, parameter - function.parameters.data(), name);
}

std::optional<long long> integerOf(const Expr& expression) {
    const auto* constant = expression.as<Constant>();
    return constant != nullptr && constant->type == Constant::Type::Integer ? constant->integer : std::nullopt;
}

} // namespace kshelf::adapt
