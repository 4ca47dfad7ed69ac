#include "core/anatomy/describe.h"

#include "core/base/phrase.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <array>

namespace kshelf {
namespace {

bool hasAutoSync(const Anatomy& anatomy) {
    return anatomy.function->autoMutex().value_or(true) &&
           std::ranges::any_of(anatomy.function->tiles, &ir::Tile::hasMutex);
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
    const std::string calls = boost::join(anatomy.manualSync, ", ");
    if (hasAutoSync(anatomy))
        return calls.empty() ? phrase("Automatic, by mutex ids")
                             : phrase("Automatic by mutex ids, and manual: {}", calls);
    if (!calls.empty())
        return phrase("Manual: {}", calls);
    return anatomy.isComplete ? phrase("None") : phrase("Not known");
}

std::string describeShapes(const Anatomy& anatomy) {
    if (anatomy.hasFixedShapes())
        return phrase("Fixed by the signature");
    if (std::ranges::none_of(anatomy.function->parameters, &ir::Parameter::isMemory))
        return phrase("No tensors");
    if (anatomy.shapes.handlesTails)
        return phrase("Dynamic, with tail handling");
    return anatomy.isComplete ? phrase("Dynamic, with no tail handling")
                              : phrase("Dynamic; tail handling is not known");
}

std::string describeCores(const Anatomy& anatomy) {
    if (anatomy.isMultiCore())
        return phrase("Several: it reads its block index");
    return anatomy.isComplete ? phrase("One: it never reads its block index") : phrase("Not known");
}

std::string axisName(const ir::Parameter& parameter, std::size_t axis) {
    if (parameter.shape.size() == 2)
        return axis == 0 ? phrase("rows") : phrase("columns");
    return parameter.shape.size() == 1 ? phrase("length") : phrase("dimension {}", axis);
}

std::string namesOf(const ir::Function& function, const ir::Buffers& buffers) {
    Strings names;
    for (const ir::Buffer buffer : buffers)
        names.push_back(ir::nameOf(function, buffer));
    return boost::join(names, ", ");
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
    return hasAutoSync(anatomy) ? "auto" : anatomy.isComplete ? "none" : "unknown";
}

std::string describeCondition(const ir::Function& function, const ShapeCondition& condition) {
    const ir::Parameter& tensor = function.parameters[condition.parameter];
    const std::string axis = axisName(tensor, condition.axis);
    if (condition.unlessMeant)
        return tensor.shape.size() == 2
                   ? phrase("`{}`: only {} {}, unless that is meant", tensor.name, condition.size, axis)
                   : phrase("`{}`: {} of {} only, unless that is meant", tensor.name, axis, condition.size);
    switch (condition.kind) {
    case ShapeCondition::Kind::AtMost:
        return phrase("`{}`: {} up to {}", tensor.name, axis, condition.size);
    case ShapeCondition::Kind::Exactly:
        return phrase("`{}`: {} up to {}, and no fewer", tensor.name, axis, condition.size);
    case ShapeCondition::Kind::MultipleOf:
        return phrase("`{}`: {} in multiples of {}", tensor.name, axis, condition.size);
    case ShapeCondition::Kind::AtLeast:
        break;
    }
    return phrase("`{}`: {} from {} up", tensor.name, axis, condition.size);
}

std::string explainCondition(const ShapeCondition& condition) {
    if (condition.unlessMeant)
        return phrase("A sum along it is scaled by the constant {}, whatever its real size.", condition.size);
    switch (condition.kind) {
    case ShapeCondition::Kind::AtMost:
        return phrase("No load or store reaches further.");
    case ShapeCondition::Kind::Exactly:
        return phrase("A fixed amount is moved: more is left out, and less is overrun.");
    case ShapeCondition::Kind::MultipleOf:
        return phrase("It is divided into whole tiles, with no tail handling.");
    case ShapeCondition::Kind::AtLeast:
        break;
    }
    return phrase("With less, no matmul has the phase `Final`, and the store waits for ever.");
}

const char* conditionKindName(ShapeCondition::Kind kind) {
    constexpr std::array names{"at-most", "exactly", "multiple-of", "at-least"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string describeDirection(const ParameterUse& use) {
    switch (use.direction) {
    case Direction::In:
        return phrase("input");
    case Direction::Out:
        return phrase("output");
    case Direction::InOut:
        return use.isAccumulated ? phrase("accumulated into") : phrase("input and output");
    case Direction::Unknown:
        break;
    }
    return phrase("direction not known");
}

std::string dimensionText(const ir::Dimension& dimension) {
    constexpr std::array names{"", "dynamic", "static", "...", "?"};
    return dimension.kind == ir::Dimension::Kind::Fixed ? std::to_string(dimension.size)
                                                        : names.at(static_cast<std::size_t>(dimension.kind));
}

std::string describeType(const ir::Parameter& parameter) {
    const std::string dtype = parameter.dtype.empty() ? "?" : parameter.dtype;
    if (parameter.kind == ir::Parameter::Kind::Pointer)
        return phrase("pointer to {}", dtype);
    if (parameter.kind == ir::Parameter::Kind::Tiling)
        return phrase("tiling data");
    if (parameter.kind != ir::Parameter::Kind::Tensor)
        return parameter.kind == ir::Parameter::Kind::Scalar && parameter.dtype.empty() ? phrase("scalar") : dtype;
    Strings sizes;
    for (const ir::Dimension& dimension : parameter.shape)
        sizes.push_back(dimensionText(dimension));
    return dtype + " [" + boost::join(sizes, ", ") + ']' + (parameter.layout.empty() ? "" : " ") + parameter.layout;
}

std::string describeOperands(const ir::Function& function, const FlowStep& step) {
    std::string text = namesOf(function, step.reads);
    if (!step.writes.empty())
        text += (text.empty() ? "→ " : " → ") + namesOf(function, step.writes);
    if (!step.scratch.empty())
        text = phrase("{} (scratch: {})", text, namesOf(function, step.scratch));
    if (!step.unclear.empty())
        text += (text.empty() ? "" : " ") + phrase("(read or written: {})", namesOf(function, step.unclear));
    return text;
}

std::string describeFlows(const ir::Function& function) {
    Strings flows;
    for (const auto& [from, to] : flowsOf(function))
        flows.push_back(std::string(ir::spaceName(from)) + " → " + ir::spaceName(to));
    return boost::join(flows, ", ");
}

std::string whyNoAnatomy() {
    return phrase("Tiles and dataflow are read from PyPTO-Pro kernels only.");
}

} // namespace kshelf
