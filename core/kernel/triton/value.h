// What is known of a value in a Triton kernel, and how operators carry that over.
#pragma once

#include "core/kernel/triton/indices.h"
#include "core/python/syntax/ast.h"

#include <set>

namespace kshelf::triton {

using Bounds = std::set<Bound>;

Bounds both(Bounds first, const Bounds& second);
Bounds common(Bounds first, const Bounds& second);

/// What is known of a scalar, or of each element of a block. By default, nothing.
struct Value {
    std::optional<Polynomial> number;
    Bounds ifTrue;
    Bounds ifFalse;
    std::vector<Value> items; ///< Of a tuple. Of a block pointer: whether each dimension is within its shape.

    Value item(std::optional<long long> index) const {
        return index && *index >= 0 && *index < std::ssize(items) ? items[static_cast<std::size_t>(*index)] : Value();
    }
    std::optional<long long> constant() const { return number ? number->constant() : std::nullopt; }
    bool operator==(const Value&) const = default;
};

/// Unknown for nothing, and for a number that has grown too large.
Value numberOf(std::optional<Polynomial> number);
/// `left and right`, or `left or right`.
Value combined(bool isAnd, const Value& left, const Value& right);
Value apply(Indices& indices, python::BinaryOperator op, const Value& left, const Value& right);
Value compare(const Indices& indices, python::CompareOperator op, const Value& left, const Value& right);

} // namespace kshelf::triton
