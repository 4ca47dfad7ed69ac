#include "core/run/operations/transfer/tensor_window.h"

#include "core/base/phrase.h"

#include <fmt/format.h>

#include <algorithm>

namespace kshelf::run {
namespace {

/// The tensor's axes along which the tile's rows and its columns are counted. A vector has none for the rows.
struct Axes {
    long long row = 0;
    long long column = 0;
};

/// It stops at a number that no memory reaches.
long long product(long long left, long long right) {
    long long result = 0;
    return __builtin_mul_overflow(left, right, &result) ? Layout::uncut
                                                        : std::clamp(result, -Layout::uncut, Layout::uncut);
}

/// Such a tensor ends in an axis of 2, which holds the scales of two neighbouring groups.
bool takesScales(const TileView& tile) {
    return tile.dtype == Dtype::Fp8e8m0 && (tile.layout == "ZZ" || tile.layout == "NN");
}

Axes axesOf(Step& step, const TensorView& tensor, const TileView& tile) {
    const long long rank = std::ssize(tensor.shape) - (takesScales(tile) ? 1 : 0);
    if (rank < 1 || tensor.strides.size() != tensor.shape.size() ||
        (takesScales(tile) && (rank < 2 || tensor.shape.back() != 2)))
        step.lacks(fmt::format("shape=[{}]", fmt::join(tensor.shape, ", ")));
    std::vector<long long> order = step.integers("order");
    if (order.empty())
        order = step.integers("tile_dims");
    Axes axes{rank - 2, rank - 1};
    if (!order.empty()) {
        if (order.size() != 2 || order[0] == order[1] || std::ranges::min(order) < 0 || std::ranges::max(order) >= rank)
            step.lacks(fmt::format("order=[{}]", fmt::join(order, ", ")));
        axes = {order[0], order[1]};
    }
    if (step.integer("is_transpose", 0) != 0)
        std::swap(axes.row, axes.column);
    if (axes.column < 0 || (axes.row < 0 && tile.validRows > 1))
        step.lacks(fmt::format("shape=[{}]", tensor.shape[0]));
    return axes;
}

std::vector<long long> offsetsOf(Step& step, const TensorView& tensor, const TileView& tile, Axes axes) {
    const bool countsTiles = step.find("tile_offsets") != nullptr;
    std::vector<long long> offsets = step.integers(countsTiles ? "tile_offsets" : "offsets");
    if (offsets.size() != tensor.shape.size())
        step.lacks(fmt::format("offsets=[{}]", fmt::join(offsets, ", ")));
    if (!countsTiles)
        return offsets;
    // The pages scale each axis by the tile's extent along it. The back end scales the first by the rows.
    if (axes.row > axes.column && tile.rows != tile.columns && (offsets[axes.row] != 0 || offsets[axes.column] != 0))
        step.lacks(fmt::format("order=[{}, {}], shape=[{}, {}]", axes.row, axes.column, tile.rows, tile.columns));
    if (axes.row >= 0)
        offsets[axes.row] = product(offsets[axes.row], tile.rows);
    offsets[axes.column] = product(offsets[axes.column], tile.columns);
    return offsets;
}

/// A window that leaves a row goes on in the next one, so its bytes alone do not show the mistake.
void requireInside(Step& step, const TensorView& tensor, const TileView& tile, Axes axes,
                   const std::vector<long long>& offsets) {
    std::vector<long long> extents(offsets.size(), 1);
    if (axes.row >= 0)
        extents[axes.row] = tile.validRows;
    extents[axes.column] = tile.validColumns;
    const auto halve = [&](long long axis) { extents[axis] -= extents[axis] / 2; };
    if (takesScales(tile))
        halve(tile.layout == "ZZ" ? axes.column : axes.row);
    else if (bitsOf(tensor.dtype) == 4)
        halve(std::max(axes.row, axes.column));
    for (std::size_t axis = 0; axis < offsets.size(); ++axis) {
        if (offsets[axis] < 0 || offsets[axis] > tensor.shape[axis] ||
            extents[axis] > tensor.shape[axis] - offsets[axis])
            step.halt(Fault::OutOfBounds,
                      phrase("A window of [{}] at [{}] leaves `{}`, whose shape is [{}], along axis {}.",
                             fmt::to_string(fmt::join(extents, ", ")), fmt::to_string(fmt::join(offsets, ", ")),
                             step.function().parameters[tensor.parameter].name,
                             fmt::to_string(fmt::join(tensor.shape, ", ")), axis));
    }
}

Layout plainLayout(Step& step, const TensorView& tensor, const TileView& tile, Axes axes) {
    const auto [rowStep, columnStep] =
        tensor.steps.value_or(std::array{axes.row < 0 ? 0 : tensor.strides[axes.row], tensor.strides[axes.column]});
    // The back end moves a tile of one column as one line.
    const bool isByColumn = axes.row > axes.column || tile.columns == 1;
    const long long lineStep = isByColumn ? columnStep : rowStep;
    const long long elementStep = isByColumn ? rowStep : columnStep;
    // The pages say that any strides are honoured, but the device takes each line to be contiguous.
    if (lineStep < 0 || (elementStep != 1 && (isByColumn ? tile.validRows : tile.validColumns) > 1))
        step.lacks(fmt::format("stride=[{}, {}]", rowStep, columnStep));
    return {.isByColumn = isByColumn, .lineStride = lineStep};
}

Layout scaleLayout(const TensorView& tensor, const TileView& tile, Axes axes) {
    const bool isByColumn = tile.layout == "NN";
    const long long pairStep = tensor.strides[isByColumn ? axes.row : axes.column];
    return {.isByColumn = isByColumn,
            .lineStride = tensor.strides[isByColumn ? axes.column : axes.row],
            .width = pairStep == 2 ? Layout::uncut : 2,
            .panelStride = pairStep};
}

Layout fractalLayout(Step& step, const TensorView& tensor, Axes axes, long long start) {
    if (tensor.shape.size() != 2 || axes.row != 0 || start != 0 || bitsOf(tensor.dtype) < 8)
        step.lacks("layout=NZ");
    const long long width = 256 / bitsOf(tensor.dtype);
    return {.lineStride = width, .width = width, .panelStride = product(tensor.shape[0], width)};
}

} // namespace

Grid openTensor(Step& step, const TensorView& tensor, const TileView& tile, Access kind) {
    const Axes axes = axesOf(step, tensor, tile);
    const std::vector<long long> offsets = offsetsOf(step, tensor, tile, axes);
    Grid grid{.dtype = tensor.dtype};
    if (tile.validRows <= 0 || tile.validColumns <= 0)
        return grid;
    if (!tensor.hasOwnStrides && !tensor.steps)
        requireInside(step, tensor, tile, axes, offsets);
    for (std::size_t axis = 0; axis < offsets.size(); ++axis)
        grid.start += product(offsets[axis], tensor.strides[axis]);
    // The shape and the offsets of a 4-bit tensor count bytes, though its steps count elements.
    if (bitsOf(tensor.dtype) == 4)
        grid.start *= 2;

    if (tensor.layout == "NZ")
        grid.layout = fractalLayout(step, tensor, axes, grid.start);
    else if (tensor.layout != "ND")
        step.lacks(fmt::format("layout={}", tensor.layout));
    else
        grid.layout = takesScales(tile) ? scaleLayout(tensor, tile, axes) : plainLayout(step, tensor, tile, axes);
    grid.lines = grid.layout.isByColumn ? tile.validColumns : tile.validRows;
    grid.length = grid.layout.isByColumn ? tile.validRows : tile.validColumns;
    return opened(step, tensor, grid, kind);
}

} // namespace kshelf::run
