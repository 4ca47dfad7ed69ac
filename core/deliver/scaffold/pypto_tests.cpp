#include "core/deliver/scaffold/pypto.h"

#include <fmt/format.h>

#include <algorithm>

namespace kshelf::scaffold {
namespace {

struct TestCase {
    const char* name;
    std::size_t tails; ///< On how many axes.
    long long tiles;   ///< Along an axis that the kernel walks in tiles.
    const char* lack;  ///< Why a signature may not admit it.
};

constexpr std::array testCases{TestCase{"aligned", 0, 1, ""}, TestCase{"tail", 1, 1, "no axis may have a tail"},
                               TestCase{"tail2d", 2, 1, "no two axes may have tails"},
                               TestCase{"multitile", 2, 3, "no open axis is walked in tiles"}};

/// The axes that have one size, outputs' included.
struct AxisGroup {
    long long step = 1;
    bool isTiled = false;
    bool takesTail = true;
    long long fewestTiles = 1;
    std::vector<ShapeCondition> conditions;

    /// The least size of `tiles` whole tiles or more, with or without a tail, that meets every condition.
    std::optional<long long> size(long long tiles, bool withTail) const {
        long long unit = 1;
        long long whole = step * (isTiled ? std::max(tiles, fewestTiles) : 1);
        bool isCapped = !isTiled;
        for (const ShapeCondition& condition : conditions) {
            if (condition.kind == ShapeCondition::Kind::MultipleOf)
                unit = std::max(unit, condition.size);
            if (condition.kind == ShapeCondition::Kind::AtLeast)
                whole = std::max(whole, roundedUp(condition.size, step));
        }
        whole = roundedUp(whole, unit);
        for (const ShapeCondition& condition : conditions) {
            if (condition.kind == ShapeCondition::Kind::Exactly || condition.kind == ShapeCondition::Kind::AtMost) {
                whole = condition.size;
                isCapped = true;
            }
        }
        const long long tail = withTail ? roundedUp(std::max(1LL, step / 4 - 1), unit) : 0;
        const long long size = isCapped ? whole - tail : whole + tail;
        const bool holds = size > 0 && std::ranges::all_of(conditions, [&](const ShapeCondition& condition) {
                               return condition.holdsFor(size);
                           });
        return holds && (!withTail || (takesTail && tail < step)) ? std::optional(size) : std::nullopt;
    }

    static long long roundedUp(long long size, long long unit) { return (size + unit - 1) / unit * unit; }
};

using Sizes = std::map<int, long long>;

/// Only those that an input has, since a test chooses no other size.
std::map<int, AxisGroup> groupsOf(const Anatomy& anatomy) {
    // A chain of matmuls that is one step long may never be Final, and not every form of that is a known condition.
    const bool hasPhases = std::ranges::any_of(anatomy.function->operations, [](const ir::Operation& operation) {
        const ir::Argument* phase = operation.find("phase");
        return phase != nullptr && !phase->value->text.ends_with(".Final");
    });
    std::map<int, AxisGroup> groups;
    for (const std::size_t input : inputsOf(anatomy)) {
        for (const Axis& axis : anatomy.shapes.axes[input]) {
            if (axis.group != 0 && axis.step > 0)
                groups.try_emplace(axis.group, AxisGroup{.fewestTiles = hasPhases ? 2 : 1});
        }
    }
    for (const std::vector<Axis>& axes : anatomy.shapes.axes) {
        for (const Axis& axis : axes) {
            if (const auto found = groups.find(axis.group); found != groups.end()) {
                AxisGroup& group = found->second;
                group.step = std::max(group.step, axis.step);
                group.isTiled = group.isTiled || axis.isTiled;
                group.takesTail = group.takesTail && axis.takesTail;
            }
        }
    }
    for (const ShapeCondition& condition : anatomy.shapes.conditions) {
        if (const auto found = groups.find(anatomy.shapes.axes[condition.parameter][condition.axis].group);
            found != groups.end())
            found->second.conditions.push_back(condition);
    }
    return groups;
}

/// Nothing if the kernel does not admit the case. A group whose conditions no size was found to meet is left out.
std::optional<Sizes> sizesFor(const TestCase& test, const std::map<int, AxisGroup>& groups) {
    Sizes sizes;
    std::size_t tails = 0;
    bool hasMoreTiles = false;
    for (const auto& [number, group] : groups) {
        const auto whole = group.size(test.tiles, false);
        const auto withTail = tails < test.tails ? group.size(test.tiles, true) : std::nullopt;
        tails += withTail ? 1 : 0;
        hasMoreTiles = hasMoreTiles || whole != group.size(1, false);
        if (const auto size = withTail ? withTail : whole)
            sizes[number] = *size;
    }
    return (test.tiles > 1 ? hasMoreTiles : tails == test.tails) ? std::optional(sizes) : std::nullopt;
}

std::string inputFor(const Anatomy& anatomy, std::size_t index, const Sizes& sizes, Strings& gaps) {
    const auto gap = [&](const std::string& what) {
        appendOnce(gaps, what + " in the tests");
        return "_todo(\"" + what + "\")";
    };
    const ir::Parameter& parameter = anatomy.function->parameters[index];
    if (!parameter.isMemory())
        return gap("a value for " + parameter.name);
    Strings shape;
    for (const ir::Dimension& dimension : parameter.shape) {
        const auto size = sizes.find(anatomy.shapes.axes[index][shape.size()].group);
        if (dimension.kind == ir::Dimension::Kind::Fixed)
            shape.push_back(std::to_string(dimension.size));
        else if (dimension.kind == ir::Dimension::Kind::Rest)
            shape.push_back('*' + gap("the further sizes of " + parameter.name));
        else if (size != sizes.end())
            shape.push_back(std::to_string(size->second));
        else
            shape.push_back(gap(fmt::format("the size of axis {} of {}", shape.size(), parameter.name)));
    }
    const std::string dtype =
        torchDtype(parameter.dtype).empty() ? gap("the torch dtype of " + parameter.name) : torchDtype(parameter.dtype);
    return fmt::format(
        fmt::runtime(anatomy.uses[index].isAccumulated ? "torch.zeros({}, dtype={})" : "_random({}, {})"),
        shape.empty() ? gap("the shape of " + parameter.name) : tupleOf(shape), dtype);
}

} // namespace

std::string pyptoTests(const Anatomy& anatomy, const std::string& op, Strings& gaps) {
    const auto groups = groupsOf(anatomy);
    std::string text;
    std::string omitted;
    std::string calls;
    for (const TestCase& test : testCases) {
        const auto sizes = sizesFor(test, groups);
        if (!sizes) {
            omitted +=
                fmt::format("# There is no test_{}_{}: as far as the kernel shows, {}.\n", op, test.name, test.lack);
            continue;
        }
        text += fmt::format("def test_{}_{}():\n    torch.manual_seed(0)\n    inputs = (\n", op, test.name);
        for (const std::size_t input : inputsOf(anatomy))
            text += fmt::format("        {},  # {}\n", inputFor(anatomy, input, *sizes, gaps),
                                anatomy.function->parameters[input].name);
        text += fmt::format(
            "    )\n    _assert_precision({0}_wrapper(*_on_device(inputs)), *inputs, label=\"{0} {1}\")\n\n\n", op,
            test.name);
        calls += fmt::format("    test_{}_{}()\n", op, test.name);
    }
    return text + omitted + (omitted.empty() ? "" : "\n") + "if __name__ == \"__main__\":\n" + calls +
           "    print(\"All tests passed!\")\n";
}

} // namespace kshelf::scaffold
