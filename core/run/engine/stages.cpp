#include "core/run/engine/stages.h"

#include "core/base/phrase.h"
#include "core/ir/buffers.h"
#include "core/ir/queries.h"
#include "core/run/engine/halt.h"

#include <algorithm>

namespace kshelf::run {
namespace {

bool hasIds(const ir::Function& function, const ir::Tile& tile, bool isForward) {
    return function.operations[tile.declaration].find(isForward ? "fwd_ids" : "bwd_ids") != nullptr;
}

bool isShared(const ir::Function& function, const ir::Tile& tile) {
    return hasIds(function, tile, true) || hasIds(function, tile, false);
}

bool overlap(const ir::Tile& a, const ir::Tile& b) {
    return a.space == b.space && std::ranges::any_of(a.slotList, [&](const ir::Slot& one) {
               return std::ranges::any_of(b.slotList, [&](const ir::Slot& other) {
                   return *one.address < *other.address + *b.bytes && *other.address < *one.address + *a.bytes;
               });
           });
}

bool isWithin(const ir::Function& function, const ir::Operation& operation, std::size_t stage) {
    auto call = operation.call;
    while (call && *call != stage)
        call = function.calls[*call].parent;
    return call.has_value();
}

struct Uses {
    std::set<ir::Pipe> inStage;
    std::set<ir::Pipe> ofOtherKind;
    std::optional<ir::Section> producer; ///< The first to write it.
};

Uses usesOf(const ir::Function& function, std::size_t tile, std::size_t stage, ir::Section section) {
    Uses uses;
    for (const ir::Operation& operation : function.operations) {
        for (const ir::Argument& argument : operation.arguments) {
            const bool writes = ir::writes(argument.role);
            if (!operation.pipe || (!writes && !ir::reads(argument.role)) ||
                !std::ranges::binary_search(ir::referentsOf(function, argument.value).buffers, ir::Buffer{true, tile}))
                continue;
            if (writes && !uses.producer)
                uses.producer = operation.section;
            if (operation.section != section)
                uses.ofOtherKind.insert(*operation.pipe);
            else if (isWithin(function, operation, stage))
                uses.inStage.insert(*operation.pipe);
        }
    }
    return uses;
}

} // namespace

std::vector<Handover> handoversOf(const ir::Function& function, std::size_t stage, ir::Section section) {
    std::vector<Handover> handovers;
    for (std::size_t index = 0; ir::isPipelined(function) && index < function.tiles.size(); ++index) {
        const ir::Tile& tile = function.tiles[index];
        if (!isShared(function, tile))
            continue;
        for (const ir::Tile& other : function.tiles) {
            if (&other != &tile && isShared(function, other) && overlap(tile, other))
                throw Halt{Fault::NotModelled, phrase("The model lacks the events for `{}` and `{}`, two groups of a "
                                                      "pipeline that share bytes.",
                                                      tile.name, other.name)};
        }
        const Uses uses = usesOf(function, index, stage, section);
        for (const ir::Pipe pipe : uses.inStage) {
            for (const bool sets : {false, true}) {
                if (const bool isForward = sets == (uses.producer == section); hasIds(function, tile, isForward))
                    handovers.push_back({index, pipe, uses.ofOtherKind, sets, isForward});
            }
        }
    }
    return handovers;
}

} // namespace kshelf::run
