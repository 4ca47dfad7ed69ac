// Sums of products of named factors, in which equal index arithmetic has one form.
#pragma once

#include "core/base/text.h"

#include <map>
#include <optional>

namespace kshelf::triton {

struct Polynomial {
    /// The coefficient of each product. Factors are sorted, and no coefficient is 0.
    std::map<Strings, long long> terms;

    Polynomial(long long constant = 0); // NOLINT(google-explicit-constructor): so that `size - 1` reads as such
    explicit Polynomial(const std::string& factor);

    void add(Strings factors, long long coefficient);
    std::optional<long long> constant() const;
    /// Whether it may be an operand: the product of two such cannot overflow, and is quick to form.
    bool isSmall() const;
    /// As a Python expression.
    std::string text() const;
    /// In parentheses, unless it is one factor or one number.
    std::string operandText() const;

    bool operator==(const Polynomial&) const = default;
};

Polynomial operator+(Polynomial left, const Polynomial& right);
Polynomial operator-(Polynomial left, const Polynomial& right);
Polynomial operator*(const Polynomial& left, const Polynomial& right);

} // namespace kshelf::triton
