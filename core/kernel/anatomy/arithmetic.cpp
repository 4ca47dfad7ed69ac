#include "core/kernel/anatomy/arithmetic.h"

#include "core/base/algorithms.h"

#include <QByteArray>

#include <charconv>
#include <cmath>
#include <cstdlib>

namespace kshelf::folding {
namespace {

using Kind = Value::Kind;

Value product(long long a, long long b) {
    return a != 0 && std::llabs(b) > largestInteger / std::llabs(a) ? Value() : Value::of(a * b);
}

Value power(long long base, long long exponent) {
    if (exponent < 0)
        return Value::ofReal(std::pow(static_cast<double>(base), static_cast<double>(exponent)));
    if (std::llabs(base) <= 1 && exponent > 0)
        return Value::of(exponent % 2 == 0 ? base * base : base);
    Value result = Value::of(1);
    for (; exponent > 0 && result.is(Kind::Integer); --exponent)
        result = product(result.integer, base);
    return result;
}

/// Python rounds a quotient down, where C++ rounds it towards zero.
Value divided(std::string_view operation, long long a, long long b) {
    if (b == 0)
        return {};
    const long long quotient = a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
    return Value::of(operation == "//" ? quotient : a - quotient * b);
}

Value shifted(std::string_view operation, long long a, long long count) {
    constexpr long long widest = 62;
    if (count < 0)
        return {};
    if (operation == ">>")
        return Value::of(a >> std::min(count, widest));
    return product(a, 1LL << std::min(count, widest));
}

Value onIntegers(std::string_view operation, long long a, long long b) {
    if (operation == "+" || operation == "-")
        return Value::of(operation == "+" ? a + b : a - b);
    if (operation == "*")
        return product(a, b);
    if (operation == "//" || operation == "%")
        return divided(operation, a, b);
    if (operation == "<<" || operation == ">>")
        return shifted(operation, a, b);
    if (operation == "**")
        return power(a, b);
    if (operation == "&" || operation == "|")
        return Value::of(operation == "&" ? a & b : a | b);
    return operation == "^" ? Value::of(a ^ b) : Value();
}

Value onReals(std::string_view operation, double a, double b) {
    if (operation == "+" || operation == "-")
        return Value::ofReal(operation == "+" ? a + b : a - b);
    if (operation == "*")
        return Value::ofReal(a * b);
    if (operation == "**")
        return Value::ofReal(std::pow(a, b));
    return operation == "/" && b != 0 ? Value::ofReal(a / b) : Value();
}

Value repeated(const Value& list, long long count) {
    if (count > static_cast<long long>(largestCompound / std::max<std::size_t>(list.items().size(), 1)))
        return {};
    Values items;
    for (; count > 0; --count)
        append(items, list.items());
    return Value::list(std::move(items));
}

Value combine(std::string_view operation, const Value& left, const Value& right) {
    if (left.is(Kind::Integer) && right.is(Kind::Integer) && operation != "/")
        return onIntegers(operation, left.integer, right.integer);
    if (left.isNumber() && right.isNumber())
        return onReals(operation, left.asReal(), right.asReal());
    if (operation == "*" && left.is(Kind::List) && right.is(Kind::Integer))
        return repeated(left, right.integer);
    if (operation == "*" && left.is(Kind::Integer) && right.is(Kind::List))
        return repeated(right, left.integer);
    if (operation == "+" && left.is(Kind::List) && right.is(Kind::List)) {
        Values items = left.items();
        append(items, right.items());
        return Value::list(std::move(items));
    }
    // An offset from a tile or a pointer still refers to it.
    Value result{.buffers = left.buffers};
    addBuffers(result.buffers, right.buffers);
    return result;
}

bool isPlain(const Value& value) {
    return value.isNumber() || value.is(Kind::None) || value.is(Kind::Text) || value.is(Kind::Word) ||
           (value.is(Kind::List) && allOf(value.items(), isPlain));
}

std::optional<bool> equal(const Value& left, const Value& right) {
    if (left.is(Kind::None) || right.is(Kind::None)) {
        const Value& other = left.is(Kind::None) ? right : left;
        return other.is(Kind::Unknown) || other.is(Kind::Foreign) ? std::nullopt : std::optional(other.is(Kind::None));
    }
    if (left.kind != right.kind && left.isNumber() && right.isNumber())
        return left.asReal() == right.asReal();
    return isPlain(left) && isPlain(right) ? std::optional(alike(left, right)) : std::nullopt;
}

std::optional<bool> holds(const Value& container, const Value& wanted) {
    if (!container.is(Kind::List) && !container.is(Kind::Record))
        return std::nullopt;
    std::optional<bool> found = false;
    for (const Value& item : container.is(Kind::List) ? container.items() : container.keys()) {
        const auto same = equal(item, wanted);
        if (same.value_or(false))
            return true;
        if (!same)
            found.reset();
    }
    return found;
}

template <typename Number>
bool ordered(std::string_view operation, Number a, Number b) {
    return a == b ? operation.ends_with('=') : (a < b) == operation.starts_with('<');
}

} // namespace

Value numberFrom(std::string_view literal) {
    std::string digits(literal);
    std::erase(digits, '_');
    const auto prefix =
        digits.size() > 2 && digits[0] == '0' ? std::string_view("xXoObB").find(digits[1]) : std::string::npos;
    const int base = prefix == std::string::npos ? 10 : prefix < 2 ? 16 : prefix < 4 ? 8 : 2;
    const char* end = digits.data() + digits.size();
    long long number = 0;
    const auto [stop, error] = std::from_chars(digits.data() + (base == 10 ? 0 : 2), end, number, base);
    if (stop == end)
        return error == std::errc() ? Value::of(number) : Value();
    bool isReal = false;
    const double real = QByteArray::fromStdString(digits).toDouble(&isReal);
    return isReal ? Value::ofReal(real) : Value();
}

Value applyUnary(std::string_view operation, const Value& operand) {
    if (operation == "~")
        return applyBinary("^", operand, Value::of(-1));
    return applyBinary(operation, Value::of(0), operand);
}

Value applyBinary(std::string_view operation, const Value& left, const Value& right) {
    Value result = combine(operation, left, right);
    result.marks |= left.marks;
    result.marks |= right.marks;
    return result;
}

std::optional<bool> compare(std::string_view operation, const Value& left, const Value& right) {
    if (operation.starts_with('<') || operation.starts_with('>')) {
        if (left.is(Kind::Integer) && right.is(Kind::Integer))
            return ordered(operation, left.integer, right.integer);
        return left.isNumber() && right.isNumber() ? std::optional(ordered(operation, left.asReal(), right.asReal()))
                                                   : std::nullopt;
    }
    const auto result = operation.ends_with("in") ? holds(right, left) : equal(left, right);
    return result && (operation == "!=" || contains(operation, "not")) ? !*result : result;
}

} // namespace kshelf::folding
