#include "core/kernel/driver_steps.h"

#include "core/base/phrase.h"
#include "core/kernel/dialect.h"
#include "core/kernel/signature.h"
#include "core/kernel/statements.h"
#include "core/python/semantic/model.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <map>
#include <ranges>

namespace kshelf {

using namespace python;

namespace {

constexpr std::size_t mostLaunches = 4;     // a test file can launch one kernel hundreds of times
constexpr std::ptrdiff_t nearestReads = 32; // of one variable, before and after a launch
constexpr int preparationDepth = 2;

/// What an expression does to a tensor's values or layout.
enum class Effect { Zeroed, Filled, Transposed, Reshaped, Joined, Converted, Sliced };

std::string describe(Effect effect) {
    switch (effect) {
    case Effect::Zeroed:
        return phrase("zeroed");
    case Effect::Filled:
        return phrase("filled with set values");
    case Effect::Transposed:
        return phrase("transposed");
    case Effect::Reshaped:
        return phrase("reshaped");
    case Effect::Joined:
        return phrase("joined or padded");
    case Effect::Converted:
        return phrase("converted");
    case Effect::Sliced:
        break;
    }
    return phrase("sliced");
}

std::string describe(const std::vector<Effect>& effects) {
    Strings words;
    for (const Effect effect : effects)
        appendOnce(words, describe(effect));
    return boost::join(words, phrase(" and "));
}

std::optional<Effect> effectOfMethod(std::string_view name) {
    if (isOneOf(name, {"zeros", "zeros_like", "zero_", "new_zeros"}))
        return Effect::Zeroed;
    if (isOneOf(name,
                {"full", "full_like", "fill_", "ones", "ones_like", "eye", "tril", "triu", "arange", "cos", "sin"}))
        return Effect::Filled;
    if (isOneOf(name, {"t", "T", "mT", "transpose", "permute", "movedim", "swapaxes"}))
        return Effect::Transposed;
    if (isOneOf(name, {"reshape", "view", "flatten", "squeeze", "unsqueeze", "expand", "repeat", "repeat_interleave"}))
        return Effect::Reshaped;
    if (isOneOf(name, {"cat", "stack", "concat", "pad"}))
        return Effect::Joined;
    if (isOneOf(name, {"float", "half", "bfloat16", "int", "long", "type", "npu_format_cast"}))
        return Effect::Converted;
    return std::nullopt;
}

/// What stands between the brackets of `x[a, b]`.
Exprs itemsOf(const Subscript& subscript) {
    const auto* tuple = subscript.index->as<Collection>();
    const bool isBare = tuple != nullptr && !tuple->items.empty() && tuple->span.begin == tuple->items[0]->span.begin;
    return isBare ? tuple->items : Exprs(&subscript.index, 1);
}

const Name* launchedBy(const Call& call) {
    const auto* brackets = call.function->as<Subscript>();
    return (brackets != nullptr ? brackets->value : call.function)->as<Name>();
}

struct Site {
    const Call* call = nullptr;
    Span scope; ///< Of the function or block that it stands in.
};

class StepReader final {
public:
    StepReader(const SemanticModel& model, Kernel& kernel)
        : m_model(model), m_module(model.module()), m_kernel(kernel) {}

    void read(const Site& site) {
        m_scope = site.scope;
        const Call& call = *site.call;
        add(call, launchMeaning(call));
        for (std::size_t index = 0; index < std::min(call.arguments.size(), m_kernel.parameters.size()); ++index) {
            const Expr& argument = *call.arguments[index];
            addPreparation(argument, argument, m_kernel.parameters[index].name, preparationDepth);
            if (const auto* name = argument.as<Name>())
                addRearrangement(call, m_model.symbolOf(*name), m_kernel.parameters[index].name);
        }
    }

private:
    std::optional<Effect> effectOf(const Node& part) const {
        if (const auto* attribute = part.as<Attribute>()) {
            const auto effect = effectOfMethod(attribute->name);
            const bool isDtype = effect == Effect::Converted && m_module.textOf(*attribute->value) == "torch";
            return isDtype ? std::nullopt : effect;
        }
        if (const auto* subscript = part.as<Subscript>(); subscript != nullptr &&
                                                          !m_module.textOf(*subscript->value).ends_with("shape") &&
                                                          std::ranges::any_of(itemsOf(*subscript), &Expr::is<Slice>))
            return Effect::Sliced;
        if (const auto* call = part.as<Call>(); call != nullptr && m_module.textOf(*call->function).ends_with(".to") &&
                                                !call->arguments.empty() &&
                                                m_module.textOf(*call->arguments[0]).starts_with("torch."))
            return Effect::Converted;
        return std::nullopt;
    }

