#include "core/kernel/anatomy/extents.h"

#include "core/base/algorithms.h"
#include "core/kernel/anatomy/arithmetic.h"

#include <algorithm>
#include <numeric>

namespace kshelf::folding {
namespace {

/// The tensor axis that each axis of a tile runs along. Empty for a transposing load.
std::vector<long long> axesOf(const Call& call, std::size_t tileRank, std::size_t tensorRank) {
    std::vector<long long> axes(tileRank);
    std::iota(axes.begin(), axes.end(), static_cast<long long>(tensorRank) - static_cast<long long>(tileRank));
    if (const Value* order = call.find("order"))
        axes = order->asIntegers().value_or(std::vector<long long>());
    return axes.size() == tileRank && std::is_sorted(axes.begin(), axes.end()) ? axes : std::vector<long long>();
}

} // namespace

Marks Extents::add(const Extent& extent) {
    Marks marks;
    if (m_extents.size() < marks.extents.size()) {
        marks.extents.set(m_extents.size());
        m_extents.push_back(extent);
    }
    return marks;
}

Value Extents::dimension(std::size_t port, std::size_t axis) {
    const std::size_t index = m_extents.size();
    const Marks marks = add({.port = port, .axis = axis, .dimension = index});
    return marks.extents.any() ? Value{.marks = marks, .dimension = index} : Value();
}

Marks Extents::quotient(std::size_t dimension, long long divisor, int line) {
    Extent extent = m_extents.at(dimension);
    extent.divisor = divisor;
    extent.line = line;
    return add(extent);
}

void Extents::setValidShape(const Value& tile, const Value& shape) {
    trimBy(shape.allMarks());
    for (const Buffer& buffer : tile.allBuffers()) {
        for (std::size_t axis = 0; buffer.isTile && axis < std::max<std::size_t>(shape.items().size(), 2); ++axis)
            m_validShapes[{buffer.index, axis}] |= !shape.item(axis).is(Value::Kind::Integer);
    }
}

void Extents::load(const Anatomy& anatomy, const Call& call, bool inTiles, int line) {
    const Value& tile = call.get("dst_tile", 0);
    const Value& tensor = call.get("src_tensor", 1);
    const Value& offsets = call.get(inTiles ? "tile_offsets" : "offsets", 2);
    if (!tensor.is(Value::Kind::Tensor) || tensor.buffers.size() != 1 || tensor.buffers[0].isTile ||
        !tensor.text.empty())
        return;
    const bool plain = isOneOf(anatomy.ports[tensor.buffers[0].index].layout, {"", "ND"}) && tile.text != "slice";
    for (const Buffer& buffer : tile.buffers) {
        const std::vector<long long> shape =
            buffer.isTile ? anatomy.tiles[buffer.index].shape : std::vector<long long>();
        const auto axes = axesOf(call, shape.size(), tensor.items().size());
        for (std::size_t axis = 0; axis < tensor.items().size(); ++axis) {
            if (!tensor.item(axis).dimension)
                continue;
            Load load{.dimension = *tensor.item(axis).dimension, .tile = buffer.index, .line = line};
            load.tileAxis = std::find(axes.begin(), axes.end(), static_cast<long long>(axis)) - axes.begin();
            if (plain && load.tileAxis < axes.size()) {
                load.width = shape[load.tileAxis];
                const Value start = applyBinary("*", offsets.item(axis), Value::of(inTiles ? load.width : 1));
                load.end = applyBinary("+", start, Value::of(load.width)).asInteger();
            }
            m_loads.push_back(load);
        }
    }
}

std::optional<Limit> Extents::limitOf(std::size_t dimension) const {
    Limit limit{.kind = Limit::Kind::MultipleOf, .port = m_extents[dimension].port, .axis = m_extents[dimension].axis};
    const auto found = [&](long long size, int line) {
        limit.size = size;
        limit.line = line;
        return limit;
    };
    std::vector<Load> loads = m_loads;
    std::erase_if(loads, [&](const Load& load) { return load.dimension != dimension; });
    const auto hasValidShape = [&](const Load& load) { return m_validShapes.contains({load.tile, load.tileAxis}); };
    const auto varies = [&](const Load& load) {
        return hasValidShape(load) && m_validShapes.at({load.tile, load.tileAxis});
    };

    if (!loads.empty() && allOf(loads, [](const Load& load) { return load.end.has_value(); })) {
        const Load& last =
            *std::max_element(loads.begin(), loads.end(), [](const Load& a, const Load& b) { return a.end < b.end; });
        limit.kind = varies(last) ? Limit::Kind::AtMost : Limit::Kind::Exactly;
        return varies(last) || !hasValidShape(last) ? std::optional(found(last.end.value_or(0), last.line))
                                                    : std::nullopt;
    }
    if (m_trimming.extents[dimension])
        return std::nullopt;
    for (std::size_t index = 0; index < m_extents.size(); ++index) {
        if (m_extents[index].dimension == dimension && m_extents[index].divisor > 1 && m_looped.extents[index])
            return found(m_extents[index].divisor, m_extents[index].line);
    }
    // Whole tiles, in a loop that runs to the dimension's end.
    const Load* stepping = findIf(loads, [](const Load& load) { return load.width > 1 && !load.end; });
    if (stepping != nullptr && m_looped.extents[dimension] && !anyOf(loads, varies))
        return found(stepping->width, stepping->line);
    return std::nullopt;
}

std::vector<Limit> Extents::limits() const {
    std::vector<Limit> limits;
    for (std::size_t index = 0; index < m_extents.size(); ++index) {
        if (const auto limit = m_extents[index].dimension == index ? limitOf(index) : std::nullopt)
            limits.push_back(*limit);
    }
    return limits;
}

} // namespace kshelf::folding
