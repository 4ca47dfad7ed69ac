#include "core/base/algorithms.h"
#include "core/base/phrase.h"
#include "core/checks/tiles/tile_subject.h"

#include <algorithm>
#include <set>

namespace kshelf {
namespace {

bool touches(const Buffers& buffers, std::size_t tile) {
    return std::binary_search(buffers.begin(), buffers.end(), Buffer{true, tile});
}

std::set<std::size_t> aliasedTiles(const MemoryMap& memory) {
    std::set<std::size_t> tiles;
    for (const SpaceMap& map : memory) {
        for (const Region& region : map.regions) {
            if (region.relation == Region::Relation::Alias)
                tiles.insert({region.tile, map.regions[region.other].tile});
        }
    }
    return tiles;
}

void examine(const TileSubject& subject, std::size_t index, Outcome& outcome) {
    const auto& operations = subject.anatomy.operations;
    std::set<Pipe> tried;
    for (const Operation& writer : operations) {
        if (!touches(writer.writes, index) || !tried.insert(writer.pipe).second)
            continue;
        const Operation* reader = findIf(operations, [&](const Operation& other) {
            return other.pipe != writer.pipe && touches(other.reads, index);
        });
        if (reader == nullptr)
            continue;
        const Tile& tile = subject.anatomy.tiles[index];
        outcome.report(
            subject.path, tile.line, tile.column,
            phrase(
                "`{}` has no mutex id, and `{}` has no manual sync. Pipe {} writes it on line {}, and pipe {} reads it on line {}.",
                tile.name, subject.kernel, pipeName(writer.pipe), writer.line, pipeName(reader->pipe), reader->line));
        return;
    }
}

void run(const TileSubject& subject, Outcome& outcome) {
    const Anatomy& anatomy = subject.anatomy;
    if (!anatomy.followedAll) {
        if (outcome.skipped.empty())
            outcome.skipped = phrase("Code that cannot be followed may sync; the first is in `{}` of {}.",
                                     subject.kernel, subject.path);
        return;
    }
    outcome.examined += anatomy.tiles.size();
    if (!anatomy.manualSync.empty())
        return;
    const std::set<std::size_t> aliased = aliasedTiles(subject.memory);
    for (std::size_t index = 0; index < anatomy.tiles.size(); ++index) {
        if (!anatomy.tiles[index].hasMutex && !anatomy.tiles[index].handoff && !aliased.contains(index))
            examine(subject, index, outcome);
    }
}

} // namespace

Check<TileSubject> unguardedTile() {
    return {
        {.name = "unguarded-tile",
         .severity = Severity::Warning,
         .summary = phrase("One pipe writes a tile and another reads it, and nothing orders the two."),
         .reason = phrase(
             "Pipes run side by side. `auto_mutex` guards only groups that have mutex ids, so without manual sync the reader may see the tile before it is written."),
         .remedy = phrase(
             "Declare it with `pl.make_tile_group` and `mutex_ids`, or put `sync_src` and `sync_dst` between the two.")},
        run};
}

} // namespace kshelf
