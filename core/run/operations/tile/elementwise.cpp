#include "core/run/operations/tile/arithmetic.h"
#include "core/run/operations/tile/families.h"
#include "core/run/operations/tile/operands.h"

#include <algorithm>

namespace kshelf::run::tile {
namespace {

using enum Arithmetic;
using Name = std::string_view;

/// One instruction of the device, on the parameters with these names.
void compute(Step& step, Arithmetic arithmetic, Name out, Name lhs, Name rhs) {
    const TileView& target = step.tile(out);
    step.tile(lhs); // Only the right one may be a scalar.
    Array result = readOperand(step, lhs, target);
    combine(step, arithmetic, result, readOperand(step, rhs, target));
    writeTile(step, target, result);
}

template <typename Change>
void transform(Step& step, Name src, Change change) {
    const TileView& out = step.tile("out");
    step.tile(src);
    Array result = readOperand(step, src, out);
    change(result);
    writeTile(step, out, result);
}

void relu(Step& step, Name src) {
    transform(step, src, [&](Array& array) { rectify(step, array); });
}

/// `nullptr` for the sort of dtype that the operation does not take.
template <typename OfReal, typename OfInteger>
Perform unary(OfReal ofReal, OfInteger ofInteger) {
    return [=](Step& step) {
        const bool isReal = isFloat(step.tile("out").dtype);
        requireDtype(step, "out", isReal ? !std::is_null_pointer_v<OfReal> : !std::is_null_pointer_v<OfInteger>);
        transform(step, "src", [&](Array& array) {
            if constexpr (!std::is_null_pointer_v<OfReal>)
                std::ranges::transform(array.reals, array.reals.begin(), ofReal);
            if constexpr (!std::is_null_pointer_v<OfInteger>)
                std::ranges::transform(array.integers, array.integers.begin(), ofInteger);
        });
    };
}

long long negated(long long value) {
    return static_cast<long long>(-static_cast<unsigned long long>(value));
}

void addUnary(Operations& operations) {
    operations["exp"] = [](Step& step) {
        requireDtype(step, "out", isFloat(step.tile("out").dtype));
        transform(step, "src", exponentiate);
    };
    operations["relu"] = [](Step& step) { relu(step, "src"); };
    operations["log"] = unary([](float value) { return std::log(value); }, nullptr);
    operations["sqrt"] = unary([](float value) { return std::sqrt(value); }, nullptr);
    operations["rsqrt"] = unary([](float value) { return 1 / std::sqrt(value); }, nullptr);
    operations["recip"] = unary([](float value) { return 1 / value; }, nullptr);
    operations["neg"] = unary(std::negate(), negated);
    operations["not_"] = unary(nullptr, std::bit_not());
    operations["abs"] = unary([](float value) { return std::abs(value); },
                              [](long long value) { return value < 0 ? negated(value) : value; });
}

void addBinary(Operations& operations) {
    // A tile's name, and that of its twin for a scalar.
    static constexpr std::tuple<const char*, const char*, Arithmetic> table[]{
        {"add", "adds", Add}, {"sub", "subs", Sub},     {"mul", "muls", Mul},     {"div", "divs", Div},
        {"rem", "rems", Rem}, {"and_", "ands", And},    {"or_", "ors", Or},       {"shl", "shls", Shl},
        {"shr", "shrs", Shr}, {"maximum", "maxs", Max}, {"minimum", "mins", Min},
    };
    for (const auto& [name, twin, each] : table)
        operations[name] = operations[twin] = [how = each](Step& step) { compute(step, how, "out", "lhs", "rhs"); };
    for (const auto& [name, rhs] : {std::pair("xor", "rhs"), std::pair("xors", "scalar")}) {
        operations[name] = [second = rhs](Step& step) {
            spoilTile(step, step.tile("tmp"));
            compute(step, Xor, "out", "lhs", second);
        };
    }
}

/// `out = first <arithmetic> second + third`
Perform ternary(Arithmetic arithmetic, Name first, Name second, Name third) {
    return [=](Step& step) {
        transform(step, first, [&](Array& array) {
            combine(step, arithmetic, array, readOperand(step, second, step.tile("out")));
            narrow(array);
            combine(step, Add, array, readOperand(step, third, step.tile("out")));
        });
    };
}

void axpy(Step& step) {
    const TileView& out = step.tile("out");
    const TileView src = window(step.tile("src"), out.validRows, out.validColumns);
    requireDtype(step, "out", isFloat(out.dtype));
    requireDtype(step, "src", isFloat(src.dtype));
    Array product = readTile(step, src);
    combine(step, Mul, product, readOperand(step, "alpha", src));
    product.dtype = out.dtype;
    combine(step, Add, product, readTile(step, out));
    writeTile(step, out, product);
}

// The back end emits these as several instructions, which keep what lies between them in the first source.
void addFused(Operations& operations) {
    for (const auto& [name, each] : {std::pair("add_relu", Add), std::pair("sub_relu", Sub)}) {
        operations[name] = [how = each](Step& step) {
            compute(step, how, "lhs", "lhs", "rhs");
            relu(step, "lhs");
        };
    }
    operations["mul_add_dst"] = [](Step& step) {
        compute(step, Mul, "lhs", "lhs", "rhs");
        compute(step, Add, "out", "lhs", "out");
    };
    operations["fused_mul_add"] = [](Step& step) {
        compute(step, Mul, "lhs", "lhs", "out");
        compute(step, Add, "out", "lhs", "rhs");
    };
    operations["fused_mul_add_relu"] = [](Step& step) {
        compute(step, Mul, "a", "a", "out");
        compute(step, Add, "a", "a", "b");
        relu(step, "a");
    };
}

/// One source covers the window of `out`, and the other may be smaller.
void computeInPart(Step& step, Arithmetic arithmetic) {
    const TileView& out = step.tile("out");
    const auto covers = [&](const TileView& tile) {
        return tile.validRows >= out.validRows && tile.validColumns >= out.validColumns;
    };
    const auto [whole, part] = covers(step.tile("src0")) ? std::pair("src0", "src1") : std::pair("src1", "src0");
    if (!covers(step.tile(whole)))
        step.lacks("src0.valid_shape < out.valid_shape and src1.valid_shape < out.valid_shape");
    const TileView both = window(out, std::min(out.validRows, step.tile(part).validRows),
                                 std::min(out.validColumns, step.tile(part).validColumns));
    Array result = readOperand(step, whole, both);
    combine(step, arithmetic, result, readOperand(step, part, both));
    writeTile(step, out, readOperand(step, whole, out));
    writeTile(step, out, result);
}

} // namespace

void addElementwise(Operations& operations) {
    addUnary(operations);
    addBinary(operations);
    addFused(operations);
    operations["axpy"] = axpy;
    operations["addc"] = ternary(Add, "a", "b", "c");
    operations["subc"] = ternary(Sub, "lhs", "rhs", "rhs2");
    operations["addsc"] = ternary(Add, "lhs", "scalar", "rhs");
    operations["subsc"] = ternary(Sub, "lhs", "scalar", "rhs");
    for (const auto& [name, each] :
         {std::pair("partadd", Add), std::pair("partmul", Mul), std::pair("partmax", Max), std::pair("partmin", Min)})
        operations[name] = [how = each](Step& step) { computeInPart(step, how); };
}

} // namespace kshelf::run::tile
