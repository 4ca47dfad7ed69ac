// Questions that both the rules and the dry run ask of the IR.
#pragma once

#include "core/ir/ir.h"

namespace kshelf::ir {

/// The member of an enum that the argument names, `otherwise` if it is not given, and empty if it does not fold.
std::string_view optionOf(const Operation& operation, std::string_view parameter, std::string_view otherwise = {});
/// A field of the tile's `TileType`. Null if it is not given.
Value typeField(const Tile& tile, std::string_view name);
bool reads(Role role);
bool writes(Role role);
/// It takes part in the accumulator's handshake between pipes M and FIX.
bool isPhased(const Operation& operation);
/// The kernel has `jit(pipeline=)`, so the compiler adds cross-core events.
bool isPipelined(const Function& function);
/// Even an empty section makes the launch start that kind of core.
bool hasSection(const Function& function, Section section);

} // namespace kshelf::ir
