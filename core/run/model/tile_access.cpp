#include "core/run/model/tile_access.h"

#include "core/base/phrase.h"

#include <algorithm>
#include <utility>

namespace kshelf::run {
namespace {

constexpr long long fractalHeight = 16;

bool isByColumn(const TileView& tile) {
    return tile.layout == "DN" || tile.layout == "ZN" || tile.layout == "NN";
}

bool hasFractals(const TileView& tile) {
    return tile.layout == "NZ" || tile.layout == "ZN" || tile.layout == "ZZ" || tile.layout == "NN";
}

/// The elements in one line of a fractal.
long long fractalWidth(const TileView& tile) {
    if (tile.space == ir::Space::L0C)
        return 16;
    const bool holdsScales = tile.dtype == Dtype::Fp8e8m0 && (tile.layout == "ZZ" || tile.layout == "NN");
    const long long usual = holdsScales ? 32 : 512;
    const long long bytes = tile.fractal > 0 ? std::min(tile.fractal, 4096LL) : usual;
    return std::max(1LL, bytes / fractalHeight * 8 / bitsOf(tile.dtype));
}

/// No sum of two such numbers overflows, and no tile is as large.
long long bounded(long long value) {
    return std::clamp(value, -Layout::uncut, Layout::uncut);
}

/// Of a tile that is laid out by row.
Layout layoutOf(const TileView& tile) {
    if (!hasFractals(tile))
        return {.lineStride = tile.columns};
    const long long width = fractalWidth(tile);
    if (tile.layout == "NZ")
        return {.lineStride = width, .width = width, .panelStride = bounded(tile.rows) * width};
    return {.lineStride = width,
            .width = width,
            .panelStride = fractalHeight * width,
            .height = fractalHeight,
            .bandStride = fractalHeight * roundedUp(tile.columns, width)};
}

void requireInside(Step& step, const TileView& tile) {
    const auto fits = [](long long first, long long count, long long size) {
        return first >= 0 && first <= size && count <= size - first;
    };
    if (tile.validRows <= 0 || tile.validColumns <= 0 ||
        (fits(tile.firstRow, tile.validRows, tile.rows) && fits(tile.firstColumn, tile.validColumns, tile.columns)))
        return;
    step.halt(Fault::OutOfBounds, phrase("A window of [{}, {}] at [{}, {}] leaves the tile `{}`, which holds [{}, {}].",
                                         tile.validRows, tile.validColumns, tile.firstRow, tile.firstColumn,
                                         step.function().tiles[tile.tile].name, tile.rows, tile.columns));
}

} // namespace

long long roundedUp(long long value, long long unit) {
    return (bounded(value) + unit - 1) / unit * unit;
}

TileView transposed(TileView tile) {
    static constexpr std::array<std::string_view, 6> pairs{"ND", "DN", "NZ", "ZN", "ZZ", "NN"};
    const auto* found = std::ranges::find(pairs, tile.layout);
    tile.layout = found == pairs.end() ? "DN" : pairs.at((found - pairs.begin()) ^ 1);
    std::swap(tile.rows, tile.columns);
    std::swap(tile.firstRow, tile.firstColumn);
    std::swap(tile.validRows, tile.validColumns);
    return tile;
}

TileView laidOut(TileView tile) {
    const int compact = std::exchange(tile.compact, 0);
    // Every transfer into L1 and out of it steps by the declared shape.
    if (compact == 0 || !hasFractals(tile) || tile.space == ir::Space::L1)
        return tile;
    const bool isTurned = isByColumn(tile);
    if (isTurned)
        tile = transposed(tile);
    const long long rows = roundedUp(bounded(tile.firstRow) + bounded(tile.validRows), fractalHeight);
    const long long columns = roundedUp(bounded(tile.firstColumn) + bounded(tile.validColumns), fractalWidth(tile));
    if (tile.layout == "ZZ")
        tile.columns = std::min(tile.columns, columns);
    else
        tile.rows = compact == 2 ? rows + 1 : std::min(tile.rows, rows);
    return isTurned ? transposed(tile) : tile;
}

TileView windowOf(const TileView& tile, long long row, long long column, long long rows, long long columns) {
    TileView part = laidOut(tile);
    part.firstRow = bounded(part.firstRow) + bounded(row);
    part.firstColumn = bounded(part.firstColumn) + bounded(column);
    part.validRows = rows;
    part.validColumns = columns;
    return part;
}

TileView wholeFractalsOf(const TileView& tile) {
    TileView whole = laidOut(tile);
    if (!hasFractals(tile))
        return whole;
    const auto grow = [](long long& count, long long unit, long long most) {
        count = std::max(count, std::min(roundedUp(count, unit), most));
    };
    const long long width = fractalWidth(tile);
    grow(whole.validRows, isByColumn(tile) ? width : fractalHeight, whole.rows - whole.firstRow);
    grow(whole.validColumns, isByColumn(tile) ? fractalHeight : width, whole.columns - whole.firstColumn);
    return whole;
}

Grid openTile(Step& step, const TileView& tile, Access kind) {
    TileView plain = laidOut(tile);
    requireInside(step, plain);
    if (isByColumn(tile))
        plain = transposed(plain);
    Grid grid{.dtype = tile.dtype,
              .layout = layoutOf(plain),
              .start = tile.offset,
              .firstLine = plain.firstRow,
              .firstIndex = plain.firstColumn,
              .lines = plain.validRows,
              .length = plain.validColumns};
    grid.layout.isByColumn = isByColumn(tile);
    return opened(step, tile, grid, kind);
}

Dtype requireValues(Step& step, Dtype dtype) {
    if (isOpaque(dtype))
        step.halt(Fault::NotModelled,
                  phrase("`{}` needs the values of {}, and the API does not say which values its bits stand for.",
                         step.operation().name, nameOf(dtype)));
    return dtype;
}

Array readTile(Step& step, const TileView& tile) {
    requireValues(step, tile.dtype);
    return readGrid(openTile(step, tile, Access::Read));
}

void writeTile(Step& step, const TileView& tile, const Array& array) {
    requireValues(step, tile.dtype);
    writeGrid(openTile(step, windowOf(tile, 0, 0, array.rows, array.columns), Access::Write), array);
}

void spoilTile(Step& step, const TileView& tile) {
    openTile(step, tile, Access::Scratch);
}

} // namespace kshelf::run
