#include "core/run/operations/vf/buffer.h"

#include "core/base/phrase.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace kshelf::run::vf {
namespace {

/// By the tile's number, the address that the cursor started at, and whether the kernel wrote it as a sum.
using Cursors = std::map<std::tuple<std::size_t, long long, bool>, long long>;

/// The stores of this call that no barrier has followed yet.
class PendingStores final {
public:
    /// Of one block of 32 bytes. All but `bytes` is of the latest store to it.
    struct Block {
        std::uint32_t bytes = 0; ///< A bit for each.
        Store kind = Store::Plain;
        std::size_t operation = 0;
        std::size_t variable = 0;
    };

    /// A store to one of the bytes that `conflicts` accepts, or null.
    template <typename Conflicts>
    const Block* find(long long address, int length, Conflicts conflicts) const {
        const long long end = std::min(address + length, (m_first + std::ssize(m_blocks)) * blockBytes);
        for (long long block = std::max(address / blockBytes, m_first); block * blockBytes < end; ++block) {
            const Block& found = m_blocks[block - m_first];
            if ((found.bytes & bitsIn(block, address, length)) != 0 && conflicts(found))
                return &found;
        }
        return nullptr;
    }

    void add(long long address, int length, Block store) {
        const long long first = address / blockBytes;
        const long long end = (address + length + blockBytes - 1) / blockBytes;
        if (m_blocks.empty())
            m_first = first;
        if (first < m_first) {
            // Room to spare, so that stores which go downwards do not move the table each time.
            const long long lowest = std::max(std::min(first, m_first - std::ssize(m_blocks)), 0LL);
            m_blocks.insert(m_blocks.begin(), m_first - lowest, Block());
            m_first = lowest;
        }
        m_blocks.resize(std::max<std::size_t>(m_blocks.size(), end - m_first));
        for (long long block = first; block < end; ++block) {
            Block& entry = m_blocks[block - m_first];
            store.bytes = entry.bytes | bitsIn(block, address, length);
            entry = store;
        }
    }

    void remove(long long address, int length) {
        const long long end = std::min(address + length, (m_first + std::ssize(m_blocks)) * blockBytes);
        for (long long block = std::max(address / blockBytes, m_first); block * blockBytes < end; ++block)
            m_blocks[block - m_first].bytes &= ~bitsIn(block, address, length);
    }

    void clear() { m_blocks.clear(); }

private:
    static std::uint32_t bitsIn(long long block, long long address, int length) {
        const auto below = [&](long long end) {
            return (1ULL << std::clamp<long long>(end - block * blockBytes, 0, blockBytes)) - 1;
        };
        return static_cast<std::uint32_t>(below(address + length) & ~below(address));
    }

    long long m_first = 0;
    std::vector<Block> m_blocks;
};

/// In elements, from the slot's first.
long long firstOfSlice(Step& step, const TileView& tile) {
    if (tile.firstRow == 0 && tile.firstColumn == 0)
        return 0;
    if (tile.layout != "ND")
        lacksOption(step, "layout", tile.layout);
    return bytesOf(step, tile.firstRow, tile.columns) + tile.firstColumn;
}

/// The vendor's tests load whole registers from tiles whose rows are narrower than one. What faulted on a device was
/// the last of several registers along a row. The pages ask only for an aligned address, so this is no error.
void warnOfOverrun(Step& step, const TileView& tile, int excess) {
    const long long rowBytes = tile.columns * bitsOf(tile.dtype) / 8;
    if (step.operation().name == "vf.load_align" && rowBytes > registerBytes && rowBytes % registerBytes != 0)
        step.warn(Fault::OutOfBounds,
                  phrase("This load runs {} bytes past the end of `{}`, whose rows of {} bytes are no whole number of "
                         "registers. The knowledge base reports device fault 507035 for that.",
                         excess, step.function().tiles[tile.tile].name, rowBytes),
                  phrase("Round the tile's width up to a multiple of 256 bytes, and narrow it with `set_validshape`."));
}

} // namespace

long long bytesOf(Step& step, long long count, long long unit) {
    constexpr double farthest = 0x1p40;
    if (std::abs(static_cast<double>(count) * static_cast<double>(unit)) > farthest)
        step.halt(Fault::OutOfBounds, phrase("An offset of {} lies far outside UB.", count));
    return count * unit;
}

