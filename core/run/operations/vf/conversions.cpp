// Operations whose result has another dtype than their operands.
#include "core/run/model/tile_access.h"
#include "core/run/operations/control_register.h"
#include "core/run/operations/vf/families.h"
#include "core/run/operations/vf/lanes.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace kshelf::run::vf {
namespace {

/// Where the elements lie. The wider dtype fills its register; the narrower has one of every 2 or 4 lanes.
class Spacing final {
public:
    Spacing(Step& step, Dtype from, Dtype to)
        : m_fromBits(bitsOf(from)), m_toBits(bitsOf(to)), m_widest(std::max(m_fromBits, m_toBits)),
          m_together(std::min(m_fromBits, m_toBits) == 4 ? 2 : 1) {
        constexpr std::array<std::string_view, 4> layouts{"ZERO", "ONE", "TWO", "THREE"};
        const int ratio = m_widest / std::min(m_fromBits, m_toBits);
        if (ratio > 4 || m_widest < 16)
            step.lacks(fmt::format("{} -> {}", nameOf(from), nameOf(to)));
        const std::string_view layout = step.option("layout", "ZERO");
        m_part = ratio == 1 ? 0 : static_cast<int>(std::ranges::find(layouts, layout) - layouts.begin());
        if (m_part >= ratio)
            lacksOption(step, "layout", layout);
    }

    int count() const { return 8 * registerBytes / m_widest; }
    int source(int index) const { return laneOf(index, m_fromBits); }
    int result(int index) const { return laneOf(index, m_toBits); }
    /// A mask is read at the source's width. A pair follows the bit of its first.
    int maskBit(int index) const { return source(index & -m_together) * m_fromBits / 8; }

private:
    /// 4-bit elements move in pairs.
    int laneOf(int index, int bits) const {
        if (bits == m_widest)
            return index;
        const int second = index & (m_together - 1);
        return (index - second) * (m_widest / bits) + m_part * m_together + second;
    }

    int m_fromBits;
    int m_toBits;
    int m_widest;
    int m_together;
    int m_part = 0;
};

/// Lanes here count elements, even those of 4 bits.
std::uint64_t elementAt(const Register& from, int lane, int bits) {
    return bits == 4 ? from.data[lane / 2] >> (lane % 2 * 4) & 0xfU : bitsAt(from, lane, bits / 8);
}

/// Fills the result's active lanes with `convert(lane of the sources)`, which gives bits.
template <typename Convert>
void convertLanes(Step& step, const Register& source, const Register* other, Register& result, Convert convert) {
    const Spacing spacing(step, source.dtype, result.dtype);
    const Register& mask = maskOf(step);
    const int fromBits = bitsOf(source.dtype);
    const int toBits = bitsOf(result.dtype);
    const bool isDefined = originOf(mask) == 0 && originOf(source) == 0 && (other == nullptr || originOf(*other) == 0);
    const auto originIn = [&](const Register* from, int lane) {
        return from != nullptr ? originAt(*from, fromBits == 4 ? lane / 2 : lane, widthOf(source.dtype)) : Origin{0};
    };
    for (int index = 0; index < spacing.count(); ++index) {
        const int from = spacing.source(index);
        const int to = spacing.result(index);
        const bool isOn = mask.data[spacing.maskBit(index)] != 0;
        const std::uint64_t bits = isOn ? convert(from) : 0;
        if (toBits == 4)
            result.data[to / 2] |= static_cast<std::uint8_t>((bits & 0xfU) << (to % 2 * 4));
        else
            setBits(result, to, toBits / 8, bits);
        if (isDefined)
            continue;
        const Origin read = isOn ? std::max(originIn(&source, from), originIn(other, from)) : Origin{0};
        taint(result, toBits == 4 ? to / 2 : to, widthOf(result.dtype),
              std::max(read, mask.origins[spacing.maskBit(index)]));
    }
}

struct Cast {
    Dtype from;
    Dtype to;
    Rounding rounding;
    bool saturates;

    std::uint64_t ofReal(double value) const {
        if (isFloat(to))
            return bitsOfReal(value, to, rounding, saturates);
        if (saturates || !std::isfinite(value))
            return saturated(value, to, rounding);
        // So large a float has no low bits.
        return std::abs(value) >= 0x1p63 && bitsOf(to) < 64 ? 0 : saturated(value, Dtype::Int64, rounding);
    }

