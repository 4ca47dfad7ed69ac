// A tensor whose memory we own, as a launch's caller would.
#pragma once

#include "core/run/dry_run.h"
#include "core/run/model/zeroed_bytes.h"

namespace kshelf::run {

using Shape = std::vector<long long>;

/// "64x512".
std::string shapeText(const Shape& shape);
/// The reverse. Nothing unless every extent is a whole number above 0.
std::optional<Shape> parseShape(std::string_view text);
/// "3, 17", for an element that is counted flat.
std::string indexText(const Shape& shape, long long at);
/// It stops growing far above any memory, so it never overflows.
long long elementsOf(const Shape& shape);
long long bytesOf(Dtype dtype, const Shape& shape);

class HostTensor final {
public:
    /// How many elements to take at a time. It is even, so no two pieces share a byte.
    static constexpr long long piece = 1 << 14;

    /// All zero bytes. Elements of four bits lie two to a byte.
    HostTensor(Dtype dtype, Shape shape);

    Dtype dtype() const { return m_dtype; }
    const Shape& shape() const { return m_shape; }
    long long size() const { return elementsOf(m_shape); }
    std::span<std::uint8_t> bytes() const { return {m_bytes.get(), m_byteCount}; }

    /// The piece that starts at element `first`, a multiple of `piece`, as one row.
    Array pieceAt(long long first) const;
    void setPiece(long long first, const Array& values);
    /// Rounded to the nearest.
    HostTensor as(Dtype dtype) const;

private:
    Dtype m_dtype;
    Shape m_shape;
    std::size_t m_byteCount;
    ZeroedBytes m_bytes;
};

} // namespace kshelf::run
