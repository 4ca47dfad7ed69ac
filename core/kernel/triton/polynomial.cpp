#include "core/kernel/triton/polynomial.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf::triton {

Polynomial::Polynomial(long long constant) {
    add({}, constant);
}

Polynomial::Polynomial(const std::string& factor) {
    add({factor}, 1);
}

void Polynomial::add(Strings factors, long long coefficient) {
    std::ranges::sort(factors);
    terms[factors] += coefficient;
    if (terms[factors] == 0)
        terms.erase(factors);
}

std::optional<long long> Polynomial::constant() const {
    if (terms.empty())
        return 0;
    return terms.size() == 1 && terms.begin()->first.empty() ? std::optional(terms.begin()->second) : std::nullopt;
}

bool Polynomial::isSmall() const {
    constexpr long long largest = 1LL << 28;
    constexpr std::size_t mostTerms = 16;
    constexpr std::size_t longestProduct = 300;
    return terms.size() <= mostTerms && std::ranges::all_of(terms, [](const auto& term) {
               return term.second > -largest && term.second < largest &&
                      boost::join(term.first, "*").size() <= longestProduct;
           });
}

std::string Polynomial::text() const {
    std::string added;
    std::string subtracted;
    for (const auto& [product, coefficient] : terms) {
        Strings factors = product;
        if (factors.empty() || std::abs(coefficient) != 1)
            factors.insert(factors.begin(), std::to_string(std::abs(coefficient)));
        if (coefficient < 0)
            subtracted += " - " + boost::join(factors, " * ");
        else
            added += (added.empty() ? "" : " + ") + boost::join(factors, " * ");
    }
    return (added.empty() ? "0" : added) + subtracted;
}

std::string Polynomial::operandText() const {
    const bool isFactor = terms.size() == 1 && terms.begin()->first.size() == 1 && terms.begin()->second == 1;
    return isFactor || constant().value_or(-1) >= 0 ? text() : '(' + text() + ')';
}

Polynomial operator+(Polynomial left, const Polynomial& right) {
    for (const auto& [factors, coefficient] : right.terms)
        left.add(factors, coefficient);
    return left;
}

Polynomial operator-(Polynomial left, const Polynomial& right) {
    return std::move(left) + right * -1;
}

Polynomial operator*(const Polynomial& left, const Polynomial& right) {
    Polynomial product;
    for (const auto& [first, a] : left.terms) {
        for (const auto& [second, b] : right.terms) {
            Strings factors = first;
            std::ranges::copy(second, std::back_inserter(factors));
            product.add(std::move(factors), a * b);
        }
    }
    return product;
}

} // namespace kshelf::triton
