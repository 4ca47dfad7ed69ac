#include "core/run/operations/vf/lanes.h"

#include "core/run/model/origins.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace kshelf::run::vf {
namespace {

using Words = std::array<std::uint64_t, registerBytes / 8>;

/// A copy of a known size needs no call.
void copyFew(void* to, const void* from, int count) {
    if (count == 4)
        std::memcpy(to, from, 4);
    else if (count == 2)
        std::memcpy(to, from, 2);
    else
        std::memcpy(to, from, count);
}

template <typename Stored, typename Wide>
void widen(const Register& from, Lanes<Wide>& to) {
    const auto stored = std::bit_cast<std::array<Stored, registerBytes / sizeof(Stored)>>(from.data);
    for (std::size_t lane = 0; lane < stored.size(); ++lane)
        to[lane] = static_cast<Wide>(stored[lane]); // NOLINT(bugprone-signed-char-misuse): it is a number.
}

template <typename Stored, typename Wide>
void narrow(Register& to, const Lanes<Wide>& from) {
    std::array<Stored, registerBytes / sizeof(Stored)> stored;
    for (std::size_t lane = 0; lane < stored.size(); ++lane)
        stored[lane] = static_cast<Stored>(from[lane]);
    std::memcpy(to.data.data(), stored.data(), registerBytes);
}

template <typename Wide>
void readEither(Step& step, const Operand& operand, Register& result, Lanes<Wide>& to, Wide Scalar::*field) {
    if (const auto* scalar = std::get_if<Scalar>(&operand)) {
        const Wide value = scalar->as(result.dtype).*field;
        forLanes(lanesOf(result.dtype), [&](std::size_t lane) { to[lane] = value; });
        if (scalar->origin != 0)
            result.origins.fill(scalar->origin);
        return;
    }
    const Register* const from = registerIn(&operand);
    if (from == nullptr || from->isMask)
        step.lacks(step.function().textOf(step.operation().span));
    requireAlike(step, from->dtype, result.dtype);
    readLanes(*from, result.dtype, to);
    inherit(result, *from, widthOf(result.dtype));
}

const Register& registerOf(Step& step, std::string_view parameter, bool isMask) {
    const Register& found = step.vector(parameter);
    if (found.isMask != isMask)
        lacksOption(step, parameter, isMask ? "reg_tensor" : "mask_tensor");
    return found;
}

} // namespace

int widthOf(Dtype dtype) {
    return std::max(bitsOf(dtype) / 8, 1);
}

void readLanes(const Register& from, Dtype dtype, Reals& to) {
    if (dtype == Dtype::Fp32)
        return widen<float>(from, to);
    const int width = widthOf(dtype);
    for (int lane = 0; lane < registerBytes / width; ++lane)
        to[lane] = realOfBits(static_cast<std::uint32_t>(bitsAt(from, lane, width)), dtype);
}

void readLanes(const Register& from, Dtype dtype, Integers& to) {
    switch (widthOf(dtype)) {
    case 1:
        return isUnsigned(dtype) ? widen<std::uint8_t>(from, to) : widen<std::int8_t>(from, to);
    case 2:
        return isUnsigned(dtype) ? widen<std::uint16_t>(from, to) : widen<std::int16_t>(from, to);
    case 4:
        return isUnsigned(dtype) ? widen<std::uint32_t>(from, to) : widen<std::int32_t>(from, to);
    default:
        return widen<std::int64_t>(from, to);
    }
}

void writeLanes(Register& to, const Reals& from) {
    if (to.dtype == Dtype::Fp32)
        return narrow<float>(to, from);
    const int width = widthOf(to.dtype);
    for (int lane = 0; lane < registerBytes / width; ++lane)
        setBits(to, lane, width, bitsOfReal(from[lane], to.dtype));
}

void writeLanes(Register& to, const Integers& from) {
    switch (widthOf(to.dtype)) {
    case 1:
        return narrow<std::uint8_t>(to, from);
    case 2:
        return narrow<std::uint16_t>(to, from);
    case 4:
        return narrow<std::uint32_t>(to, from);
    default:
        return narrow<std::uint64_t>(to, from);
    }
}

void readOperand(Step& step, const Operand& operand, Register& result, Reals& to) {
    readEither(step, operand, result, to, &Scalar::real);
}

void readOperand(Step& step, const Operand& operand, Register& result, Integers& to) {
    readEither(step, operand, result, to, &Scalar::integer);
}

std::uint64_t bitsAt(const Register& from, int lane, int width) {
    std::uint64_t bits = 0;
    copyFew(&bits, &from.data[static_cast<std::size_t>(lane) * width], width);
    return bits;
}

void setBits(Register& to, int lane, int width, std::uint64_t bits) {
    copyFew(&to.data[static_cast<std::size_t>(lane) * width], &bits, width);
}

