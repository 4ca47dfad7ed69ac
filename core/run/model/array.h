// Elements taken out of memory and widened, to compute with.
#pragma once

#include "core/run/model/dtype.h"

#include <boost/core/noinit_adaptor.hpp>

#include <vector>

namespace kshelf::run {

/// 0 for a defined value. Otherwise it says where bytes that nothing wrote were first read.
/// A result takes the largest of its inputs'.
using Origin = std::uint8_t;

/// Resizing leaves new elements as they are, since every use overwrites them.
template <typename T>
using Elements = std::vector<T, boost::noinit_adaptor<std::allocator<T>>>;

/// A place in a memory. Each byte has an origin.
struct Bytes {
    std::uint8_t* data = nullptr;
    Origin* origins = nullptr;

    Bytes operator+(long long offset) const { return {data + offset, origins + offset}; }
};

/// Row after row, with no gaps.
struct Array {
    Dtype dtype = Dtype::Fp32;
    long long rows = 0;
    long long columns = 0;
    Elements<float> reals;        ///< Of a float dtype.
    Elements<long long> integers; ///< Of any other.
    Elements<Origin> origins;

    Array() = default;
    /// Neither the values nor the origins are set.
    Array(Dtype type, long long rowCount, long long columnCount);

    long long size() const { return rows * columns; }
    /// Reads `count` elements into those from number `at` on. `skipped` elements of `from` come before the first.
    void decode(long long at, Bytes from, long long count, long long skipped = 0);
    /// The reverse. Floats round to the nearest, ties to even, and integers wrap.
    void encode(long long at, Bytes to, long long count, long long skipped = 0) const;
};

/// Between any two dtypes. Without `saturates`, integers wrap and floats overflow.
Array converted(const Array& array, Dtype dtype, Rounding rounding = Rounding::NearestEven, bool saturates = false);

} // namespace kshelf::run
