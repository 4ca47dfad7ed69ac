// A kernel as one kind of core runs it: a flat list, so that a core can stop anywhere and go on later.
#pragma once

#include "core/run/engine/stages.h"
#include "core/run/operations/operations.h"

namespace kshelf::run {

struct Instruction {
    enum class Kind {
        Operation,
        Sync,       ///< An operation that orders pipes or cores.
        Await,      ///< The second half of `sync_all`, after this core has arrived.
        Handover,   ///< An event around a stage.
        VectorCall, ///< A vector or SIMT function, up to `target`. Pipe V runs it as one piece.
        Assign,
        Jump,
        JumpUnless,
        LoopStart, ///< Goes to `target` if the loop has no round.
        LoopNext,  ///< Goes to `target` if it has another.
        ThreadBarrier,
        WarpOperation, ///< The lanes of a warp that reach it together run it together.
        Raise,
    };

    Kind kind = Kind::Operation;
    const ir::Statement* statement = nullptr;
    std::size_t target = 0;
    const Perform* perform = nullptr;     ///< Null for an operation that is not modelled.
    std::vector<std::size_t> counters;    ///< The variables that count the loops around it, outermost first.
    std::vector<std::size_t> lockedTiles; ///< The arguments whose mutex ids `auto_mutex` takes, if they have any.
    std::optional<Handover> handover;
};

using Program = std::vector<Instruction>;

Program compile(const ir::Function& function, ir::Section section);

} // namespace kshelf::run
