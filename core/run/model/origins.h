#pragma once

#include "core/run/model/array.h"

#include <cstring>
#include <span>

namespace kshelf::run {

/// Each equals the next if they are all 0. The C library compares with the widest vectors that the CPU has.
inline bool areDefined(std::span<const Origin> origins) {
    return origins.empty() ||
           (origins[0] == 0 && std::memcmp(origins.data(), origins.data() + 1, origins.size() - 1) == 0);
}

} // namespace kshelf::run
