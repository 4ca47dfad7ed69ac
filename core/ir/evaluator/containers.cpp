// Tuples, lists and dictionaries. A dictionary's contents are a list of pairs.
#include "core/ir/arithmetic.h"
#include "core/ir/evaluator/evaluator.h"

#include <algorithm>
#include <utility>

namespace kshelf::ir {
namespace {

constexpr int deepestContainer = 12;
constexpr long long longestRepetition = 4096;

Values copyOfItems(Value list) {
    return {list->items.begin(), list->items.end()};
}

} // namespace

Value Evaluator::newContainer(Object::Type type, Value contents) {
    Object& container = m_heap.newObject(type);
    m_heap.set(container.contents, contents);
    return wrap(container);
}

Value Evaluator::sequenceOf(Value element, Span span) {
    const Value sequence = make({.kind = Kind::Sequence, .items = {&element, 1}}, span);
    return sequence->is(Kind::Sequence) ? sequence : terms().make({.kind = Kind::Sequence}, {sequence});
}

Value Evaluator::contentsOf(const Object& container, Span span) {
    const Value contents = container.contents.value != nullptr ? elementsOf(container.contents.value, span) : nullptr;
    return contents != nullptr ? contents : sequenceOf(unknown(span), span);
}

Value Evaluator::elementsOf(Value value, Span span) {
    value = underAssumptions(value);
    if (value->is(Kind::List) || value->is(Kind::Sequence))
        return value;
    if (const Object* list = objectOf(value, Object::Type::List))
        return withOrigin(contentsOf(*list, span), value->origin);
    if (const Object* dict = objectOf(value, Object::Type::Dict))
        return map(contentsOf(*dict, span), span, [&](Value pair) { return itemOf(pair, terms().integer(0), span); });
    if (const Object* tuple = objectOf(value, Object::Type::Instance); tuple != nullptr && !tuple->fieldOrder.empty()) {
        Values fields;
        for (const std::string_view name : tuple->fieldOrder)
            fields.push_back(attributeOf(value, name, span));
        return tupleOf(fields, span);
    }
    if (value->is(Kind::Record) && value->text == "range")
        return sequenceOf(
            make({.kind = Kind::Operator, .op = Operator::ToInteger, .items = Values{unknown(span)}}, span), span);
    if (!value->is(Kind::Choice) || !isConcrete(value))
        return nullptr;
    Values lists;
    for (const Value alternative : value->alternatives()) {
        const Value elements = elementsOf(alternative, span);
        if (elements != nullptr || !alternative->is(Kind::None))
            lists.push_back(elements != nullptr ? elements : sequenceOf(anyElementOf(alternative, span), span));
        else
            lists.push_back(nullptr);
    }
    const Value joined = choose(value->items[0], lists, span);
    if (joined->is(Kind::List) || joined->is(Kind::Sequence))
        return joined;
    Values elements;
    for (const Value list : lists) {
        if (list != nullptr)
            std::ranges::copy(list->items, std::back_inserter(elements));
    }
    return sequenceOf(anyOf(elements, span), span);
}

Value Evaluator::anyElementOf(Value value, Span span) {
    if (const Value elements = elementsOf(value, span); elements != nullptr && !elements->is(Kind::Unknown))
        return anyOf(copyOfItems(elements), span);
    m_domain->use(Use::Iteration, {value}, span);
    return make({.kind = Kind::Item, .items = Values{value, unknown(span)}}, span);
}

Value Evaluator::concatenate(Value first, Value second, Span span) {
    Values items = copyOfItems(first);
    std::ranges::copy(second->items, std::back_inserter(items));
    if (first->is(Kind::List) && second->is(Kind::List)) {
        if (const Value list = tupleOf(items, span); list->is(Kind::List))
            return list;
        return sequenceOf(unknown(span), span);
    }
    return sequenceOf(anyOf(items, span), span);
}

Value Evaluator::operateOnCollections(Operator op, Value left, Value right, Span span) {
    if ((op != Operator::Add && op != Operator::Multiply) || (!isConcrete(left) && !isConcrete(right)))
        return nullptr;
    const Value first = elementsOf(left, span);
    const Value second = elementsOf(right, span);
    if (first == nullptr && second == nullptr)
        return nullptr;
    Value result = first != nullptr ? first : second;
    const Value other = first != nullptr ? right : left;
    const long long count = other->asInteger().value_or(-1);
    if (op == Operator::Add) {
        const auto orUnseen = [&](Value elements) {
            return elements != nullptr ? elements : sequenceOf(anyElementOf(other, span), span);
        };
        result = concatenate(orUnseen(first), orUnseen(second), span);
    } else if (result->is(Kind::List) && count >= 0 && count <= longestRepetition &&
               spend(span, count * result->items.size() / 8)) {
        Values items;
        for (long long round = 0; round < count; ++round)
            std::ranges::copy(result->items, std::back_inserter(items));
        result = withOrigin(tupleOf(items, span), other->origin);
    } else {
        result = sequenceOf(anyElementOf(result, span), span);
    }
    return left->is(Kind::Object) || right->is(Kind::Object) ? newContainer(Object::Type::List, result) : result;
}

void Evaluator::append(Object& list, Value item, Span span) {
    m_heap.set(list.contents, concatenate(contentsOf(list, span), terms().list({&item, 1}), span));
}

void Evaluator::setEntry(Object& dict, Value key, Value value, Span span) {
    const Value contents = contentsOf(dict, span);
    const Value entry = tupleOf({key, value}, span);
    Values pairs = copyOfItems(contents);
    bool isExact = contents->is(Kind::List) && spend(span, pairs.size() / 4);
    for (Value& pair : pairs) {
        const Value matches =
            isExact && pair->is(Kind::List) ? fold(terms(), Operator::Equal, pair->items[0], key) : nullptr;
        isExact = matches != nullptr;
        if (isExact && matches->integer != 0) {
            pair = entry;
            return m_heap.set(dict.contents, tupleOf(pairs, span));
        }
    }
    pairs.push_back(entry);
    m_heap.set(dict.contents, isExact ? tupleOf(pairs, span) : sequenceOf(anyOf(pairs, span), span));
}

void Evaluator::addEntries(Object& dict, Value source, Span span) {
    const Object* const other = objectOf(source, Object::Type::Dict);
    const Value pairs = other != nullptr ? contentsOf(*other, span) : elementsOf(source, span);
    if (pairs == nullptr || !pairs->is(Kind::List)) {
        const Value more = pairs != nullptr ? pairs : sequenceOf(unknown(span), span);
        return m_heap.set(dict.contents, concatenate(contentsOf(dict, span), more, span));
    }
    for (const Value pair : pairs->items)
        setEntry(dict, itemOf(pair, terms().integer(0), span), itemOf(pair, terms().integer(1), span), span);
}

Value Evaluator::entryOf(const Object& dict, Value key, Value missing, Span span) {
    const Value contents = contentsOf(dict, span);
    spend(span, contents->items.size() / 4);
    Values candidates;
    for (const Value pair : contents->items) {
        const bool isExact = contents->is(Kind::List) && pair->is(Kind::List);
        const Value matches = isExact ? fold(terms(), Operator::Equal, pair->items[0], key) : nullptr;
        if (matches == nullptr || matches->integer != 0)
            candidates.push_back(itemOf(pair, terms().integer(1), span));
        if (matches != nullptr && matches->integer != 0)
            return withOrigin(anyOf(candidates, span), key->origin);
    }
    if (missing != nullptr)
        candidates.push_back(missing);
    return withOrigin(anyOf(candidates, span), key->origin);
}

Value Evaluator::evaluateCollection(const python::Collection& collection) {
    const Span span = collection.span;
    Value contents = nullptr;
    Values items;
    const auto flush = [&] {
        const Value list = terms().list(std::exchange(items, {}));
        contents = contents != nullptr ? concatenate(contents, list, span) : make(*list, span);
    };
    for (const python::Expr* item : collection.items) {
        const auto* starred = item->as<python::Starred>();
        const Value value = evaluate(starred != nullptr ? *starred->value : *item);
        if (starred == nullptr) {
            items.push_back(value);
            continue;
        }
        flush();
        const Value elements = elementsOf(value, span);
        contents = concatenate(
            contents, elements != nullptr ? elements : sequenceOf(anyElementOf(value, item->span), span), span);
    }
    flush();
    if (collection.type == python::Collection::Type::Tuple)
        return contents;
    // A set has no order and no repeats, so it only serves to test for a member.
    if (collection.type == python::Collection::Type::Set && contents->items.size() > 1)
        contents = sequenceOf(anyElementOf(contents, span), span);
    return newContainer(Object::Type::List, contents);
}

Value Evaluator::evaluateDict(const python::Dict& dict) {
    const Value result = newContainer(Object::Type::Dict, terms().list({}));
    for (const python::DictItem& item : dict.items) {
        const Value key = item.key != nullptr ? evaluate(*item.key) : nullptr;
        const Value value = evaluate(*item.value);
        if (key != nullptr)
            setEntry(*result->object, key, value, dict.span);
        else
            addEntries(*result->object, value, dict.span);
    }
    return result;
}

Value Evaluator::evaluateComprehension(const python::Comprehension& comprehension) {
    const bool isSet = comprehension.type == python::Comprehension::Type::Set;
    const Value result =
        newContainer(comprehension.key != nullptr ? Object::Type::Dict : Object::Type::List, terms().list({}));
    Frame* const outer = std::exchange(m_frame, &m_heap.newFrame(m_model.scopeOf(comprehension), m_frame));
    Activation own{.caller = m_activation, .mark = m_heap.mark()};
    m_activation = &own;
    comprehend(comprehension, 0, 0, *result->object);
    m_activation = own.caller;
    m_frame = outer;
    if (isSet)
        m_heap.set(result->object->contents, sequenceOf(anyElementOf(result, comprehension.span), comprehension.span));
    return result;
}

/// Runs one clause, and within it the rest: the `for` of a generator, or with `condition` above 0 one of its `if`s.
void Evaluator::comprehend(const python::Comprehension& comprehension, std::size_t generator, std::size_t condition,
                           Object& result) {
    const Span span = comprehension.span;
    if (!spend(span))
        return;
    if (generator == comprehension.generators.size()) {
        const Value key = comprehension.key != nullptr ? evaluate(*comprehension.key) : nullptr;
        const Value element = evaluate(*comprehension.element);
        return key != nullptr ? setEntry(result, key, element, span) : append(result, element, span);
    }
    const python::Generator& clause = comprehension.generators[generator];
    const bool isLast = condition == clause.conditions.size();
    const auto rest = [&] {
        return comprehend(comprehension, generator + (isLast ? 1 : 0), isLast ? 0 : condition + 1, result), nullptr;
    };
    ++m_depth;
    if (condition == 0) {
        iterate(*clause.iterable, evaluate(*clause.iterable), [&](Value element) {
            assign(*clause.target, element);
            rest();
        });
    } else {
        const python::Expr& test = *clause.conditions[condition - 1];
        branchOn(conditionOf(evaluate(test), test.span), test.span, rest, [] { return nullptr; });
    }
    --m_depth;
}

Value Evaluator::freeze(Value value, int depth) {
    const bool isOpaque =
        value->is(Kind::Object) && !value->object->isContainer() && !value->object->is(Object::Type::Instance);
    if (isOpaque || value->is(Kind::Group) || !isConcrete(value))
        return value;
    if (depth > deepestContainer || (depth > 0 && !spend({}) && m_limitPassedAt))
        return unknown({});
    Term term = *value;
    std::vector<std::string_view> names;
    Values items = copyOfItems(value);
    if (value->is(Kind::Object) && value->object->isContainer()) {
        const Value contents = freeze(contentsOf(*value->object, {}), depth + 1);
        if (value->object->is(Object::Type::List))
            return withOrigin(contents, value->origin);
        static constexpr std::string_view entries[]{"entries"};
        return make({.kind = Kind::Record, .text = "dict", .items = {&contents, 1}, .names = entries}, {});
    }
    if (value->is(Kind::Object)) {
        for (const auto& [name, cell] : value->object->fields) {
            names.push_back(name);
            items.push_back(cell.value != nullptr ? underAssumptions(cell.value) : terms().none());
        }
        term = {.kind = Kind::Record, .text = value->object->name, .names = names};
    }
    for (Value& item : items)
        item = freeze(item, depth + 1);
    if (value->is(Kind::Choice))
        return choose(items[0], {items.begin() + 1, items.end()}, {});
    term.items = items;
    return std::ranges::equal(items, value->items) && !value->is(Kind::Object) ? value : make(term, {});
}

void Evaluator::forget(Value value, Span span, int depth) {
    if (!isConcrete(value) || depth > deepestContainer || !spend(span))
        return;
    for (const Value item : value->items)
        forget(item, span, depth + 1);
    if (!value->is(Kind::Object))
        return;
    Object& object = *value->object;
    object.isOpen = object.isOpen || object.is(Object::Type::Instance);
    // Its code may be run.
    if (depth == 0 && (object.definition != nullptr || object.owner != nullptr))
        forgetWhatFunctionsChange();
    if (object.isContainer()) {
        const Value contents = contentsOf(object, span);
        m_heap.set(object.contents, concatenate(contents, sequenceOf(unknown(span), span), span));
        forget(contents, span, depth + 1);
    }
    for (auto& [name, cell] : object.fields) {
        if (cell.value != nullptr && objectOf(cell.value, Object::Type::Function) == nullptr)
            m_heap.set(cell, unknown(span, {}, {freeze(cell.value)}));
    }
}

} // namespace kshelf::ir
