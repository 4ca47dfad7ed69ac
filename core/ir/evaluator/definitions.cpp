// Functions, classes, their decorators, and instances.
#include "core/ir/evaluator/evaluator.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace kshelf::ir {

Value Evaluator::makeFunction(const python::Node& definition, std::string_view name,
                              python::List<python::Parameter> parameters) {
    Values defaults;
    for (const python::Parameter& parameter : parameters)
        defaults.push_back(parameter.defaultValue != nullptr ? evaluate(*parameter.defaultValue) : nullptr);
    Object& function = m_heap.newObject(Object::Type::Function);
    function.name = name;
    function.definition = &definition;
    function.closure = m_frame;
    function.defaults = std::move(defaults);
    for (Frame* frame = m_frame; frame != nullptr; frame = frame->parent)
        frame->isCaptured = true;
    return wrap(function);
}

Value Evaluator::copyOf(const Object& function, const std::function<void(Object&)>& change) {
    Object& copy = m_heap.newObject(Object::Type::Function);
    const Cell own = copy.contents;
    copy = function;
    copy.contents = own;
    change(copy);
    return wrap(copy);
}

void Evaluator::defineFunction(const python::FunctionDef& definition) {
    const Value function = makeFunction(definition, definition.name->id, definition.parameters);
    const Value decorated = decorate(definition.decorators, function);
    const Object* const marked = objectOf(decorated, Object::Type::Function);
    m_functions[&definition] = marked != nullptr && marked->definition == &definition ? decorated : function;
    bind(*definition.name, decorated);
}

Value Evaluator::decorate(python::Exprs decorators, Value definition) {
    for (const python::Expr* decorator : std::views::reverse(decorators)) {
        const Span span = decorator->span;
        definition =
            call(evaluate(*decorator),
                 {.list = {{.value = definition, .span = span}}, .span = span, .calleeSpan = span, .decorates = true});
    }
    return definition;
}

void Evaluator::defineClass(const python::ClassDef& definition) {
    Object& type = m_heap.newObject(Object::Type::Class);
    type.name = definition.name->id;
    type.definition = &definition;
    const auto addField = [&](std::string_view name) {
        if (std::ranges::find(type.fieldOrder, name) == type.fieldOrder.end() &&
            spend(definition.span, type.fieldOrder.size() / 16))
            type.fieldOrder.push_back(name);
    };
    for (const python::Expr* base : definition.bases) {
        type.bound.push_back({.value = evaluate(*base)});
        if (const Object* parent = objectOf(type.bound.back().value, Object::Type::Class))
            std::ranges::for_each(parent->fieldOrder, addField);
    }
    if (!definition.keywords.empty() || classMember(type, "__init_subclass__") != nullptr)
        forgetWhatFunctionsChange();
    for (const python::Stmt* statement : definition.body) {
        const auto* field = statement->as<python::AnnAssign>();
        if (const auto* name = field != nullptr ? field->target->as<python::Name>() : nullptr)
            addField(name->id);
    }
    Frame& frame = m_heap.newFrame(m_model.scopeOf(definition), m_frame);
    Frame* const outer = std::exchange(m_frame, &frame);
    runBlock(definition.body);
    m_frame = outer;
    for (const Cell& cell : frame.cells)
        m_heap.set(Heap::fieldOf(type, cell.name), cell.value);
    bind(*definition.name, decorate(definition.decorators, wrap(type)));
}

Value Evaluator::instantiate(Value type, const Arguments& arguments) {
    const Object& definition = *type->object;
    Object& instance = m_heap.newObject(Object::Type::Instance);
    instance.name = definition.name;
    instance.owner = type;
    instance.fieldOrder = definition.fieldOrder;
    const Value self = wrap(instance);
    if (classMember(definition, "__init__") != nullptr) {
        call(attributeOf(self, "__init__", arguments.span), arguments);
        return self;
    }
    // Without `__init__` it is a data class or a named tuple.
    instance.isOpen = arguments.rest != nullptr || (instance.fieldOrder.empty() && !arguments.list.empty());
    std::size_t next = 0;
    for (const Argument& argument : arguments.list) {
        if (!argument.keyword.empty())
            m_heap.set(Heap::fieldOf(instance, argument.keyword), argument.value);
        else if (next < instance.fieldOrder.size())
            m_heap.set(Heap::fieldOf(instance, instance.fieldOrder[next++]), argument.value);
    }
    if (classMember(definition, "__post_init__") != nullptr)
        call(attributeOf(self, "__post_init__", arguments.span), {.span = arguments.span});
    return self;
}

Value Evaluator::partial(Value function, std::vector<Argument> bound) {
    Object& object = m_heap.newObject(Object::Type::Partial);
    object.owner = function;
    object.bound = std::move(bound);
    return wrap(object);
}

} // namespace kshelf::ir
