// The device's memories: bytes, with what is known of each.
#pragma once

#include "core/run/dry_run.h"
#include "core/run/engine/shadow.h"
#include "core/run/model/zeroed_bytes.h"

namespace kshelf::run {

/// Of a byte that nothing has written or read.
constexpr Origin untouched = 0xFF;

class Memory final {
public:
    /// On the chip. Every byte is untouched.
    explicit Memory(long long size);
    /// The caller's. Every byte is defined.
    explicit Memory(std::span<std::uint8_t> bytes);

    long long size() const { return m_size; }
    Bytes at(long long address) const { return Bytes{m_data, m_origins.get()} + address; }
    void markUntouched(long long begin, long long length) const;

    Shadow shadow;
    Shadow cacheLines;     ///< Of scalar writes to GM, which go back a line at a time.
    bool isWatched = true; ///< False if the kernel only reads it, so that nothing can race.
    bool mayBeUndefined = true;

private:
    long long m_size;
    ZeroedBytes m_own;
    std::uint8_t* m_data;
    ZeroedBytes m_origins;
};

/// Where a parameter's bytes lie.
struct Placement {
    std::shared_ptr<Memory> memory; ///< Null unless it is a tensor. Tensors that overlap have one.
    long long begin = 0;
    long long size = 0;
    bool isRead = false; ///< The kernel has code that does so.
    bool isWritten = false;
};

/// One for each parameter.
std::vector<Placement> placeTensors(const ir::Function& function, const Launch& launch);

} // namespace kshelf::run
