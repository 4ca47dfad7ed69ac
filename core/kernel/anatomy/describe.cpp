#include "core/kernel/anatomy/describe.h"

#include "core/base/algorithms.h"
#include "core/base/phrase.h"

#include <array>

namespace kshelf {
namespace {

bool hasAutoSync(const Anatomy& anatomy) {
    return anatomy.autoMutex && anyOf(anatomy.tiles, [](const Tile& tile) { return tile.hasMutex; });
}

std::string describeKind(CoreKind kind) {
    switch (kind) {
    case CoreKind::Cube:
        return phrase("Cube kernel");
    case CoreKind::Vector:
        return phrase("Vector kernel");
    case CoreKind::Mixed:
        return phrase("Mixed: cube and vector sections");
    case CoreKind::Unknown:
        break;
    }
    return phrase("Not known: no cube or vector section was found");
}

std::string describeSync(const Anatomy& anatomy) {
    const std::string calls = join(anatomy.manualSync, ", ");
    if (hasAutoSync(anatomy))
        return calls.empty() ? phrase("Automatic, by mutex ids")
                             : phrase("Automatic by mutex ids, and manual: {}", calls);
    if (!calls.empty())
        return phrase("Manual: {}", calls);
    return anatomy.followedAll ? phrase("None") : phrase("Not known");
}

std::string describeShapes(const Anatomy& anatomy) {
    if (anatomy.hasFixedShapes())
        return phrase("Fixed by the signature");
    if (!anyOf(anatomy.ports, [](const Port& port) { return port.isMemory(); }))
        return phrase("No tensors");
    if (anatomy.handlesTails)
        return phrase("Dynamic, with tail handling");
    return anatomy.followedAll ? phrase("Dynamic, with no tail handling")
                               : phrase("Dynamic; tail handling is not known");
}

std::string describeCores(const Anatomy& anatomy) {
    if (anatomy.multiCore)
        return phrase("Several: it reads its block index");
    return anatomy.followedAll ? phrase("One: it never reads its block index") : phrase("Not known");
}

std::string axisName(const Port& port, std::size_t axis) {
    if (port.shape.size() == 2)
        return axis == 0 ? phrase("rows") : phrase("columns");
    return port.shape.size() == 1 ? phrase("length") : phrase("dimension {}", axis);
}

std::string namesOf(const Anatomy& anatomy, const Buffers& buffers) {
    Strings names;
    for (const Buffer& buffer : buffers)
        names.push_back(anatomy.nameOf(buffer));
    return join(names, ", ");
}

} // namespace

std::vector<Trait> traitsOf(const Anatomy& anatomy) {
    return {{"kind", phrase("Kind"), describeKind(anatomy.kind)},
            {"cores", phrase("Cores"), describeCores(anatomy)},
            {"sync", phrase("Sync"), describeSync(anatomy)},
            {"shapes", phrase("Shapes"), describeShapes(anatomy)}};
}

const char* syncName(const Anatomy& anatomy) {
    if (!anatomy.manualSync.empty())
        return hasAutoSync(anatomy) ? "both" : "manual";
    return hasAutoSync(anatomy) ? "auto" : anatomy.followedAll ? "none" : "unknown";
}

std::string describeLimit(const Anatomy& anatomy, const Limit& limit) {
    const Port& port = anatomy.ports[limit.port];
    const std::string axis = axisName(port, limit.axis);
    if (limit.kind == Limit::Kind::MultipleOf)
        return phrase("`{}`: {} in multiples of {}", port.name, axis, limit.size);
    return limit.kind == Limit::Kind::AtMost ? phrase("`{}`: {} up to {}", port.name, axis, limit.size)
                                             : phrase("`{}`: {} up to {}, and no fewer", port.name, axis, limit.size);
}

std::string explainLimit(const Limit& limit) {
    if (limit.kind == Limit::Kind::MultipleOf)
        return phrase("It is divided into whole tiles, with no tail handling.");
    return limit.kind == Limit::Kind::AtMost
               ? phrase("It is loaded whole into a tile of fixed size.")
               : phrase("It is loaded whole into a tile of fixed size, with no valid shape.");
}

const char* limitKindName(Limit::Kind kind) {
    constexpr std::array names{"at-most", "exactly", "multiple-of"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string describeDirection(const Port& port) {
    switch (port.direction) {
    case Direction::In:
        return phrase("input");
    case Direction::Out:
        return phrase("output");
    case Direction::InOut:
        return port.accumulated ? phrase("accumulated into") : phrase("input and output");
    case Direction::Unknown:
        break;
    }
    return phrase("direction not known");
}

std::string dimensionText(const Dimension& dimension) {
    constexpr std::array names{"", "dynamic", "static", "...", "?"};
    return dimension.kind == Dimension::Kind::Fixed ? std::to_string(dimension.size)
                                                    : names.at(static_cast<std::size_t>(dimension.kind));
}

std::string describeType(const Port& port) {
    const std::string dtype = port.dtype.empty() ? "?" : port.dtype;
    if (port.kind == Port::Kind::Pointer)
        return phrase("pointer to {}", dtype);
    if (port.kind == Port::Kind::Tiling)
        return phrase("tiling data");
    if (port.kind != Port::Kind::Tensor)
        return port.kind == Port::Kind::Scalar && port.dtype.empty() ? phrase("scalar") : dtype;
    Strings sizes;
    for (const Dimension& dimension : port.shape)
        sizes.push_back(dimensionText(dimension));
    return dtype + " [" + join(sizes, ", ") + ']' + (port.layout.empty() ? "" : " ") + port.layout;
}

std::string describeType(const Tile& tile) {
    return (tile.dtype.empty() ? "?" : tile.dtype) + ' ' + (tile.shape.empty() ? "?" : joinNumbers(tile.shape, "×"));
}

std::string describeOperands(const Anatomy& anatomy, const Operation& operation) {
    std::string text = namesOf(anatomy, operation.reads);
    if (!operation.writes.empty())
        text += (text.empty() ? "→ " : " → ") + namesOf(anatomy, operation.writes);
    return operation.scratch.empty() ? text : phrase("{} (scratch: {})", text, namesOf(anatomy, operation.scratch));
}

std::string joinNumbers(const std::vector<long long>& numbers, std::string_view separator) {
    Strings texts;
    for (const long long number : numbers)
        texts.push_back(std::to_string(number));
    return join(texts, separator);
}

std::string whyNoAnatomy() {
    return phrase("Tiles and dataflow are read from PyPTO-Pro kernels only.");
}

} // namespace kshelf