    std::vector<Effect> effectsOf(const Expr& expression) const {
        std::vector<Effect> effects;
        walk(expression, [&](const Node& part) {
            if (const auto effect = effectOf(part))
                effects.push_back(*effect);
        });
        return effects;
    }

    /// The variables whose values flow into an expression. Reading a shape or a device passes on no values.
    void collectSources(const Node& node, std::vector<const Symbol*>& sources) const {
        if (const auto* name = node.as<Name>();
            name != nullptr && std::ranges::count(sources, &m_model.symbolOf(*name)) == 0)
            sources.push_back(&m_model.symbolOf(*name));
        if ((node.is<Attribute>() &&
             isOneOf(node.as<Attribute>()->name, {"shape", "device", "dtype", "size", "numel"})) ||
            (node.is<Call>() && m_module.textOf(*node.as<Call>()->function).ends_with("_like")))
            return;
        forEachChild(node, [&](const Node& child) { collectSources(child, sources); });
    }

    std::vector<const Symbol*> sourcesOf(const Expr& expression) const {
        std::vector<const Symbol*> sources;
        collectSources(expression, sources);
        return sources;
    }

    /// The last plain assignment to a variable that ends before `offset`, or null.
    const Binding* assignmentBefore(const Symbol& symbol, std::size_t offset) const {
        const auto end = std::ranges::partition_point(
            symbol.bindings, [&](const Binding& any) { return any.name->span.begin < offset; });
        for (const Binding& binding : std::ranges::subrange(symbol.bindings.begin(), end) | std::views::reverse |
                                          std::views::take(nearestReads)) {
            if (binding.value != nullptr && binding.statement->span.end <= offset &&
                m_scope.holds(binding.name->span.begin))
                return &binding;
        }
        return nullptr;
    }

    static auto firstReadFrom(const Symbol& symbol, std::size_t offset) {
        return std::ranges::partition_point(symbol.references,
                                            [&](const Reference& any) { return any.name->span.begin < offset; });
    }

    std::string launchMeaning(const Call& call) const {
        const auto* brackets = call.function->as<Subscript>();
        if (brackets == nullptr)
            return phrase("Launched on one core");
        const Exprs items = itemsOf(*brackets);
        const Expr* cores = items[m_kernel.dialect == pyptoDialect().name && items.size() > 1 ? 1 : 0];
        if (const auto* name = cores->as<Name>()) {
            if (const Binding* assigned = assignmentBefore(m_model.symbolOf(*name), call.span.begin))
                cores = assigned->value;
            else if (m_model.valueOf(*name).is<Constant>())
                cores = &m_model.valueOf(*name);
        }
        if (m_kernel.dialect != tritonDialect().name)
            return phrase("Launched with the core count `{}`", shorten(sourceOf(m_model, cores), 80));
        const Span grid = items.size() > 1 ? Span{brackets->value->span.end, brackets->span.end} : cores->span;
        return phrase("Launched on the grid `{}`", shorten(squeeze(grid.in(m_module.text)), 80));
    }

    void addPreparation(const Node& step, const Expr& value, const std::string& parameter, int depth) {
        if (const auto effects = effectsOf(value); !effects.empty())
            add(step, phrase("`{}` is {} before the launch", parameter, describe(effects)));
        for (const Symbol* source : depth > 0 ? sourcesOf(value) : std::vector<const Symbol*>()) {
            // Back to where the variable is assigned, through the changes made to it in place.
            const Binding* assigned = assignmentBefore(*source, step.span.begin);
            const std::ranges::subrange earlier(
                firstReadFrom(*source, assigned != nullptr ? assigned->statement->span.end : m_scope.begin),
                firstReadFrom(*source, step.span.begin));
            for (const Reference& read : earlier | std::views::reverse | std::views::take(nearestReads)) {
                const Call* call =
                    read.statement->is<ExprStmt>() ? read.statement->as<ExprStmt>()->value->as<Call>() : nullptr;
                if (call != nullptr && call->function == read.path && call->span.end <= step.span.begin)
                    addPreparation(*call, *call->function, parameter, 0);
            }
            if (assigned != nullptr)
                addPreparation(*assigned->statement, *assigned->value, parameter, depth - 1);
        }
    }

