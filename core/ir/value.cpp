#include "core/ir/value.h"

#include <algorithm>
#include <array>
#include <memory>

namespace kshelf::ir {

const char* spelling(Operator op) {
    constexpr std::array names{"+",      "-",   "*",   "@",  "/", "//", "%",   "**",   "<<",  ">>",     "&",
                               "|",      "^",   "==",  "!=", "<", "<=", ">",   ">=",   "is",  "is not", "in",
                               "not in", "min", "max", "+",  "-", "~",  "not", "bool", "abs", "int",    "float"};
    return names.at(static_cast<std::size_t>(op));
}

std::optional<long long> Term::asInteger() const {
    return is(Kind::Integer) || is(Kind::Boolean) ? std::optional(integer) : std::nullopt;
}

std::optional<double> Term::asReal() const {
    if (!isNumber())
        return std::nullopt;
    return is(Kind::Real) ? real : static_cast<double>(integer);
}

std::optional<std::vector<long long>> Term::asIntegers() const {
    if (!is(Kind::List))
        return std::nullopt;
    std::vector<long long> numbers;
    for (const Value item : items) {
        if (!item->asInteger())
            return std::nullopt;
        numbers.push_back(item->integer);
    }
    return numbers;
}

Value Term::field(std::string_view name) const {
    const auto found = std::ranges::find(names, name);
    return found != names.end() ? items[found - names.begin()] : nullptr;
}

bool same(Value a, Value b) {
    if (a == b)
        return true;
    return a->kind == b->kind && !a->is(Kind::Unknown) && a->weight == b->weight && a->op == b->op &&
           a->integer == b->integer && a->real == b->real && a->object == b->object && a->text == b->text &&
           std::ranges::equal(a->names, b->names) && std::ranges::equal(a->items, b->items, same);
}

template <typename T>
std::span<const T> Terms::copy(std::span<const T> items) {
    if (items.empty())
        return {};
    T* const kept = std::pmr::polymorphic_allocator<T>(&m_arena).allocate(items.size());
    std::uninitialized_copy(items.begin(), items.end(), kept);
    return {kept, items.size()};
}

Value Terms::make(Term term) {
    constexpr std::uint32_t heaviest = 1U << 30U;
    term.items = copy(term.items);
    term.names = copy(term.names);
    term.weight = 1;
    for (const Value item : term.items)
        term.weight = std::min(term.weight + item->weight, heaviest);
    return copy(std::span<const Term>(&term, 1)).data();
}

Value Terms::make(Term term, std::initializer_list<Value> items) {
    term.items = items;
    return make(term);
}

std::string_view Terms::keep(std::string_view text) {
    const auto kept = copy(std::span(text));
    return {kept.data(), kept.size()};
}

} // namespace kshelf::ir
