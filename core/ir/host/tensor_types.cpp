#include "core/ir/host/tensor_types.h"

#include "core/base/text.h"
#include "core/ir/names.h"

#include <algorithm>

namespace kshelf::ir {
namespace {

bool keepsType(std::string_view name) {
    return isOneOf(name, {"npu", "cpu", "cuda", "contiguous", "clone", "detach", "abs", "neg", "relu", "clamp", "round",
                          "tril", "triu", "zero_", "fill_", "uniform_", "normal_", "requires_grad_"});
}

/// A shape that is given as one list, or as one argument for each axis.
Value shapeIn(Evaluator& evaluator, const Values& sizes, Span span) {
    if (sizes.size() != 1 || sizes[0]->isNumber())
        return sizes.empty() ? nullptr : evaluator.make({.kind = Kind::List, .items = sizes}, span);
    const Value list = evaluator.elementsOf(sizes[0], span);
    return list != nullptr && list->is(Kind::List) ? list : nullptr;
}

Value productOf(Evaluator& evaluator, Value shape, Span span) {
    Value product = evaluator.terms().integer(1);
    for (const Value size : shape->items)
        product = evaluator.operate(Operator::Multiply, product, size, span);
    return product;
}

Value reshaped(Evaluator& evaluator, Value old, Value wanted, Span span) {
    if (wanted == nullptr || !wanted->asIntegers())
        return nullptr;
    Values sizes(wanted->items.begin(), wanted->items.end());
    const auto open = std::ranges::find(sizes, -1, &Term::integer);
    if (open == sizes.end())
        return wanted;
    if (old == nullptr)
        return nullptr;
    const Value given = evaluator.operate(Operator::Negate, productOf(evaluator, wanted, span), nullptr, span);
    *open = evaluator.operate(Operator::FloorDivide, productOf(evaluator, old, span), given, span);
    return evaluator.terms().list(sizes);
}

bool setsDefaultDtype(const python::SemanticModel& model) {
    return std::ranges::any_of(model.moduleScope().symbols, [&](const python::Symbol* symbol) {
        return std::ranges::any_of(symbol->references, [&](const python::Reference& reference) {
            return reference.isCalled && model.qualifiedName(*reference.path) == "torch.set_default_dtype";
        });
    });
}

} // namespace

TensorType typeOfTorchCall(Evaluator& evaluator, const HostDomain& host, std::string_view function,
                           const Arguments& arguments) {
    Values given = arguments.positional();
    const Value dtype = arguments.find("dtype");
    if (arguments.rest != nullptr)
        return {};
    if (!given.empty() && (function.ends_with("_like") || keepsType(function)))
        return {host.shapeOf(given[0]), dtype != nullptr ? dtype : host.dtypeOfTensor(given[0])};
    if (const Value size = arguments.find("size"))
        given = {size};
    else if (function == "randint" && !given.empty())
        given = {given.back()};
    else if (function == "full" && !given.empty())
        given = {given.front()};
    else if (function == "eye" && given.size() == 1)
        given.push_back(given.front());
    const bool isFloat = isOneOf(function, {"empty", "zeros", "ones", "rand", "randn", "eye"});
    const bool isInteger = isOneOf(function, {"randint", "randperm"}) ||
                           (function == "arange" && given.size() == 1 && given[0]->is(Kind::Integer));
    if (!isFloat && !isInteger && function != "full")
        return {nullptr, dtype};
    const bool isOpen = function == "full" || (isFloat && dtype == nullptr && setsDefaultDtype(evaluator.model()));
    const Value usual = isOpen ? nullptr : evaluator.terms().name(isFloat ? "torch.float32" : "torch.int64");
    return {shapeIn(evaluator, given, arguments.span), dtype != nullptr ? dtype : usual};
}

TensorType typeOfMethodCall(Evaluator& evaluator, TensorType owner, std::string_view method,
                            const Arguments& arguments) {
    const Values given = arguments.positional();
    if (keepsType(method))
        return owner;
    if (isOneOf(method, {"float", "half", "double", "bfloat16", "int", "long"})) {
        static const std::map<std::string_view, std::string_view> dtypes{
            {"float", "torch.float32"},     {"half", "torch.float16"}, {"double", "torch.float64"},
            {"bfloat16", "torch.bfloat16"}, {"int", "torch.int32"},    {"long", "torch.int64"}};
        return {owner.shape, evaluator.terms().name(dtypes.at(method))};
    }
    if (method == "to") {
        // What is no text may be a dtype as well as a device.
        const auto other =
            std::ranges::find_if(given.rbegin(), given.rend(), [](Value value) { return !value->is(Kind::Text); });
        const Value dtype = other == given.rend() ? owner.dtype : dtypeOf(*other).empty() ? nullptr : *other;
        return {owner.shape, arguments.find("dtype") != nullptr ? arguments.find("dtype") : dtype};
    }
    if (method == "t" && owner.shape != nullptr && owner.shape->items.size() == 2)
        return {evaluator.terms().list(Values{owner.shape->items[1], owner.shape->items[0]}), owner.dtype};
    const bool reshapes = method == "reshape" || (method == "view" && !given.empty() &&
                                                  (given[0]->isNumber() || Evaluator::isConcrete(given[0])));
    if (reshapes && arguments.rest == nullptr)
        return {reshaped(evaluator, owner.shape, shapeIn(evaluator, given, arguments.span), arguments.span),
                owner.dtype};
    return {};
}

Value metadataOf(Evaluator& evaluator, Value shape, std::string_view method, const Arguments& arguments) {
    if (shape == nullptr || !shape->is(Kind::List))
        return nullptr;
    if (method == "size")
        return arguments.list.empty() ? shape : evaluator.itemOf(shape, arguments.list[0].value, arguments.span);
    if (method == "dim")
        return evaluator.terms().integer(std::ssize(shape->items));
    return method == "numel" ? productOf(evaluator, shape, arguments.span) : nullptr;
}

} // namespace kshelf::ir
