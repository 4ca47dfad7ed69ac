#include "core/run/model/grid.h"

#include "core/base/phrase.h"

#include <algorithm>
#include <cstring>

namespace kshelf::run {
namespace {

/// In floating point, which cannot overflow.
bool isAddressable(const Grid& grid) {
    const Layout& layout = grid.layout;
    if (std::min({grid.start, grid.firstLine, grid.firstIndex, layout.lineStride, layout.panelStride}) < 0)
        return false;
    const auto real = [](long long value) { return static_cast<double>(value); };
    const double line = real(grid.firstLine) + real(grid.lines);
    const double index = real(grid.firstIndex) + real(grid.length);
    const double last = real(grid.start) + line * (real(layout.lineStride) + real(layout.bandStride)) +
                        index * (real(layout.panelStride) + 1);
    return std::max(line, index) < real(Layout::uncut) && last < 0x1p56;
}

/// Calls `visit` with runs, counted in elements, for the lines from `line` on, which lie in one band.
template <typename Visit>
void visitBand(const Grid& grid, long long line, long long lines, const Visit& visit) {
    const Layout& layout = grid.layout;
    const long long end = grid.firstIndex + grid.length;
    for (long long index = grid.firstIndex; index < end;) {
        const long long begin = grid.start + layout.ofLine(line) + layout.along(index);
        const long long length = std::min(end - index, layout.width - index % layout.width);
        if (length == layout.width && length == layout.lineStride) {
            const long long panels = (end - index) / length;
            visit(Runs{begin, lines * length, panels, layout.panelStride});
            index += panels * length;
        } else {
            visit(Runs{begin, length, lines, layout.lineStride});
            index += length;
        }
    }
}

template <typename View>
Grid openedIn(Step& step, const View& view, Grid grid, Access kind) {
    if (grid.isEmpty())
        return grid;
    if (!isAddressable(grid))
        step.halt(Fault::OutOfBounds, phrase("`{}` reaches outside any memory.", step.operation().name));
    const long long bits = bitsOf(grid.dtype);
    const auto access = [&](Runs runs) {
        if (runs.count == 1 || runs.stride <= runs.length)
            runs = {runs.begin, (runs.count - 1) * runs.stride + runs.length};
        if (runs.stride * bits % 8 != 0)
            step.lacks("stride % 2 == 1");
        const long long begin = runs.begin * bits / 8;
        const long long end = ((runs.begin + runs.length) * bits + 7) / 8;
        grid.memory = step.access(view, {begin, end - begin, runs.count, runs.stride * bits / 8}, kind) + -begin;
    };
    const long long end = grid.firstLine + grid.lines;
    for (long long line = grid.firstLine; line < end;) {
        const long long lines = std::min(end - line, grid.layout.height - line % grid.layout.height);
        visitBand(grid, line, lines, access);
        line += lines;
    }
    return grid;
}

long long placeOfLine(const Grid& grid, long long line) {
    return grid.start + grid.layout.ofLine(grid.firstLine + line);
}

long long placeAlong(const Grid& grid, long long index) {
    return grid.layout.along(grid.firstIndex + index);
}

/// An element's place is the sum of one number for its line and one for its index.
struct Places {
    std::vector<long long> ofLines;
    std::vector<long long> along;

