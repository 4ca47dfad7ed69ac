#pragma once

#include "core/kernel/anatomy/anatomy.h"

namespace kshelf::folding {

/// What a call of the dialect does, from `resources/data/tile-operations.json`.
struct OperationRoles {
    enum class Kind { Compute, Move, WithoutData, Sync };
    Kind kind = Kind::Compute;
    std::string letters = "W";

    /// 'W', 'R', 'B' (both) or 'S' (scratch).
    char at(std::size_t position) const { return position < letters.size() ? letters[position] : 'R'; }
    char of(std::string_view keyword) const;
};

/// `name` is "add", "system.bar_all", ...; `withDim` says whether the call has `dim=`.
const OperationRoles& rolesOf(std::string_view name, bool withDim);
Pipe pipeOf(std::string_view name, Space from, Space to);

} // namespace kshelf::folding
