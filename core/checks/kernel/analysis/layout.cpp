#include "core/checks/kernel/analysis/layout.h"

#include "core/checks/kernel/analysis/operands.h"

#include <algorithm>
#include <numeric>

namespace kshelf::checks {
namespace {

using namespace ir;

constexpr std::size_t mostSharers = 256;

std::optional<long long> dataBytesOf(const Tile& tile) {
    const auto bits = dtypeBits(tile.dtype);
    if (!bits || tile.shape.empty())
        return std::nullopt;
    constexpr long long largest = 1LL << 30;
    long long elements = 1;
    for (const long long extent : tile.shape) {
        if (extent <= 0 || extent > largest || elements * extent > largest)
            return std::nullopt;
        elements *= extent;
    }
    return (elements * *bits + 7) / 8;
}

std::vector<bool> narrowedTiles(const Function& function) {
    std::vector<bool> isNarrowed(function.tiles.size());
    for (std::size_t index = 0; index < function.tiles.size(); ++index) {
        const Value window = typeField(function.tiles[index], "valid_shape");
        const auto extents = window != nullptr ? window->asIntegers() : std::nullopt;
        isNarrowed[index] = window != nullptr && extents != function.tiles[index].shape && extents != Shape{-1, -1};
    }
    for (const Operation& operation : function.operations) {
        const Argument* narrowed = operation.name == "set_validshape" ? operation.find("tile") : nullptr;
        const Argument* window = narrowed != nullptr ? operation.find("shape") : nullptr;
        if (window == nullptr)
            continue;
        for (const Tile* tile : tilesOf(function, narrowed->value)) {
            if (window->value->asIntegers() != tile->shape)
                isNarrowed[tile - function.tiles.data()] = true;
        }
    }
    return isNarrowed;
}

/// False if it gave up.
bool findSharers(const Function& function, std::vector<SlotPlace>& places) {
    const auto spaceAt = [&](std::size_t index) { return function.tiles[places[index].tile].space; };
    std::vector<std::size_t> order(places.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t index) { return !places[index].isPlaced; });
    std::ranges::sort(order, {}, [&](std::size_t index) { return std::pair(spaceAt(index), places[index].begin); });
    for (auto low = order.begin(); low != order.end(); ++low) {
        for (auto high = low + 1;
             high != order.end() && spaceAt(*high) == spaceAt(*low) && places[*high].begin < places[*low].end; ++high) {
            if (places[*low].sharers.size() > mostSharers)
                return false;
            places[*low].sharers.push_back(*high);
            places[*high].sharers.push_back(*low);
        }
    }
    return true;
}

} // namespace

Layout::Layout(const Function& function) : isNarrowed(narrowedTiles(function)) {
    for (std::size_t index = 0; index < function.tiles.size(); ++index) {
        const Tile& tile = function.tiles[index];
        const auto bytes = dataBytesOf(tile);
        firstPlace.push_back(places.size());
        for (std::size_t slot = 0; slot < std::max<std::size_t>(tile.slotList.size(), 1); ++slot) {
            const auto address = tile.slotList.empty() ? std::nullopt : tile.slotList[slot].address;
            const bool isPlaced = address && tile.space != Space::Unknown;
            places.push_back(
                {index, slot, isPlaced, address.value_or(0), address.value_or(0) + bytes.value_or(1), {places.size()}});
            if ((!isPlaced || !bytes) && !isOpen(tile.space))
                openSpaces.push_back(tile.space);
        }
    }
    firstPlace.push_back(places.size());
    isTooCrowded = !findSharers(function, places);
}

bool Layout::isOpen(Space space) const {
    return std::ranges::any_of(openSpaces, [&](Space open) { return open == space || open == Space::Unknown; });
}

} // namespace kshelf::checks