    explicit Places(const Grid& grid) : ofLines(grid.lines), along(grid.length) {
        for (long long line = 0; line < grid.lines; ++line)
            ofLines[line] = placeOfLine(grid, line);
        for (long long index = 0; index < grid.length; ++index)
            along[index] = placeAlong(grid, index);
    }
};

template <int Bits>
void copyElement(Bytes to, long long at, Bytes from, long long place) {
    if constexpr (Bits == 4) {
        const int bits = (from.data[place / 2] >> (place % 2 * 4)) & 0xf;
        const long long shift = at % 2 * 4;
        to.data[at / 2] = static_cast<std::uint8_t>((to.data[at / 2] & ~(0xf << shift)) | bits << shift);
        // A byte has one origin. Its first element sets it, and its second can only raise it.
        to.origins[at / 2] = std::max(from.origins[place / 2], shift == 0 ? Origin{0} : to.origins[at / 2]);
    } else {
        constexpr long long size = Bits / 8;
        std::memmove(to.data + at * size, from.data + place * size, size);
        std::memmove(to.origins + at * size, from.origins + place * size, size);
    }
}

template <int Bits>
void copyElements(const Grid& to, const Grid& from) {
    const Places targets(to);
    Places sources(from);
    if (to.layout.isByColumn != from.layout.isByColumn)
        std::swap(sources.ofLines, sources.along);
    const Bytes target = to.memory;
    const Bytes source = from.memory;
    const long long* const along = targets.along.data();
    const long long* const sourceAlong = sources.along.data();
    const long long length = to.length;
    for (long long line = 0; line < to.lines; ++line) {
        const long long at = targets.ofLines[line];
        const long long place = sources.ofLines[line];
        for (long long index = 0; index < length; ++index)
            copyElement<Bits>(target, at + along[index], source, place + sourceAlong[index]);
    }
}

void copyBytes(std::uint8_t* to, const std::uint8_t* from, long long count) {
    // A fractal's line has one of these sizes, and a known size needs no call.
    if (count == 32 || count == 64) {
        constexpr long long vector = 16;
        for (long long done = 0; done < count; done += 2 * vector) {
            std::memmove(to + done, from + done, vector);
            std::memmove(to + done + vector, from + done + vector, vector);
        }
    } else {
        std::memmove(to, from, count);
    }
}

void copyPieces(const Grid& to, const Grid& from) {
    struct Piece {
        long long to;
        long long from;
        long long bytes;
    };
    const long long size = bitsOf(to.dtype) / 8;
    const auto leftInPanel = [](const Grid& grid, long long index) {
        return grid.layout.width - (grid.firstIndex + index) % grid.layout.width;
    };
    std::vector<Piece> pieces;
    for (long long index = 0; index < to.length;) {
        const long long count = std::min({to.length - index, leftInPanel(to, index), leftInPanel(from, index)});
        pieces.push_back({placeAlong(to, index) * size, placeAlong(from, index) * size, count * size});
        index += count;
    }
    // Panels lie a power of two apart, so going across them line by line would evict each from the cache.
    constexpr long long together = 8;
    std::array<std::pair<Bytes, Bytes>, together> starts;
    for (long long first = 0; first < to.lines; first += together) {
        const std::span lines(starts.data(), std::min(together, to.lines - first));
        for (long long line = first; auto& start : lines) {
            start = {to.memory + placeOfLine(to, line) * size, from.memory + placeOfLine(from, line) * size};
            ++line;
        }
        for (const Piece piece : pieces) {
            for (const auto& [target, source] : lines) {
                copyBytes(target.data + piece.to, source.data + piece.from, piece.bytes);
                copyBytes(target.origins + piece.to, source.origins + piece.from, piece.bytes);
            }
        }
    }
}

/// An array converts whole rows at a time, so any other layout goes through these.
class PlainRows final {
public:
    explicit PlainRows(const Grid& like)
        : m_data((like.lines * like.length * bitsOf(like.dtype) + 7) / 8),
          m_origins(m_data.size()), m_grid{.dtype = like.dtype,
                                           .layout = {.lineStride = like.columns()},
                                           .lines = like.rows(),
                                           .length = like.columns(),
                                           .memory = {m_data.data(), m_origins.data()}} {}

    const Grid& grid() const { return m_grid; }

private:
    Elements<std::uint8_t> m_data;
    Elements<Origin> m_origins;
    Grid m_grid;
};

bool hasPlainRows(const Grid& grid) {
    return !grid.layout.isByColumn && grid.layout.width == Layout::uncut;
}

/// Calls `visit` with the number, the count and the place of the elements of each run of plain rows.
template <typename Visit>
void visitRows(const Grid& grid, const Visit& visit) {
    const long long rows = grid.layout.lineStride == grid.length ? grid.lines : 1;
    for (long long row = 0; row < grid.lines; row += rows)
        visit(row * grid.length, rows * grid.length, placeOfLine(grid, row) + grid.firstIndex);
}

} // namespace

Grid opened(Step& step, const TileView& tile, Grid grid, Access kind) {
    return openedIn(step, tile, grid, kind);
}

Grid opened(Step& step, const TensorView& tensor, Grid grid, Access kind) {
    return openedIn(step, tensor, grid, kind);
}

void copyGrid(const Grid& to, const Grid& from) {
    if (to.isEmpty())
        return;
    const int bits = bitsOf(to.dtype);
    if (bits == 4)
        copyElements<4>(to, from);
    else if (to.layout.isByColumn == from.layout.isByColumn)
        copyPieces(to, from);
    else if (bits == 8)
        copyElements<8>(to, from);
    else if (bits == 16)
        copyElements<16>(to, from);
    else if (bits == 32)
        copyElements<32>(to, from);
    else
        copyElements<64>(to, from);
}

Array readGrid(const Grid& grid) {
    if (grid.isEmpty())
        return {grid.dtype, std::max(grid.rows(), 0LL), std::max(grid.columns(), 0LL)};
    Array array(grid.dtype, grid.rows(), grid.columns());
    if (hasPlainRows(grid)) {
        visitRows(grid,
                  [&](long long at, long long count, long long place) { array.decode(at, grid.memory, count, place); });
    } else {
        const PlainRows plain(grid);
        copyGrid(plain.grid(), grid);
        array.decode(0, plain.grid().memory, array.size());
    }
    return array;
}

void writeGrid(const Grid& grid, const Array& array) {
    if (grid.isEmpty())
        return;
    if (hasPlainRows(grid)) {
        visitRows(grid,
                  [&](long long at, long long count, long long place) { array.encode(at, grid.memory, count, place); });
    } else {
        const PlainRows plain(grid);
        array.encode(0, plain.grid().memory, array.size());
        copyGrid(grid, plain.grid());
    }
}

} // namespace kshelf::run
