// Memory that starts as zeros, and costs nothing until it is written.
#pragma once

#include <cstdint>
#include <memory>

namespace kshelf::run {

struct ReleaseBytes {
    void* mapping = nullptr; ///< Null if the bytes are from the heap.
    std::size_t mapped = 0;

    void operator()(std::uint8_t* bytes) const;
};

using ZeroedBytes = std::unique_ptr<std::uint8_t, ReleaseBytes>;

/// Never null: it throws `std::bad_alloc`.
ZeroedBytes zeroedBytes(std::size_t size);

} // namespace kshelf::run
