#include "core/kernel/anatomy/value.h"

#include "core/base/algorithms.h"

#include <algorithm>
#include <cmath>

namespace kshelf::folding {

Marks& Marks::operator|=(const Marks& other) {
    knobs |= other.knobs;
    extents |= other.extents;
    return *this;
}

Value Value::of(long long number) {
    return number > largestInteger || number < -largestInteger ? Value()
                                                               : Value{.kind = Kind::Integer, .integer = number};
}

Value Value::ofReal(double number) {
    return std::isfinite(number) ? Value{.kind = Kind::Real, .real = number} : Value();
}

Value Value::named(Kind kind, std::string text) {
    constexpr std::size_t longestText = 400;
    return text.size() > longestText ? Value() : Value{.kind = kind, .text = std::move(text)};
}

Value Value::compound(Kind kind, Values items, Values keys) {
    // Depth counts for much, since values are walked recursively.
    constexpr std::size_t weightOfLevel = 16;
    std::size_t weight = 0;
    std::size_t heaviest = 0;
    for (const Values* values : {&items, &keys}) {
        for (const Value& value : *values) {
            weight += 1 + value.weight();
            heaviest = std::max(heaviest, value.weight());
        }
    }
    weight = std::max(weight, heaviest + weightOfLevel);
    if (weight > largestCompound)
        return unknownFrom(items);
    return {.kind = kind, .parts = std::make_shared<const Parts>(Parts{std::move(items), std::move(keys), weight})};
}

std::optional<std::vector<long long>> Value::asIntegers() const {
    if (!is(Kind::List))
        return std::nullopt;
    std::vector<long long> numbers;
    for (const Value& value : items()) {
        if (!value.is(Kind::Integer))
            return std::nullopt;
        numbers.push_back(value.integer);
    }
    return numbers;
}

std::optional<bool> Value::truth() const {
    if (isNumber())
        return asReal() != 0;
    if (is(Kind::None) || is(Kind::Text))
        return !text.empty();
    if (is(Kind::List))
        return !items().empty();
    return is(Kind::Function) ? std::optional(true) : std::nullopt;
}

const Values& Value::items() const {
    static const Values none;
    return parts ? parts->items : none;
}

const Values& Value::keys() const {
    return parts ? parts->keys : items();
}

const Value& Value::item(std::size_t index) const {
    return index < items().size() ? items()[index] : unknownValue();
}

const Value* Value::field(const Value& key) const {
    // The last of two equal keys counts.
    for (std::size_t index = keys().size(); index > 0; --index) {
        if (alike(keys()[index - 1], key))
            return &items()[index - 1];
    }
    return nullptr;
}

Marks Value::allMarks() const {
    Marks all = marks;
    for (const Value& value : items())
        all |= value.allMarks();
    return all;
}

Buffers Value::allBuffers() const {
    Buffers all = buffers;
    for (const Value& value : items())
        addBuffers(all, value.allBuffers());
    return all;
}

Value Value::markedWith(const Marks& more) const {
    Value marked = *this;
    marked.marks |= more;
    return marked;
}

const Value& unknownValue() {
    static const Value unknown;
    return unknown;
}

Value unknownFrom(const Values& sources) {
    Value result;
    for (const Value& source : sources) {
        result.marks |= source.allMarks();
        addBuffers(result.buffers, source.allBuffers());
    }
    return result;
}

bool alike(const Value& a, const Value& b) {
    const auto allAlike = [](const Values& first, const Values& second) {
        return std::equal(first.begin(), first.end(), second.begin(), second.end(), alike);
    };
    return a.kind == b.kind && a.integer == b.integer && a.real == b.real && a.text == b.text &&
           a.buffers == b.buffers && a.dimension == b.dimension && a.definition == b.definition &&
           a.closure == b.closure &&
           (a.parts == b.parts || (allAlike(a.keys(), b.keys()) && allAlike(a.items(), b.items())));
}

Value either(const Value& a, const Value& b) {
    using Kind = Value::Kind;
    if (alike(a, b))
        return a.markedWith(b.marks);
    if (a.kind != b.kind)
        return unknownFrom({a, b});
    if (a.is(Kind::Group) || a.is(Kind::Tile) || a.is(Kind::Tensor)) {
        Value result{.kind = a.kind, .buffers = a.buffers};
        addBuffers(result.buffers, b.buffers);
        return result;
    }
    const bool sameForm = (a.is(Kind::List) || a.is(Kind::Record) || a.is(Kind::TileType)) &&
                          a.items().size() == b.items().size() &&
                          std::equal(a.keys().begin(), a.keys().end(), b.keys().begin(), b.keys().end(), alike);
    if (!sameForm)
        return unknownFrom({a, b});
    Values items;
    for (std::size_t index = 0; index < a.items().size(); ++index)
        items.push_back(either(a.item(index), b.item(index)));
    return Value::compound(a.kind, std::move(items), a.keys());
}

Value loosened(const Value& value) {
    using Kind = Value::Kind;
    if (value.isNumber() || value.is(Kind::Unknown))
        return {.buffers = value.buffers, .marks = value.marks};
    if (!value.is(Kind::List) && !value.is(Kind::Record))
        return value;
    Values items;
    for (const Value& item : value.items())
        items.push_back(loosened(item));
    return Value::compound(value.kind, std::move(items), value.keys());
}

void addBuffers(Buffers& buffers, const Buffers& more) {
    for (const Buffer& buffer : more) {
        const auto place = std::lower_bound(buffers.begin(), buffers.end(), buffer);
        if (place == buffers.end() || *place != buffer)
            buffers.insert(place, buffer);
    }
}

const Value* Call::find(std::string_view keyword, std::optional<std::size_t> position) const {
    const auto* pair = findIf(keywords, [&](const auto& candidate) { return candidate.first == keyword; });
    const Value* value = pair != nullptr ? &pair->second : nullptr;
    if (value == nullptr && position && *position < positional.size())
        value = &positional[*position];
    if (value == nullptr)
        return complete ? nullptr : &unknownValue();
    return value->is(Value::Kind::None) ? nullptr : value;
}

const Value& Call::get(std::string_view keyword, std::optional<std::size_t> position) const {
    const Value* value = find(keyword, position);
    return value != nullptr ? *value : unknownValue();
}

Values Call::all() const {
    Values values = positional;
    for (const auto& pair : keywords)
        values.push_back(pair.second);
    return values;
}

} // namespace kshelf::folding
