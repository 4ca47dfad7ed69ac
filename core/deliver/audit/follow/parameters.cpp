#include "core/base/algorithms.h"
#include "core/deliver/audit/follow/follower.h"

#include <utility>

namespace kshelf::audit {

// How arguments meet parameters: those of a host function, and those of a kernel.

using python::Node;

namespace {

bool collects(const Node& parameter, std::string_view kind) {
    return parameter.is(kind) || (parameter.is("typed_parameter") && parameter.at(0).is(kind));
}

bool collectsAny(const Node& parameter) {
    return collects(parameter, "list_splat_pattern") || collects(parameter, "dictionary_splat_pattern");
}

bool hasWord(const Strings& words, std::initializer_list<std::string_view> choices) {
    return anyOf(words, [&](const std::string& word) { return isOneOf(word, choices); });
}

/// `k[a, b]` and `k[pair]` are the same to Python.
void describeBrackets(const Atom& launcher, Launch& launch) {
    const Value& key = launcher.object->items.front();
    const bool tuple = key.size() == 1 && key.front().is(Kind::Sequence) && key.front().object->exact;
    const std::vector<Value>& items = tuple ? key.front().object->items : launcher.object->items;
    const bool written = launcher.node->children.size() == items.size() + 1;
    launch.bracketsKnown = tuple || (!mayBe(key, Kind::Unknown) && !mayBe(key, Kind::Sequence));
    launch.bracketsHoldTuple = tuple || contains(launcher.node->text, ",");
    launch.brackets.emplace();
    for (std::size_t index = 0; index < items.size(); ++index)
        launch.brackets->push_back(
            {std::string(written ? launcher.node->at(index + 1).text : ""), sortOf(items[index])});
}

} // namespace

void Follower::bindParameters(const Atom& function, const CallArguments& arguments) {
    std::size_t position = 0;
    Strings taken;
    for (const Node& parameter : (*function.node)["parameters"].children) {
        const std::string name(python::parameterName(parameter).text);
        if (parameter.is("keyword_separator"))
            position = arguments.positional.size();
        if (name.empty())
            continue;
        // A default is worked out whether or not the call uses it.
        Value value = defaultOf(function, parameter);
        if (collectsAny(parameter)) {
            value = leftOver(parameter, arguments, std::exchange(position, arguments.positional.size()), taken);
        } else if (position < arguments.positional.size()) {
            value = arguments.positional[position++];
        } else if (const auto given = arguments.keywords.find(name); given != arguments.keywords.end()) {
            value = given->second;
            taken.push_back(name);
        } else if (arguments.fromCaller || arguments.open || value.empty()) {
            value = callersArgument(parameter, value);
            append(value, arguments.fromCaller || !isTensor(arguments.rest) ? Value() : arguments.rest);
        }
        frame().scope->fields[name] = value;
    }
}

/// The value of `*args` or `**kwargs`.
Value Follower::leftOver(const Node& parameter, const CallArguments& arguments, std::size_t position,
                         const Strings& taken) {
    const bool keywords = collects(parameter, "dictionary_splat_pattern");
    const auto first = arguments.positional.begin() + static_cast<std::ptrdiff_t>(position);
    Value value = tupleOf(keywords ? std::vector<Value>() : std::vector<Value>(first, arguments.positional.end()));
    Atom& atom = value.front();
    for (const auto& [name, argument] : keywords ? arguments.keywords : Fields()) {
        if (contains(taken, name))
            continue;
        atom.object->fields[name] = argument;
        merge(atom.object->elements, argument);
    }
    atom.kind = keywords ? Kind::Mapping : Kind::Sequence;
    atom.name = arguments.fromCaller ? "caller" : "";
    if (arguments.fromCaller)
        atom.object->absorb(parameter["type"] ? annotated(parameter["type"], {}) : valueOf(Kind::Unknown));
    else if (arguments.open)
        atom.object->absorb(arguments.rest);
    return value;
}

Value Follower::defaultOf(const Atom& function, const Node& parameter) {
    if (!parameter["value"])
        return {};
    Object* const scope = std::exchange(frame().scope, function.object);
    Value value = evaluate(parameter["value"]);
    frame().scope = scope;
    return value;
}

/// What a parameter holds when the call is out of sight.
Value Follower::callersArgument(const Node& parameter, const Value& fallback) {
    const std::string origin = originAt(parameter);
    const Strings words = wordsOf(python::parameterName(parameter).text);
    if (!words.empty() && words.back() == "stream")
        return valueOf(Kind::Stream);
    Value value = annotated(parameter["type"], origin);
    for (const Atom& atom : fallback) {
        if (atom.is(Kind::Number) || atom.is(Kind::Plain))
            return parameter["type"] ? value : valueOf(atom.kind);
        // A function as a default is what the wrapper calls, as far as anyone can tell.
        if (atom.is(Kind::Function) || atom.is(Kind::Kernel) || atom.is(Kind::External))
            return fallback;
        if (!atom.is(Kind::None))
            merge(value, {atom});
    }
    return value;
}

Value Follower::annotated(const Node& annotation, const std::string& origin) {
    if (annotation.at(0).is("identifier")) {
        const Value type = lookUp(annotation.at(0).text);
        if (type.size() == 1 && type.front().is(Kind::Class)) {
            Object* object = newObject();
            object->parent = type.front().object;
            return {{.kind = Kind::Instance, .node = type.front().node, .object = object}};
        }
    }
    const Strings words = wordsOf(annotation.text);
    const bool tensor = hasWord(words, {"tensor"});
    const bool number = hasWord(words, {"int", "float", "bool"});
    const bool list = hasWord(words, {"list", "tuple", "sequence", "iterable", "size"});
    const bool either = hasWord(words, {"union", "dict", "mapping", "callable", "any"}) ||
                        (contains(annotation.text, "|") && !hasWord(words, {"none"}));
    if (either || tensor == number)
        return !either && !tensor && hasWord(words, {"str", "dtype", "device"}) ? valueOf(Kind::Plain)
                                                                                : valueOf(Kind::Unknown, origin);
    const Value element = valueOf(tensor ? Kind::Tensor : Kind::Number);
    return list ? sequenceOf(element) : element;
}

void Follower::launch(const Atom& callee, const CallArguments& arguments, const Node& at) {
    const bool bracketed = callee.is(Kind::Launcher);
    const Atom kernel = bracketed ? callee.object->elements.front() : callee;
    Launch launch{.site = siteOf(at),
                  .kernel = kernel.name,
                  .open = arguments.open,
                  .repeats = m_paths.hasLaunched(),
                  .inLoop = m_loops > 0};
    if (kernel.is(Kind::Kernel))
        describeKernel(kernel, launch);
    if (bracketed)
        describeBrackets(callee, launch);
    for (std::size_t index = 0; index < arguments.positional.size(); ++index) {
        launch.arguments.push_back(
            {index < arguments.texts.size() ? arguments.texts[index] : "", sortOf(arguments.positional[index])});
        if (index < launch.parameters.size() && launch.parameters[index].sort == Sort::Tensor)
            learnTensor(arguments.positional[index]);
    }
    for (const auto& [name, value] : arguments.keywords) {
        const Slot given{name, sortOf(value)};
        launch.keywords.push_back(given);
        if (anyOf(launch.parameters,
                  [&](const Slot& slot) { return slot.name == given.name && slot.sort == Sort::Tensor; }))
            learnTensor(value);
    }
    spend(launch.parameters.size() + launch.arguments.size(), at);
    m_trace.launches.push_back(std::move(launch));
    m_paths.launch();
}

void Follower::describeKernel(const Atom& kernel, Launch& launch) {
    launch.kernel = (*kernel.node)["name"].text;
    launch.dialect = kernel.name;
    launch.decorated = !kernel.object->member.empty();
    for (const char* option : {"tiling_key", "datatype"}) {
        const auto given = kernel.object->fields.find(option);
        if (given != kernel.object->fields.end() && sortOf(given->second) != Sort::None)
            launch.dictionaries.emplace_back(option);
    }
    m_frames.push_back({.scope = kernel.object->parent});
    for (const Node& parameter : (*kernel.node)["parameters"].children) {
        launch.variadic = launch.variadic || collectsAny(parameter);
        if (!python::parameterName(parameter) || collectsAny(parameter))
            continue;
        const Node& annotation = parameter["type"].at(0);
        const Value type = annotation.is("identifier") ? lookUp(annotation.text) : Value();
        const Atom* alias = findIf(type, [](const Atom& atom) { return atom.is(Kind::Launcher); });
        const std::string_view text = (alias != nullptr ? *alias->node : annotation).text;
        const std::string_view family = text.substr(0, text.find('['));
        const Sort sort = mayBe(type, Kind::Class)                                ? Sort::Object
                          : family.ends_with("Tensor") || family.ends_with("Ptr") ? Sort::Tensor
                          : contains(family, "DT_")                               ? Sort::Number
                                                                                  : Sort::Unknown;
        launch.parameters.push_back(
            {std::string(python::parameterName(parameter).text), sort, bool(parameter["value"])});
    }
    m_frames.pop_back();
}

} // namespace kshelf::audit
