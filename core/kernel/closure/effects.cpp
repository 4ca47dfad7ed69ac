#include "core/kernel/closure/effects.h"

#include "core/kernel/closure/library.h"
#include "core/kernel/dialect.h"
#include "core/python/lexer.h"

#include <QScopedValueRollback>

#include <algorithm>
#include <ranges>

namespace kshelf::closure {

using namespace python;

namespace {

using Kind = Effect::Kind;

/// The places whose objects a value may be, or hold.
using Sources = std::vector<Holder>;

Sources weakened(Sources sources, Holder::Kind kind) {
    for (Holder& source : sources)
        source.kind = std::max(source.kind, kind);
    return sources;
}

void operator+=(Sources& sources, const Sources& more) {
    sources.insert(sources.end(), more.begin(), more.end());
}

class EffectReader final {
public:
    explicit EffectReader(const SemanticModel& model) : m_model(model) {}

    Effects run() {
        for (const Stmt* statement : m_model.module().body)
            execute(*statement);
        addLookups();
        return std::move(m_effects);
    }

private:
    struct Lookup {
        Holder object;
        const Node* site = nullptr;
        const Symbol* runner = nullptr;
    };

    /// Whether `x[key]` may run code, for this object or for one that it makes.
    bool mayActOnLookup(const Place& place) const {
        if (isImported(*place.symbol)) {
            return std::ranges::any_of(place.symbol->meanings, [&](const std::string& meaning) {
                return !meaning.empty() &&
                       (!isCommonPackage(meaning) ||
                        isOneOf(meaning + place.tail, {"collections.defaultdict", "typing.DefaultDict"}));
            });
        }
        return place.symbol->scope->kind == Scope::Kind::Class &&
               isOneOf(place.symbol->name, {"__getitem__", "__missing__", "__class_getitem__"});
    }

    /// Reading an item changes a `defaultdict`, and may change any object whose class is not known.
    void addLookups() {
        std::vector<Place> pending(m_effects.imported.begin(), m_effects.imported.end());
        std::ranges::copy(m_effects.holders | std::views::keys, std::back_inserter(pending));
        for (const Lookup& lookup : m_lookups)
            pending.push_back(lookup.object.place);
        std::erase_if(pending, [&](const Place& place) { return !mayActOnLookup(place); });
        std::set<Place> active;
        while (!pending.empty()) {
            const Place place = pending.back();
            pending.pop_back();
            if (!active.insert(place).second)
                continue;
            for (auto [holder, end] = m_effects.holders.equal_range(place); holder != end; ++holder)
                pending.push_back(holder->second.place);
            for (auto [effect, end] = m_effects.on.equal_range(place); effect != end; ++effect) {
                if (effect->second.kind == Kind::Pass)
                    pending.push_back({effect->second.parameter});
            }
        }
        for (const Lookup& lookup : m_lookups) {
            if (!active.contains(lookup.object.place))
                continue;
            const QScopedValueRollback runner(m_runner, lookup.runner);
            add(Kind::Change, {lookup.object}, *lookup.site);
            add(Kind::Call, {lookup.object}, *lookup.site);
        }
    }

    Sources evaluateItem(const Subscript& item) {
        evaluate(*item.index);
        Sources objects = evaluate(*item.value);
        for (const Holder& object : objects)
            m_lookups.push_back({object, &item, m_runner});
        return objects;
    }

    Place noted(const Place& place) {
        if (isImported(*place.symbol))
            m_effects.imported.insert(place);
        return place;
    }

    void add(Kind kind, const Sources& sources, const Node& site, Certainty certainty = Certainty::Possible,
             const Symbol* parameter = nullptr) {
        for (const Holder& source : sources) {
            const bool isDirect = source.kind == Holder::Kind::Alias;
            if (source.kind == Holder::Kind::Result && kind != Kind::Call && !isFunction(*source.place.symbol))
                continue;
            m_effects.on.emplace(
                noted(source.place),
                Effect{kind, isDirect || source.kind == Holder::Kind::Result ? certainty : Certainty::Possible,
                       site.span.begin, m_runner, parameter});
        }
    }

    /// What a function returns may be any object that it holds. What a class returns is new.
    static bool isFunction(const Symbol& symbol) {
        return !symbol.bindings.empty() && symbol.bindings.back().kind == Binding::Kind::Function;
    }

