#include "core/deliver/scaffold/pypto.h"

#include "core/base/phrase.h"
#include "core/deliver/project_files.h"
#include "core/deliver/scaffold/host_names.h"

#include <boost/algorithm/string/join.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace kshelf::scaffold {
namespace {

std::string accumulatorOf(const std::vector<ir::Tile>& tiles) {
    const auto accumulator = std::ranges::find_if(
        tiles, [](const ir::Tile& tile) { return tile.space == ir::Space::L0C && !torchDtype(tile.dtype).empty(); });
    if (accumulator != tiles.end())
        return torchDtype(accumulator->dtype) + ", as the kernel's L0C tile does";
    const bool widens = std::ranges::any_of(tiles, [](const ir::Tile& tile) { return tile.dtype == "fp32"; });
    return widens ? "torch.float32, the widest that the kernel's tiles have"
                  : "the dtype in which the kernel accumulates";
}

} // namespace

std::vector<std::size_t> inputsOf(const Anatomy& anatomy) {
    std::vector<std::size_t> inputs;
    for (std::size_t index = 0; index < anatomy.uses.size(); ++index) {
        if (anatomy.uses[index].direction != Direction::Out &&
            anatomy.function->parameters[index].kind != ir::Parameter::Kind::Tiling)
            inputs.push_back(index);
    }
    return inputs;
}

Result<void> addPyptoFiles(const Exported& exported, const Anatomy& anatomy, const std::string& op, Scaffold& made) {
    const Wrapper wrapper = pyptoWrapper(exported.kernel, anatomy, op, made.gaps);
    Strings inputs;
    Strings widened;
    for (const std::size_t input : inputsOf(anatomy)) {
        inputs.push_back(variableFor(anatomy.function->parameters[input].name));
        widened.push_back("_widened(" + inputs.back() + ')');
    }
    const Fields fields{
        {"op", op},
        {"inputs", boost::join(inputs, ", ")},
        {"widened_inputs", boost::join(widened, ", ")},
        {"wrapper", wrapper.body},
        {"platform", wrapper.asksPlatform ? "from pypto_pro.runtime.platform import get_platform_info\n" : ""},
        {"results", wrapper.results.empty() ? "its results" : boost::join(wrapper.results, ", ")},
        {"accumulator", accumulatorOf(anatomy.function->tiles)},
        {"tests", pyptoTests(anatomy, op, made.gaps)}};
    made.gaps.push_back(phrase("the reference in {}", op + "_golden.py"));
    const std::string folder = fmt::format("{}/{}/", operatorsFolder, op);
    const auto addReference = [&](const std::string& name, const std::string& from) {
        return withFinalNames(filled(from, fields), nullptr, {}).map([&](const std::string& text) {
            made.files.push_back({folder + name, text});
        });
    };
    return addProgram(exported, folder + "test_" + op + ".py", filled("pypto-deliverable.txt", fields), op + "_wrapper",
                      made)
        .and_then([&] { return addReference(op + "_golden.py", "pypto-golden.txt"); })
        .and_then([&] { return addReference(op + "_golden_cpu.py", "pypto-golden-cpu.txt"); });
}

} // namespace kshelf::scaffold
