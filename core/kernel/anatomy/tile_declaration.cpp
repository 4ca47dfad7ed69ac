#include "core/kernel/anatomy/tile_declaration.h"

#include "core/base/algorithms.h"
#include "core/base/phrase.h"
#include "core/kernel/anatomy/arithmetic.h"
#include "core/kernel/anatomy/knobs.h"
#include "core/kernel/dtype.h"

#include <map>

namespace kshelf::folding {
namespace {

using Kind = Value::Kind;

/// Far above the 32 mutex ids that bound a real group.
constexpr long long mostSlots = 256;

Space spaceOf(const Value& value) {
    static const std::map<std::string_view, Space> spaces{{"Vec", Space::Ub},
                                                          {"Mat", Space::L1},
                                                          {"Left", Space::L0A},
                                                          {"Right", Space::L0B},
                                                          {"Acc", Space::L0C},
                                                          {"Bias", Space::Bias},
                                                          {"Scaling", Space::Scaling},
                                                          {"ScaleLeft", Space::ScaleLeft},
                                                          {"ScaleRight", Space::ScaleRight}};
    const auto found = spaces.find(std::string_view(value.text).substr(value.text.rfind('.') + 1));
    return contains(value.text, "MemorySpace.") && found != spaces.end() ? found->second : Space::Unknown;
}

std::optional<long long> bytesOf(const Tile& tile) {
    const int bits = dtypeBits(tile.dtype);
    Value bytes = bits > 0 && !tile.shape.empty() ? Value::of((bits + 7) / 8) : Value();
    for (const long long size : tile.shape)
        bytes = applyBinary("*", bytes, Value::of(size));
    return bytes.asInteger();
}

void readType(const Call& call, const Value& type, Tile& tile) {
    // A keyword of the call wins over the type's field.
    const auto part = [&](std::string_view keyword, std::size_t index) -> const Value& {
        const Value* given = call.find(keyword);
        return given != nullptr ? *given : type.is(Kind::TileType) ? type.item(index) : unknownValue();
    };
    tile.shape = part("shape", 0).asIntegers().value_or(std::vector<long long>());
    if (anyOf(tile.shape, [](long long size) { return size <= 0; }))
        tile.shape.clear();
    tile.dtype = dtypeOf(part("dtype", 1));
    tile.space = spaceOf(part("target_memory", 2));
    tile.bytes = bytesOf(tile);
}

void readSlots(const Call& call, Tile& tile) {
    const Value* mutexes = call.find("mutex_ids");
    const Value& addresses = call.get("addrs");
    tile.hasMutex = mutexes != nullptr && mutexes->truth().value_or(true);
    tile.handoff = call.find("fwd_ids") != nullptr || call.find("bwd_ids") != nullptr;

    long long count = call.get("depth").asInteger().value_or(0);
    if (addresses.is(Kind::List))
        count = static_cast<long long>(addresses.items().size());
    else if (tile.hasMutex && mutexes->is(Kind::List))
        count = static_cast<long long>(mutexes->items().size());

    Value address = addresses;
    for (long long index = 0; count <= mostSlots && index < count; ++index) {
        const Value& ids = call.get("mutex_ids").item(index);
        tile.slotList.push_back(
            {.address = (addresses.is(Kind::List) ? addresses.item(index) : address).asInteger(),
             .mutexIds =
                 (ids.is(Kind::List) ? ids : Value::list({ids})).asIntegers().value_or(std::vector<long long>())});
        address = applyBinary("+", address, tile.bytes ? Value::of(*tile.bytes) : Value());
    }
}

Strings unfoldedParts(const Call& call, const Tile& tile, bool isGroup) {
    Strings parts;
    if (tile.space == Space::Unknown)
        parts.push_back(phrase("The memory space of this tile is not known."));
    if (!tile.bytes && call.find("size") != nullptr)
        parts.push_back(phrase("The size of this tile does not fold to a positive integer."));
    else if (!tile.bytes && !tile.shape.empty() && tile.dtype.empty())
        parts.push_back(phrase("The dtype of this tile is not known."));
    else if (!tile.bytes)
        parts.push_back(phrase("The shape of this tile does not fold to positive integers."));
    if (tile.slotList.empty())
        parts.push_back(phrase("The number of slots in this group is not known."));
    else if (!tile.slotList.front().address ||
             (tile.bytes && anyOf(tile.slotList, [](const Slot& slot) { return !slot.address; }))) {
        const std::string_view written = python::keywordArgument(call.node, isGroup ? "addrs" : "addr").text;
        parts.push_back(written.empty()
                            ? phrase("This tile is given no address.")
                            : phrase("The address `{}` does not fold to a constant.", shorten(squeeze(written), 60)));
    }
    if (tile.hasMutex && anyOf(tile.slotList, [](const Slot& slot) { return slot.mutexIds.empty(); }))
        parts.push_back(phrase("The mutex ids of this group do not fold to constants."));
    return parts;
}

} // namespace

Value tileTypeOf(const Call& call) {
    const Value* space = call.find("target_memory", 2);
    return Value::compound(Kind::TileType, {call.get("shape", 0), call.get("dtype", 1),
                                            space != nullptr ? *space : Value::named(Kind::Word, "MemorySpace.Vec")});
}

Declaration declarationOf(const Call& call, bool isGroup) {
    Declaration declaration{.marks = unknownFrom(call.all()).marks};
    Tile& tile = declaration.tile;
    readType(call, call.get(isGroup ? "type" : "tile_type", 0), tile);
    if (const Value* size = call.find("size"))
        tile.bytes = size->integer > 0 ? size->asInteger() : std::nullopt;
    if (isGroup)
        readSlots(call, tile);
    else
        tile.slotList.push_back({.address = call.get("addr").asInteger()});
    declaration.unfolded = unfoldedParts(call, tile, isGroup);
    return declaration;
}

} // namespace kshelf::folding
