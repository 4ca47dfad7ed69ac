// The scalars that a SIMT function takes and gives.
#pragma once

#include "core/run/model/step.h"

namespace kshelf::run::simt {

using Bits = std::uint64_t;

/// The arguments in the order of the operation table, all of one dtype: that of the first that has one.
struct Arguments {
    std::array<double, 4> reals{};
    std::array<long long, 4> integers{};
    Dtype dtype = Dtype::Int64;
    Origin origin = 0;

    explicit Arguments(Step& step);

    Bits bits(std::size_t index) const { return static_cast<Bits>(integers.at(index)) << spareBits() >> spareBits(); }
    int spareBits() const { return 64 - bitsOf(dtype); }
};

/// Each rounds or wraps the value to the dtype.
void yieldReal(Step& step, double value, Dtype dtype, Origin origin);
void yieldInteger(Step& step, long long value, Dtype dtype, Origin origin);
/// Halts unless the dtype is a float, or with `isReal` false an integer.
void requireSort(Step& step, Dtype dtype, bool isReal);

} // namespace kshelf::run::simt
