#include "core/run/operations/transfer/fixpipe.h"

#include "core/run/model/tile_access.h"
#include "core/run/operations/transfer/transfers.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace kshelf::run {
namespace {

constexpr std::uint64_t signedFlag = 1ULL << 46;

bool canConvert(Dtype from, Dtype to, bool isScaled) {
    if (!isScaled)
        return from == to || (from == Dtype::Fp32 && (to == Dtype::Fp16 || to == Dtype::Bf16));
    if (from == Dtype::Fp32 && (to == Dtype::Fp32 || to == Dtype::Hf8 || to == Dtype::Fp8e4m3))
        return true;
    return (from == Dtype::Fp32 || from == Dtype::Int32) && (to == Dtype::Int8 || to == Dtype::Fp16);
}

} // namespace

Fixpipe::Fixpipe(Step& step, const TileView& source, Dtype to, long long columns) : m_to(to) {
    const std::string_view relu = step.option("relu_pre_mode", "NoRelu");
    m_hasRelu = relu != "NoRelu";
    if (m_hasRelu && (relu != "NormalRelu" || source.space != ir::Space::L0C))
        step.lacks(fmt::format("relu_pre_mode={}", relu));
    for (const std::string_view name : {"scale", "fp_tile", "pre_quant_scalar"}) {
        const Operand* scale = step.find(name);
        if (scale == nullptr)
            continue;
        if (source.space != ir::Space::L0C || isScaled())
            step.lacks(name);
        if (const auto* tile = std::get_if<TileView>(scale))
            takeTile(step, *tile, columns);
        else
            takeScalar(step.scalar(name), name == "pre_quant_scalar");
    }
    // The pages do not say whether ReLU sees the sum or the scaled sum.
    if (m_hasRelu && std::ranges::any_of(m_factors, [](const Factor& factor) { return factor.scale < 0; }))
        step.lacks("relu_pre_mode, scale < 0");

    m_converts = source.space == ir::Space::L0C && (m_hasRelu || isScaled() || source.dtype != to);
    if (!m_converts)
        requireOneWidth(step, to, source.dtype);
    else if (!canConvert(source.dtype, to, isScaled()))
        step.lacks(fmt::format("{} -> {}", nameOf(source.dtype), nameOf(to)));
}

/// Bits 0 to 31 are the scale, and 37 to 45 a signed offset.
Fixpipe::Factor Fixpipe::factorOf(std::uint64_t word, Origin origin) {
    return {.scale = std::bit_cast<float>(static_cast<std::uint32_t>(word)),
            .offset = static_cast<float>(static_cast<long long>(word << 18) >> 55),
            .isSigned = (word & signedFlag) != 0,
            .origin = origin};
}

/// An integer that is known only at run time holds the bits of the word. A literal is the scale itself.
void Fixpipe::takeScalar(const Scalar& scale, bool isEncoded) {
    const bool isWord = !isFloat(scale.dtype) && (isEncoded || scale.isTyped);
    const std::uint64_t word =
        isWord ? scale.integer : std::bit_cast<std::uint32_t>(static_cast<float>(scale.asReal()));
    m_factors = {factorOf(word | signedFlag, scale.origin)};
}

void Fixpipe::takeTile(Step& step, const TileView& tile, long long columns) {
    if (bitsOf(tile.dtype) != 64)
        step.lacks(fmt::format("scale: {}", nameOf(tile.dtype)));
    const Array words = readTile(step, windowOf(tile, 0, 0, 1, std::max(columns, 1LL)));
    m_isByColumn = true;
    // The device keeps ten bits of such a scale's mantissa.
    for (long long column = 0; column < words.columns; ++column)
        m_factors.push_back(factorOf(words.integers[column] & ~0x1fffLL, words.origins[column]));
}

Array Fixpipe::scaled(const Array& sums) const {
    Array result(m_to, sums.rows, sums.columns);
    for (long long at = 0; at < sums.size(); ++at) {
        const Factor& factor = m_factors[m_isByColumn ? at % sums.columns : 0];
        const float value =
            (isFloat(sums.dtype) ? sums.reals[at] : static_cast<float>(sums.integers[at])) * factor.scale;
        result.origins[at] = std::max(sums.origins[at], factor.origin);
        if (m_to == Dtype::Int8)
            result.integers[at] =
                wrapped(saturated(roundedToWhole(value, Rounding::NearestEven) + factor.offset,
                                  factor.isSigned ? Dtype::Int8 : Dtype::Uint8, Rounding::NearestEven),
                        m_to);
        else
            result.reals[at] =
                roundedReal(value, m_to, m_to == Dtype::Hf8 ? Rounding::NearestAway : Rounding::NearestEven,
                            m_to == Dtype::Fp16 && std::isfinite(value));
    }
    return result;
}

Array Fixpipe::read(const Grid& from) const {
    Grid source = from;
    if (!m_converts)
        source.dtype = m_to;
    Array sums = readGrid(source);
    if (m_hasRelu) {
        for (float& value : sums.reals)
            value = std::max(value, 0.0F);
        for (long long& value : sums.integers)
            value = std::max(value, 0LL);
    }
    if (isScaled())
        return scaled(sums);
    sums.dtype = m_to;
    return sums;
}

void Fixpipe::copy(const Grid& to, const Grid& from) const {
    if (m_converts)
        writeGrid(to, read(from));
    else
        copyGrid(to, from);
}

} // namespace kshelf::run
