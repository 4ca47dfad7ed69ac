// The events that `jit(pipeline=)` puts around each stage, for the groups that have `fwd_ids` or `bwd_ids`.
#pragma once

#include "core/ir/ir.h"

#include <set>

namespace kshelf::run {

/// One pipe's part in passing a group between the cube core and the vector cores.
struct Handover {
    std::size_t tile = 0;
    ir::Pipe pipe = ir::Pipe::Scalar;
    std::set<ir::Pipe> otherPipes; ///< Those on which the other kind of core uses the group.
    bool sets = false;             ///< After the stage. Otherwise it waits, before the stage.
    bool isForward = false;        ///< The group is full. Otherwise it is free again.
};

/// For one stage, as one kind of core runs it. Throws a `Halt` if the compiler would add events of another sort.
std::vector<Handover> handoversOf(const ir::Function& function, std::size_t stage, ir::Section section);

} // namespace kshelf::run
