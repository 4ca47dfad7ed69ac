// One element of a tile or a tensor.
#include "core/base/phrase.h"
#include "core/run/operations/transfer/transfers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace kshelf::run {
namespace {

struct Element {
    Dtype dtype;
    long long size;
    Bytes bytes;
};

[[noreturn]] void haltOutside(Step& step, long long index) {
    step.halt(Fault::OutOfBounds, phrase("Index {} reaches outside any memory.", index));
}

/// Several indices go by the declared shape, whatever the strides or the layout are.
long long flatIndex(Step& step, std::span<const long long> shape) {
    const Operand* offset = step.find("offset");
    if (offset != nullptr && std::holds_alternative<Scalar>(*offset))
        return step.integerOf(*offset);
    const std::vector<long long> indices = step.integers("offset");
    if (indices.size() == 1)
        return indices[0];
    if (indices.size() != shape.size())
        step.lacks(fmt::format("offset=[{}]", fmt::join(indices, ", ")));
    long long flat = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (__builtin_mul_overflow(flat, shape[axis], &flat) || __builtin_add_overflow(flat, indices[axis], &flat))
            haltOutside(step, indices[axis]);
    }
    return flat;
}

template <typename View>
Element elementIn(Step& step, const View& view, long long first, long long index, Access kind) {
    const long long size = bitsOf(view.dtype) / 8;
    if (size == 0)
        step.lacks(nameOf(view.dtype));
    long long begin = 0;
    if (__builtin_add_overflow(first, index, &begin) || __builtin_mul_overflow(begin, size, &begin))
        haltOutside(step, index);
    return {view.dtype, size, step.access(view, {begin, size}, kind)};
}

Element elementOf(Step& step, Access kind) {
    if (const auto* tile = std::get_if<TileView>(step.find("container"))) {
        const long long first = tile->layout == "DN" ? tile->firstColumn * tile->rows + tile->firstRow
                                                     : tile->firstRow * tile->columns + tile->firstColumn;
        return elementIn(step, *tile, first + tile->offset, flatIndex(step, std::array{tile->rows, tile->columns}),
                         kind);
    }
    const TensorView& tensor = step.tensor("container");
    return elementIn(step, tensor, 0, flatIndex(step, tensor.shape), kind);
}

void getval(Step& step) {
    const auto [dtype, size, bytes] = elementOf(step, Access::Read);
    long long bits = 0;
    std::memcpy(&bits, bytes.data, size);
    Scalar value{.dtype = dtype, .isTyped = true, .origin = *std::max_element(bytes.origins, bytes.origins + size)};
    if (isFloat(dtype))
        value.real = realOfBits(static_cast<std::uint32_t>(bits), dtype);
    else
        value.integer = wrapped(bits, dtype);
    step.yield(value);
}

void setval(Step& step) {
    const auto [dtype, size, bytes] = elementOf(step, Access::Write);
    const Scalar& given = step.scalar("value");
    const Scalar value = given.as(dtype);
    const long long bits = isFloat(dtype) ? bitsOfReal(value.real, dtype) : value.integer;
    std::memcpy(bytes.data, &bits, size);
    std::fill_n(bytes.origins, size, given.origin);
}

} // namespace

void addElementAccess(Operations& operations) {
    operations["getval"] = getval;
    operations["setval"] = setval;
}

} // namespace kshelf::run