    void hold(const Place& holder, const Sources& sources) {
        for (const Holder& source : sources) {
            const bool isReturned = source.kind == Holder::Kind::Result && isFunction(*source.place.symbol);
            m_effects.holders.emplace(noted(source.place),
                                      Holder{holder, isReturned ? Holder::Kind::Part : source.kind});
        }
    }

    void bind(const Name& name, const Sources& sources) {
        const Symbol& symbol = m_model.symbolOf(name);
        hold({&symbol}, sources);
        if (symbol.scope->parent == nullptr && m_isInScope)
            add(Kind::Rebind, {{{&symbol}}}, name, Certainty::Certain);
    }

    void assign(const Expr& target, const Sources& sources) {
        if (const auto* name = target.as<Name>())
            return bind(*name, sources);
        if (target.is<Collection>() || target.is<Starred>())
            return forEachChild(target, [&](const Node& item) { assign(static_cast<const Expr&>(item), sources); });
        const auto* item = target.as<Subscript>();
        if (item != nullptr && isNamespace(*item->value))
            return rebindByName(item->index, target);
        const Sources objects = evaluate(target);
        const bool isOfModule = headOf(target) != nullptr && isImported(m_model.symbolOf(*headOf(target)));
        add(isOfModule ? Kind::Rebind : Kind::Change, objects, target, Certainty::Certain);
        if (item == nullptr && isNamespace(*target.as<Attribute>()->value))
            rebindByName(nullptr, target);
        for (const Holder& object : objects)
            hold(object.place, weakened(sources, Holder::Kind::Part));
    }

    /// `globals()` or `sys.modules[__name__]`.
    bool isNamespace(const Expr& expression) const {
        const Expr& value = m_model.valueOf(expression);
        if (const auto* item = value.as<Subscript>())
            return m_model.qualifiedName(*item->value) == "sys.modules" &&
                   m_model.qualifiedName(*item->index) == "builtins.__name__";
        const auto* call = value.as<Call>();
        const std::string function =
            call != nullptr && call->arguments.empty() ? m_model.qualifiedName(*call->function) : "";
        return function == "builtins.globals" ||
               (!m_isInScope && isOneOf(function, {"builtins.vars", "builtins.locals"}));
    }

    void rebindByName(const Expr* name, const Node& site) {
        const auto spelled = stringOf(name);
        if (!spelled)
            m_effects.onAnyName.push_back({Kind::Rebind, Certainty::Possible, site.span.begin, m_runner});
        else if (const Symbol* symbol = m_model.moduleScope().find(*spelled))
            add(Kind::Rebind, {{{symbol}}}, site, Certainty::Certain);
    }

    void execute(const Stmt& node) {
        if (const auto* assignment = node.as<Assign>()) {
            const Sources sources = evaluate(*assignment->value);
            for (const Expr* target : assignment->targets)
                assign(*target, sources);
        } else if (const auto* annotated = node.as<AnnAssign>()) {
            if (annotated->value != nullptr)
                assign(*annotated->target, evaluate(*annotated->value));
        } else if (const auto* augmented = node.as<AugAssign>()) {
            add(Kind::Change, evaluate(*augmented->target), node);
            assign(*augmented->target, weakened(evaluate(*augmented->value), Holder::Kind::Part));
        } else if (const auto* deletion = node.as<Delete>()) {
            for (const Expr* target : deletion->targets)
                assign(*target, {});
        } else if (const auto* exit = node.as<Return>()) {
            giveBack(exit->value);
        } else if (const auto* function = node.as<FunctionDef>()) {
            define(*function);
        } else if (const auto* defined = node.as<ClassDef>()) {
            define(*defined);
        } else if (const auto* broken = node.as<InvalidStmt>()) {
            guessAt(*broken);
        } else {
            executeOther(node);
        }
    }

    void executeOther(const Stmt& node) {
        if (const auto* loop = node.as<For>())
            assign(*loop->target, evaluate(*loop->iterable));
        for (const WithItem& item : node.is<With>() ? node.as<With>()->items : List<WithItem>()) {
            if (item.target != nullptr)
                assign(*item.target, evaluate(*item.context));
        }
        for (const Alias& alias : node.is<Import>() ? node.as<Import>()->names : List<Alias>()) {
            if (alias.bound != nullptr)
                bind(*alias.bound, {});
        }
        if (const Call* call = node.is<ExprStmt>() ? node.as<ExprStmt>()->value->as<Call>() : nullptr)
            noteBareCall(*call);
        forEachChild(node, [this](const Node& child) {
            if (child.kind >= NodeKind::ExprStmt)
                execute(static_cast<const Stmt&>(child));
            else
                evaluate(static_cast<const Expr&>(child));
        });
    }

