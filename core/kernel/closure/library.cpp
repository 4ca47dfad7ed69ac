#include "core/kernel/closure/library.h"

#include "core/kernel/dialect.h"
#include "core/python/words.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf::closure {

using namespace python;

namespace {

constexpr int deepestValue = 200;

std::string_view lastPartOf(std::string_view qualifiedName) {
    return qualifiedName.substr(qualifiedName.rfind('.') + 1);
}

bool givesScalar(std::string_view builtin) {
    return isOneOf(builtin, {"len",        "print", "int",    "float",   "str",      "bool",   "isinstance",
                             "issubclass", "repr",  "range",  "any",     "all",      "abs",    "round",
                             "hash",       "id",    "format", "hasattr", "callable", "divmod", "pow"});
}

bool givesImmutable(std::string_view function) {
    return isOneOf(packageOf(function), {"math", "struct"}) || isWithin(function, "triton.language") ||
           isOneOf(function, {"triton.cdiv", "triton.next_power_of_2", "os.getenv", "os.environ.get"}) ||
           (packageOf(function) == "builtins" && givesScalar(lastPartOf(function)));
}

} // namespace

Treatment treatmentByFunction(std::string_view qualifiedName) {
    const std::string_view package = packageOf(qualifiedName);
    const std::string_view name = lastPartOf(qualifiedName);
    // A method through its class, as in `dict.update(T, ...)`.
    if (isOneOf(package, {"builtins", "collections"}) && std::ranges::count(qualifiedName, '.') > 1)
        return name == "fromkeys" ? Treatment::Shares : std::min(treatmentByMethod(name), Treatment::Unknown);
    if (package == "builtins") {
        if (isOneOf(name, {"next", "map", "filter"}))
            return Treatment::Unknown;
        return givesScalar(name) ? Treatment::Reads : Treatment::Shares;
    }
    if (name.ends_with('_') || isOneOf(name, {"shuffle", "copyto", "put", "fill_diagonal", "partial", "reduce"}))
        return Treatment::Unknown;
    if (isOneOf(package, {"torch", "torch_npu", "numpy", "math", "struct", "json", "logging", "pytest", "warnings"}) ||
        isWithin(qualifiedName, "os.path") || qualifiedName == "copy.deepcopy")
        return Treatment::Reads;
    if (isSdkPackage(package) ||
        isOneOf(package, {"itertools", "functools", "collections", "copy", "dataclasses", "typing"}))
        return Treatment::Shares;
    return Treatment::Unknown;
}

Treatment treatmentByMethod(std::string_view name) {
    if (isOneOf(name,
                {"append", "extend", "insert", "add", "update", "setdefault", "pop", "popitem", "remove", "discard",
                 "clear", "sort", "reverse", "appendleft", "__setitem__", "__delitem__", "add_pre_run_hook"}))
        return Treatment::Changes;
    if (isOneOf(name, {"get", "keys", "values", "items", "copy"}))
        return Treatment::Shares;
    if (isOneOf(name, {"index", "count", "format", "join", "startswith", "endswith", "split", "lower", "upper", "strip",
                       "item", "tolist", "size", "numel", "debug", "info", "warning", "error"}))
        return Treatment::Reads;
    return Treatment::Unknown;
}

bool isCommonPackage(std::string_view qualifiedName) {
    const std::string_view package = packageOf(qualifiedName);
    return isSdkPackage(package) || isStandardModule(package) || isOneOf(package, {"torch", "torch_npu", "numpy"});
}

bool mayConfigure(std::string_view setter, std::string_view read, bool readIsCalled) {
    if (!isCommonPackage(setter))
        return isWithin(read, setter.substr(0, setter.rfind('.')));
    const auto family = [](std::string_view name) {
        return packageOf(name) == "torch_npu" ? "torch" : packageOf(name);
    };
    if (!readIsCalled || setter == read || family(setter) != family(read) || givesImmutable(read) ||
        isOneOf(read, {"torch.finfo", "torch.iinfo", "numpy.finfo", "numpy.iinfo"}))
        return false;
    if (boost::contains(setter, "seed"))
        return boost::contains(read, "rand") || boost::contains(read, "normal");
    // Of the SDK, only the runtime has settings that a call could see.
    return !isSdkPackage(read) || boost::contains(read, ".runtime.");
}

