#include "core/deliver/adapt/constants.h"

#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/ir/evaluator/settings.h"
#include "core/ir/names.h"
#include "core/kernel/dtype.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <set>

namespace kshelf::adapt {
namespace {

using python::Binding;
using python::Expr;
using python::FunctionDef;
using python::Node;
using python::Symbol;

enum class Sort { Unknown, Integer, Real, Boolean, Dtype, Other };

/// The code that a kernel is made of, and the variables that this reads.
struct Reach {
    std::vector<const Node*> nodes;
    std::vector<const Symbol*> symbols;

    explicit Reach(const Draft& draft) : nodes{draft.kernel().function} {
        if (draft.kernel().assignment != nullptr)
            nodes.push_back(draft.kernel().assignment);
        std::set<const Symbol*> seen;
        for (std::size_t next = 0; next < nodes.size();) { // `add` appends to them
            python::walk(*nodes[next++], [&](const Node& node) {
                const auto* name = node.as<python::Name>();
                if (name != nullptr && seen.insert(&draft.model().symbolOf(*name)).second)
                    add(draft.model().symbolOf(*name));
            });
        }
    }

    void add(const Symbol& symbol) {
        symbols.push_back(&symbol);
        for (const Binding& binding : symbol.bindings) {
            if (const Expr* value = assignedValue(binding))
                nodes.push_back(value);
            else if (binding.kind == Binding::Kind::Function || binding.kind == Binding::Kind::Class)
                nodes.push_back(binding.statement);
        }
    }
};

/// One variable that can be set, and where its value is written.
struct Place {
    const Symbol* symbol = nullptr;
    std::vector<const Expr*> values; ///< Empty for a parameter that has neither an argument nor a default.
    const FunctionDef* factory = nullptr;
    const python::Call* call = nullptr; ///< Of the factory, if it makes the kernel and leaves the parameter out.
};

bool surrounds(const python::Scope* outer, const python::Scope* scope) {
    while (scope != nullptr && scope != outer)
        scope = scope->parent;
    return scope != nullptr;
}

Place placeOfParameter(const Draft& draft, const Symbol& symbol, const FunctionDef& factory) {
    const python::Stmt* assignment = draft.kernel().assignment;
    const auto* assign = assignment != nullptr ? assignment->as<python::Assign>() : nullptr;
    const auto* call = assign != nullptr ? assign->value->as<python::Call>() : nullptr;
    if (call != nullptr && draft.model().definitionOf(*call->function) != &factory)
        call = nullptr;
    if (const Expr* given = call != nullptr ? argumentFor(*call, factory, symbol.name) : nullptr)
        return {&symbol, {given}};
    const Expr* fallback = parameterOf(factory, symbol.name)->defaultValue;
    return {&symbol, fallback != nullptr ? std::vector{fallback} : std::vector<const Expr*>(), &factory, call};
}

Sort sortOf(const Draft& draft, const Expr& written) {
    const Expr* value = draft.definitionsOf(written).back();
    if (const auto* signed_ = value->as<python::UnaryOp>())
        value = signed_->operand;
    if (const auto* constant = value->as<python::Constant>()) {
        using Type = python::Constant::Type;
        static const std::map<Type, Sort> sorts{{Type::Integer, Sort::Integer},
                                                {Type::Float, Sort::Real},
                                                {Type::Bool, Sort::Boolean},
                                                {Type::None, Sort::Unknown}};
        return sorts.contains(constant->type) ? sorts.at(constant->type) : Sort::Other;
    }
    const auto* call = value->as<python::Call>();
    const std::string word = ir::dslWord(draft.model().qualifiedName(call != nullptr ? *call->function : *value));
    if (word.starts_with("DT_"))
        return Sort::Dtype;
    const bool isOther = !word.empty() || value->is<python::Collection>() || value->is<python::Dict>() ||
                         value->is<python::Lambda>() || draft.model().definitionOf(*value) != nullptr;
    return isOther ? Sort::Other : Sort::Unknown;
}

/// Nothing for a variable that is not assigned plainly, or that holds neither a number nor a dtype.
std::optional<Place> placeOf(const Draft& draft, const Symbol& symbol) {
    const Kernel& kernel = draft.kernel();
    const python::Scope& own = draft.model().scopeOf(*kernel.function);
    if (symbol.bindings.empty() || !surrounds(symbol.scope, &own) || symbol.name == kernel.name)
        return std::nullopt;
    Place place{&symbol};
    const bool isLocal = symbol.scope == &own;
    const auto* factory = symbol.scope->node != nullptr && !isLocal ? symbol.scope->node->as<FunctionDef>() : nullptr;
    if (factory != nullptr && symbol.bindings.front().kind == Binding::Kind::Parameter) {
        place = placeOfParameter(draft, symbol, *factory);
    } else {
        std::ranges::transform(symbol.bindings, std::back_inserter(place.values), assignedValue);
        if (std::ranges::count(place.values, nullptr) != 0)
            return std::nullopt;
    }
    if (isLocal && (place.values.size() != 1 || !place.values.front()->is<python::Constant>()))
        return std::nullopt;
    const auto isOther = [&](const Expr* value) { return sortOf(draft, *value) == Sort::Other; };
    return std::ranges::any_of(place.values, isOther) ? std::nullopt : std::optional(place);
}

/// Of two with one name, the one nearer to the kernel.
std::vector<Place> placesOf(const Draft& draft) {
    std::vector<Place> places;
    for (const Symbol* symbol : Reach(draft).symbols) {
        const auto place = placeOf(draft, *symbol);
        const auto other = std::ranges::find(places, symbol->name, [](const Place& each) { return each.symbol->name; });
        if (place && other == places.end())
            places.push_back(*place);
        else if (place && surrounds(other->symbol->scope, symbol->scope))
            *other = *place;
    }
    std::ranges::sort(places, {}, [](const Place& place) { return place.symbol->bindings.front().name->span.begin; });
    return places;
}

/// Only these forms reach the text, so that a value cannot bring code with it.
Sort sortOfText(const std::string& text) {
    static const Regex integer(R"(^-?(?:0|[1-9](?:_?[0-9]){0,17}|0[xX](?:_?[0-9a-fA-F]){1,15})\z)");
    static const Regex real(R"(^-?(?:(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)\z)");
    if (integer.finds(text))
        return Sort::Integer;
    if (real.finds(text))
        return Sort::Real;
    if (text == "True" || text == "False")
        return Sort::Boolean;
    return contains(ir::tileDtypes(), knownDtype(text)) ? Sort::Dtype : Sort::Other;
}

Result<std::string> codeFor(const Draft& draft, const Place& place, const std::string& text) {
    const Sort wanted = place.values.empty() ? Sort::Unknown : sortOf(draft, *place.values.back());
    const Sort given = sortOfText(text);
    if (given == Sort::Integer && wanted == Sort::Real && text.find_first_of("xX") == std::string::npos)
        return text + ".0";
    if (wanted == Sort::Boolean && isOneOf(text, {"0", "1"}))
        return text == "1" ? "True" : "False";
    if (given == wanted || (wanted == Sort::Unknown && given != Sort::Other))
        return given == Sort::Dtype ? draft.speltDtype(knownDtype(text)) : text;
    const std::string_view name = place.symbol->name;
    const std::map<Sort, std::string> faults{
        {Sort::Unknown, phrase("`{}` must be a number, True, False or a dtype.", name)},
        {Sort::Integer, phrase("`{}` must be an integer, such as 128 or 0x80.", name)},
        {Sort::Real, phrase("`{}` must be a number, such as 0.5 or 1e-5.", name)},
        {Sort::Boolean, phrase("`{}` must be one of {}.", name, "True, False")},
        {Sort::Dtype, phrase("`{}` must be one of {}.", name, boost::join(ir::tileDtypes(), ", "))}};
    return badInput(faults.at(wanted), draft.source()->path());
}

Edit addedKeyword(const Draft& draft, const python::Call& call, std::string_view name, const std::string& code) {
    const std::string before = std::string(trimEnd(draft.textOf({call.span.begin, call.span.end - 1})));
    const std::size_t at = call.span.end - 1;
    const bool needsComma = (!call.arguments.empty() || !call.keywords.empty()) && !before.ends_with(',');
    return {{at, at}, fmt::format("{}{}={}", needsComma ? ", " : "", name, code)};
}

/// A parameter that no call fills in gets a default, and then so must all that follow it.
Result<Edit> addedDefault(const Draft& draft, const Place& place, const std::string& code,
                          const Adaptation::Pairs& values) {
    const python::Parameter* parameter = parameterOf(*place.factory, place.symbol->name);
    for (const python::Parameter& later :
         place.factory->parameters.subspan(parameter - place.factory->parameters.data())) {
        if (later.kind <= python::Parameter::Kind::Positional && later.defaultValue == nullptr &&
            !values.contains(later.name->id))
            return draft.refuse(phrase("`{}` can have a default only if `{}` has one: set that too.",
                                       place.symbol->name, later.name->id),
                                later.span);
    }
    return Edit{{parameter->span.end, parameter->span.end}, (parameter->annotation != nullptr ? " = " : "=") + code};
}

Result<void> addEdits(const Draft& draft, const Place& place, const Adaptation::Pairs& values, Edits& edits) {
    const auto code = codeFor(draft, place, values.find(place.symbol->name)->second);
    if (!code)
        return Failure(code.error());
    if (place.call != nullptr) {
        Edit edit = addedKeyword(draft, *place.call, place.symbol->name, *code);
        if (!edit.text.starts_with(',') && std::ranges::count(edits, edit.span, &Edit::span) != 0)
            edit.text.insert(0, ", ");
        edits.push_back(std::move(edit));
    } else if (place.values.empty()) {
        return addedDefault(draft, place, *code, values).map([&](const Edit& edit) { edits.push_back(edit); });
    } else {
        for (const Expr* value : place.values)
            edits.push_back({value->span, *code});
    }
    return {};
}

Failure unknownName(const Draft& draft, const std::string& name) {
    Strings names;
    for (const Constant& constant : constantsOf(draft)) {
        if (!constant.isAddress)
            names.push_back(constant.name);
    }
    for (const ir::Setting& setting : draft.function().settings) {
        if (launchSetting(draft.function(), setting.name) != nullptr)
            appendOnce(names, setting.name);
    }
    return badInput(
        names.empty()
            ? phrase("`{}` cannot be set: `{}` reads no constant of its file.", name, draft.kernel().name)
            : phrase("`{}` cannot be set. `{}` reads: {}", name, draft.kernel().name, boost::join(names, ", ")),
        draft.source()->path());
}

/// Where the addresses and sizes of the tiles are written, with each name on the way.
std::set<const Expr*> addressesOf(const Draft& draft) {
    std::set<const Expr*> found;
    for (const ir::Tile& tile : draft.function().tiles) {
        const ir::Operation& declaration = draft.function().operations[tile.declaration];
        for (const ir::Argument& argument : declaration.arguments) {
            const Expr* written =
                isOneOf(argument.parameter, {"addr", "addrs", "size"}) ? draft.expressionAt(argument.span) : nullptr;
            std::vector<const Expr*> pending{written};
            while (written != nullptr && !pending.empty()) {
                const auto chain = draft.definitionsOf(*pending.back(), declaration.call);
                pending.pop_back();
                const auto* list = chain.back()->as<python::Collection>();
                if (list != nullptr && !found.contains(list))
                    pending.insert(pending.end(), list->items.begin(), list->items.end());
                found.insert(chain.begin(), chain.end());
            }
        }
    }
    return found;
}

bool readsVariable(const Draft& draft, const Expr& value) {
    bool reads = false;
    python::walk(value, [&](const Node& node) {
        if (const auto* name = node.as<python::Name>())
            reads = reads || std::ranges::count(draft.model().symbolOf(*name).bindings, Binding::Kind::Assignment,
                                                &Binding::kind) != 0;
    });
    return reads;
}

/// Those that were written into the text, and that a call or a later assignment replaces.
ir::Overrides missedValues(const ir::Function& function, const Adaptation::Pairs& values,
                           const ir::Overrides& lowered) {
    ir::Overrides missed;
    for (const ir::Setting& setting : function.settings) {
        const auto asked = values.find(setting.name);
        if (asked != values.end() && !lowered.contains(setting.name) &&
            ir::faultOfOverride(setting, asked->second).empty() &&
            !ir::faultOfOverride({.choices = {setting.value}}, asked->second).empty())
            missed.insert(*asked);
    }
    return missed;
}

} // namespace

std::vector<Constant> constantsOf(const Draft& draft) {
    const std::set<const Expr*> addresses = addressesOf(draft);
    std::vector<Constant> constants;
    for (const Place& place : placesOf(draft)) {
        Constant& constant = constants.emplace_back(Constant{std::string(place.symbol->name)});
        if (place.values.empty())
            continue;
        const Expr& value = *place.values.back();
        constant.value = squeeze(draft.textOf(value.span));
        constant.isDerived =
            place.symbol->bindings.front().kind != Binding::Kind::Parameter && readsVariable(draft, value);
        constant.isAddress = addresses.contains(&value);
    }
    return constants;
}

const ir::Setting* launchSetting(const ir::Function& function, std::string_view name) {
    const auto found = std::ranges::find(function.settings, name, &ir::Setting::name);
    const bool isExtent = name.ends_with(']');
    return found != function.settings.end() && (found->kind != ir::Setting::Kind::Constant || isExtent) ? &*found
                                                                                                        : nullptr;
}

Result<Draft> withValues(const Draft& draft, const Adaptation::Pairs& values) {
    const std::vector<Place> places = placesOf(draft);
    const std::vector<ir::Setting>& settings = draft.function().settings;
    Edits edits;
    ir::Overrides overrides;
    for (const auto& [name, value] : values) {
        const auto place = std::ranges::find(places, name, [](const Place& each) { return each.symbol->name; });
        const auto setting = std::ranges::find(settings, name, &ir::Setting::name);
        if (place != places.end() && launchSetting(draft.function(), name) == nullptr) {
            if (const auto added = addEdits(draft, *place, values, edits); !added)
                return Failure(added.error());
        } else if (setting == settings.end()) {
            return unknownName(draft, name);
        } else if (const std::string fault = ir::faultOfOverride(*setting, value); !fault.empty()) {
            return badInput(fault, draft.source()->path());
        } else {
            overrides[name] = value;
        }
    }
    return draft.rewritten(std::move(edits), overrides).and_then([&](const Draft& next) {
        return next.rewritten({}, missedValues(next.function(), values, overrides));
    });
}

Strings leftoverLiterals(const Draft& before, const Adaptation::Pairs& values) {
    // Smaller numbers are everywhere, as counts and as sizes of elements.
    constexpr long long smallest = 32;
    std::set<const Expr*> accounted = addressesOf(before);
    std::map<double, std::string_view> names;
    for (const Place& place : placesOf(before)) {
        accounted.insert(place.values.begin(), place.values.end());
        const auto old = place.values.empty() ? std::nullopt : integerOf(*place.values.back());
        if (old >= smallest && values.contains(place.symbol->name))
            names[static_cast<double>(*old)] = place.symbol->name;
    }
    std::map<int, std::string> remarks;
    for (const Node* part : Reach(before).nodes) {
        python::walk(*part, [&](const Node& node) {
            const auto* literal = node.as<python::Constant>();
            const auto name =
                literal == nullptr || accounted.contains(literal)
                    ? names.end()
                    : names.find(literal->integer ? static_cast<double>(*literal->integer) : literal->real);
            if (const int line = before.function().lineOf(node.span); name != names.end())
                remarks[line] =
                    phrase("Line {} spells out {}, the old value of `{}`. See whether it should change too.", line,
                           before.textOf(node.span), name->second);
        });
    }
    Strings list;
    for (const auto& [line, remark] : remarks)
        list.push_back(remark);
    return list;
}

} // namespace kshelf::adapt