Origin originAt(const Register& from, int lane, int width) {
    Origin origin = 0;
    for (int byte = lane * width; byte < (lane + 1) * width; ++byte)
        origin = std::max(origin, from.origins[byte]);
    return origin;
}

void taint(Register& to, int lane, int width, Origin origin) {
    for (int byte = lane * width; origin != 0 && byte < (lane + 1) * width; ++byte)
        to.origins[byte] = std::max(to.origins[byte], origin);
}

void inherit(Register& to, const Register& from, int width) {
    if (areDefined(from.origins))
        return;
    for (int lane = 0; lane < registerBytes / width; ++lane)
        taint(to, lane, width, originAt(from, lane, width));
}

void copyLane(Register& to, int toLane, const Register& from, int fromLane, int width) {
    const int target = toLane * width;
    const int source = fromLane * width;
    copyFew(&to.data[target], &from.data[source], width);
    copyFew(&to.origins[target], &from.origins[source], width);
}

Origin originOf(const Register& value) {
    Origin largest = 0;
    for (const Origin origin : value.origins)
        largest = std::max(largest, origin);
    return largest;
}

bool isFull(const Register& mask, int width) {
    std::uint64_t common = ~0ULL;
    for (const std::uint64_t word : std::bit_cast<Words>(mask.data))
        common &= word;
    for (int byte = 0; byte < 8; byte += width) {
        if ((common >> (8 * byte) & 1) == 0)
            return false;
    }
    return areDefined(mask.origins);
}

Register packedBits(const Register& mask, int width) {
    Register packed{.variable = mask.variable};
    for (int lane = 0; lane < registerBytes / width; ++lane) {
        packed.data[lane / 8] |= static_cast<std::uint8_t>(isActive(mask, lane, width) ? 1 << (lane % 8) : 0);
        taint(packed, lane / 8, 1, maskOriginAt(mask, lane, width));
    }
    return packed;
}

const Register* registerIn(const Operand* operand) {
    const auto* const found = std::get_if<std::shared_ptr<const Register>>(operand);
    return found != nullptr ? found->get() : nullptr;
}

const Operand& operandOf(Step& step, std::string_view parameter) {
    const Operand* const found = step.find(parameter);
    if (found == nullptr)
        lacksOption(step, parameter, "None");
    return *found;
}

const Register& dataOf(Step& step, std::string_view parameter) {
    return registerOf(step, parameter, false);
}

const Register& maskOf(Step& step, std::string_view parameter) {
    return registerOf(step, parameter, true);
}

const Register* targetOf(Step& step, std::size_t position) {
    return position < step.targets().size() ? registerIn(&step.targets()[position]) : nullptr;
}

Result newResult(Step& step, Dtype inferred, bool isMask, std::size_t position) {
    auto result = std::make_shared<Register>();
    result->dtype = step.dtype("dtype").value_or(inferred);
    result->isMask = isMask;
    result->variable = 2 * step.operationNumber() + position;
    if (const Register* const target = targetOf(step, position); target != nullptr && target->isMask == isMask) {
        result->dtype = target->dtype;
        result->variable = target->variable;
    }
    return result;
}

void requireAlike(Step& step, Dtype given, Dtype wanted) {
    if (given != wanted && (isFloat(given) || isFloat(wanted) || bitsOf(given) != bitsOf(wanted)))
        step.lacks(fmt::format("{} -> {}", nameOf(given), nameOf(wanted)));
}

void lacksDtype(Step& step, Dtype dtype) {
    lacksOption(step, "dtype", nameOf(dtype));
}

void lacksOption(Step& step, std::string_view parameter, std::string_view value) {
    step.lacks(fmt::format("{}={}", parameter, value));
}

Inactive inactiveLanes(Step& step, bool canKeep, std::string_view parameter) {
    const std::string_view mode = step.option(parameter, "ZEROING");
    if (mode == "ZEROING")
        return Inactive::Zero;
    if (mode != "MERGING" || !canKeep)
        lacksOption(step, parameter, mode);
    return Inactive::Keep;
}

void applyMask(Step& step, Register& result, const Register& mask, int width, Inactive inactive) {
    if (isFull(mask, width))
        return;
    Register blank{};
    const Register* other = inactive == Inactive::Keep ? targetOf(step) : &blank;
    if (other == nullptr) {
        blank.origins.fill(step.undefinedHere());
        other = &blank;
    }
    for (int lane = 0; lane < registerBytes / width; ++lane) {
        if (!isActive(mask, lane, width))
            copyLane(result, lane, *other, lane, width);
        taint(result, lane, width, maskOriginAt(mask, lane, width));
    }
}

void yieldResult(Step& step, Result result) {
    step.yield(std::shared_ptr<const Register>(std::move(result)));
}

void yieldResults(Step& step, Result first, Result second) {
    step.yield(listOf(
        {std::shared_ptr<const Register>(std::move(first)), std::shared_ptr<const Register>(std::move(second))}));
}

} // namespace kshelf::run::vf
