#include "core/base/algorithms.h"
#include "core/deliver/audit/follow/follower.h"
#include "core/kernel/dialect.h"
#include "core/python/words.h"

namespace kshelf::audit {

// Calls of what the module does not define. This is the list of what a wrapper may call.

using python::Node;

namespace {

std::string lastPart(const std::string& name) {
    return name.substr(name.rfind('.') + 1);
}

std::string dialectOfJit(const std::string& name) {
    for (const Dialect* dialect : {&pyptoDialect(), &pyascDialect(), &tritonDialect()}) {
        if (contains(dialect->jit, name))
            return dialect->name;
    }
    return {};
}

/// Builtins and standard functions that work on host data and start nothing else.
bool isHostOnly(const std::string& name) {
    const std::string module = name.substr(0, name.find('.'));
    if (module == name)
        return python::isBuiltin(name) && !isOneOf(name, {"eval", "exec", "compile", "__import__", "globals", "locals",
                                                          "vars", "open", "input", "breakpoint"});
    if (module == "numpy")
        return isOneOf(lastPart(name), {"prod", "ceil", "floor", "sqrt", "log2", "gcd", "lcm", "int32", "int64",
                                        "uint32", "float32", "float64", "iinfo", "finfo", "broadcast_shapes"});
    return isOneOf(module,
                   {"math",      "operator", "functools",  "itertools", "collections", "dataclasses", "enum",
                    "typing",    "types",    "contextlib", "logging",   "warnings",    "struct",      "bisect",
                    "fractions", "re",       "time",       "int",       "float",       "str",         "dict"}) ||
           isOneOf(name, {"os.getenv", "os.environ.get", "sys.exit", "sys.stderr.write", "sys.stdout.write"});
}

/// Builtins that look at an object and not at a tensor's data.
bool looksOnlyAtObject(const std::string& name) {
    return isOneOf(name, {"len", "isinstance", "issubclass", "hasattr", "type", "id", "callable"}) ||
           name.ends_with("Error") || name.starts_with("logging.");
}

bool yieldsNumber(const std::string& name) {
    return isOneOf(name,
                   {"int", "float", "bool", "len", "abs", "round", "pow", "sum", "min", "max", "any", "all", "ord"}) ||
           name.starts_with("math.") || name.starts_with("numpy.");
}

bool isContainerMethod(std::string_view name) {
    return isOneOf(name, {"append",     "extend", "insert",       "pop",       "remove",     "clear",   "index",
                          "count",      "copy",   "sort",         "reverse",   "add",        "discard", "get",
                          "items",      "keys",   "values",       "update",    "setdefault", "numel",   "issubset",
                          "issuperset", "union",  "intersection", "difference"});
}

/// Methods that lists, dictionaries, strings and integers have, and tensors do not.
bool isHostMethod(std::string_view name) {
    return (isContainerMethod(name) && !isOneOf(name, {"add", "sort"})) ||
           isOneOf(name, {"lower", "upper", "strip", "startswith", "endswith", "format", "join", "replace",
                          "bit_length", "bit_count", "is_integer"});
}

bool isMetadataMethod(std::string_view name) {
    return isOneOf(name, {"dim", "ndimension", "size", "stride", "numel", "nelement", "storage_offset", "is_contiguous",
                          "element_size", "is_floating_point", "is_complex", "get_device"});
}

/// What a forbidden operation gives: a Python value, or a tensor that stands for those it was made from.
Value resultOf(const std::string& word, const Value& given) {
    if (isOneOf(word, {"item", "tolist", "data_ptr", "synchronize", "equal", "allclose", "numpy", "any", "all"}))
        return valueOf(Kind::Plain);
    Value tensor = valueOf(Kind::Tensor);
    if (!word.ends_with("_like") && !word.starts_with("new_"))
        merge(tensor, tensorsIn(given));
    return tensor;
}

} // namespace

Value Follower::callExternal(const std::string& name, const CallArguments& arguments, const Node& at) {
    const std::string word = lastPart(name);
    if (const std::string dialect = dialectOfJit(name); !dialect.empty()) {
        Object* options = newObject();
        options->fields = arguments.keywords;
        return compile({.kind = Kind::Jit, .name = dialect, .object = options}, arguments);
    }
    if (isOneOf(word, {"current_stream", "default_stream"}))
        return valueOf(Kind::Stream);
    if (isOneOf(word, {"get_platform_info", "get_device_properties", "get_device_limit"}))
        return valueOf(Kind::Plain);
    if (name.starts_with("torch.") || name.starts_with("torch_npu."))
        return callTorch(name, arguments, at);
    if (name.starts_with("builtins."))
        return callStandard(name.substr(name.find('.') + 1), arguments, at);
    if (word.ends_with("_kernel") && word != name) {
        launch({.kind = Kind::External, .name = name}, arguments, at);
        return valueOf(Kind::None);
    }
    return callStandard(name, arguments, at);
}

Value Follower::compile(const Atom& jit, const CallArguments& arguments) {
    Value kernels;
    for (const Atom& function : arguments.at(0)) {
        if (!function.is(Kind::Function))
            continue;
        Object* object = newObject();
        object->fields = jit.object->fields;
        object->parent = function.object;
        kernels.push_back({.kind = Kind::Kernel, .name = jit.name, .node = function.node, .object = object});
    }
    if (arguments.positional.empty())
        return {jit};
    return kernels.empty() ? arguments.at(0) : kernels;
}

Value Follower::callTorch(const std::string& name, const CallArguments& arguments, const Node& at) {
    const std::string word = lastPart(name);
    if (name == "torch.empty") {
        // One helper can allocate an output for one caller and a workspace for another.
        std::string identity = originAt(at);
        for (const Frame& each : m_frames)
            identity += ' ' + std::to_string(each.calledAt);
        m_allocations.emplace(identity, siteOf(at));
        return valueOf(Kind::Tensor, identity);
    }
    if (isOneOf(name, {"torch.Size", "torch.broadcast_shapes"}))
        return sequenceOf(valueOf(Kind::Number));
    if (isMetadataMethod(word) ||
        isOneOf(word, {"is_tensor", "device", "finfo", "iinfo", "promote_types", "no_grad", "inference_mode",
                       "current_device", "_check", "_check_value", "_check_type"}))
        return valueOf(Kind::Plain);
    const Value given = arguments.all();
    if (word.ends_with("_like"))
        learnTensor(arguments.at(0));
    record({.shown = name, .word = word, .ofTorch = true, .onTensor = !tensorsIn(given).empty()}, at);
    return resultOf(word, given);
}

Value Follower::callStandard(const std::string& name, const CallArguments& arguments, const Node& at) {
    if (!isHostOnly(name))
        return callUnknown(name, arguments, at);
    if (isOneOf(name, {"sys.exit", "exit", "quit"}))
        m_paths = {};
    if (name == "getattr") {
        const Value& key = arguments.at(1);
        const bool literal = key.size() == 1 && key.front().is(Kind::Plain) && !key.front().name.empty();
        return literal ? attribute(arguments.at(0), key.front().name, at) : valueOf(Kind::Unknown, originAt(at));
    }
    if (name == "functools.partial" && !arguments.positional.empty())
        return partial(arguments.at(0), {arguments.positional.begin() + 1, arguments.positional.end()},
                       arguments.keywords);
    if (isOneOf(name,
                {"functools.wraps", "functools.lru_cache", "functools.cache", "typing.cast", "dataclasses.replace"}))
        return name == "functools.wraps" || arguments.positional.empty() || sortOf(arguments.at(0)) == Sort::Number
                   ? valueOf(Kind::Plain)
                   : arguments.positional.back();
    if (const auto collected = callCollecting(name, arguments, at))
        return *collected;
    if (looksOnlyAtObject(name))
        return valueOf(name == "len" ? Kind::Number : Kind::Plain);
    callBack(name, arguments, at);
    const bool folds = isOneOf(name, {"sum", "min", "max", "math.prod"}) && !arguments.keywords.contains("key");
    if (anyOf(arguments.positional, isTensor) || (folds && isTensor(elementsOf(arguments.at(0), at))))
        recordUse(name.starts_with("operator.") || folds ? Step::Kind::Arithmetic : Step::Kind::Read, at, at.text);
    if (isOneOf(name, {"min", "max"}) && !folds)
        return arguments.positional.size() == 1 ? elementsOf(arguments.at(0), at) : valueOf(Kind::Unknown);
    return valueOf(yieldsNumber(name) ? Kind::Number : Kind::Plain);
}

/// The builtins that build or walk a collection. Nothing for any other.
std::optional<Value> Follower::callCollecting(const std::string& name, const CallArguments& arguments, const Node& at) {
    const Value& first = arguments.at(0);
    if (isOneOf(name, {"range", "divmod"}) && !isTensor(first))
        return sequenceOf(valueOf(Kind::Number));
    if (name == "map")
        return sequenceOf(callBack(name, arguments, at));
    if (name == "next")
        return elementsOf(first, at);
    if (name == "enumerate")
        return sequenceOf(tupleOf({valueOf(Kind::Number), elementsOf(first, at)}));
    if (isOneOf(name, {"zip", "itertools.zip_longest", "itertools.product"})) {
        std::vector<Value> items;
        for (const Value& argument : arguments.positional)
            items.push_back(elementsOf(argument, at));
        return sequenceOf(arguments.open ? valueOf(Kind::Unknown) : tupleOf(std::move(items)));
    }
    if (isOneOf(name, {"dict", "collections.OrderedDict", "types.SimpleNamespace"})) {
        Object* object = newObject();
        object->fields = arguments.keywords;
        object->elements = arguments.positional.empty() ? arguments.all() : valueOf(Kind::Unknown);
        object->exact = arguments.positional.empty() && !arguments.open;
        merge(m_handedOn, tensorsIn(first));
        return Value{{.kind = Kind::Mapping, .object = object}};
    }
    if (!isOneOf(name, {"list", "tuple", "set", "frozenset", "sorted", "reversed", "iter", "filter"}) &&
        !name.starts_with("itertools."))
        return std::nullopt;
    callBack(name, arguments, at);
    if (isOneOf(name, {"list", "tuple"}) && first.size() == 1 && first.front().is(Kind::Sequence) &&
        first.front().object->exact)
        return tupleOf(first.front().object->items);
    Value elements;
    for (const Value& argument : arguments.positional)
        merge(elements, name == "itertools.repeat" ? first : elementsOf(argument, at));
    return sequenceOf(elements);
}

/// Calls the function that a builtin such as `map` or `sorted` is given, on the elements of its other arguments.
Value Follower::callBack(const std::string& name, const CallArguments& arguments, const Node& at) {
    const auto key = arguments.keywords.find("key");
    const Value& function = key != arguments.keywords.end() ? key->second : arguments.at(0);
    const bool mapped = name.ends_with("map") || name.ends_with("reduce");
    if (!mayBe(function, Kind::Function) && !mayBe(function, Kind::Partial) && !mapped)
        return {};
    CallArguments inner{.open = true};
    for (const Value& argument : arguments.positional) {
        if (&argument != &function)
            inner.positional.push_back(elementsOf(argument, at));
    }
    Value results;
    repeat(at, [&] { merge(results, call(function, inner, at)); });
    return results;
}

Value Follower::callMethod(const Atom& method, const CallArguments& arguments) {
    const Atom& owner = method.object->elements.front();
    const std::string& name = method.object->member;
    const Node& at = *method.node;
    if ((owner.is(Kind::Sequence) || owner.is(Kind::Mapping)) && isContainerMethod(name))
        return callContainerMethod(owner, name, arguments, at);
    const bool tensor = owner.is(Kind::Tensor);
    if (!tensor && !owner.is(Kind::Unknown))
        return callUnknown('.' + name, arguments, at);
    if (isOneOf(name, {"size", "stride"}) && arguments.positional.empty() && arguments.keywords.empty())
        return sequenceOf(valueOf(Kind::Number));
    if (isMetadataMethod(name))
        return valueOf(Kind::Number);
    // A string splits at a string, or at nothing; a tensor splits by sizes.
    const bool splitsText = name == "split" && (arguments.positional.empty() || mayBe(arguments.at(0), Kind::Plain));
    if (!tensor && (isHostMethod(name) || splitsText))
        return valueOf(Kind::Unknown, originAt(at));
    Value given = arguments.all();
    given.push_back(owner);
    record({.shown = '.' + name, .word = name, .ofTorch = true, .onTensor = tensor, .isMethod = true}, at);
    if (tensor || isOneOf(name, {"to", "contiguous", "reshape", "view", "float", "half", "transpose", "permute"}))
        return resultOf(name, given);
    merge(m_handedOn, tensorsIn(given));
    return valueOf(Kind::Unknown, originAt(at));
}

Value Follower::callContainerMethod(const Atom& owner, const std::string& name, const CallArguments& arguments,
                                    const Node& at) {
    Object& object = *owner.object;
    if (isOneOf(name, {"index", "count", "numel", "issubset", "issuperset"}))
        return valueOf(Kind::Number);
    if (name == "keys")
        return sequenceOf(valueOf(Kind::Plain));
    if (name == "items")
        return sequenceOf(tupleOf({valueOf(Kind::Plain), object.elements}));
    if (isOneOf(name, {"values", "union", "intersection", "difference"}))
        return sequenceOf(object.elements);
    if (name == "copy")
        return {{.kind = owner.kind, .object = &m_objects.emplace_back(object)}};
    if (name == "get") {
        Value value = object.elements;
        merge(value, arguments.positional.size() > 1 ? arguments.at(1) : valueOf(Kind::None));
        return value;
    }
    if (name == "extend")
        object.absorb(elementsOf(arguments.at(0), at));
    else if (name == "update")
        object.absorb(tensorsIn(arguments.all()));
    else if (isOneOf(name, {"append", "insert", "add", "setdefault"}) && !arguments.positional.empty())
        object.absorb(arguments.positional.back());
    else
        object.absorb({});
    return object.elements;
}

Value Follower::callUnknown(const std::string& shown, const CallArguments& arguments, const Node& at) {
    record({.shown = shorten(squeeze(shown.substr(0, 400)), 50), .word = lastPart(shown)}, at);
    merge(m_handedOn, tensorsIn(arguments.all()));
    return valueOf(Kind::Unknown, originAt(at));
}

} // namespace kshelf::audit
