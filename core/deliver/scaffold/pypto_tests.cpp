#include "core/anatomy/anatomy.h"
#include "core/deliver/scaffold/dialects.h"

#include <fmt/format.h>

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

bool isInput(const Anatomy& anatomy, const ir::Parameter& tensor) {
    return anatomy.useOf(tensor).direction != Direction::Out && tensor.kind != ir::Parameter::Kind::Tiling;
}

/// The axes that have one size.
struct SharedAxis {
    long long step = 0;
    bool isTiled = false;
    bool takesTail = false;
};

std::map<int, SharedAxis> axesOf(const Anatomy& anatomy) {
    std::map<int, SharedAxis> axes;
    for (const ir::Parameter& tensor : anatomy.function->parameters) {
        for (const Axis& axis : isInput(anatomy, tensor) ? anatomy.axesOf(tensor) : std::vector<Axis>()) {
            if (axis.group != 0)
                axes.emplace(axis.group, SharedAxis{axis.step, axis.isTiled, axis.takesTail});
        }
    }
    for (const ShapeCondition& limit : anatomy.shapes.conditions) {
        const auto axis = axes.find(anatomy.shapes.axes[limit.parameter][limit.axis].group);
        if (axis == axes.end())
            continue;
        if (limit.kind == ShapeCondition::Kind::AtLeast)
            axis->second.step *= (limit.size + axis->second.step - 1) / axis->second.step;
        else
            axis->second = {limit.size, limit.kind == ShapeCondition::Kind::MultipleOf,
                            axis->second.takesTail && limit.kind == ShapeCondition::Kind::AtMost};
    }
    return axes;
}

/// Nothing if the signature does not admit the case.
std::optional<std::map<int, long long>> sizesFor(const TestCase& test, const std::map<int, SharedAxis>& axes) {
    std::map<int, long long> sizes;
    std::size_t tails = 0;
    bool tiled = false;
    for (const auto& [walk, axis] : axes) {
        const bool hasTail = axis.takesTail && tails < test.tails;
        const long long tail = std::max(1LL, axis.step / 4 - 1);
        tails += hasTail ? 1 : 0;
        tiled = tiled || axis.isTiled;
        sizes[walk] = axis.isTiled ? axis.step * test.tiles + (hasTail ? tail : 0) : axis.step - (hasTail ? tail : 0);
    }
    return (test.tiles > 1 ? tiled : tails == test.tails) ? std::optional(sizes) : std::nullopt;
}

std::string inputFor(const Anatomy& anatomy, const ir::Parameter& tensor, const std::map<int, long long>& sizes,
                     Strings& gaps) {
    const auto gap = [&](const std::string& what) {
        appendOnce(gaps, what + " in the tests");
        return "_todo(\"" + what + "\")";
    };
    if (!tensor.isMemory())
        return gap("a value for " + tensor.name);
    Strings shape;
    for (const ir::Dimension& dimension : tensor.shape) {
        const int group = anatomy.axesOf(tensor)[shape.size()].group;
        shape.push_back(dimension.kind == ir::Dimension::Kind::Fixed ? std::to_string(dimension.size)
                        : sizes.contains(group)
                            ? std::to_string(sizes.at(group))
                            : gap(fmt::format("the size of axis {} of {}", shape.size(), tensor.name)));
    }
    const std::string dtype =
        torchDtype(tensor.dtype).empty() ? gap("the torch dtype of " + tensor.name) : torchDtype(tensor.dtype);
    return fmt::format(
        fmt::runtime(anatomy.useOf(tensor).isAccumulated ? "torch.zeros({}, dtype={})" : "_random({}, {})"),
        shape.empty() ? gap("the shape of " + tensor.name) : tupleOf(shape), dtype);
}

} // namespace

std::string pyptoTests(const Anatomy& anatomy, const std::string& op, Strings& gaps) {
    const auto axes = axesOf(anatomy);
    std::string text;
    std::string omitted;
    std::string calls;
    for (const TestCase& test : testCases) {
        const auto sizes = sizesFor(test, axes);
        if (!sizes) {
            omitted +=
                fmt::format("# There is no test_{}_{}: as far as the kernel shows, {}.\n", op, test.name, test.lack);
            continue;
        }
        text += fmt::format("def test_{}_{}():\n    torch.manual_seed(0)\n    inputs = (\n", op, test.name);
        for (const ir::Parameter& tensor : anatomy.function->parameters) {
            if (isInput(anatomy, tensor))
                text += fmt::format("        {},  # {}\n", inputFor(anatomy, tensor, *sizes, gaps), tensor.name);
        }
        text +=
            fmt::format("    )\n    _assert_precision({0}_wrapper(*_on_device(inputs)), *inputs, label=\"{1}\")\n\n\n",
                        op, test.name);
        calls += fmt::format("    test_{}_{}()\n", op, test.name);
    }
    return text + omitted + (omitted.empty() ? "" : "\n") + "if __name__ == \"__main__\":\n" + calls;
}

} // namespace kshelf::scaffold
