#include "core/deliver/adapt/padding.h"

#include "core/anatomy/traversal.h"
#include "core/base/phrase.h"
#include "core/checks/kernel/analysis/operands.h"
#include "core/deliver/adapt/retype.h"
#include "core/ir/print.h"
#include "core/ir/target.h"
#include "core/kernel/dtype.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf::adapt {
namespace {

using Tiles = std::vector<const ir::Tile*>;

long long elementsInBlock(const ir::Tile& tile) {
    return ir::alignmentOf(ir::Space::Ub) * 8 / std::max(dtypeBits(tile.dtype), 1);
}

bool hasBecomeShort(const ir::Tile& tile, const ir::Tile& before) {
    const auto fillsBlocks = [](const ir::Tile& each) {
        return each.shape[0] * each.shape[1] % elementsInBlock(each) == 0;
    };
    return tile.space == ir::Space::Ub && dtypeBits(tile.dtype) > 0 && tile.shape.size() == 2 &&
           before.shape.size() == 2 && std::ranges::count(before.shape, 1) == 1 && fillsBlocks(before) &&
           std::ranges::count(tile.shape, 1) > 0 && !fillsBlocks(tile);
}

bool isOperandOf(const ir::Function& function, const ir::Tile* tile, std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(function.operations, [&](const ir::Operation& operation) {
        return isOneOf(operation.name, names) &&
               std::ranges::any_of(operation.arguments, [&](const ir::Argument& each) {
                   return std::ranges::count(checks::tilesOf(function, each.value), tile) > 0;
               });
    });
}

/// For the tiles of one `TileType(...)`. Empty if it cannot be padded.
Edits paddingOf(const Draft& draft, const python::Call& type, const Tiles& tiles, std::size_t axis) {
    const auto countOperandsOf = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::count_if(tiles,
                                     [&](const ir::Tile* tile) { return isOperandOf(draft.function(), tile, names); });
    };
    const python::Expr* shape = python::argumentOf(type, 0, "shape");
    const auto* extents = shape != nullptr ? shape->as<python::Collection>() : nullptr;
    const auto narrowed = countOperandsOf({"set_validshape"});
    // These two count their offsets in declared shapes.
    if (extents == nullptr || extents->items.size() != 2 || countOperandsOf({"load_tile", "store_tile"}) > 0 ||
        (narrowed > 0 && narrowed < std::ssize(tiles)))
        return {};
    const python::Expr* extent = extents->items[axis];
    const long long block = elementsInBlock(*tiles.front());
    const std::string length =
        extent->is<python::Name>() ? draft.textOf(extent->span) : '(' + draft.textOf(extent->span) + ')';
    Edits edits{{extent->span, fmt::format("({0} + {1}) // {2} * {2}", length, block - 1, block)}};
    if (narrowed > 0)
        return edits;
    const ir::Value given = ir::typeField(*tiles.front(), "valid_shape");
    if (const python::Expr* valid = python::argumentOf(type, 3, "valid_shape"); valid == nullptr) {
        const std::size_t end = type.keywords.empty() ? type.arguments.back()->span.end : type.keywords.back().span.end;
        edits.push_back({{end, end}, ", valid_shape=" + draft.textOf(shape->span)});
    } else if (given == nullptr || given->asIntegers() == checks::Shape{-1, -1}) {
        edits.push_back({valid->span, draft.textOf(shape->span)});
    }
    return edits;
}

/// Every value but those of the tiles' declarations. They differ if the code reads a tile's declared shape.
Strings valuesBesideTiles(const ir::Function& function) {
    Strings values;
    const auto add = [&](ir::Value value) { values.push_back(value != nullptr ? ir::print(function, value) : ""); };
    for (const ir::Operation& operation : function.operations) {
        if (!isOneOf(operation.name, {"TileType", "make_tile", "make_tile_group"}))
            std::ranges::for_each(operation.arguments, add, &ir::Argument::value);
    }
    for (const ir::Variable& variable : function.variables)
        std::ranges::for_each(variable.sources, add);
    forEachStatement(function.body, [&](const ir::Statement& statement) { add(statement.condition); });
    return values;
}

} // namespace

Result<Draft> padded(const Draft& draft, const ir::Function& original, Strings& remarks) {
    const ir::Function& function = draft.function();
    if (function.tiles.size() != original.tiles.size())
        return draft;
    std::map<const python::Call*, Tiles> tilesByType;
    for (const ir::Tile& tile : function.tiles)
        tilesByType[typeCallOf(draft, tile)].push_back(&tile);
    const auto before = [&](const ir::Tile* tile) -> const ir::Tile& {
        return original.tiles[tile - function.tiles.data()];
    };
    Edits edits;
    Strings names;
    for (const auto& [type, tiles] : tilesByType) {
        if (type == nullptr ||
            !std::ranges::all_of(tiles, [&](const ir::Tile* tile) { return hasBecomeShort(*tile, before(tile)); }))
            continue;
        const Edits own = paddingOf(draft, *type, tiles, before(tiles.front()).shape[0] == 1 ? 1 : 0);
        edits.insert(edits.end(), own.begin(), own.end());
        for (const ir::Tile* tile : own.empty() ? Tiles() : tiles)
            names.push_back(tile->name);
    }
    if (edits.empty())
        return draft;
    auto next = draft.rewritten(std::move(edits));
    if (!next || valuesBesideTiles(next->function()) != valuesBesideTiles(function))
        return draft;
    std::ranges::sort(names);
    remarks.push_back(
        phrase("Declared longer than it is valid, to fill whole 32-byte blocks: `{}`.", boost::join(names, "`, `")));
    return next;
}

} // namespace kshelf::adapt
