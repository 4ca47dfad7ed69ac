// Arithmetic lane by lane.
#include "core/run/operations/vf/families.h"
#include "core/run/operations/vf/lanes.h"

#include <cmath>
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

/// For which second operands the manual leaves an integer result undefined.
enum class Undefined { Never, IfZero, IfNegative };

struct Formula {
    const char* name;
    std::array<std::string_view, 2> operands;
    void (*real)(Terms<double>&, int);
    void (*integer)(Terms<long long>&, int);
    Target target = Target::Replaced;
    void (*unsignedLong)(Terms<long long>&, int) = nullptr; ///< Where `integer` would take a uint64 to be negative.
    Undefined undefined = Undefined::Never;
};

// Doubles hold every product of two floats exactly, so each result is rounded once, when it is written.
constexpr auto sum = [](double a, double b) { return a + b; };
constexpr auto difference = [](double a, double b) { return a - b; };
constexpr auto product = [](double a, double b) { return a * b; };
constexpr auto quotient = [](double a, double b) { return a / b; };
constexpr auto distance = [](double a, double b) { return std::abs(a - b); };
constexpr auto magnitude = [](double a) { return std::abs(a); };
constexpr auto negation = [](double a) { return -a; };
constexpr auto larger = [](auto a, auto b) { return largerOf(a, b); };
constexpr auto smaller = [](double a, double b) { return -largerOf(-a, -b); };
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

// Integers wrap, so they are worked out without a sign wherever it makes no difference.
using Whole = unsigned long long;
constexpr auto wholeSum = [](Whole a, Whole b) { return a + b; };
constexpr auto wholeDifference = [](Whole a, Whole b) { return a - b; };
constexpr auto lowProduct = [](Whole a, Whole b) { return a * b; };
constexpr auto lowProductPlusOld = [](Whole a, Whole b, Whole old) { return a * b + old; };
constexpr auto wholeNegation = [](Whole a) { return -a; };
constexpr auto wholeDistance = [](long long a, long long b) { return wholeDifference(std::max(a, b), std::min(a, b)); };
constexpr auto wholeMagnitude = [](long long a) { return wholeDistance(a, 0); };
constexpr auto wholeSmaller = [](long long a, long long b) { return std::min(a, b); };
constexpr auto wholeQuotient = [](long long a, long long b) -> Whole {
    return b == 0 || b == -1 ? lowProduct(a, b) : a / b;
};
constexpr auto shiftedLeft = [](Whole a, Whole by) { return by < 64 ? a << by : 0; };
constexpr auto shiftedRight = [](long long a, Whole by) { return a >> std::min(by, 63ULL); };

constexpr auto unsignedLarger = [](Whole a, Whole b) { return std::max(a, b); };
constexpr auto unsignedSmaller = [](Whole a, Whole b) { return std::min(a, b); };
constexpr auto unsignedQuotient = [](Whole a, Whole b) { return b == 0 ? 0 : a / b; };
constexpr auto unsignedShiftedRight = [](Whole a, Whole by) { return by < 64 ? a >> by : 0; };

constexpr std::array<std::string_view, 2> one{"src"};
constexpr std::array<std::string_view, 2> two{"src0", "src1"};
constexpr std::array<std::string_view, 2> withScalar{"src", "scalar"};
constexpr std::array<std::string_view, 2> withShift{"src", "shift"};

constexpr Formula formulas[] = {
    {"vf.add", two, onLanes<sum>, onLanes<wholeSum>, Target::MayMerge},
    {"vf.sub", two, onLanes<difference>, onLanes<wholeDifference>},
    {"vf.mul", two, onLanes<product>, onLanes<lowProduct>},
    {"vf.div", two, onLanes<quotient>, onLanes<wholeQuotient>, Target::Replaced, onLanes<unsignedQuotient>,
     Undefined::IfZero},
    {"vf.max", two, onLanes<larger>, onLanes<larger>, Target::MayMerge, onLanes<unsignedLarger>},
    {"vf.min", two, onLanes<smaller>, onLanes<wholeSmaller>, Target::MayMerge, onLanes<unsignedSmaller>},
    {"vf.abs_sub", two, onLanes<distance>, onLanes<wholeDistance>},
    {"vf.prelu", two, onLanes<leaky>, nullptr},
    {"vf.mul_add_dst", two, onLanes<productPlusOld>, onLanes<lowProductPlusOld>, Target::Accumulates},
    {"vf.mul_dst_add", two, onLanes<oldTimesPlus>, nullptr, Target::Accumulates},
    {"vf.adds", withScalar, onLanes<sum>, onLanes<wholeSum>},
    {"vf.subs", withScalar, onLanes<difference>, onLanes<wholeDifference>},
    {"vf.muls", withScalar, onLanes<product>, onLanes<lowProduct>},
    {"vf.maxs", withScalar, onLanes<larger>, onLanes<larger>, Target::Replaced, onLanes<unsignedLarger>},
    {"vf.mins", withScalar, onLanes<smaller>, onLanes<wholeSmaller>, Target::Replaced, onLanes<unsignedSmaller>},
    {"vf.leaky_relu", withScalar, onLanes<leaky>, nullptr},
    {"vf.axpy", withScalar, onLanes<productPlusOld>, onLanes<lowProductPlusOld>, Target::Accumulates},
    {"vf.shift_left", withShift, nullptr, onLanes<shiftedLeft>, Target::Replaced, nullptr, Undefined::IfNegative},
    {"vf.shift_right", withShift, nullptr, onLanes<shiftedRight>, Target::Replaced, onLanes<unsignedShiftedRight>,
     Undefined::IfNegative},
    {"vf.exp", one, onLanes<exponential>, nullptr},
    {"vf.ln", one, onLanes<logarithm>, nullptr},
    {"vf.log", one, onLanes<logarithm>, nullptr},
    {"vf.log2", one, onLanes<logarithm2>, nullptr},
    {"vf.log10", one, onLanes<logarithm10>, nullptr},
    {"vf.sqrt", one, onLanes<root>, nullptr},
    {"vf.abs", one, onLanes<magnitude>, onLanes<wholeMagnitude>},
    {"vf.neg", one, onLanes<negation>, onLanes<wholeNegation>},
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
    for (int lane = 0; std::is_integral_v<T> && formula.undefined != Undefined::Never && lane < count; ++lane) {
        if (formula.undefined == Undefined::IfZero ? terms.b[lane] == 0 : terms.b[lane] < 0)
            taint(result, lane, registerBytes / count, step.undefinedHere());
    }
}

/// Of the integers, the compiler takes only those of 64 bits for some formulas, and only signed ones for others.
bool takesInteger(std::string_view name, Dtype dtype) {
    if (name == "vf.abs_sub")
        return dtype == Dtype::Int64;
    if (name == "vf.axpy")
        return bitsOf(dtype) == 64;
    return dtype != Dtype::Uint64 || (name != "vf.abs" && name != "vf.relu");
}

void applyFormula(Step& step, const Formula& formula) {
    Result result = newResult(step, dataOf(step, formula.operands[0]).dtype);
    const int bits = bitsOf(result->dtype);
    if (isFloat(result->dtype) ? bits < 16 : bits < 8 || !takesInteger(formula.name, result->dtype))
        lacksDtype(step, result->dtype);
    // The model is as exact as the most exact of the device's methods.
    step.find("precision");
    if (isFloat(result->dtype))
        compute(step, formula, formula.real, *result);
    else if (result->dtype == Dtype::Uint64 && formula.unsignedLong != nullptr)
        compute(step, formula, formula.unsignedLong, *result);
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
