#include "core/run/engine/views.h"

#include "core/base/phrase.h"
#include "core/run/engine/frame.h"
#include "core/run/engine/halt.h"

#include <algorithm>

namespace kshelf::run {

long long advanced(long long base, long long count, long long stride) {
    // Far beyond any memory, and small enough that an operation may still scale it by a width.
    constexpr long long farthest = 1LL << 48;
    long long sum = 0;
    if (__builtin_mul_overflow(count, stride, &sum) || __builtin_add_overflow(sum, base, &sum) || sum > farthest ||
        sum < -farthest)
        throw Halt{Fault::OutOfBounds, phrase("An offset of {} is beyond every memory.", count)};
    return sum;
}

std::vector<long long> stridesOf(const std::vector<long long>& shape) {
    std::vector<long long> strides(shape.size());
    long long stride = 1;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        strides[axis] = stride;
        if (shape[axis] < 0 || __builtin_mul_overflow(stride, shape[axis], &stride))
            throw Halt{Fault::OutOfBounds, phrase("No tensor has an extent of {}.", shape[axis])};
    }
    return strides;
}

Operand pointerPast(const TensorView& pointer, long long elements) {
    if (bitsOf(pointer.dtype) < 8)
        throw Halt{Fault::NotModelled, phrase("A pointer to {} cannot be advanced.", nameOf(pointer.dtype))};
    return std::make_shared<const TensorView>(
        TensorView{.parameter = pointer.parameter,
                   .dtype = pointer.dtype,
                   .address = advanced(pointer.address, elements, bitsOf(pointer.dtype) / 8)});
}

TileView partOf(TileView view, long long row, long long column, long long rows, long long columns) {
    if (row < 0 || column < 0 || rows < 0 || columns < 0 || row > view.rows - view.firstRow ||
        column > view.columns - view.firstColumn)
        throw Halt{Fault::OutOfBounds, phrase("A slice of {}x{} at row {}, column {} is outside a tile of {}x{}.", rows,
                                              columns, row, column, view.rows, view.columns)};
    view.firstRow += row;
    view.firstColumn += column;
    view.validRows = std::max(0LL, std::min(rows, view.validRows - row));
    view.validColumns = std::max(0LL, std::min(columns, view.validColumns - column));
    view.window = Frame::fixedWindow;
    return view;
}

} // namespace kshelf::run