bool isIterator(const SemanticModel& model, const Expr& value) {
    if (const auto* comprehension = value.as<Comprehension>())
        return comprehension->type == Comprehension::Type::Generator;
    const std::string function = value.is<Call>() ? model.qualifiedName(*value.as<Call>()->function) : "";
    return packageOf(function) == "itertools" ||
           (packageOf(function) == "builtins" &&
            isOneOf(lastPartOf(function), {"iter", "map", "filter", "zip", "enumerate", "reversed", "open"}));
}

std::vector<const Name*> receiversOfClassState(const SemanticModel& model, const ClassDef& defined) {
    const bool sharesTable = std::ranges::any_of(model.scopeOf(defined).symbols, [](const Symbol* member) {
        const Expr* value = member->bindings.empty() ? nullptr : member->bindings.back().value;
        return value != nullptr && !member->name.starts_with("__") && (value->is<Dict>() || value->is<Collection>());
    });
    std::vector<const Name*> receivers;
    for (const Stmt* statement : defined.body) {
        const auto* method = statement->as<FunctionDef>();
        if (method == nullptr || method->parameters.empty())
            continue;
        const std::string_view code = model.module().textOf(*method);
        if (sharesTable || method->parameters[0].name->id == "cls" || boost::contains(code, ".__class__.") ||
            boost::contains(code, "type(self)."))
            receivers.push_back(method->parameters[0].name);
    }
    return receivers;
}

bool Immutables::holds(const Symbol& symbol, int depth) {
    const auto [known, isNew] = m_known.try_emplace(&symbol, false);
    if (!isNew || depth > deepestValue)
        return known->second;
    known->second = std::ranges::all_of(symbol.bindings, [&](const Binding& binding) {
        if (binding.kind == Binding::Kind::Function || binding.kind == Binding::Kind::Deletion)
            return true;
        if (binding.kind == Binding::Kind::Class) {
            return std::ranges::any_of(binding.statement->as<ClassDef>()->bases, [&](const Expr* base) {
                return packageOf(m_model.qualifiedName(*base)) == "enum";
            });
        }
        const auto* unpacked = binding.statement->as<Assign>();
        const auto* augmented = binding.statement->as<AugAssign>();
        const Expr* value = unpacked != nullptr    ? unpacked->value
                            : augmented != nullptr ? augmented->value
                                                   : binding.value;
        return binding.kind == Binding::Kind::Assignment && value != nullptr && holds(*value, depth + 1);
    });
    return known->second;
}

bool Immutables::holds(const Expr& value, int depth) {
    if (headOf(value) != nullptr && isCommonPackage(sdkName(m_model, value)))
        return !isOneOf(packageOf(sdkName(m_model, value)), {"os", "sys"});
    if (const auto* name = value.as<Name>())
        return holds(m_model.symbolOf(*name), depth);
    if (const auto* call = value.as<Call>()) {
        const std::string function = sdkName(m_model, *call->function);
        const bool picks = isOneOf(function, {"builtins.min", "builtins.max", "builtins.sum"});
        return givesImmutable(function) || (picks && std::ranges::all_of(call->arguments, [&](const Expr* item) {
                                                return holds(*item, depth + 1);
                                            }));
    }
    if (value.is<Constant>() || value.is<FormattedString>() || value.is<Compare>() || value.is<Lambda>())
        return true;
    const auto* collection = value.as<Collection>();
    if (value.is<Dict>() || value.is<Comprehension>() ||
        (collection != nullptr && collection->type != Collection::Type::Tuple))
        return false;
    bool all = true;
    forEachChild(value, [&](const Node& part) { all = all && holds(static_cast<const Expr&>(part), depth + 1); });
    return all;
}

} // namespace kshelf::closure
