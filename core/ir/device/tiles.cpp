#include "core/ir/device/tiles.h"

#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/ir/api_names.h"
#include "core/ir/arithmetic.h"
#include "core/ir/names.h"

#include <algorithm>
#include <array>

namespace kshelf::ir {
namespace {

using Integers = std::vector<long long>;

/// Far above the 32 mutex ids that bound a real group.
constexpr long long mostSlots = 256;

std::optional<long long> integerOf(Value value) {
    return value != nullptr ? value->asInteger() : std::nullopt;
}

Integers integersOf(Value value) {
    if (const auto one = integerOf(value))
        return {*one};
    return value != nullptr ? value->asIntegers().value_or(Integers()) : Integers();
}

std::optional<long long> bytesOf(const Tile& tile) {
    // A 4-bit element takes a whole byte in the one version of the API and half in the other: this is the larger.
    const auto bits = dtypeBits(tile.dtype);
    std::optional<long long> bytes = bits && !tile.shape.empty() ? std::optional((*bits + 7LL) / 8) : std::nullopt;
    for (const long long size : tile.shape)
        bytes = bytes ? foldIntegers(Operator::Multiply, *bytes, size) : bytes;
    return bytes;
}

void readType(const Arguments& arguments, Tile& tile) {
    // A keyword of the call wins over the type's field.
    const auto part = [&](std::string_view name) {
        const Value given = arguments.find(name);
        return given != nullptr || tile.type == nullptr ? given : tile.type->field(name);
    };
    tile.shape = integersOf(part("shape"));
    if (std::ranges::any_of(tile.shape, [](long long size) { return size <= 0; }))
        tile.shape.clear();
    if (const Value dtype = part("dtype"))
        tile.dtype = dtypeOf(dtype);
    constexpr std::string_view prefix = "MemorySpace.";
    const Value space = part("target_memory");
    if (const std::string word = space != nullptr ? dslWord(space->text) : ""; word.starts_with(prefix))
        tile.space = spaceCalled(std::string_view(word).substr(prefix.size()));
    tile.bytes = bytesOf(tile);
    if (const Value size = arguments.find("size"))
        tile.bytes = integerOf(size) > 0 ? integerOf(size) : std::nullopt;
}

void readSlots(const Arguments& arguments, Tile& tile) {
    const Value mutexes = arguments.find("mutex_ids");
    const Value addresses = arguments.find("addrs");
    tile.hasMutex = mutexes != nullptr && truthOf(mutexes).value_or(true);
    tile.picksMutexIds = tile.hasMutex && mutexes->is(Kind::Text) && mutexes->text == "auto";
    const bool listsAddresses = addresses != nullptr && addresses->is(Kind::List);
    const bool listsMutexes = tile.hasMutex && mutexes->is(Kind::List);
    const long long count = listsAddresses ? std::ssize(addresses->items)
                            : listsMutexes ? std::ssize(mutexes->items)
                                           : integerOf(arguments.find("depth")).value_or(0);
    std::optional<long long> next = integerOf(addresses);
    for (long long index = 0; count <= mostSlots && index < count; ++index) {
        Slot& slot = tile.slotList.emplace_back(Slot{listsAddresses ? addresses->items[index]->asInteger() : next});
        if (listsMutexes && index < std::ssize(mutexes->items))
            slot.mutexIds = integersOf(mutexes->items[index]);
        next = next && tile.bytes ? foldIntegers(Operator::Add, *next, *tile.bytes) : std::nullopt;
    }
}

std::string whyUnplaced(const Arguments& arguments, const Tile& tile, std::string_view source) {
    const auto written = std::ranges::find(arguments.list, tile.isGroup ? "addrs" : "addr", &Argument::keyword);
    return written == arguments.list.end() ? phrase("This tile is given no address.")
                                           : phrase("The address `{}` does not fold to a constant.",
                                                    shorten(squeeze(written->span.in(source)), 60));
}

std::vector<std::string> unfoldedParts(const Arguments& arguments, const Tile& tile, std::string_view source) {
    std::vector<std::string> parts;
    if (tile.space == Space::Unknown)
        parts.push_back(phrase("The memory space of this tile is not known."));
    if (!tile.bytes && arguments.find("size") != nullptr)
        parts.push_back(phrase("The size of this tile does not fold to a positive integer."));
    else if (!tile.bytes && !tile.shape.empty() && tile.dtype.empty())
        parts.push_back(phrase("The dtype of this tile is not known."));
    else if (!tile.bytes)
        parts.push_back(phrase("The shape of this tile does not fold to positive integers."));
    const auto isUnplaced = [](const Slot& slot) { return !slot.address; };
    if (tile.slotList.empty())
        parts.push_back(phrase("The number of slots in this group is not known."));
    else if (isUnplaced(tile.slotList.front()) || (tile.bytes && std::ranges::any_of(tile.slotList, isUnplaced)))
        parts.push_back(whyUnplaced(arguments, tile, source));
    if (tile.hasMutex && !tile.picksMutexIds &&
        std::ranges::any_of(tile.slotList, [](const Slot& slot) { return slot.mutexIds.empty(); }))
        parts.push_back(phrase("The mutex ids of this group do not fold to constants."));
    return parts;
}

} // namespace

Value tileTypeOf(Evaluator& evaluator, const Arguments& arguments) {
    static constexpr std::array<std::string_view, 8> fields{"shape",  "dtype",   "target_memory", "valid_shape",
                                                            "layout", "fractal", "pad",           "compact"};
    Values items;
    std::vector<std::string_view> names;
    for (std::size_t position = 0; position < fields.size(); ++position) {
        Value value = arguments.find(fields.at(position), position);
        if (value == nullptr && fields.at(position) == "target_memory" && arguments.rest == nullptr)
            value = evaluator.terms().name(dslName("MemorySpace.Vec"));
        if (value == nullptr)
            continue;
        items.push_back(evaluator.freeze(value));
        names.push_back(fields.at(position));
    }
    return evaluator.make(
        {.kind = Kind::Record, .text = "TileType", .items = items, .names = names, .span = arguments.span},
        arguments.span);
}

TileDeclaration declareTile(const Arguments& arguments, bool isGroup, std::string_view source) {
    Tile tile{.type = arguments.find(isGroup ? "type" : "tile_type", 0), .isGroup = isGroup};
    readType(arguments, tile);
    if (isGroup)
        readSlots(arguments, tile);
    else
        tile.slotList.push_back({integerOf(arguments.find("addr"))});
    std::vector<std::string> unfolded = unfoldedParts(arguments, tile, source);
    return {std::move(tile), std::move(unfolded)};
}

} // namespace kshelf::ir
