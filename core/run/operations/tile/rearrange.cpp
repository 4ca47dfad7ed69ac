#include "core/base/phrase.h"
#include "core/run/operations/tile/families.h"
#include "core/run/operations/tile/operands.h"

#include <algorithm>

namespace kshelf::run::tile {
namespace {

/// The bits of `src`, whose elements are as wide as those of `out`.
TileView sourceBits(Step& step) {
    requireDtype(step, "src", bitsOf(step.tile("src").dtype) == bitsOf(step.tile("out").dtype));
    return asBits(step.tile("src"));
}

void transpose(Step& step) {
    const long long first = step.integer("axis1", 0);
    if ((first != 0 && first != 1) || step.integer("axis2", 1) != 1 - first)
        lacksOption(step, "axis1", first);
    writeTile(step, asBits(step.tile("out")), transposed(readTile(step, sourceBits(step))));
}

/// Indices are addresses, so each must be defined. The device reads them as unsigned.
Array readIndices(Step& step, std::string_view parameter, long long rows, long long columns) {
    const TileView& tile = step.tile(parameter);
    requireDtype(step, parameter, !isFloat(tile.dtype) && bitsOf(tile.dtype) <= 32);
    Array indices = readTile(step, window(asBits(tile), rows, columns));
    step.requireDefined(originOf(indices.origins));
    return indices;
}

void requireInside(Step& step, const TileView& flat, long long index) {
    if (index >= flat.validColumns)
        step.halt(Fault::OutOfBounds,
                  phrase("An index reaches element {} of a tile that has {}.", index, flat.validColumns));
}

/// Element number `place(row, column)` of the flat source, for each element of `out`. It reads no further than it must.
template <typename Place>
void gatherFlat(Step& step, const Array& indices, Place place) {
    const TileView out = asBits(step.tile("out"));
    TileView flat = flattened(sourceBits(step));
    requireWindow(step, out);
    if (indices.size() == 0)
        return;
    long long least = place(0, 0);
    long long most = least;
    for (long long row = 0; row < out.validRows; ++row) {
        for (long long column = 0; column < out.validColumns; ++column) {
            least = std::min(least, place(row, column));
            most = std::max(most, place(row, column));
        }
    }
    requireInside(step, flat, most);
    flat.firstColumn += least;
    const Array source = readTile(step, window(flat, 1, most - least + 1));
    writeTile(step, out, picked(source, out.validRows, out.validColumns, [&](long long row, long long column) {
                  return place(row, column) - least;
              }));
}

void gatherByIndex(Step& step) {
    // The page says what these two do here, but the back end drops them.
    for (const char* option : {"cmp_mode", "offset"}) {
        if (step.integer(option, 0) != 0)
            lacksOption(step, option, step.integer(option));
    }
    const TileView& out = step.tile("out");
    const Array indices = readIndices(step, "idx", out.validRows, out.validColumns);
    if (step.find("tmp_or_cdst") != nullptr)
        spoilTile(step, step.tile("tmp_or_cdst"));
    gatherFlat(step, indices,
               [&](long long row, long long column) { return indices.integers[row * indices.columns + column]; });
}

void gatherBlocks(Step& step) {
    const TileView& out = step.tile("out");
    requireDtype(step, "out", bitsOf(out.dtype) >= 8);
    const long long width = bitsOf(out.dtype) / 8;
    const long long block = 32 / width;
    const Array offsets = readIndices(step, "offsets", out.validRows, (out.validColumns + block - 1) / block);
    for (long long index = 0; index < offsets.size(); ++index) {
        if (offsets.integers[index] % 32 != 0 && offsets.origins[index] == 0)
            step.lacks("offsets % 32 != 0");
    }
    gatherFlat(step, offsets, [&](long long row, long long column) {
        return offsets.integers[row * offsets.columns + column / block] / width + column % block;
    });
}

/// Lists the flat places of each row's elements that equal the row's key, or exceed it, and says how many bytes that
/// is.
void gatherByComparison(Step& step) {
    constexpr long long equal = 0;
    constexpr long long greater = 4;
    const long long mode = step.integer("cmp_mode");
    if (mode != equal && mode != greater)
        lacksOption(step, "cmp_mode", mode);
    const TileView& src = step.tile("src");
    requireDtype(step, "src", !isFloat(src.dtype) && (bitsOf(src.dtype) == 16 || bitsOf(src.dtype) == 32));
    requireDtype(step, "idx", isUnsigned(step.tile("idx").dtype));
    for (const char* result : {"out", "tmp_or_cdst"})
        requireDtype(step, result, !isFloat(step.tile(result).dtype) && bitsOf(step.tile(result).dtype) == 32);
    if (src.validColumns % 64 != 0) // The device compares whole registers.
        step.lacks("src.valid_shape[1] % 64 != 0");
    const long long offset = wrapped(step.integer("offset", 0), Dtype::Int32);
    const Array values = readTile(step, asBits(src));
    const Array keys = readTile(step, window(flattened(step.tile("idx")), 1, values.rows));
    spoilTile(step, step.tile("tmp"));

    TileView out = step.tile("out");
    Array sizes(step.tile("tmp_or_cdst").dtype, 1, values.rows);
    for (long long row = 0; row < values.rows; ++row, ++out.firstRow) {
        const long long first = row * values.columns;
        const Origin origin =
            std::max(keys.origins[row], originOf(std::span(values.origins).subspan(first, values.columns)));
        Array hits(out.dtype, 1, 0);
        for (long long index = first; index < first + values.columns; ++index) {
            const long long excess = values.integers[index] - wrapped(keys.integers[row], Dtype::Uint32);
            if (mode == equal ? excess == 0 : excess > 0)
                hits.integers.push_back(offset + index);
        }
        hits.columns = std::ssize(hits.integers);
        hits.origins.assign(hits.columns, origin);
        writeTile(step, out, hits);
        sizes.integers[row] = hits.columns * 4;
        sizes.origins[row] = origin;
    }
    writeTile(step, flattened(step.tile("tmp_or_cdst")), sizes);
}

/// What it keeps lies in `out` with no gap between rows.
void gatherByPattern(Step& step) {
    static constexpr std::array<std::pair<long long, long long>, 7> patterns{
        {{0, 2}, {1, 2}, {0, 4}, {1, 4}, {2, 4}, {3, 4}, {0, 1}}};
    const long long mode = step.integer("pattern_mode");
    if (mode < 1 || mode > std::ssize(patterns))
        lacksOption(step, "pattern_mode", mode);
    const long long first = patterns.at(mode - 1).first;
    const long long stride = patterns.at(mode - 1).second;
    const Array source = readTile(step, sourceBits(step));
    Array kept =
        picked(source, source.rows, (source.columns - first + stride - 1) / stride,
               [&](long long row, long long column) { return row * source.columns + first + column * stride; });
    kept.columns = kept.size();
    kept.rows = 1;
    writeTile(step, flattened(asBits(step.tile("out"))), kept);
}

/// The instruction first clears all of `out`.
void scatter(Step& step) {
    const TileView out = flattened(asBits(step.tile("out")));
    const TileView& idx = step.tile("idx");
    const Array indices = readIndices(step, "idx", idx.validRows, idx.validColumns);
    const Array source = readTile(step, window(sourceBits(step), indices.rows, indices.columns));
    Array result = filled(step, out, Scalar::ofInteger(0));
    std::vector<bool> isTaken(result.size());
    for (long long index = 0; index < indices.size(); ++index) {
        const long long place = indices.integers[index];
        requireInside(step, out, place);
        if (isTaken[place] && result.integers[place] != source.integers[index])
            step.lacks("idx[i] == idx[j]");
        isTaken[place] = true;
        result.integers[place] = source.integers[index];
        result.origins[place] = std::max(result.origins[place], source.origins[index]);
    }
    writeTile(step, out, result);
}

} // namespace

void addRearrangements(Operations& operations) {
    operations["transpose"] = transpose;
    operations["gather"] = [](Step& step) {
        if (step.find("tmp") != nullptr && step.find("tmp_or_cdst") != nullptr)
            gatherByComparison(step);
        else
            gatherByIndex(step);
    };
    operations["gatherb"] = gatherBlocks;
    operations["gathermask"] = gatherByPattern;
    operations["scatter"] = scatter;
}

} // namespace kshelf::run::tile
