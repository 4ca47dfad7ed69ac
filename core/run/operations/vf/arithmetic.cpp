// Arithmetic lane by lane.
#include "core/run/operations/vf/families.h"
#include "core/run/operations/vf/lanes.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace kshelf::run::vf {
namespace {

/// The operands, in the order of `Formula::operands`. The result replaces the first.
template <typename T>
struct Terms {
    Lanes<T> a;
    Lanes<T> b;
    Lanes<T> old; ///< Of an accumulator.
};

/// An integer result that the manual leaves undefined.
constexpr long long unspecified = std::numeric_limits<long long>::min();

template <auto function, typename T>
void onLanes(Terms<T>& terms, int count) {
    forLanes(count, [&](std::size_t lane) {
        if constexpr (std::is_invocable_v<decltype(function), T>)
            terms.a[lane] = function(terms.a[lane]);
        else if constexpr (std::is_invocable_v<decltype(function), T, T>)
            terms.a[lane] = function(terms.a[lane], terms.b[lane]);
        else
            terms.a[lane] = function(terms.a[lane], terms.b[lane], terms.old[lane]);
    });
}

enum class Target { Replaced, MayMerge, Accumulates };

struct Formula {
    const char* name;
    std::array<std::string_view, 2> operands;
    void (*real)(Terms<double>&, int);
    void (*integer)(Terms<long long>&, int);
    Target target = Target::Replaced;
};

// Doubles hold every product of two floats exactly, so each result is rounded once, when it is written.
constexpr auto sum = [](auto a, auto b) { return a + b; };
constexpr auto difference = [](auto a, auto b) { return a - b; };
constexpr auto product = [](double a, double b) { return a * b; };
constexpr auto quotient = [](double a, double b) { return a / b; };
constexpr auto distance = [](double a, double b) { return std::abs(a - b); };
constexpr auto magnitude = [](auto a) { return std::abs(a); };
constexpr auto negation = [](auto a) { return -a; };
constexpr auto larger = [](auto a, auto b) { return largerOf(a, b); };
constexpr auto smaller = [](auto a, auto b) { return -largerOf(-a, -b); };
constexpr auto rectified = [](auto a) { return largerOf(a, decltype(a){0}); };
constexpr auto leaky = [](double a, double slope) { return a >= 0 ? a : a * slope; };
constexpr auto productPlusOld = [](double a, double b, double old) { return a * b + old; };
constexpr auto oldTimesPlus = [](double a, double b, double old) { return old * a + b; };
constexpr auto exponential = [](double a) -> double { return std::exp(static_cast<float>(a)); };
constexpr auto logarithm = [](double a) { return std::log(a); };
constexpr auto logarithm2 = [](double a) { return std::log(a) * std::numbers::log2e; };
constexpr auto logarithm10 = [](double a) { return std::log(a) * std::numbers::log10e; };
constexpr auto root = [](double a) { return std::sqrt(a); };
constexpr auto wholePart = [](double a) { return std::trunc(a); };

// Integers have at most 32 bits, and only so many of a result are kept.
constexpr auto lowProduct = [](long long a, long long b) -> long long {
    return static_cast<std::uint32_t>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
};
constexpr auto lowProductPlusOld = [](long long a, long long b, long long old) { return lowProduct(a, b) + old; };
constexpr auto wholeQuotient = [](long long a, long long b) { return b == 0 ? unspecified : a / b; };
constexpr auto shiftedLeft = [](long long a, long long by) {
    return by < 0 ? unspecified : lowProduct(a, 1LL << std::min(by, 32LL));
};
constexpr auto shiftedRight = [](long long a, long long by) { return by < 0 ? unspecified : a >> std::min(by, 32LL); };

constexpr std::array<std::string_view, 2> one{"src"};
constexpr std::array<std::string_view, 2> two{"src0", "src1"};
constexpr std::array<std::string_view, 2> withScalar{"src", "scalar"};
constexpr std::array<std::string_view, 2> withShift{"src", "shift"};

constexpr Formula formulas[] = {
    {"vf.add", two, onLanes<sum>, onLanes<sum>, Target::MayMerge},
    {"vf.sub", two, onLanes<difference>, onLanes<difference>},
    {"vf.mul", two, onLanes<product>, onLanes<lowProduct>},
    {"vf.div", two, onLanes<quotient>, onLanes<wholeQuotient>},
    {"vf.max", two, onLanes<larger>, onLanes<larger>, Target::MayMerge},
    {"vf.min", two, onLanes<smaller>, onLanes<smaller>, Target::MayMerge},
    {"vf.abs_sub", two, onLanes<distance>, nullptr},
    {"vf.prelu", two, onLanes<leaky>, nullptr},
    {"vf.mul_add_dst", two, onLanes<productPlusOld>, onLanes<lowProductPlusOld>, Target::Accumulates},
    {"vf.mul_dst_add", two, onLanes<oldTimesPlus>, nullptr, Target::Accumulates},
    {"vf.adds", withScalar, onLanes<sum>, onLanes<sum>},
    {"vf.subs", withScalar, onLanes<difference>, onLanes<difference>},
    {"vf.muls", withScalar, onLanes<product>, onLanes<lowProduct>},
    {"vf.maxs", withScalar, onLanes<larger>, onLanes<larger>},
    {"vf.mins", withScalar, onLanes<smaller>, onLanes<smaller>},
    {"vf.leaky_relu", withScalar, onLanes<leaky>, nullptr},
    {"vf.axpy", withScalar, onLanes<productPlusOld>, nullptr, Target::Accumulates},
    {"vf.shift_left", withShift, nullptr, onLanes<shiftedLeft>},
    {"vf.shift_right", withShift, nullptr, onLanes<shiftedRight>},
    {"vf.exp", one, onLanes<exponential>, nullptr},
    {"vf.ln", one, onLanes<logarithm>, nullptr},
    {"vf.log", one, onLanes<logarithm>, nullptr},
    {"vf.log2", one, onLanes<logarithm2>, nullptr},
    {"vf.log10", one, onLanes<logarithm10>, nullptr},
    {"vf.sqrt", one, onLanes<root>, nullptr},
    {"vf.abs", one, onLanes<magnitude>, onLanes<magnitude>},
    {"vf.neg", one, onLanes<negation>, onLanes<negation>},
    {"vf.relu", one, onLanes<rectified>, onLanes<rectified>},
    {"vf.truncate", one, onLanes<wholePart>, nullptr},
};

template <typename T>
void compute(Step& step, const Formula& formula, void (*function)(Terms<T>&, int), Register& result) {
    if (function == nullptr)
        lacksDtype(step, result.dtype);
    Terms<T> terms;
    readOperand(step, operandOf(step, formula.operands[0]), result, terms.a);
    if (!formula.operands[1].empty())
        readOperand(step, operandOf(step, formula.operands[1]), result, terms.b);
    if (formula.target == Target::Accumulates)
        readAccumulator(step, result, terms.old);
    const int count = lanesOf(result.dtype);
    function(terms, count);
    writeLanes(result, terms.a);
    if constexpr (std::is_integral_v<T>) {
        for (int lane = 0; lane < count; ++lane) {
            if (terms.a[lane] == unspecified)
                taint(result, lane, registerBytes / count, step.undefinedHere());
        }
    }
}

void applyFormula(Step& step, const Formula& formula) {
    Result result = newResult(step, dataOf(step, formula.operands[0]).dtype);
    const int bits = bitsOf(result->dtype);
    if (bits < (isFloat(result->dtype) ? 16 : 8) || bits > 32)
        lacksDtype(step, result->dtype);
    // The model is as exact as the most exact of the device's methods.
    step.find("precision");
    if (isFloat(result->dtype))
        compute(step, formula, formula.real, *result);
    else
        compute(step, formula, formula.integer, *result);
    applyMask(step, *result, maskOf(step), bits / 8, inactiveLanes(step, formula.target == Target::MayMerge));
    yieldResult(step, std::move(result));
}

constexpr int wordBytes = 4;
constexpr int wordLanes = registerBytes / wordBytes;

/// Reads the two 32-bit integer operands of an operation that has two results.
void readWords(Step& step, Register& result, Terms<long long>& terms) {
    if (result.dtype != Dtype::Int32 && result.dtype != Dtype::Uint32)
        lacksDtype(step, result.dtype);
    inactiveLanes(step);
    readOperand(step, operandOf(step, "src0"), result, terms.a);
    readOperand(step, operandOf(step, "src1"), result, terms.b);
}

void multiplyLong(Step& step) {
    Result low = newResult(step, dataOf(step, "src0").dtype);
    Result high = newResult(step, low->dtype, false, 1);
    Terms<long long> terms;
    readWords(step, *low, terms);
    high->origins = low->origins;
    for (int lane = 0; lane < wordLanes; ++lane) {
        const auto whole = static_cast<std::uint64_t>(terms.a[lane]) * static_cast<std::uint64_t>(terms.b[lane]);
        setBits(*low, lane, wordBytes, whole);
        setBits(*high, lane, wordBytes, whole >> 32);
    }
    applyMask(step, *low, maskOf(step), wordBytes);
    applyMask(step, *high, maskOf(step), wordBytes);
    yieldResults(step, std::move(low), std::move(high));
}

/// Subtraction adds the complement, so a set flag means "no borrow", as in the example of `vf.subc`.
void addWithCarry(Step& step, std::string_view flag, bool subtracts) {
    Result result = newResult(step, dataOf(step, "src0").dtype, false, 1);
    Result carry = newResult(step, result->dtype, true);
    const Register& carried = maskOf(step, flag);
    Terms<long long> terms;
    readWords(step, *result, terms);
    for (int lane = 0; lane < wordLanes; ++lane) {
        const std::uint64_t whole = std::uint64_t{static_cast<std::uint32_t>(terms.a[lane])} +
                                    static_cast<std::uint32_t>(subtracts ? ~terms.b[lane] : terms.b[lane]) +
                                    (isActive(carried, lane, wordBytes) ? 1 : 0);
        setBits(*result, lane, wordBytes, whole);
        setBits(*carry, lane, wordBytes, whole >> 32);
        taint(*result, lane, wordBytes, maskOriginAt(carried, lane, wordBytes));
    }
    carry->origins = result->origins;
    applyMask(step, *result, maskOf(step), wordBytes);
    applyMask(step, *carry, maskOf(step), wordBytes);
    yieldResults(step, std::move(carry), std::move(result));
}

} // namespace

void addArithmetic(Operations& operations) {
    for (const Formula& formula : formulas)
        operations[formula.name] = [&formula](Step& step) { applyFormula(step, formula); };
    operations["vf.mull"] = multiplyLong;
    operations["vf.addc"] = [](Step& step) { addWithCarry(step, "carry", false); };
    operations["vf.subc"] = [](Step& step) { addWithCarry(step, "borrow", true); };
}

} // namespace kshelf::run::vf
