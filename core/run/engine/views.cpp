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

TileView reinterpreted(TileView view, Dtype dtype, long long rows, long long columns, std::string_view layout) {
    // A slice of whole columns of fractals starts where that of a DN tile would.
    const bool isStrip = view.layout == "NZ" && view.firstRow == 0 && view.firstColumn % 16 == 0 &&
                         (view.space == ir::Space::L0C || view.firstColumn * bitsOf(view.dtype) % 256 == 0);
    if (view.layout != "ND" && view.layout != "DN" && !isStrip && (view.firstRow != 0 || view.firstColumn != 0))
        throw Halt{Fault::NotModelled, phrase("This slice starts inside a fractal, and cannot be reinterpreted.")};
    const long long first = view.layout == "ND" ? advanced(view.firstColumn, view.firstRow, view.columns)
                                                : advanced(view.firstRow, view.firstColumn, view.rows);
    const long long skipped = advanced(first, view.offset, 1) * bitsOf(view.dtype) / 8;
    const long long needed = rows < 1 || columns < 1 ? 0 : (advanced(0, rows, columns) * bitsOf(dtype) + 7) / 8;
    if (needed == 0 || skipped < 0 || needed > view.bytes - skipped)
        throw Halt{Fault::OutOfBounds, phrase("A view of {}x{} {} does not fit in the {} bytes that the tile has.",
                                              rows, columns, nameOf(dtype), view.bytes - skipped)};
    view.address += skipped;
    view.bytes -= skipped;
    view.dtype = dtype;
    view.layout = layout;
    view.rows = view.validRows = rows;
    view.columns = view.validColumns = columns;
    view.firstRow = view.firstColumn = view.offset = 0;
    return view;
}

} // namespace kshelf::run
