#include "core/run/operations/transfer/fractal_history.h"

#include "core/base/phrase.h"
#include "core/run/model/tile_access.h"

#include <map>

namespace kshelf::run {
namespace {

struct LastWrite {
    std::size_t tile = 0;
    std::size_t operation = 0;
    long long bytes = 0;
    long long pitch = 0;
    bool isRead = false;
};

using History = std::map<std::pair<ir::Space, long long>, LastWrite>;

/// L1 has one layout for every valid shape.
bool hasPitch(const TileView& tile, const Grid& grid) {
    return grid.layout.width != Layout::uncut && tile.space != ir::Space::L1 && !grid.isEmpty();
}

/// The lines in a panel, or the elements in a band's line.
long long pitchOf(const Layout& layout) {
    return layout.height == Layout::uncut ? layout.panelStride / layout.width : layout.bandStride / layout.height;
}

bool dependsOnPitch(const Grid& grid) {
    return grid.layout.height == Layout::uncut ? grid.firstIndex + grid.length > grid.layout.width
                                               : grid.firstLine + grid.lines > grid.layout.height;
}

} // namespace

Grid openToWrite(Step& step, const TileView& tile) {
    const Grid grid = openTile(step, tile, Access::Write);
    if (hasPitch(tile, grid))
        step.coreState<History>()[{tile.space, tile.address}] = {tile.tile, step.operationNumber(), tile.bytes,
                                                                 pitchOf(grid.layout)};
    return grid;
}

Grid openToRead(Step& step, const TileView& tile) {
    const Grid grid = openTile(step, tile, Access::Read);
    if (!hasPitch(tile, grid))
        return grid;
    for (auto& [place, write] : step.coreState<History>()) {
        const auto [space, address] = place;
        if (space != tile.space || address >= tile.address + tile.bytes || tile.address >= address + write.bytes)
            continue;
        write.isRead = true;
        if (address == tile.address && write.tile == tile.tile && write.pitch != pitchOf(grid.layout) &&
            dependsOnPitch(grid))
            step.report(Fault::UndefinedResult,
                        phrase("`{}` was written with a fractal pitch of {}, and is read with one of {}. Give it "
                               "`compact=1`, and keep one valid shape from the write to the read.",
                               step.function().tiles[tile.tile].name, write.pitch, pitchOf(grid.layout)),
                        write.operation);
    }
    return grid;
}

std::optional<std::size_t> unreadWriterOf(Step& step, const TileView& tile) {
    const History& history = step.coreState<History>();
    const auto found = history.find({tile.space, tile.address});
    if (found == history.end() || found->second.isRead)
        return {};
    return found->second.operation;
}

TileView packed(TileView tile, long long rows, long long columns) {
    tile.validRows = rows;
    tile.validColumns = columns;
    tile.compact = std::max(tile.compact, 1);
    return laidOut(tile);
}

} // namespace kshelf::run
