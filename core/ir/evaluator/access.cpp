// `owner.name` and `owner[index]`, read and written.
#include "core/ir/evaluator/evaluator.h"

#include <algorithm>

namespace kshelf::ir {
namespace {

using Type = Object::Type;

constexpr int deepestInheritance = 16;

std::optional<std::size_t> positionIn(Value list, Value index) {
    const auto count = static_cast<long long>(list->items.size());
    const auto position = index->asInteger();
    if (!position || *position < -count || *position >= count)
        return std::nullopt;
    return *position < 0 ? *position + count : *position;
}

bool isOfModules(Value choice) {
    return std::ranges::all_of(Evaluator::leavesOf(choice), [](Value leaf) { return leaf->is(Kind::Name); });
}

} // namespace

Value Evaluator::newInstance(std::string_view typeName, const Arguments& fields) {
    Object& instance = m_heap.newObject(Type::Instance);
    instance.name = typeName;
    instance.isOpen = fields.rest != nullptr;
    for (const Argument& field : fields.list) {
        if (field.keyword.empty())
            continue;
        // The fields are held by value: an array among them is the instance's own.
        const Object* const array = objectOf(field.value, Type::List);
        instance.fieldOrder.push_back(field.keyword);
        m_heap.set(Heap::fieldOf(instance, field.keyword),
                   array != nullptr ? newContainer(Type::List, contentsOf(*array, field.span)) : field.value);
    }
    return wrap(instance);
}

Value Evaluator::attributeOf(Value owner, std::string_view name, Span span) {
    if (name == "__dict__")
        forget(owner, span);
    if (owner->isName("sys") && name == "modules")
        forgetGlobals(span);
    if (owner->is(Kind::Name)) {
        spend(span, owner->text.size() / 64);
        const std::string dotted = std::string(owner->text).append(".").append(name);
        return terms().make({.kind = Kind::Name, .text = terms().keep(dotted), .span = span});
    }
    if (owner->is(Kind::Choice) && (isConcrete(owner) || isOfModules(owner))) {
        return distribute(owner, span,
                          [&](Value one) { return one->is(Kind::None) ? nullptr : attributeOf(one, name, span); });
    }
    // A member of an enumeration stands for its value.
    if (owner->isNumber() && name == "value")
        return owner;
    if (const Value field = owner->is(Kind::Record) ? owner->field(name) : nullptr)
        return field;
    if (const Value member = owner->is(Kind::Object) ? memberOf(owner, name, span) : nullptr)
        return underAssumptions(member);
    const bool hasMethods = owner->is(Kind::List) || owner->is(Kind::Sequence) || owner->is(Kind::Text) ||
                            owner->isNumber() || (owner->is(Kind::Object) && owner->object->isContainer());
    if (hasMethods) {
        Object& method = m_heap.newObject(Type::Method);
        method.owner = owner;
        method.name = name;
        return wrap(method);
    }
    if (const Value known = m_domain->attribute(owner, name, span))
        return known;
    return make({.kind = Kind::Attribute, .text = name, .items = {&owner, 1}, .span = span}, span);
}

Value Evaluator::classMember(const Object& type, std::string_view name, int depth) {
    if (const auto own = type.fields.find(name); own != type.fields.end() && own->second.value != nullptr)
        return own->second.value;
    for (const Argument& base : type.bound) {
        const Object* const parent = depth < deepestInheritance ? objectOf(base.value, Type::Class) : nullptr;
        // Only the first base is followed far, so that a diamond cannot multiply the work.
        const int next = &base == type.bound.data() ? depth + 1 : deepestInheritance;
        if (const Value inherited = parent != nullptr ? classMember(*parent, name, next) : nullptr)
            return inherited;
    }
    return nullptr;
}

bool Evaluator::isIntercepted(const Object& type, std::string_view name) {
    const Value member = classMember(type, name);
    return classMember(type, "__setattr__") != nullptr ||
           (member != nullptr && member->is(Kind::Object) && !member->object->isContainer());
}

Value Evaluator::memberOf(Value owner, std::string_view name, Span span) {
    const Object& object = *owner->object;
    const bool isInstance = object.is(Type::Instance);
    if (const auto own = object.fields.find(name);
        !object.is(Type::Class) && own != object.fields.end() && own->second.value != nullptr)
        return own->second.value;
    const Value type = object.is(Type::Class) ? owner : isInstance ? object.owner : nullptr;
    const Value member = type != nullptr ? classMember(*type->object, name) : nullptr;
    const Object* const function = member != nullptr ? objectOf(member, Type::Function) : nullptr;
    if (function == nullptr)
        return object.isOpen ? nullptr : member;
    if (function->access == Object::Access::Class)
        return partial(member, {{.value = type}});
    if (!isInstance || function->access == Object::Access::Static)
        return member;
    if (function->access == Object::Access::Property)
        return call(member, {.list = {{.value = owner}}, .span = span});
    return partial(member, {{.value = owner}});
}

Value Evaluator::itemOf(Value owner, Value index, Span span) {
    if (owner->is(Kind::Choice) && isConcrete(owner))
        return distribute(owner, span,
                          [&](Value one) { return one->is(Kind::None) ? nullptr : itemOf(one, index, span); });
    if (const Object* dict = objectOf(owner, Type::Dict))
        return entryOf(*dict, index, nullptr, span);
    const Value elements = elementsOf(owner, span);
    if (elements == nullptr || elements->is(Kind::Unknown)) {
        if (const Value known = m_domain->item(owner, index, span))
            return known;
        return make({.kind = Kind::Item, .items = Values{owner, freeze(index)}, .span = span}, span);
    }
    if (index->is(Kind::Slice)) {
        const Value part = sliceOf(elements, index, span);
        return owner->is(Kind::Object) ? newContainer(Type::List, part) : part;
    }
    if (elements->is(Kind::Sequence))
        return elements->items[0];
    if (const auto position = positionIn(elements, index))
        return withOrigin(underAssumptions(elements->items[*position]), joinOrigins(index->origin, elements->origin));
    if (index->isNumber() || elements->items.empty())
        return unknown(span);
    return choose(index, {elements->items.begin(), elements->items.end()}, span);
}

Value Evaluator::sliceOf(Value elements, Value slice, Span span) {
    const auto isKnown = [](Value part) { return part->is(Kind::None) || part->asInteger(); };
    const long long step = slice->items[2]->asInteger().value_or(1);
    if (!elements->is(Kind::List) || !std::ranges::all_of(slice->items, isKnown) || step == 0)
        return sequenceOf(anyElementOf(elements, span), span);
    const auto count = static_cast<long long>(elements->items.size());
    const long long lowest = step < 0 ? -1 : 0;
    const auto bound = [&](Value given, bool isLowEnd) {
        if (given->is(Kind::None))
            return isLowEnd ? lowest : count + lowest;
        return std::clamp(given->integer < 0 ? given->integer + count : given->integer, lowest, count + lowest);
    };
    const long long stop = bound(slice->items[1], step < 0);
    Values items;
    for (long long at = bound(slice->items[0], step > 0); step > 0 ? at < stop : at > stop; at += step)
        items.push_back(elements->items[at]);
    return withOrigin(tupleOf(items, span), joinOrigins(slice->items[0]->origin, slice->items[1]->origin));
}

void Evaluator::setAttribute(Value owner, std::string_view name, Value value, Span span) {
    const Object* const instance = objectOf(owner, Type::Instance);
    if (instance != nullptr && instance->owner != nullptr && isIntercepted(*instance->owner->object, name)) {
        forget(owner, span);
        value = unknown(span, {}, {freeze(value)});
    }
    if (owner->is(Kind::Choice) && isConcrete(owner))
        distribute(owner, span, [&](Value one) { return setAttribute(one, name, value, span), nullptr; });
    else if (owner->is(Kind::Object) && m_isReachable)
        m_heap.set(Heap::fieldOf(*owner->object, name), value);
    else
        m_domain->setAttribute(owner, value, span);
}

void Evaluator::setItem(Value owner, Value index, Value value, Span span) {
    if (!m_isReachable)
        return;
    if (owner->is(Kind::Choice) && isConcrete(owner)) {
        distribute(owner, span, [&](Value one) { return setItem(one, index, value, span), nullptr; });
        return;
    }
    if (Object* const dict = objectOf(owner, Type::Dict))
        return setEntry(*dict, index, value, span);
    Object* const list = objectOf(owner, Type::List);
    if (list == nullptr)
        return m_domain->setItem(owner, index, value, span);
    const Value contents = contentsOf(*list, span);
    if (!contents->is(Kind::List) || index->is(Kind::Slice)) {
        const Value added = index->is(Kind::Slice) ? anyElementOf(value, span) : value;
        return m_heap.set(list->contents, concatenate(contents, sequenceOf(added, span), span));
    }
    Values items(contents->items.begin(), contents->items.end());
    if (const auto position = positionIn(contents, index))
        items[*position] = value;
    for (std::size_t at = 0; !index->isNumber() && at < items.size(); ++at) {
        const Value isHit = operate(Operator::Equal, index, terms().integer(static_cast<long long>(at)), span);
        items[at] = choose(isHit, {items[at], value}, span);
    }
    m_heap.set(list->contents, tupleOf(items, span));
}

} // namespace kshelf::ir
