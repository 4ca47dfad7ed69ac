#include "core/run/session/host_tensor.h"

#include "core/base/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

namespace kshelf::run {

std::string shapeText(const Shape& shape) {
    return shape.empty() ? "()" : fmt::to_string(fmt::join(shape, "x"));
}

std::optional<Shape> parseShape(std::string_view text) {
    Shape shape;
    for (const std::string_view digits : split(text, 'x')) {
        const char* const end = digits.data() + digits.size();
        const auto read = std::from_chars(digits.data(), end, shape.emplace_back());
        if (read.ec != std::errc() || read.ptr != end || shape.back() < 1)
            return std::nullopt;
    }
    return shape.empty() ? std::nullopt : std::optional(shape);
}

std::string indexText(const Shape& shape, long long at) {
    Shape index(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0; at /= shape[axis])
        index[axis] = at % shape[axis];
    return fmt::to_string(fmt::join(index, ", "));
}

long long elementsOf(const Shape& shape) {
    constexpr long long most = 1LL << 50;
    long long count = 1;
    for (const long long extent : shape)
        count = extent > 0 && count > most / extent ? most : count * extent;
    return count;
}

long long bytesOf(Dtype dtype, const Shape& shape) {
    return (elementsOf(shape) * bitsOf(dtype) + 7) / 8;
}

HostTensor::HostTensor(Dtype dtype, Shape shape)
    : m_dtype(dtype), m_shape(std::move(shape)), m_byteCount(bytesOf(dtype, m_shape)),
      m_bytes(zeroedBytes(m_byteCount)) {}

Array HostTensor::pieceAt(long long first) const {
    Array values(m_dtype, 1, std::min(piece, size() - first));
    Elements<Origin> origins(bytesOf(m_dtype, {values.size()}), 0);
    values.decode(0, {m_bytes.get() + bytesOf(m_dtype, {first}), origins.data()}, values.size());
    return values;
}

void HostTensor::setPiece(long long first, const Array& values) {
    Elements<Origin> origins(bytesOf(m_dtype, {values.size()}), 0);
    values.encode(0, {m_bytes.get() + bytesOf(m_dtype, {first}), origins.data()}, values.size());
}

HostTensor HostTensor::as(Dtype dtype) const {
    HostTensor result(dtype, m_shape);
    for (long long first = 0; first < size(); first += piece)
        result.setPiece(first, converted(pieceAt(first), dtype));
    return result;
}

} // namespace kshelf::run
