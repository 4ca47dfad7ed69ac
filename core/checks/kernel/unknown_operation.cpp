#include "core/checks/kernel/analysis/names.h"
#include "core/checks/kernel/kernel_subject.h"
#include "core/ir/names.h"
#include "core/python/semantic/model.h"

#include <set>

namespace kshelf::checks {
namespace {

using namespace ir;

std::string lackOf(std::string_view name, std::string_view nearest) {
    return nearest.empty() ? phrase("PyPTO-Pro has no `{}`.", spelt(name))
                           : phrase("PyPTO-Pro has no `{}`. The nearest name is `{}`.", spelt(name), spelt(nearest));
}

void reportName(const KernelSubject& subject, const Operation& operation, std::string_view name, Span span,
                const std::vector<std::string_view>& known, Outcome& outcome) {
    const std::string_view nearest = nearestTo(name, known);
    Finding& finding = subject.report(outcome, operation, lackOf(name, nearest), span);
    // Only the words that are written at the span can be replaced.
    const std::string_view written = subject.function.textOf(span);
    const std::string_view words = written.ends_with(name) ? name : lastWordOf(name);
    const std::string_view unwritten = name.substr(0, name.size() - words.size());
    if (!nearest.empty() && written.ends_with(words) && nearest.starts_with(unwritten) &&
        (!unwritten.empty() || !nearest.starts_with("vf.")))
        finding.fix =
            subject.replacement({span.end - words.size(), span.end}, std::string(nearest.substr(unwritten.size())));
}

std::vector<std::string_view> operationNames() {
    std::vector<std::string_view> names;
    for (const OperationInfo& info : operationTable())
        names.emplace_back(info.name);
    return names;
}

std::vector<std::string_view> otherNames() {
    std::vector<std::string_view> names;
    for (const auto& [name, version] : apiNames())
        names.emplace_back(name);
    return names;
}

/// The span ends with `name`.
void suggest(const KernelSubject& subject, Finding& finding, Span span, std::string_view name,
             std::string_view nearest) {
    if (!nearest.empty() && subject.function.textOf(span).ends_with(name))
        finding.fix = subject.replacement({span.end - name.size(), span.end}, std::string(nearest));
}

/// A method of a group that is not one of its three, or is not called.
void examineGroupMethod(const KernelSubject& subject, Value value, Outcome& outcome) {
    if (!value->is(Kind::Attribute) || !value->items[0]->is(Kind::Group))
        return;
    const std::string_view name = value->text;
    const std::string_view nearest = nearestTo(name, {"next", "current", "previous"});
    if (nearest.empty())
        return;
    Finding& finding =
        subject.report(outcome, value->span,
                       nearest == name ? phrase("`{}` of a tile group gives a tile only when it is called.", name)
                                       : phrase("A tile group has no `{}`. The nearest name is `{}`.", name, nearest));
    suggest(subject, finding, value->span, name, std::string(nearest) + (nearest == name ? "()" : ""));
}

/// A name that nothing binds keeps its spelling; all others are of the DSL or have their module before them.
Value unboundNameIn(Value value) {
    if (value->is(Kind::Name))
        return !value->isOfDsl() && value->text.find('.') == std::string_view::npos ? value : nullptr;
    if (!value->is(Kind::List) && !value->is(Kind::Operator))
        return nullptr;
    for (const Value item : value->items) {
        if (const Value name = unboundNameIn(item))
            return name;
    }
    return nullptr;
}

/// Those of the scope, and of the functions in it that hold the span.
void addBoundNames(const python::SemanticModel& model, const python::Scope& scope, Span span,
                   std::vector<std::string_view>& names) {
    for (const python::Symbol* symbol : scope.symbols) {
        if (!symbol->bindings.empty())
            names.push_back(symbol->name);
        for (const python::Binding& binding : symbol->bindings) {
            const python::Stmt* statement = binding.statement;
            if (binding.kind == python::Binding::Kind::Function && statement->span.begin <= span.begin &&
                span.end <= statement->span.end && model.scopeOf(*statement).parent == &scope)
                addBoundNames(model, model.scopeOf(*statement), span, names);
        }
    }
}

void examineUnboundNames(const KernelSubject& subject, Outcome& outcome) {
    const Function& function = subject.function;
    // The compiler binds names for these options, and a statement that does not parse may bind any.
    if (function.options->field("tiling_key") != nullptr || function.options->field("datatype") != nullptr ||
        !function.source->syntaxErrors.empty())
        return;
    std::optional<python::SemanticModel> model;
    std::set<Value> seen;
    for (const Operation& operation : function.operations) {
        for (const Argument& argument : operation.arguments) {
            const Value name = unboundNameIn(argument.value);
            if (name == nullptr || !seen.insert(name).second)
                continue;
            const python::SemanticModel& scopes = model ? *model : model.emplace(function.source);
            std::vector<std::string_view> bound;
            addBoundNames(scopes, scopes.moduleScope(), argument.span, bound);
            const std::string_view nearest = nearestTo(name->text, bound);
            // An imported module has no dot either.
            const python::Symbol* symbol = scopes.moduleScope().find(name->text);
            if (!scopes.starImports().empty() || symbol == nullptr || !symbol->bindings.empty())
                continue;
            Finding& finding = subject.report(
                outcome, operation,
                nearest.empty() ? phrase("Nothing defines `{}`.", name->text)
                                : phrase("Nothing defines `{}`. The nearest name is `{}`.", name->text, nearest),
                argument.span);
            if (function.textOf(argument.span) == name->text)
                suggest(subject, finding, argument.span, name->text, nearest);
        }
    }
}

/// A name in the signature that the DSL lacks leaves an extent or a dtype unknown.
void examineAnnotations(const KernelSubject& subject, Outcome& outcome) {
    const Function& function = subject.function;
    if (std::ranges::none_of(function.parameters, [](const Parameter& parameter) {
            return (parameter.kind != Parameter::Kind::Tiling && parameter.dtype.empty()) ||
                   std::ranges::count(parameter.shape, Dimension::Kind::Unknown, &Dimension::kind) != 0;
        }))
        return;
    const python::SemanticModel model(function.source);
    for (const python::Symbol* symbol : model.moduleScope().symbols) {
        for (const python::Reference& reference : symbol->references) {
            if (!reference.isAnnotation || reference.isQuoted || reference.path->span.begin < function.nameSpan.end ||
                reference.statement->span.begin > function.nameSpan.begin)
                continue;
            const std::string name = dslWord(model.qualifiedName(*reference.path));
            if (name.empty() || apiNames().contains(name) || findOperation(name) != nullptr)
                continue;
            const std::string_view nearest = nearestTo(name, otherNames());
            Finding& finding = subject.report(outcome, reference.path->span, lackOf(name, nearest));
            suggest(subject, finding, reference.path->span, name, nearest);
        }
    }
}

void checkUnknownOperation(const KernelSubject& subject, Outcome& outcome) {
    subject.requireComplete(outcome);
    examineAnnotations(subject, outcome);
    examineUnboundNames(subject, outcome);
    for (const Gap& gap : subject.function.gaps) {
        for (const Value value : gap.escaped) {
            if (value->span.begin == gap.span.begin)
                examineGroupMethod(subject, value, outcome);
        }
    }
    for (const Operation& operation : subject.function.operations) {
        ++outcome.examined;
        if (operation.info == nullptr && !apiNames().contains(operation.name))
            reportName(subject, operation, operation.name, operation.nameSpan, operationNames(), outcome);
        for (const Argument& argument : operation.arguments) {
            examineGroupMethod(subject, argument.value, outcome);
            for (const Value name : dslNamesIn(argument.value)) {
                if (!apiNames().contains(name->text) && findOperation(name->text) == nullptr)
                    reportName(subject, operation, name->text, argument.span, otherNames(), outcome);
            }
        }
    }
}

} // namespace

KernelCheck unknownOperation() {
    return {
        {.name = "unknown-operation",
         .severity = Severity::Error,
         .summary = phrase("A kernel uses a name that no known version of the API has."),
         .reason = phrase(
             "The compiler passes a name that it does not know on to its back end, so a misspelt operation fails late and far from its cause. Enums, their members and dtypes are examined too."),
         .remedy = phrase(
             "Correct the name. If your SDK is newer than this program and has it, add the finding to a baseline.")},
        checkUnknownOperation};
}

} // namespace kshelf::checks
