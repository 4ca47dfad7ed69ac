#include "core/ir/host/host_domain.h"

#include "core/base/text.h"
#include "core/ir/device/signature.h"
#include "core/ir/device/tiles.h"
#include "core/ir/host/tensor_types.h"
#include "core/ir/names.h"
#include "core/kernel/dialect.h"

#include <algorithm>

namespace kshelf::ir {
namespace {

using Step = HostStep::Kind;

const Dialect* dialectOfJit(std::string_view name) {
    for (const Dialect* dialect : pythonDialects()) {
        if (std::ranges::find(dialect->jit, name) != dialect->jit.end())
            return dialect;
    }
    return nullptr;
}

/// Whether a function of that module leaves its arguments as they are.
bool isPure(std::string_view name) {
    return isOneOf(name.substr(0, name.find('.')),
                   {"torch", "torch_npu", "pypto_pro", "pypto", "triton", "asc", "pytest", "math", "numpy", "logging",
                    "itertools", "copy", "json", "struct", "builtins"});
}

bool hasWord(const Strings& words, std::initializer_list<std::string_view> choices) {
    return std::ranges::any_of(words, [&](const std::string& word) { return isOneOf(word, choices); });
}

/// The sort of an annotated value, or of each element if it is a list.
std::pair<HostSort, bool> sortOfAnnotation(std::string_view text) {
    const Strings words = wordsOf(text);
    const bool tensor = hasWord(words, {"tensor"});
    const bool number = hasWord(words, {"int", "float", "bool"});
    if (hasWord(words, {"union", "dict", "mapping", "callable", "any"}) ||
        (text.find('|') != std::string_view::npos && !hasWord(words, {"none"})))
        return {HostSort::Unknown, false};
    if (tensor == number)
        return {!tensor && hasWord(words, {"str", "dtype", "device"}) ? HostSort::Plain : HostSort::Unknown, false};
    return {tensor ? HostSort::Tensor : HostSort::Number,
            hasWord(words, {"list", "tuple", "sequence", "iterable", "size"})};
}

} // namespace

Value jitOptionsOf(const Object& function) {
    const auto jit =
        std::ranges::find_if(function.decorators, [](Value each) { return dialectOfJit(each->text) != nullptr; });
    return jit != function.decorators.end() ? *jit : nullptr;
}

Value HostDomain::record(std::string_view name, const Arguments& arguments, HostStep step) {
    if (step.subject != nullptr)
        step.subject = m_evaluator.freeze(step.subject);
    const Value result = m_evaluator.addOperation({.name = name,
                                                   .arguments = arguments.list,
                                                   .hasAllArguments = arguments.rest == nullptr,
                                                   .span = arguments.span,
                                                   .nameSpan = arguments.calleeSpan});
    m_steps.emplace(result->integer, std::move(step));
    return result;
}

Value HostDomain::call(Value callee, const Arguments& arguments) {
    if (const Object* function = objectOf(callee, Object::Type::Function))
        return jitOptionsOf(*function) != nullptr ? launch(callee, nullptr, arguments)
                                                  : callDecorated(*function, arguments);
    if (const Value decorated = decorate(callee, arguments))
        return decorated;
    if (callee->is(Kind::Item)) {
        const Object* const function = objectOf(callee->items[0], Object::Type::Function);
        const bool isImported = callee->items[0]->is(Kind::Name) && !isPure(callee->items[0]->text);
        if (isImported || (function != nullptr && jitOptionsOf(*function) != nullptr))
            return launch(callee->items[0], callee->items[1], arguments);
    }
    if (callee->is(Kind::Name) && callee->text.ends_with("_kernel") && callee->text.find('.') != std::string_view::npos)
        return launch(callee, nullptr, arguments);
    const Value result = callee->is(Kind::Name) ? callImported(callee->text, arguments)
                         : callee->is(Kind::Attribute)
                             ? callMethod(callee, arguments)
                             : record({}, arguments, {.kind = Step::Callable, .subject = callee});
    if (callee->is(Kind::Name) ? !isPure(callee->text)
                               : !callee->is(Kind::Attribute) || shapeOf(callee->items[0]) == nullptr) {
        for (const Argument& argument : arguments.list)
            m_evaluator.forget(argument.value, arguments.span);
    }
    return result;
}

Value HostDomain::decorate(Value decorator, const Arguments& arguments) {
    const Value target = arguments.at(0);
    if (target == nullptr || !target->is(Kind::Object) || target->object->isContainer())
        return nullptr;
    // It is a name, or a call of a name with options.
    const Operation* const made =
        decorator->is(Kind::Result) ? &m_evaluator.output().operations[decorator->integer] : nullptr;
    const std::string_view name = made != nullptr ? made->name : decorator->is(Kind::Name) ? decorator->text : "";
    const Object* const function = objectOf(target, Object::Type::Function);
    if (function == nullptr)
        return arguments.decorates ? target : nullptr;
    const bool isOfDsl = dialectOfJit(name) != nullptr || !dslWord(name).empty();
    if (!arguments.decorates && !isOfDsl && (made == nullptr || jitOptionsOf(*function) == nullptr))
        return nullptr;
    std::vector<Argument> options = made != nullptr ? made->arguments : std::vector<Argument>();
    options.insert(options.end(), arguments.list.begin() + 1, arguments.list.end());
    Values items;
    std::vector<std::string_view> names;
    for (const Argument& option : options) {
        items.push_back(m_evaluator.freeze(option.value));
        names.push_back(option.keyword);
    }
    const Value record = m_evaluator.terms().make(
        {.kind = Kind::Record, .text = name, .items = items, .names = names, .span = arguments.calleeSpan});
    return m_evaluator.copyOf(*function, [&](Object& copy) {
        copy.decorators.push_back(record);
        // PyPTO-Pro's `jit` copies the locals around it, and reads the globals when it compiles.
        if (dialectOfJit(name) == &pyptoDialect() && copy.closure != &m_evaluator.globals()) {
            Frame& locals = m_evaluator.heap().newFrame(*copy.closure->scope, copy.closure->parent);
            for (std::size_t index = 0; index < locals.cells.size(); ++index)
                locals.cells[index].value = copy.closure->cells[index].value;
            copy.closure = &locals;
        }
    });
}

/// What another module's decorator does is not known, and what it decorates is still followed.
Value HostDomain::callDecorated(const Object& function, const Arguments& arguments) {
    for (const Value decorator : function.decorators)
        record(decorator->text, {.span = decorator->span, .calleeSpan = decorator->span}, {.kind = Step::Decorator});
    return m_evaluator.inlineCall(function, arguments);
}

Value HostDomain::launch(Value kernel, Value brackets, const Arguments& arguments) {
    Launch described{.kernel = objectOf(kernel, Object::Type::Function), .brackets = brackets};
    if (described.kernel != nullptr) {
        described.options = jitOptionsOf(*described.kernel);
        described.dialect = dialectOfJit(described.options->text)->name;
        const auto* definition = described.kernel->definition->as<python::FunctionDef>();
        for (const python::Parameter& parameter :
             definition != nullptr ? definition->parameters : python::List<python::Parameter>())
            described.parameters.push_back(readParameter(m_evaluator, *described.kernel, parameter));
    }
    const std::string_view name = described.kernel != nullptr ? described.kernel->name : kernel->text;
    record(name, arguments, {.kind = Step::Launch, .launch = std::move(described)});
    return m_evaluator.terms().none();
}

Value HostDomain::callImported(std::string_view name, const Arguments& arguments) {
    if (dslWord(name) == "TileType")
        return tileTypeOf(m_evaluator, arguments);
    const TensorType type = name.starts_with("torch.")
                                ? typeOfTorchCall(m_evaluator, *this, name.substr(name.find('.') + 1), arguments)
                                : TensorType();
    const Value result = record(name, arguments, {.shape = type.shape, .dtype = type.dtype});
    if (isOneOf(name, {"sys.exit", "builtins.exit", "builtins.quit"}))
        m_evaluator.raise(arguments.span);
    return result;
}

Value HostDomain::callMethod(Value method, const Arguments& arguments) {
    const Value owner = method->items[0];
    if (const Value known = metadataOf(m_evaluator, shapeOf(owner), method->text, arguments))
        return known;
    const TensorType type =
        typeOfMethodCall(m_evaluator, {shapeOf(owner), dtypeOfTensor(owner)}, method->text, arguments);
    Arguments placed = arguments;
    placed.calleeSpan = method->span;
    return record(method->text, placed,
                  {.kind = Step::Method, .subject = owner, .shape = type.shape, .dtype = type.dtype});
}

const HostStep* HostDomain::tensorStepOf(Value tensor) const {
    if (tensor->is(Kind::Result))
        return &stepOf(tensor->integer);
    // Arithmetic with a number keeps the shape.
    const bool scales = tensor->is(Kind::Operator) && tensor->op <= Operator::Power && tensor->op != Operator::MatMul;
    if (scales && tensor->items[0]->isNumber() != tensor->items[1]->isNumber())
        return tensorStepOf(tensor->items[tensor->items[0]->isNumber() ? 1 : 0]);
    return nullptr;
}

Value HostDomain::shapeOf(Value tensor, int mostBranches) const {
    if (tensor->is(Kind::Choice)) {
        Value shared = nullptr;
        for (const Value each : tensor->alternatives()) {
            const Value shape = mostBranches > 0 ? shapeOf(each, mostBranches - 1) : nullptr;
            if (shape == nullptr || (shared != nullptr && !same(shape, shared)))
                return nullptr;
            shared = shape;
        }
        return shared;
    }
    const HostStep* const step = tensorStepOf(tensor);
    return step != nullptr ? step->shape : nullptr;
}

Value HostDomain::dtypeOfTensor(Value tensor) const {
    const HostStep* const step = tensorStepOf(tensor);
    const Value dtype = step != nullptr ? step->dtype : nullptr;
    // Arithmetic may turn integers into floats.
    return dtype != nullptr && (tensor->is(Kind::Result) || dtypeOf(dtype).find("int") == std::string::npos) ? dtype
                                                                                                             : nullptr;
}

Value HostDomain::attribute(Value owner, std::string_view name, Span span) {
    Value known = name == "shape" ? shapeOf(owner) : name == "dtype" ? dtypeOfTensor(owner) : nullptr;
    if (name == "ndim")
        known = metadataOf(m_evaluator, shapeOf(owner), "dim", {.span = span});
    if (known == nullptr)
        record(name, {.span = span}, {.kind = Step::Attribute, .subject = owner});
    return known;
}

Value HostDomain::item(Value owner, Value index, Span span) {
    if (!owner->is(Kind::Name) && !owner->is(Kind::Object))
        record({}, {.list = {{.value = index}}, .span = span}, {.kind = Step::Item, .subject = owner});
    return nullptr;
}

void HostDomain::setItem(Value owner, Value index, Value value, Span span) {
    record({}, {.list = {{.value = index}, {.value = value}}, .span = span}, {.kind = Step::Item, .subject = owner});
}

void HostDomain::setAttribute(Value owner, Value value, Span span) {
    record({}, {.list = {{.value = value}}, .span = span}, {.kind = Step::Store, .subject = owner});
}

void HostDomain::use(Use use, const Values& operands, Span span) {
    if (std::ranges::all_of(operands, &Term::isNumber))
        return;
    Arguments arguments{.span = span};
    for (const Value operand : operands)
        arguments.list.push_back({.value = operand});
    record({}, arguments, {.kind = Step::Use, .use = use});
}

Value HostDomain::newParameter(HostSort sort) {
    m_parameters.push_back(sort);
    return m_evaluator.terms().make({.kind = Kind::Parameter, .integer = std::ssize(m_parameters) - 1});
}

Value HostDomain::unseenArgument(const python::Parameter& parameter, Value fallback, Value rest) {
    const Span span = parameter.span;
    if (const Strings words = wordsOf(parameter.name->id); !words.empty() && words.back() == "stream")
        return newParameter(HostSort::Stream);
    // A function as a default is what gets called, as far as anyone can tell.
    if (fallback != nullptr && (fallback->is(Kind::Name) || objectOf(fallback, Object::Type::Function) != nullptr) &&
        dtypeOf(fallback).empty())
        return fallback;
    const python::Expr* const annotation = parameter.annotation;
    auto [sort, isList] =
        sortOfAnnotation(annotation != nullptr ? m_evaluator.model().module().textOf(*annotation) : "");
    if (annotation != nullptr && annotation->is<python::Name>()) {
        if (const Value type = m_evaluator.valueOf(*annotation->as<python::Name>());
            type != nullptr && objectOf(type, Object::Type::Class) != nullptr) {
            const Value instance = m_evaluator.newInstance(type->object->name, {.rest = m_evaluator.unknown(span)});
            instance->object->owner = type;
            return instance;
        }
    }
    if (annotation == nullptr && fallback != nullptr &&
        (fallback->isNumber() || fallback->is(Kind::Text) || fallback->is(Kind::Name)))
        sort = fallback->isNumber() ? HostSort::Number : HostSort::Plain;
    const Value one = newParameter(sort);
    Values possible{isList ? m_evaluator.make({.kind = Kind::Sequence, .items = {&one, 1}}, span) : one};
    for (const Value other : {fallback, rest}) {
        if (other != nullptr && other->is(Kind::Result))
            possible.push_back(other);
    }
    return m_evaluator.anyOf(possible, span);
}

} // namespace kshelf::ir
