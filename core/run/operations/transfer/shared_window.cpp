#include "core/run/operations/transfer/shared_window.h"

#include "core/base/phrase.h"
#include "core/ir/buffers.h"
#include "core/ir/queries.h"

#include <algorithm>
#include <set>

namespace kshelf::run {
namespace {

/// The moves that a core has looked at.
struct CheckedMoves {
    std::set<std::size_t> operations;
};

bool hasDynamicWindow(const ir::Tile& tile) {
    const ir::Value declared = ir::typeField(tile, "valid_shape");
    const auto extents = declared != nullptr ? declared->asIntegers() : std::nullopt;
    return extents && std::ranges::count(*extents, -1) != 0;
}

/// Whether a core that runs this section, or with `isOther` the other kind, sets the tile's valid shape anywhere.
bool setsWindow(const ir::Function& function, std::size_t tile, ir::Section section, bool isOther) {
    return std::ranges::any_of(function.operations, [&](const ir::Operation& operation) {
        const ir::Argument* const given = operation.name == "set_validshape" ? operation.find("tile") : nullptr;
        return given != nullptr &&
               (operation.section == ir::Section::None || (operation.section != section) == isOther) &&
               std::ranges::count(ir::referentsOf(function, given->value).buffers, ir::Buffer{true, tile}) != 0;
    });
}

} // namespace

// The vendor's examples narrow the source in the producer and the shared tile in the consumer, so either will do.
// The compiler starts a dynamic valid shape as the whole tile, against the report of a fault, so this is no error.
void warnOfOneSidedWindow(Step& step, const TileView& to, const TileView& from) {
    if (!step.coreState<CheckedMoves>().operations.insert(step.operationNumber()).second)
        return;
    const ir::Function& function = step.function();
    const ir::Section producer = step.operation().section;
    if (hasDynamicWindow(function.tiles[to.tile]) && setsWindow(function, to.tile, producer, true) &&
        !setsWindow(function, to.tile, producer, false) && !setsWindow(function, from.tile, producer, false))
        step.warn(Fault::OutOfBounds,
                  phrase("`{}` has a dynamic valid shape that only the cores which read it set, so this moves the "
                         "whole tile. The knowledge base reports a device fault for such a move.",
                         function.tiles[to.tile].name),
                  phrase("Call `set_validshape` in this section too, before the move."));
}

} // namespace kshelf::run