    /// Only what returns the result or follows the launch at once: later lines are the test's own sums.
    void addRearrangement(const Call& call, const Symbol& argument, const std::string& parameter) {
        constexpr int nearby = 4;
        const int launchEnd = m_module.lines.linesOf(call.span).last;
        const std::ranges::subrange later(firstReadFrom(argument, call.span.end), argument.references.end());
        for (const Reference& read : later | std::views::take(nearestReads)) {
            const Stmt& statement = *read.statement;
            const bool returned = statement.is<Return>();
            const Expr* value = returned                 ? statement.as<Return>()->value
                                : statement.is<Assign>() ? statement.as<Assign>()->value
                                                         : nullptr;
            const int distance = m_module.lines.lineAt(statement.span.begin) - launchEnd;
            if (value == nullptr || !m_scope.holds(statement.span.begin) || distance <= 0 ||
                (!returned && distance > nearby))
                continue;
            const auto sources = sourcesOf(*value);
            if (std::ranges::count(sources, &argument) == 0 || (!returned && sources.size() > 2))
                continue;
            auto effects = effectsOf(*value);
            if (!returned)
                std::erase(effects, Effect::Converted);
            if (!effects.empty())
                add(statement, phrase("`{}` is {} after the launch", parameter, describe(effects)));
        }
    }

    void add(const Node& node, std::string meaning) {
        if (std::ranges::count(m_kernel.driverSteps, meaning, &DriverStep::meaning) == 0)
            m_kernel.driverSteps.push_back({m_module.lines.lineAt(node.span.begin), std::move(meaning),
                                            shorten(squeeze(m_module.textOf(node)), 140)});
    }

    const SemanticModel& m_model;
    const Module& m_module;
    Kernel& m_kernel;
    Span m_scope;
};

/// For each variable, the calls of it, and those of a parameter that it is passed as.
class LaunchSites final {
public:
    explicit LaunchSites(const KernelFile& file) : m_model(*file.model) {
        for (const Statement& statement : file.statements) {
            if (statement.parent || statement.role == Role::Kernel || statement.role == Role::DeviceHelper)
                continue;
            const Span scope = statement.role == Role::Launch ? Span{0, m_model.module().text.size()} : statement.span;
            walk(*statement.node, [&](const Node& node) {
                if (const auto* call = node.as<Call>())
                    add({call, scope});
            });
        }
    }

    std::vector<Site> of(const Symbol& kernel) {
        std::vector<Site> sites;
        for (const auto& [site, parameter] : m_uses[&kernel]) {
            if (parameter == nullptr)
                sites.push_back(site);
            for (const auto& [inner, passedOn] : parameter != nullptr ? m_uses[parameter] : std::vector<Use>()) {
                if (passedOn == nullptr)
                    sites.push_back(inner);
            }
            if (sites.size() >= mostLaunches)
                break;
        }
        sites.resize(std::min(sites.size(), mostLaunches));
        return sites;
    }

private:
    struct Use {
        Site site;
        const Symbol* parameter = nullptr; ///< Null where the variable itself is called.
    };

    void add(const Site& site) {
        if (const Name* callee = launchedBy(*site.call))
            m_uses[&m_model.symbolOf(*callee)].push_back({site});
        const Stmt* definition = m_model.definitionOf(*site.call->function);
        const auto* function = definition != nullptr ? definition->as<FunctionDef>() : nullptr;
        for (std::size_t index = 0; function != nullptr && index < function->parameters.size(); ++index) {
            const Name& parameter = *function->parameters[index].name;
            const Expr* argument = argumentOf(*site.call, index, parameter.id);
            if (argument != nullptr && argument->is<Name>())
                m_uses[&m_model.symbolOf(*argument->as<Name>())].push_back({site, &m_model.symbolOf(parameter)});
        }
    }

    const SemanticModel& m_model;
    std::map<const Symbol*, std::vector<Use>> m_uses;
};

} // namespace

void addDriverSteps(KernelFile& file) {
    if (file.definitions.empty())
        return;
    LaunchSites sites(file);
    for (Kernel& kernel : file.definitions) {
        if (kernel.kind != Kernel::Kind::Kernel)
            continue;
        StepReader reader(*file.model, kernel);
        for (const Site& site : sites.of(symbolOf(file, kernel)))
            reader.read(site);
        std::ranges::stable_sort(kernel.driverSteps, {}, &DriverStep::line);
    }
}

} // namespace kshelf
