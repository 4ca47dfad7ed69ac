// Matrix products. The left tile's valid shape gives M and K, and the right one's N. The instruction has no strides:
// it takes each operand to be packed to those extents.
#include "core/base/phrase.h"
#include "core/run/model/origins.h"
#include "core/run/model/tile_access.h"
#include "core/run/operations/cube/product.h"
#include "core/run/operations/operations.h"
#include "core/run/operations/transfer/fractal_history.h"

#include <fmt/core.h>

#include <algorithm>

namespace kshelf::run {
namespace {

constexpr long long scaleGroup = 32;

struct Extents {
    long long m = 0;
    long long k = 0;
    long long n = 0;
};

/// A row for each of the M or N lines, with K elements or their scales.
struct Factors {
    Array left;
    Array right;
};

void requireDtypes(Step& step, Dtype sum, Dtype left, Dtype right, bool isScaled) {
    const auto isFp8 = [](Dtype dtype) { return dtype == Dtype::Fp8e4m3 || dtype == Dtype::Fp8e5m2; };
    const auto isFp4 = [](Dtype dtype) { return dtype == Dtype::Fp4e1m2 || dtype == Dtype::Fp4e2m1; };
    const bool arePaired =
        isScaled ? isFp4(left) && isFp4(right) : left == right && (left >= Dtype::Hf8 || left == Dtype::Int8);
    if (!(arePaired || (isFp8(left) && isFp8(right))) || sum != (isFloat(left) ? Dtype::Fp32 : Dtype::Int32))
        step.lacks(fmt::format("{} @ {} -> {}", nameOf(left), nameOf(right), nameOf(sum)));
}

Factors readFactors(Step& step, const TileView& left, const TileView& right, Extents size) {
    return {readGrid(openToRead(step, packed(left, size.m, size.k))),
            readGrid(openToRead(step, transposed(packed(right, size.k, size.n))))};
}

/// The device finds the scales from the operand's address, wherever the scale tile is.
Factors readScales(Step& step, const TileView& left, const TileView& right, Extents size) {
    const auto scalesOf = [&](std::string_view name, const TileView& operand) {
        TileView scales = step.tile(name);
        if (scales.dtype != Dtype::Fp8e8m0 || size.k % (2 * scaleGroup) != 0)
            step.lacks(fmt::format("{}: {}, K={}", name, nameOf(scales.dtype), size.k));
        scales.address = operand.address / 16;
        return scales;
    };
    return readFactors(step, scalesOf("scale_a", left), scalesOf("scale_b", right),
                       {size.m, size.k / scaleGroup, size.n});
}

/// What the products are added to: the accumulator, a row of bias or nothing.
Array readStart(Step& step, const TileView& result) {
    if (step.find("acc_tile") != nullptr) {
        // The pages add to `acc_tile`, but the instruction has one accumulator.
        if (step.tile("acc_tile").address != result.address)
            step.lacks("acc_tile != dst_tile");
        return readGrid(openToRead(step, result));
    }
    Array sums(result.dtype, result.validRows, result.validColumns);
    const std::string_view name = step.find("bias_tile") != nullptr ? "bias_tile" : "bias";
    if (step.find(name) == nullptr) {
        std::ranges::fill(sums.reals, 0.0F);
        std::ranges::fill(sums.integers, 0);
        std::ranges::fill(sums.origins, 0);
        return sums;
    }
    if (const auto writer = unreadWriterOf(step, result))
        step.report(Fault::ClobberedTile,
                    phrase("A product with bias replaces the sum in `{}`, which nothing has read. Add the bias with "
                           "the first K block, and use `matmul_acc` for the rest.",
                           step.function().tiles[result.tile].name),
                    writer);
    const Array bias = readTile(step, windowOf(step.tile(name), 0, 0, 1, sums.columns));
    if (bias.dtype != sums.dtype)
        step.lacks(fmt::format("{}: {}", name, nameOf(bias.dtype)));
    for (long long at = 0; at < sums.size(); at += sums.columns) {
        if (isFloat(sums.dtype))
            std::ranges::copy(bias.reals, sums.reals.begin() + at);
        else
            std::ranges::copy(bias.integers, sums.integers.begin() + at);
        std::ranges::copy(bias.origins, sums.origins.begin() + at);
    }
    return sums;
}

Elements<Origin> originsOfRows(const Array& array) {
    Elements<Origin> largest(array.rows, 0);
    const Origin* origins = array.origins.data();
    for (Origin& ofRow : largest) {
        Origin origin = 0;
        for (const Origin* const end = origins + array.columns; origins != end; ++origins)
            origin = std::max(origin, *origins);
        ofRow = origin;
    }
    return largest;
}

void addOrigins(Array& sums, const Factors& factors) {
    if (areDefined(factors.left.origins) && areDefined(factors.right.origins))
        return;
    const Elements<Origin> ofColumns = originsOfRows(factors.right);
    Origin* origins = sums.origins.data();
    for (const Origin ofRow : originsOfRows(factors.left)) {
        for (const Origin ofColumn : ofColumns) {
            *origins = std::max(*origins, std::max(ofRow, ofColumn));
            ++origins;
        }
    }
}

/// Calls `add` with the products of each `depth` elements along K, and the number of that part.
template <typename Add>
void forEachPart(const Factors& factors, long long depth, const Add& add) {
    Elements<float> part(factors.left.rows * factors.right.rows);
    for (long long first = 0; first < factors.left.columns; first += depth) {
        std::ranges::fill(part, 0.0F);
        addProducts(part, factors.left, factors.right, first, std::min(depth, factors.left.columns - first));
        add(part, first / depth);
    }
}

/// A float holds the sum of 1024 products of INT8 exactly.
void addIntegerProducts(Array& sums, const Factors& factors) {
    const Factors reals{converted(factors.left, Dtype::Fp32), converted(factors.right, Dtype::Fp32)};
    forEachPart(reals, 1024, [&](const Elements<float>& part, long long) {
        for (std::size_t at = 0; at < part.size(); ++at)
            sums.integers[at] += static_cast<long long>(part[at]);
    });
}

/// Two scales may each be beyond a float's range while their product is within it.
void addScaledProducts(Array& sums, const Factors& factors, const Factors& scales) {
    const long long groups = scales.left.columns;
    forEachPart(factors, scaleGroup, [&](const Elements<float>& part, long long group) {
        for (long long row = 0, at = 0; row < sums.rows; ++row) {
            const double ofRow = scales.left.reals[row * groups + group];
            for (long long column = 0; column < sums.columns; ++column, ++at)
                sums.reals[at] += static_cast<float>(ofRow * scales.right.reals[column * groups + group] * part[at]);
        }
    });
}

void addAllProducts(Array& sums, const Factors& factors, const std::optional<Factors>& scales) {
    if (scales)
        addScaledProducts(sums, factors, *scales);
    else if (isFloat(sums.dtype))
        addProducts(sums.reals, factors.left, factors.right, 0, factors.left.columns);
    else
        addIntegerProducts(sums, factors);
}

/// The device writes whole fractals.
void spoilPadding(Step& step, const TileView& result) {
    const TileView whole = wholeFractalsOf(result);
    spoilTile(step, windowOf(result, result.validRows, 0, whole.validRows - result.validRows, whole.validColumns));
    spoilTile(step,
              windowOf(result, 0, result.validColumns, result.validRows, whole.validColumns - result.validColumns));
}

void multiply(Step& step, Extents size) {
    step.ignore("phase");
    if (std::min({size.m, size.k, size.n}) < 1 || std::max({size.m, size.k, size.n}) > 4095)
        step.lacks(fmt::format("M={}, K={}, N={}", size.m, size.k, size.n));
    const TileView& left = step.tile("lhs_tile");
    const TileView& right = step.tile("rhs_tile");
    const TileView result = packed(step.tile("dst_tile"), size.m, size.n);
    const bool isScaled = step.find("scale_a") != nullptr;
    requireDtypes(step, result.dtype, left.dtype, right.dtype, isScaled);

    const Factors factors = readFactors(step, left, right, size);
    Array sums = readStart(step, result);
    const Grid target = openToWrite(step, result);
    const auto scales = isScaled ? std::optional(readScales(step, left, right, size)) : std::nullopt;
    if (step.needsValues())
        addAllProducts(sums, factors, scales);
    if (scales)
        addOrigins(sums, *scales);
    addOrigins(sums, factors);
    writeGrid(target, sums);
    spoilPadding(step, result);
}

} // namespace

void addMatrixProducts(Operations& operations) {
    for (const char* name : {"matmul", "matmul_acc", "matmul_bias", "matmul_mx", "matmul_mx_acc"})
        operations[name] = [](Step& step) {
            const TileView& left = step.tile("lhs_tile");
            multiply(step, {left.validRows, left.validColumns, step.tile("rhs_tile").validColumns});
        };
    for (const char* name : {"gemv", "gemv_acc", "gemv_bias"})
        operations[name] = [](Step& step) {
            const TileView& right = step.tile("rhs_tile");
            multiply(step, {1, right.validRows, right.validColumns});
        };
    // It chooses the order in which an accumulator's fractals are finished and drained, and changes no element.
    operations["system.set_mm_layout_transform"] = [](Step& step) { step.ignore("enabled"); };
}

} // namespace kshelf::run