    /// Its result is dropped, so it is made for its effects.
    void noteBareCall(const Call& call) {
        const Name* head = headOf(*call.function);
        if (head == nullptr)
            return;
        const Symbol& symbol = m_model.symbolOf(*head);
        const auto* method = call.function->as<Attribute>();
        if (isImported(symbol))
            add(Kind::BareCall, evaluate(*call.function), call);
        else if (method != nullptr && isFunction(symbol) && !isOneOf(method->name, {"run", "warmup"}))
            add(Kind::Change, evaluate(*head), call, Certainty::Certain); // what its decorators made of it
    }

    void giveBack(const Expr* value) {
        const Sources sources = value != nullptr ? evaluate(*value) : Sources();
        if (m_runner != nullptr)
            hold({m_runner}, sources);
    }

    void decorate(Exprs decorators, const Name& name) {
        const QScopedValueRollback inside(m_isInDecorator, true);
        for (const Expr* decorator : decorators) {
            const Sources sources = evaluate(*decorator);
            add(Kind::Call, sources, *decorator);
            // As in `@TABLE.register`.
            const Expr& function = withoutOptions(m_model, *decorator);
            const Name* owner = function.is<Attribute>() ? headOf(function) : nullptr;
            if (owner != nullptr && m_model.symbolOf(*owner).meanings.front().empty())
                add(Kind::Change, evaluate(*owner), *decorator, Certainty::Certain);
        }
        bind(name, {});
    }

    void define(const FunctionDef& function) {
        decorate(function.decorators, *function.name);
        for (const python::Parameter& parameter : function.parameters) {
            if (parameter.defaultValue != nullptr)
                hold({&m_model.symbolOf(*parameter.name)}, evaluate(*parameter.defaultValue));
        }
        if (isJit(function))
            return;
        const Symbol& symbol = m_model.symbolOf(*function.name);
        // Calling a class runs its constructor. Its other methods are reached as its parts.
        const bool constructs = symbol.scope->kind == Scope::Kind::Class &&
                                isOneOf(symbol.name, {"__init__", "__new__", "__post_init__", "__init_subclass__"});
        const Node* owner = constructs ? symbol.scope->node : nullptr;
        const QScopedValueRollback runner(m_runner,
                                          owner != nullptr ? &m_model.symbolOf(*owner->as<ClassDef>()->name) : &symbol);
        const QScopedValueRollback inside(m_isInScope, true);
        for (const Stmt* statement : function.body)
            execute(*statement);
    }

    bool isJit(const FunctionDef& function) const {
        return std::ranges::any_of(function.decorators,
                                   [&](const Expr* decorator) { return jitDialectOf(m_model, *decorator) != nullptr; });
    }

    void define(const ClassDef& defined) {
        decorate(defined.decorators, *defined.name);
        const Place self{&m_model.symbolOf(*defined.name)};
        for (const Expr* base : defined.bases) {
            add(Kind::Call, evaluate(*base), *base); // `__init_subclass__`
            hold(self, weakened(evaluate(*base), Holder::Kind::Result));
        }
        for (const Keyword& keyword : defined.keywords)
            add(Kind::Call, evaluate(*keyword.value), *keyword.value);
        for (const Name* receiver : receiversOfClassState(m_model, defined))
            hold({&m_model.symbolOf(*receiver)}, {{self, Holder::Kind::Part}});
        for (const Symbol* member : m_model.scopeOf(defined).symbols)
            hold(self, {{{member}, Holder::Kind::Part}});
        const QScopedValueRollback inside(m_isInScope, true);
        for (const Stmt* statement : defined.body)
            execute(*statement);
    }

    /// A statement with a syntax error may do anything to what it names.
    void guessAt(const InvalidStmt& broken) {
        const std::string_view code = m_model.module().textOf(broken);
        const bool defines = code.starts_with("def ") || code.starts_with("class ") || code.starts_with('@');
        const QScopedValueRollback runner(
            m_runner, defines && !broken.targets.empty() ? &m_model.symbolOf(*broken.targets[0]) : m_runner);
        for (const Token& token : tokenize(code)) {
            if (const Symbol* symbol = m_model.moduleScope().find(token.span.in(code))) {
                add(Kind::Change, {{{symbol}}}, broken);
                add(Kind::Call, {{{symbol}}}, broken);
            }
        }
    }

