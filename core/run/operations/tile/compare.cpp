// A mask tile has a bit for each element, lowest first. Each of its rows starts a row of the tile.
#include "core/run/operations/tile/families.h"
#include "core/run/operations/tile/operands.h"

#include <algorithm>
#include <compare>

namespace kshelf::run::tile {
namespace {

struct Comparison {
    const char* name;
    bool (*holds)(std::partial_ordering);
};

/// In the order that `cmp_mode` numbers them.
constexpr std::array<Comparison, 6> comparisons{{
    {"eq", [](std::partial_ordering order) { return std::is_eq(order); }},
    {"ne", [](std::partial_ordering order) { return std::is_neq(order); }},
    {"lt", [](std::partial_ordering order) { return std::is_lt(order); }},
    {"le", [](std::partial_ordering order) { return std::is_lteq(order); }},
    {"gt", [](std::partial_ordering order) { return std::is_gt(order); }},
    {"ge", [](std::partial_ordering order) { return std::is_gteq(order); }},
}};

TileView maskFor(const TileView& mask, const TileView& elements) {
    return window(retyped(mask, Dtype::Uint8), elements.validRows, (elements.validColumns + 7) / 8);
}

std::partial_ordering orderAt(const Array& left, const Array& right, long long index) {
    const long long other = right.size() == 1 ? 0 : index;
    if (isFloat(left.dtype))
        return left.reals[index] <=> right.reals[other];
    if (isUnsigned(left.dtype))
        return static_cast<std::uint64_t>(left.integers[index]) <=> static_cast<std::uint64_t>(right.integers[other]);
    return left.integers[index] <=> right.integers[other];
}

void compare(Step& step, const Comparison& comparison) {
    const TileView& lhs = step.tile("lhs");
    const Array left = readTile(step, lhs);
    const Array right = readOperand(step, "rhs", lhs);
    const TileView out = maskFor(step.tile("out"), lhs);
    Array mask = filled(step, out, Scalar::ofInteger(0));
    for (long long row = 0; row < left.rows; ++row) {
        for (long long column = 0; column < left.columns; ++column) {
            const long long index = row * left.columns + column;
            const long long byte = row * mask.columns + column / 8;
            mask.integers[byte] |= (comparison.holds(orderAt(left, right, index)) ? 1 : 0) << column % 8;
            mask.origins[byte] =
                std::max({mask.origins[byte], left.origins[index], right.origins[right.size() == 1 ? 0 : index]});
        }
    }
    writeTile(step, out, mask);
}

void compareByMode(Step& step) {
    const long long mode = step.integer("cmp_mode", 0);
    if (mode < 0 || mode >= std::ssize(comparisons))
        lacksOption(step, "cmp_mode", mode);
    compare(step, comparisons.at(mode));
}

void assign(Array& to, long long at, const Array& from, long long index) {
    if (isFloat(to.dtype))
        to.reals[at] = from.reals[index];
    else
        to.integers[at] = from.integers[index];
    to.origins[at] = from.origins[index];
}

void select(Step& step, std::string_view whereSet, std::string_view elsewhere) {
    const TileView& out = step.tile("out");
    step.tile(whereSet);
    step.ignore("tmp"); // It is there only to keep the signature.
    Array result = readOperand(step, whereSet, out);
    const Array others = readOperand(step, elsewhere, out);
    const Array mask = readTile(step, maskFor(step.tile("mask"), out));
    for (long long row = 0; row < result.rows; ++row) {
        for (long long column = 0; column < result.columns; ++column) {
            const long long index = row * result.columns + column;
            const long long byte = row * mask.columns + column / 8;
            if ((mask.integers[byte] >> column % 8 & 1) == 0)
                assign(result, index, others, others.size() == 1 ? 0 : index);
            result.origins[index] = std::max(result.origins[index], mask.origins[byte]);
        }
    }
    writeTile(step, out, result);
}

} // namespace

void addComparisons(Operations& operations) {
    for (const Comparison& comparison : comparisons)
        operations[comparison.name] = [&comparison](Step& step) { compare(step, comparison); };
    operations["cmp"] = operations["cmps"] = compareByMode;
    operations["select"] = operations["sel"] = [](Step& step) { select(step, "lhs", "rhs"); };
    operations["sels"] = [](Step& step) { select(step, "src", "scalar"); };
}

} // namespace kshelf::run::tile
