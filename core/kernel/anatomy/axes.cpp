#include "core/kernel/anatomy/axes.h"

#include "core/base/algorithms.h"

#include <numeric>

namespace kshelf::folding {
namespace {

/// How one item of a list argument is written, together with the dimensions that its value came from.
std::string spellingOf(const Call& call, std::string_view keyword, std::size_t position, std::size_t item) {
    const auto positional = python::positionalArguments(call.node);
    const python::Node& list =
        position < positional.size() ? *positional[position] : python::keywordArgument(call.node, keyword);
    const Value& value = call.get(keyword, position).item(item);
    if (value.is(Value::Kind::Integer))
        return std::to_string(value.integer);
    return (list.is("list") || list.is("tuple") ? squeeze(list.at(item).text)
                                                : std::string(list.text) + std::to_string(item)) +
           '@' + value.marks.extents.to_string();
}

} // namespace

void Axes::setValidShape(const Call& call) {
    for (const Buffer& tile : call.get("tile", 0).buffers) {
        for (std::size_t axis = 0; tile.isTile && axis < call.get("shape", 1).items().size(); ++axis)
            m_validShapes[{tile.index, axis}] = spellingOf(call, "shape", 1, axis);
    }
}

void Axes::access(const Anatomy& anatomy, std::string_view name, const Call& call) {
    const bool loads = name.starts_with("load");
    const Value& tensor = loads ? call.get("src_tensor", 1) : call.get("dst_tensor", 0);
    const Value& tile = loads ? call.get("dst_tile", 0) : call.get("src_tile", 1);
    const std::string_view offsets = name.ends_with("_tile") ? "tile_offsets" : "offsets";
    if (tensor.buffers.size() != 1 || tensor.buffers[0].isTile)
        return;
    const Port& port = anatomy.ports[tensor.buffers[0].index];
    const bool isOneTile = tile.buffers.size() == 1 && tile.buffers[0].isTile && tile.text.empty();
    const std::vector<long long> shape =
        isOneTile ? anatomy.tiles[tile.buffers[0].index].shape : std::vector<long long>();
    std::vector<long long> order(shape.size());
    std::iota(order.begin(), order.end(),
              static_cast<long long>(port.shape.size()) - static_cast<long long>(shape.size()));
    if (const Value* given = call.find("order"))
        order = given->asIntegers().value_or(std::vector<long long>());
    const bool isClear = !shape.empty() && order.size() == shape.size() && std::is_sorted(order.begin(), order.end()) &&
                         tensor.text.empty() && isOneOf(port.layout, {"", "ND"}) &&
                         call.get(offsets, 2).items().size() == port.shape.size();
    for (std::size_t axis = 0; axis < port.shape.size(); ++axis) {
        Walk& walk = m_walks[{tensor.buffers[0].index, axis}];
        walk.isClear = walk.isClear && isClear;
        if (!isClear)
            continue;
        const std::size_t along = std::find(order.begin(), order.end(), static_cast<long long>(axis)) - order.begin();
        const bool moves = !call.get(offsets, 2).item(axis).is(Value::Kind::Integer);
        const auto valid = m_validShapes.find({tile.buffers[0].index, along});
        walk.step = along < shape.size() ? shape[along] : 1;
        walk.isTiled = walk.isTiled || moves;
        // At a fixed offset, only the valid shape ties the tile to the tensor's size.
        walk.accesses.insert(join({std::string(offsets), spellingOf(call, offsets, 2, axis), std::to_string(walk.step),
                                   moves                          ? ""
                                   : valid != m_validShapes.end() ? valid->second
                                                                  : "axis " + std::to_string(axis)},
                                  "|"));
    }
}

void Axes::settle(Anatomy& anatomy) const {
    std::map<std::set<std::string>, int> numbers;
    for (const auto& [axis, walk] : m_walks) {
        Dimension& dimension = anatomy.ports[axis.first].shape[axis.second];
        if (!walk.isClear || dimension.kind == Dimension::Kind::Fixed || !anatomy.followedAll)
            continue;
        dimension.walk = numbers.emplace(walk.accesses, numbers.size() + 1).first->second;
        dimension.step = walk.step;
        dimension.isTiled = walk.isTiled;
    }
}

} // namespace kshelf::folding