    Sources evaluate(const Expr& node) {
        if (const Name* head = headOf(node)) {
            const Symbol& symbol = m_model.symbolOf(*head);
            Sources sources{{{&symbol, isImported(symbol) ? tailOf(node) : ""}}};
            if (isIterator(m_model, m_model.valueOf(*head)))
                add(Kind::Change, sources, node);
            return sources;
        }
        if (const auto* call = node.as<Call>())
            return evaluateCall(*call);
        if (const auto* item = node.as<Subscript>())
            return evaluateItem(*item);
        if (const auto* named = node.as<NamedExpr>()) {
            Sources sources = evaluate(*named->value);
            hold({&m_model.symbolOf(*named->target)}, sources);
            return sources;
        }
        // A decorator's callback runs at a launch. Any other may run at once.
        if (node.is<Constant>() || (node.is<Lambda>() && m_isInDecorator))
            return {};
        if (const auto* yielded = node.as<Yield>()) {
            giveBack(yielded->value);
            return {};
        }
        for (const Generator& loop :
             node.is<Comprehension>() ? node.as<Comprehension>()->generators : List<Generator>())
            assign(*loop.target,
                   headOf(*loop.iterable) != nullptr ? evaluate(*loop.iterable) : namesIn(*loop.iterable));
        Sources sources;
        forEachChild(node, [&](const Node& part) { sources += evaluate(static_cast<const Expr&>(part)); });
        if (node.is<Compare>() || node.is<FormattedString>() || node.is<UnaryOp>())
            return {};
        const bool picks = node.is<Attribute>() || node.is<IfExp>() || node.is<BoolOp>() || node.is<Starred>();
        return picks ? sources : weakened(std::move(sources), Holder::Kind::Part);
    }

    Sources namesIn(const Expr& expression) {
        Sources sources;
        walk(expression, [&](const Node& part) {
            if (const auto* name = part.as<Name>())
                sources += weakened(evaluate(*name), Holder::Kind::Part);
        });
        return sources;
    }

    Sources evaluateCall(const Call& call) {
        const auto* method = call.function->as<Attribute>();
        const bool isPath = headOf(*call.function) != nullptr;
        const Sources object = method != nullptr ? evaluate(*method->value) : Sources();
        const Sources callee = method != nullptr && !isPath ? object : evaluate(*call.function);
        add(Kind::Call, callee, call);
        std::vector<Sources> arguments;
        for (const Expr* argument : call.arguments)
            arguments.push_back(evaluate(*argument));
        for (const Keyword& keyword : call.keywords)
            arguments.push_back(evaluate(*keyword.value));
        Sources given;
        for (const Sources& argument : arguments)
            given += argument;
        Sources result = weakened(callee, Holder::Kind::Result);
        result += weakened(given, Holder::Kind::Part);

        const auto* launch = call.function->as<Subscript>();
        const Stmt* definition = m_model.definitionOf(launch != nullptr ? *launch->value : *call.function);
        if (const auto* function = definition != nullptr ? definition->as<FunctionDef>() : nullptr) {
            if (!isJit(*function))
                pass(call, arguments, *function);
            return result;
        }
        const std::string name = sdkName(m_model, *call.function);
        // A closure or a partial may change what it holds.
        if (definition == nullptr && name.empty() && method == nullptr && launch == nullptr &&
            jitDialectOf(m_model, *call.function) == nullptr)
            add(Kind::Change, callee, call);
        if (changesByName(call, name))
            return {};
        Treatment treatment = keywordArgument(call, "out") != nullptr ? Treatment::Unknown : treatmentByFunction(name);
        if (treatment == Treatment::Unknown && method != nullptr && treatmentByFunction(name) == Treatment::Unknown) {
            treatment = callMethod(*method, object, given);
            result += object;
        }
        if (treatment == Treatment::Unknown && !m_isInDecorator) {
            add(Kind::Change, given, call);
            add(Kind::Call, given, call);
        }
        return treatment == Treatment::Reads ? Sources() : result;
    }

    /// Returns how it treats its arguments.
    Treatment callMethod(const Attribute& method, const Sources& object, const Sources& given) {
        const Treatment treatment = treatmentByMethod(method.name);
        if (treatment < Treatment::Unknown)
            return treatment;
        add(Kind::Change, object, method, treatment == Treatment::Changes ? Certainty::Certain : Certainty::Possible);
        for (const Holder& holder : object) {
            if (treatment == Treatment::Changes || !isImported(*holder.place.symbol))
                hold(holder.place, weakened(given, Holder::Kind::Part));
        }
        if (isNamespace(*method.value))
            rebindByName(nullptr, method);
        return treatment == Treatment::Changes && !mayBeClass(*method.value) ? Treatment::Shares : Treatment::Unknown;
    }

