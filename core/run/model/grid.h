// A window of elements in a memory, in any layout: the one form that tiles and tensors share.
#pragma once

#include "core/run/model/step.h"

namespace kshelf::run {

/// Where each element lies. A line is a row, or with `isByColumn` a column. Panels cut across the lines, `width`
/// elements wide, and bands group them, `height` lines high. Strides count elements.
struct Layout {
    static constexpr long long uncut = 1LL << 40;

    bool isByColumn = false;
    long long lineStride = 0;
    long long width = uncut;
    long long panelStride = 0;
    long long height = uncut;
    long long bandStride = 0;

    long long ofLine(long long line) const { return line / height * bandStride + line % height * lineStride; }
    long long along(long long index) const { return index / width * panelStride + index % width; }
};

struct Grid {
    Dtype dtype = Dtype::Fp32;
    Layout layout;
    long long start = 0; ///< Elements from the view's address to the first of line 0.
    long long firstLine = 0;
    long long firstIndex = 0;
    long long lines = 0;
    long long length = 0;
    Bytes memory; ///< At the view's address, once the grid is opened.

    long long rows() const { return layout.isByColumn ? length : lines; }
    long long columns() const { return layout.isByColumn ? lines : length; }
    bool isEmpty() const { return lines <= 0 || length <= 0; }
};

/// Accesses just the grid's bytes, so that the functions below may touch them.
Grid opened(Step& step, const TileView& tile, Grid grid, Access kind);
Grid opened(Step& step, const TensorView& tensor, Grid grid, Access kind);

/// Bytes and origins, as they are. Both have the same rows and columns, and dtypes of one width.
void copyGrid(const Grid& to, const Grid& from);
Array readGrid(const Grid& grid);
/// The array has the grid's dtype, rows and columns.
void writeGrid(const Grid& grid, const Array& array);

} // namespace kshelf::run
