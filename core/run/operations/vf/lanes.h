// A register as lanes: reading and writing them, and what a mask does to them. Widths are in bytes.
#pragma once

#include "core/run/model/step.h"

#include <cmath>

namespace kshelf::run::vf {

constexpr int registerBytes = Register::size;
constexpr int blockBytes = 32;

/// Two 4-bit elements share a lane.
int widthOf(Dtype dtype);
inline int lanesOf(Dtype dtype) {
    return registerBytes / widthOf(dtype);
}

template <typename T>
using Lanes = std::array<T, registerBytes>;
using Reals = Lanes<double>;
using Integers = Lanes<long long>;

/// `count` is a multiple of 32. An inner loop of a fixed length is one that the compiler vectorises.
template <typename Visit>
void forLanes(int count, Visit visit) {
    constexpr std::size_t fewest = 32;
    for (std::size_t first = 0; first < static_cast<std::size_t>(count); first += fewest) {
        for (std::size_t lane = 0; lane < fewest; ++lane)
            visit(first + lane);
    }
}

/// The register's bytes, taken as `dtype`. A 4-bit dtype has no such view.
void readLanes(const Register& from, Dtype dtype, Reals& to);
void readLanes(const Register& from, Dtype dtype, Integers& to);
/// Floats round to the nearest, ties to even, and integers wrap.
void writeLanes(Register& to, const Reals& from);
void writeLanes(Register& to, const Integers& from);

/// A register or a scalar, as lanes of the result's dtype. The result takes on its undefined lanes.
void readOperand(Step& step, const Operand& operand, Register& result, Reals& to);
void readOperand(Step& step, const Operand& operand, Register& result, Integers& to);
/// The same for what the assigned variable held, which for a new one is undefined.
template <typename T>
void readAccumulator(Step& step, Register& result, Lanes<T>& to) {
    const bool isSet = !step.targets().empty() && !std::holds_alternative<std::monostate>(step.targets()[0]);
    readOperand(step, isSet ? step.targets()[0] : Scalar{.origin = step.undefinedHere()}, result, to);
}

/// NaN wins, and +0 is larger than -0.
inline double largerOf(double a, double b) {
    return a > b || std::isnan(a) || (a == b && std::signbit(b)) ? a : b;
}
inline long long largerOf(long long a, long long b) {
    return a > b ? a : b;
}

std::uint64_t bitsAt(const Register& from, int lane, int width);
void setBits(Register& to, int lane, int width, std::uint64_t bits);
Origin originAt(const Register& from, int lane, int width);
/// Makes the lane undefined, unless `origin` is 0.
void taint(Register& to, int lane, int width, Origin origin);
/// Each lane that has an undefined byte in `from` becomes undefined in `to`.
void inherit(Register& to, const Register& from, int width);
void copyLane(Register& to, int toLane, const Register& from, int fromLane, int width);
/// 0 if every byte is defined.
Origin originOf(const Register& value);

/// An instruction reads only the first bit of each lane of a mask.
inline bool isActive(const Register& mask, int lane, int width) {
    return mask.data[static_cast<std::size_t>(lane) * width] != 0;
}
inline Origin maskOriginAt(const Register& mask, int lane, int width) {
    return mask.origins[static_cast<std::size_t>(lane) * width];
}
/// Every lane is known to be active.
bool isFull(const Register& mask, int width);
/// The first bit of each lane, eight to a byte, as memory holds a mask.
Register packedBits(const Register& mask, int width);

/// Null if the operand is no register.
const Register* registerIn(const Operand* operand);
/// Each halts if the argument is missing, or is the other sort of register.
const Operand& operandOf(Step& step, std::string_view parameter);
const Register& dataOf(Step& step, std::string_view parameter);
const Register& maskOf(Step& step, std::string_view parameter = "mask");
/// What the variable that is assigned to held. Null for a new one.
const Register* targetOf(Step& step, std::size_t position = 0);

using Result = std::shared_ptr<Register>;

/// All zeros. A variable keeps the dtype that it first had; a new one takes `dtype=`, or else `inferred`.
Result newResult(Step& step, Dtype inferred, bool isMask = false, std::size_t position = 0);
/// Halts unless a register of dtype `given` can stand for one of `wanted` with no conversion.
void requireAlike(Step& step, Dtype given, Dtype wanted);
[[noreturn]] void lacksDtype(Step& step, Dtype dtype);
[[noreturn]] void lacksOption(Step& step, std::string_view parameter, std::string_view value);

enum class Inactive { Zero, Keep };

/// From `mode=`. Only a few instructions can keep their inactive lanes.
Inactive inactiveLanes(Step& step, bool canKeep = false, std::string_view parameter = "mode");
void applyMask(Step& step, Register& result, const Register& mask, int width, Inactive inactive = Inactive::Zero);

void yieldResult(Step& step, Result result);
void yieldResults(Step& step, Result first, Result second);

} // namespace kshelf::run::vf