    /// A method that is reached through a class or a module works on its argument.
    bool mayBeClass(const Expr& receiver) const {
        const Expr& value = m_model.valueOf(receiver);
        if (const auto* call = value.as<Call>())
            return m_model.qualifiedName(*call->function) == "builtins.type";
        const Stmt* definition = m_model.definitionOf(value);
        return (definition != nullptr && definition->is<ClassDef>()) ||
               (value.is<Attribute>() && value.as<Attribute>()->name == "__class__") ||
               !isOneOf(packageOf(m_model.qualifiedName(value)), {"", "os", "sys"});
    }

    /// `exec`, `setattr` and `delattr`.
    bool changesByName(const Call& call, std::string_view function) {
        if (function == "builtins.exec" && call.arguments.size() == 1 && !m_isInScope)
            rebindByName(nullptr, call);
        if (!isOneOf(function, {"builtins.setattr", "builtins.delattr"}) || call.arguments.size() < 2)
            return false;
        if (isNamespace(*call.arguments[0]))
            rebindByName(call.arguments[1], call);
        Sources objects = evaluate(*call.arguments[0]);
        const auto attribute = stringOf(call.arguments[1]);
        const bool isOfModule = objects.size() == 1 && isImported(*objects[0].place.symbol) && attribute;
        if (isOfModule)
            objects[0].place.tail.append(".").append(*attribute);
        add(isOfModule ? Kind::Rebind : Kind::Change, objects, call, Certainty::Certain);
        return true;
    }

    void pass(const Call& call, const std::vector<Sources>& arguments, const FunctionDef& function) {
        const bool isSpread = std::ranges::any_of(call.arguments, &Expr::is<Starred>);
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            const bool isPositional = index < call.arguments.size();
            const std::string_view keyword = isPositional ? "" : call.keywords[index - call.arguments.size()].name;
            add(Kind::Call, arguments[index], call);
            for (std::size_t position = 0; position < function.parameters.size(); ++position) {
                const python::Parameter& parameter = function.parameters[position];
                const bool takes =
                    isPositional ? position == index || isSpread ||
                                       (position < index && parameter.kind == python::Parameter::Kind::VarPositional)
                                 : keyword.empty() || keyword == parameter.name->id ||
                                       parameter.kind == python::Parameter::Kind::VarKeyword;
                if (takes)
                    add(Kind::Pass, arguments[index], call, Certainty::Certain, &m_model.symbolOf(*parameter.name));
            }
        }
    }

    const SemanticModel& m_model;
    Effects m_effects;
    std::vector<Lookup> m_lookups;
    const Symbol* m_runner = nullptr;
    bool m_isInScope = false; ///< Of a function or a class.
    bool m_isInDecorator = false;
};

} // namespace

Certainty Effects::changeOf(const Symbol& parameter) const {
    Certainty most = Certainty::None;
    std::set<std::pair<Place, Certainty>> seen;
    std::vector<std::pair<Place, Certainty>> pending{{{&parameter}, Certainty::Certain}};
    while (!pending.empty() && most != Certainty::Certain) {
        const auto [place, certainty] = pending.back();
        pending.pop_back();
        if (!seen.emplace(place, certainty).second)
            continue;
        for (auto [effect, end] = on.equal_range(place); effect != end; ++effect) {
            const Certainty both = std::min(certainty, effect->second.certainty);
            if (effect->second.kind == Kind::Change)
                most = std::max(most, both);
            else if (effect->second.kind == Kind::Pass)
                pending.emplace_back(Place{effect->second.parameter}, both);
        }
        for (auto [holder, end] = holders.equal_range(place); holder != end; ++holder) {
            if (holder->second.kind != Holder::Kind::Result)
                pending.emplace_back(holder->second.place,
                                     holder->second.kind == Holder::Kind::Alias ? certainty : Certainty::Possible);
        }
    }
    return most;
}

Effects effectsOf(const SemanticModel& model) {
    return EffectReader(model).run();
}

bool isImported(const Symbol& symbol) {
    // One that nothing binds may come from a star import.
    return symbol.bindings.empty()
               ? !symbol.meanings.front().empty() && !symbol.meanings.front().starts_with("builtins.")
               : symbol.bindings.front().kind == Binding::Kind::Import;
}

} // namespace kshelf::closure
