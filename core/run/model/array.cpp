#include "core/run/model/array.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace kshelf::run {
namespace {

// The loops of this file are the hottest of a dry run. They have no branches, so that the compiler vectorises them.

template <typename Word, typename Value, typename Widen>
void load(const std::uint8_t* __restrict from, Value* __restrict to, long long count, Widen widen) {
    for (long long index = 0; index < count; ++index) {
        Word word;
        std::memcpy(&word, from + index * sizeof word, sizeof word);
        to[index] = widen(word);
    }
}

template <typename Value, typename Narrow>
void store(const Value* __restrict from, std::uint8_t* __restrict to, long long count, Narrow narrow) {
    for (long long index = 0; index < count; ++index) {
        const auto word = narrow(from[index]);
        std::memcpy(to + index * sizeof word, &word, sizeof word);
    }
}

/// Calls `visit` with the unsigned type that is as wide as the dtype.
template <typename Visit>
void withWord(Dtype dtype, Visit visit) {
    switch (bitsOf(dtype)) {
    case 8:
        return visit(std::uint8_t{});
    case 16:
        return visit(std::uint16_t{});
    case 32:
        return visit(std::uint32_t{});
    default:
        return visit(std::uint64_t{});
    }
}

template <int Width>
void mergeOrigins(const Origin* __restrict from, Origin* __restrict to, long long count) {
    for (long long index = 0; index < count; ++index) {
        Origin largest = 0;
        for (int byte = 0; byte < Width; ++byte)
            largest = std::max(largest, from[index * Width + byte]);
        to[index] = largest;
    }
}

template <int Width>
void spreadOrigins(const Origin* __restrict from, Origin* __restrict to, long long count) {
    for (long long index = 0; index < count; ++index)
        for (int byte = 0; byte < Width; ++byte)
            to[index * Width + byte] = from[index];
}

// A NaN keeps its payload both ways, so that moving elements never changes their bits.
constexpr auto realOfFp16 = [](std::uint16_t half) {
    const int body = (half & 0x7fff) << 13;
    const int normal = body + (body >= 0x0f800000 ? 0x70000000 : 0x38000000);
    const int subnormal = std::bit_cast<int>(static_cast<float>(half & 0x3ff) * 0x1p-24F);
    return std::bit_cast<float>(static_cast<std::uint32_t>(body < 0x00800000 ? subnormal : normal) | (half & 0x8000U)
                                                                                                         << 16);
};

constexpr auto fp16OfReal = [](float value) {
    const int bits = std::bit_cast<int>(value);
    const int body = bits & 0x7fffffff;
    const int normal = (body - 0x38000000 + 0xfff + ((body >> 13) & 1)) >> 13;
    // Adding a half leaves the subnormal's bits, rounded, at the low end.
    const int subnormal = std::bit_cast<int>(std::abs(value) + 0.5F) & 0x7ff;
    const int payload = (body >> 13) & 0x3ff;
    const int nan = 0x7c00 | (payload == 0 ? 0x200 : payload);
    const int finite = body < 0x38800000 ? subnormal : normal;
    const int number = body >= 0x47800000 ? 0x7c00 : finite;
    return static_cast<std::uint16_t>((body > 0x7f800000 ? nan : number) | ((bits >> 16) & 0x8000));
};

constexpr auto realOfBf16 = [](std::uint16_t half) { return std::bit_cast<float>(std::uint32_t{half} << 16); };

constexpr auto bf16OfReal = [](float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t nan = (bits & 0x7f0000) == 0 ? bits | 0x400000 : bits;
    return static_cast<std::uint16_t>((std::isnan(value) ? nan : bits + 0x7fff + ((bits >> 16) & 1)) >> 16);
};

/// Every value of a float dtype of 4 or 8 bits.
const std::array<float, 256>& valuesOf(Dtype dtype) {
    constexpr auto first = static_cast<std::size_t>(Dtype::Fp4e1m2);
    static const auto tables = [] {
        std::array<std::array<float, 256>, static_cast<std::size_t>(Dtype::Fp16) - first> all{};
        for (std::size_t table = 0; table < all.size(); ++table)
            for (std::uint32_t bits = 0; bits < 256; ++bits)
                all.at(table).at(bits) = realOfBits(bits, static_cast<Dtype>(first + table));
        return all;
    }();
    return tables.at(static_cast<std::size_t>(dtype) - first);
}

void decodeReals(Dtype dtype, const std::uint8_t* from, float* to, long long count) {
    switch (dtype) {
    case Dtype::Fp32:
        std::memcpy(to, from, count * sizeof(float));
        return;
    case Dtype::Fp16:
        return load<std::uint16_t>(from, to, count, realOfFp16);
    case Dtype::Bf16:
        return load<std::uint16_t>(from, to, count, realOfBf16);
    default:
        load<std::uint8_t>(from, to, count, [&values = valuesOf(dtype)](std::uint8_t bits) { return values[bits]; });
    }
}

void encodeReals(Dtype dtype, const float* from, std::uint8_t* to, long long count) {
    switch (dtype) {
    case Dtype::Fp32:
        std::memcpy(to, from, count * sizeof(float));
        return;
    case Dtype::Fp16:
        return store(from, to, count, fp16OfReal);
    case Dtype::Bf16:
        return store(from, to, count, bf16OfReal);
    default:
        store(from, to, count, [dtype](float real) { return static_cast<std::uint8_t>(bitsOfReal(real, dtype)); });
    }
}

// Of two 4-bit elements, the first is in the low half of the byte.
void decodeNibbles(Array& array, long long at, Bytes from, long long count, long long skipped) {
    for (long long index = 0; index < count; ++index) {
        const long long place = skipped + index;
        const int bits = (from.data[place / 2] >> (place % 2 * 4)) & 0xf;
        if (isFloat(array.dtype))
            array.reals[at + index] = valuesOf(array.dtype)[bits];
        else
            array.integers[at + index] = wrapped(bits, array.dtype);
        array.origins[at + index] = from.origins[place / 2];
    }
}

void encodeNibbles(const Array& array, long long at, Bytes to, long long count, long long skipped) {
    for (long long index = 0; index < count; ++index) {
        const long long place = skipped + index;
        const long long bits =
            isFloat(array.dtype) ? bitsOfReal(array.reals[at + index], array.dtype) : array.integers[at + index];
        const long long shift = place % 2 * 4;
        std::uint8_t& byte = to.data[place / 2];
        byte = static_cast<std::uint8_t>((byte & ~(0xf << shift)) | (bits & 0xf) << shift);
        // A byte has one origin. Its first element sets it, and its second can only raise it.
        Origin& origin = to.origins[place / 2];
        origin = std::max(array.origins[at + index], shift == 0 ? Origin{0} : origin);
    }
}

long long wrappedReal(double value, Dtype dtype, Rounding rounding) {
    if (!std::isfinite(value) || dtype == Dtype::Bool)
        return saturated(value, dtype, rounding);
    const double whole = std::abs(roundedToWhole(value, rounding));
    const auto low = static_cast<std::uint64_t>(whole < 0x1p64 ? whole : std::fmod(whole, 0x1p64));
    return wrapped(static_cast<long long>(value < 0 ? -low : low), dtype);
}

long long saturatedInteger(long long value, Dtype from, Dtype to) {
    const bool fits = wrapped(value, to) == value && (value >= 0 || isUnsigned(from) == isUnsigned(to));
    return fits ? value : saturated(realOfInteger(value, from), to, Rounding::TowardZero);
}

} // namespace