    std::uint64_t ofInteger(long long value) const {
        if (!isFloat(to))
            return saturates && bitsOf(to) < 64 ? saturated(static_cast<double>(value), to, rounding) : value;
        return bitsOfReal(realOfInteger(value, from), to, rounding, true);
    }
};

Rounding roundingOf(Step& step, Dtype to) {
    constexpr std::pair<std::string_view, Rounding> modes[] = {
        {"CAST_RINT", Rounding::NearestEven}, {"CAST_ROUND", Rounding::NearestAway}, {"CAST_FLOOR", Rounding::Floor},
        {"CAST_CEIL", Rounding::Ceiling},     {"CAST_TRUNC", Rounding::TowardZero},  {"CAST_ODD", Rounding::Odd},
    };
    const std::string_view mode = step.option("round_mode", to == Dtype::Hf8 ? "CAST_ROUND" : "CAST_RINT");
    for (const auto& [name, rounding] : modes) {
        if (name == mode)
            return rounding;
    }
    lacksOption(step, "round_mode", mode);
}

bool saturatesCast(Step& step, Dtype from, Dtype to) {
    // The call's own choice wins over the core's flag.
    const bool isUsuallyOn = chosenSaturation(step, isFloat(to) ? "FLOAT" : "CAST")
                                 .value_or(from == Dtype::Fp32 && isFloat(to) && bitsOf(to) == 8);
    const bool isOn = step.option("saturate", isUsuallyOn ? "ON" : "OFF") == "ON";
    if (!isFloat(to))
        return isOn || (!isFloat(from) && bitsOf(to) > bitsOf(from));
    return to != Dtype::Fp32 && (isOn || bitsOf(to) == 4 || to == Dtype::Fp8e8m0);
}

void castLanes(Step& step) {
    const Register& source = dataOf(step, "src");
    Result result = newResult(step, source.dtype);
    const Cast cast{requireValues(step, source.dtype), requireValues(step, result->dtype),
                    roundingOf(step, result->dtype), saturatesCast(step, source.dtype, result->dtype)};
    if (cast.from == cast.to || cast.from == Dtype::Uint64 || cast.to == Dtype::Uint64)
        step.lacks(fmt::format("{} -> {}", nameOf(cast.from), nameOf(cast.to)));
    inactiveLanes(step);
    const int bits = bitsOf(cast.from);
    convertLanes(step, source, nullptr, *result, [&](int lane) {
        const std::uint64_t element = elementAt(source, lane, bits);
        if (!isFloat(cast.from))
            return cast.ofInteger(wrapped(static_cast<long long>(element), cast.from));
        const float value = realOfBits(static_cast<std::uint32_t>(element), cast.from);
        const std::uint64_t converted = cast.ofReal(value);
        // The manual does not say which way a value between two powers of two goes.
        if (cast.to == Dtype::Fp8e8m0 && std::isfinite(value) &&
            realOfBits(static_cast<std::uint32_t>(converted), cast.to) != value)
            step.lacks(fmt::format("{} -> {}", value, nameOf(cast.to)));
        return converted;
    });
    yieldResult(step, std::move(result));
}

void multiplyAndCast(Step& step) {
    const Register& source = dataOf(step, "src");
    Result result = newResult(step, Dtype::Fp16);
    requireAlike(step, source.dtype, Dtype::Fp32);
    requireAlike(step, result->dtype, Dtype::Fp16);
    Register factor{.dtype = Dtype::Fp32};
    Reals a;
    Reals b;
    readLanes(source, source.dtype, a);
    readOperand(step, step.scalar("scalar"), factor, b);
    convertLanes(step, source, &factor, *result, [&](int lane) -> std::uint64_t {
        return bitsOfReal(a[lane] * b[lane], Dtype::Fp16, Rounding::NearestAway);
    });
    yieldResult(step, std::move(result));
}

void exponentialOfDifference(Step& step) {
    const Register& source = dataOf(step, "src0");
    const Register& subtracted = dataOf(step, "src1");
    Result result = newResult(step, source.dtype);
    if (source.dtype != Dtype::Fp16)
        requireAlike(step, source.dtype, Dtype::Fp32);
    requireAlike(step, subtracted.dtype, source.dtype);
    requireAlike(step, result->dtype, Dtype::Fp32);
    Reals a;
    Reals b;
    readLanes(source, source.dtype, a);
    readLanes(subtracted, source.dtype, b);
    convertLanes(step, source, &subtracted, *result, [&](int lane) -> std::uint64_t {
        return std::bit_cast<std::uint32_t>(std::exp(static_cast<float>(a[lane] - b[lane])));
    });
    yieldResult(step, std::move(result));
}

} // namespace

void addConversions(Operations& operations) {
    operations["vf.astype"] = castLanes;
    operations["vf.muls_cast"] = multiplyAndCast;
    operations["vf.exp_sub"] = exponentialOfDifference;
}

} // namespace kshelf::run::vf
