// The methods of Python's own types.
#include "core/base/text.h"
#include "core/ir/evaluator/evaluator.h"

#include <bit>

namespace kshelf::ir {

Value Evaluator::callMethod(Value owner, std::string_view name, const Arguments& arguments) {
    if (name == "copy" && owner->is(Kind::Object))
        return newContainer(owner->object->type, contentsOf(*owner->object, arguments.span));
    if (Object* const list = objectOf(owner, Object::Type::List))
        return callListMethod(*list, name, arguments);
    if (Object* const dict = objectOf(owner, Object::Type::Dict))
        return callDictMethod(*dict, name, arguments);
    if (owner->is(Kind::Integer) && name == "bit_length") {
        const auto width = std::bit_width(static_cast<unsigned long long>(std::abs(owner->integer)));
        return withOrigin(terms().integer(static_cast<long long>(width)), owner->origin);
    }
    return unknown(arguments.span);
}

Value Evaluator::callListMethod(Object& list, std::string_view name, const Arguments& arguments) {
    const Span span = arguments.span;
    const Values given = arguments.positional();
    const Value contents = contentsOf(list, span);
    if (isOneOf(name, {"index", "count", "issubset", "issuperset", "numel"}))
        return unknown(span);
    if (name == "append" && given.size() == 1) {
        append(list, given[0], span);
    } else if (name == "extend" && given.size() == 1) {
        m_heap.set(list.contents, concatenate(contents, map(given[0], span, std::identity()), span));
    } else {
        // Any other method may leave any of these anywhere.
        Values elements(contents->items.begin(), contents->items.end());
        elements.push_back(given.empty() || name == "pop" ? unknown(span) : given.back());
        const Value element = anyOf(elements, span);
        m_heap.set(list.contents, sequenceOf(element, span));
        return name == "pop" ? element : unknown(span);
    }
    return terms().none();
}

Value Evaluator::callDictMethod(Object& dict, std::string_view name, const Arguments& arguments) {
    const Span span = arguments.span;
    const Values given = arguments.positional();
    const Value pairs = contentsOf(dict, span);
    if (name == "items")
        return pairs;
    if (name == "keys" || name == "values")
        return map(pairs, span,
                   [&](Value pair) { return itemOf(pair, terms().integer(name == "keys" ? 0 : 1), span); });
    if (name == "update") {
        addEntries(dict, callOnCollections("dict", arguments), span);
        return terms().none();
    }
    const Value found =
        given.empty() ? unknown(span) : entryOf(dict, given[0], given.size() > 1 ? given[1] : terms().none(), span);
    if (name == "setdefault" && !given.empty())
        setEntry(dict, given[0], found, span);
    else if (name != "get")
        m_heap.set(dict.contents, concatenate(pairs, sequenceOf(unknown(span), span), span));
    return found;
}

} // namespace kshelf::ir
