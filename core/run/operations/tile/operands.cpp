#include "core/run/operations/tile/operands.h"

#include <algorithm>

namespace kshelf::run::tile {

TileView window(const TileView& tile, long long rows, long long columns) {
    return windowOf(tile, 0, 0, rows, columns);
}

TileView retyped(TileView tile, Dtype dtype) {
    for (long long* extent : {&tile.columns, &tile.firstColumn, &tile.validColumns})
        *extent = *extent * bitsOf(tile.dtype) / bitsOf(dtype);
    tile.dtype = dtype;
    return tile;
}

TileView asBits(const TileView& tile) {
    for (const Dtype dtype : {Dtype::Uint4, Dtype::Uint8, Dtype::Uint16, Dtype::Uint32}) {
        if (bitsOf(dtype) == bitsOf(tile.dtype))
            return retyped(tile, dtype);
    }
    return retyped(tile, Dtype::Uint64);
}

TileView flattened(const TileView& tile) {
    TileView flat = tile;
    flat.layout = "ND";
    flat.rows = 1;
    flat.columns = tile.rows * tile.columns;
    flat.firstRow = 0;
    flat.firstColumn = tile.layout == "DN" ? tile.firstColumn * tile.rows + tile.firstRow
                                           : tile.firstRow * tile.columns + tile.firstColumn;
    return window(flat, 1, flat.columns - flat.firstColumn);
}

void requireDtype(Step& step, std::string_view parameter, bool isModelled) {
    if (!isModelled)
        step.lacks(std::string(parameter).append(": ").append(nameOf(step.tile(parameter).dtype)));
}

void lacksOption(Step& step, std::string_view parameter, long long value) {
    step.lacks(std::string(parameter).append("=").append(std::to_string(value)));
}

Array readOperand(Step& step, std::string_view parameter, const TileView& like) {
    if (const auto* scalar = std::get_if<Scalar>(step.find(parameter)))
        return filled(step, window(like, 1, 1), *scalar);
    const TileView& tile = step.tile(parameter);
    requireDtype(step, parameter, tile.dtype == like.dtype);
    return readTile(step, window(tile, like.validRows, like.validColumns));
}

bool isByRow(Step& step) {
    const long long dim = step.integer("dim", 0);
    if (dim != 0 && dim != 1)
        lacksOption(step, "dim", dim);
    return dim == 0;
}

void requireWindow(Step& step, const TileView& tile) {
    constexpr long long beyondAnyMemory = 1 << 22;
    if (tile.validRows > 0 && tile.validColumns > beyondAnyMemory / tile.validRows)
        openTile(step, tile, Access::Write);
}

Array filled(Step& step, const TileView& tile, const Scalar& value) {
    requireWindow(step, tile);
    Array array(tile.dtype, tile.validRows, tile.validColumns);
    const Scalar element = value.as(tile.dtype);
    std::ranges::fill(array.reals, static_cast<float>(element.real));
    std::ranges::fill(array.integers, element.integer);
    std::ranges::fill(array.origins, value.origin);
    return array;
}

Array transposed(const Array& array) {
    return picked(array, array.columns, array.rows,
                  [pitch = array.columns](long long row, long long column) { return column * pitch + row; });
}

Array repeated(const Array& array, long long rows, long long columns) {
    return picked(array, rows, columns, [&](long long row, long long column) {
        return row % array.rows * array.columns + column % array.columns;
    });
}

Origin originOf(std::span<const Origin> origins) {
    Origin largest = 0;
    for (const Origin origin : origins)
        largest = std::max(largest, origin);
    return largest;
}

} // namespace kshelf::run::tile
