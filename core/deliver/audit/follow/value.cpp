#include "core/deliver/audit/follow/value.h"

#include "core/base/algorithms.h"

#include <set>

namespace kshelf::audit {
namespace {

constexpr std::size_t mostAtoms = 200;

Sort sortOf(const Atom& atom) {
    static const std::map<Kind, Sort> sorts{{Kind::None, Sort::None},          {Kind::Number, Sort::Number},
                                            {Kind::Tensor, Sort::Tensor},      {Kind::Stream, Sort::Stream},
                                            {Kind::Mapping, Sort::Dictionary}, {Kind::Sequence, Sort::List},
                                            {Kind::Instance, Sort::Object}};
    const auto found = sorts.find(atom.kind);
    return found != sorts.end() ? found->second : Sort::Unknown;
}

} // namespace

void Object::absorb(const Value& more) {
    exact = false;
    items.clear();
    merge(elements, more);
}

const Value& CallArguments::at(std::size_t index) const {
    return index < positional.size() ? positional[index] : rest;
}

Value CallArguments::all() const {
    Value value = rest;
    for (const Value& argument : positional)
        merge(value, argument);
    for (const auto& [name, argument] : keywords)
        merge(value, argument);
    return value;
}

void merge(Value& into, const Value& more) {
    if (&into == &more)
        return;
    for (const Atom& atom : more) {
        if (into.size() >= mostAtoms)
            return;
        if (!anyOf(into, [&](const Atom& known) { return known == atom; }))
            into.push_back(atom);
    }
}

bool mayBe(const Value& value, Kind kind) {
    return anyOf(value, [&](const Atom& atom) { return atom.is(kind); });
}

bool isTensor(const Value& value) {
    return mayBe(value, Kind::Tensor) && !mayBe(value, Kind::Number) && !mayBe(value, Kind::Sequence) &&
           !mayBe(value, Kind::Plain);
}

Value tensorsIn(const Value& value) {
    Value tensors;
    std::set<const Object*> seen;
    std::vector<const Value*> pending{&value};
    while (!pending.empty()) {
        const Value& current = *pending.back();
        pending.pop_back();
        for (const Atom& atom : current) {
            if (atom.is(Kind::Tensor))
                tensors.push_back(atom);
            const bool holds = atom.is(Kind::Sequence) || atom.is(Kind::Mapping) || atom.is(Kind::Instance) ||
                               (atom.is(Kind::Unknown) && atom.object != nullptr);
            if (!holds || !seen.insert(atom.object).second)
                continue;
            pending.push_back(&atom.object->elements);
            for (const auto& [name, field] : atom.object->fields)
                pending.push_back(&field);
        }
    }
    return tensors;
}

Sort sortOf(const Value& value) {
    const Sort first = value.empty() ? Sort::Unknown : sortOf(value.front());
    return allOf(value, [&](const Atom& atom) { return sortOf(atom) == first; }) ? first : Sort::Unknown;
}

std::optional<bool> truthOf(const Value& value) {
    if (value.size() != 1)
        return std::nullopt;
    const Atom& atom = value.front();
    if (atom.is(Kind::None) || (atom.is(Kind::Number) && isOneOf(atom.name, {"True", "False"})))
        return atom.name == "True";
    return std::nullopt;
}

} // namespace kshelf::audit