Array::Array(Dtype type, long long rowCount, long long columnCount)
    : dtype(type), rows(rowCount), columns(columnCount), reals(isFloat(type) ? size() : 0),
      integers(isFloat(type) ? 0 : size()), origins(size()) {}

void Array::decode(long long at, Bytes from, long long count, long long skipped) {
    if (count <= 0)
        return;
    if (bitsOf(dtype) == 4)
        return decodeNibbles(*this, at, from, count, skipped);
    withWord(dtype, [&]<typename Word>(Word) {
        const Bytes first = from + skipped * static_cast<long long>(sizeof(Word));
        mergeOrigins<sizeof(Word)>(first.origins, &origins[at], count);
        const auto widen = [](auto word) { return static_cast<long long>(word); };
        if (isFloat(dtype))
            decodeReals(dtype, first.data, &reals[at], count);
        else if (isUnsigned(dtype))
            load<Word>(first.data, &integers[at], count, widen);
        else
            load<std::make_signed_t<Word>>(first.data, &integers[at], count, widen);
    });
}

void Array::encode(long long at, Bytes to, long long count, long long skipped) const {
    if (count <= 0)
        return;
    if (bitsOf(dtype) == 4)
        return encodeNibbles(*this, at, to, count, skipped);
    withWord(dtype, [&]<typename Word>(Word) {
        const Bytes first = to + skipped * static_cast<long long>(sizeof(Word));
        spreadOrigins<sizeof(Word)>(&origins[at], first.origins, count);
        if (isFloat(dtype))
            encodeReals(dtype, &reals[at], first.data, count);
        else
            store(&integers[at], first.data, count, [](long long value) { return static_cast<Word>(value); });
    });
}

Array converted(const Array& array, Dtype dtype, Rounding rounding, bool saturates) {
    Array result(dtype, array.rows, array.columns);
    std::copy_n(array.origins.data(), array.size(), result.origins.data());
    if (isFloat(array.dtype) && isFloat(dtype)) {
        std::copy_n(array.reals.data(), array.size(), result.reals.data());
        roundReals(result.reals, dtype, rounding, saturates);
    } else if (isFloat(array.dtype)) {
        std::ranges::transform(array.reals, result.integers.begin(), [=](float value) {
            return saturates ? saturated(value, dtype, rounding) : wrappedReal(value, dtype, rounding);
        });
    } else if (isFloat(dtype)) {
        std::ranges::transform(array.integers, result.reals.begin(), [&](long long value) {
            return roundedReal(realOfInteger(value, array.dtype), dtype, rounding, saturates);
        });
    } else {
        std::ranges::transform(array.integers, result.integers.begin(), [&](long long value) {
            return saturates ? saturatedInteger(value, array.dtype, dtype) : wrapped(value, dtype);
        });
    }
    return result;
}

} // namespace kshelf::run