Pointer pointerOf(Step& step, std::string_view parameter) {
    const TileView& tile = step.tile(parameter);
    if (tile.space != ir::Space::Ub)
        lacksOption(step, parameter, step.function().tiles[tile.tile].name);
    return {&tile, bytesOf(step, tile.offset, widthOf(tile.dtype)) +
                       bytesOf(step, firstOfSlice(step, tile), bitsOf(tile.dtype)) / 8};
}

Pointer advance(Step& step, std::string_view parameter, long long bytes) {
    const Pointer start = pointerOf(step, parameter);
    const bool isSum = step.operation().find(parameter)->value->is(ir::Kind::Operator);
    long long& moved = step.callState<Cursors>()[{start.tile->tile, start.address(), isSum}];
    const Pointer current = start + moved;
    moved = bytesOf(step, moved + bytes, 1);
    return current;
}

void requireAligned(Step& step, Pointer pointer, int alignment) {
    if (pointer.address() % alignment != 0)
        step.halt(Fault::OutOfBounds,
                  phrase("`{}` needs an address that is a multiple of {} bytes, but byte {} of `{}` is at {}.",
                         step.operation().name, alignment, pointer.at, step.function().tiles[pointer.tile->tile].name,
                         pointer.address()));
}

void loadBytes(Step& step, Pointer from, Register& to, int first, int length) {
    // Kernels reach a neighbouring tile on purpose by starting there. What a load merely runs into is junk.
    const long long left = from.tile->bytes - from.at;
    const int inside = left > 0 && left < length ? static_cast<int>(left) : length;
    if (inside < length) {
        std::fill_n(&to.origins[first + inside], length - inside, step.undefinedHere());
        warnOfOverrun(step, *from.tile, length - inside);
    }
    const Bytes bytes = step.accessBeyond(*from.tile, {from.at, inside}, Access::Read);
    std::memcpy(&to.data[first], bytes.data, inside);
    std::memcpy(&to.origins[first], bytes.origins, inside);
    // The device keeps a load in order with a store from the same register.
    PendingStores& pending = step.callState<PendingStores>();
    const auto* const store = pending.find(
        from.address(), inside, [&](const PendingStores::Block& block) { return block.variable != to.variable; });
    if (store != nullptr)
        step.report(
            Fault::DataRace,
            phrase(
                "This loads bytes of `{}` that the vector function has just stored from another register, and with no `vf.mem_bar()` between the two it may get their old values.",
                step.function().tiles[from.tile->tile].name),
            store->operation);
    // So what follows the load also follows the store.
    pending.remove(from.address(), inside);
}

void storeBytes(Step& step, Pointer to, const Register& from, int first, int length, Store kind) {
    if (length == 0)
        return;
    const Bytes bytes = step.access(*to.tile, {to.at, length}, Access::Write);
    PendingStores& pending = step.callState<PendingStores>();
    const auto* const earlier = pending.find(to.address(), length, [&](const PendingStores::Block& block) {
        return kind == Store::Scatter || block.kind == Store::Scatter || block.variable != from.variable;
    });
    // The order of two stores of the same value does not matter.
    if (earlier != nullptr && std::memcmp(bytes.data, &from.data[first], length) != 0) {
        step.report(
            Fault::DataRace,
            phrase(
                "This stores to bytes of `{}` that the vector function has just stored to, and with no `vf.mem_bar()` between the two either value may stay.",
                step.function().tiles[to.tile->tile].name),
            earlier->operation);
        // Go on as if the barrier were there, or the next lanes would be blamed on this store.
        pending.clear();
    }
    std::memcpy(bytes.data, &from.data[first], length);
    std::memcpy(bytes.origins, &from.origins[first], length);
    pending.add(to.address(), length, {.kind = kind, .operation = step.operationNumber(), .variable = from.variable});
}

void memoryBarrier(Step& step) {
    // Each of these waits for the stores. The manual's own example reloads after `VST_VST`.
    const std::string_view mode = step.option("mode", "VST_VLD");
    if (mode == "VST_VLD" || mode == "VST_VST" || mode == "VV_ALL")
        step.callState<PendingStores>().clear();
}

} // namespace kshelf::run::vf
