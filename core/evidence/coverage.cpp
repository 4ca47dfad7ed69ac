#include "core/evidence/coverage.h"

#include "core/anatomy/anatomy.h"
#include "core/base/phrase.h"
#include "core/evidence/test_functions.h"

#include <boost/algorithm/string/join.hpp>
#include <fmt/ranges.h>

#include <algorithm>

namespace kshelf {
namespace {

using ir::TestedLaunch;

/// Over several axes or launches, the last of these that any has holds.
enum class Tail { None, Unknown, Present };

Tail tailOf(const TestedLaunch::Tensor& tensor, const Anatomy& anatomy) {
    const std::vector<Axis>& axes = anatomy.shapes.axes.at(tensor.parameter);
    if (!tensor.shape || tensor.shape->size() != axes.size())
        return Tail::Unknown;
    Tail tail = Tail::None;
    for (std::size_t at = 0; at < axes.size(); ++at) {
        if (anatomy.function->parameters[tensor.parameter].shape[at].kind == ir::Dimension::Kind::Fixed)
            tail = std::max(tail, anatomy.hasFixedShapes() && anatomy.shapes.handlesTails ? Tail::Unknown : Tail::None);
        else if (axes[at].step == 0)
            tail = std::max(tail, Tail::Unknown);
        else if ((*tensor.shape)[at] % axes[at].step != 0)
            return Tail::Present;
    }
    return tail;
}

Tail tailOf(const std::vector<KernelTest>& tests, const Anatomy* anatomy) {
    if (anatomy == nullptr)
        return Tail::Unknown;
    Tail tail = Tail::None;
    for (const KernelTest& test : tests) {
        tail = std::max(tail, test.launches.empty() ? Tail::Unknown : Tail::None);
        for (const TestedLaunch& launch : test.launches) {
            for (const TestedLaunch::Tensor& tensor : launch.tensors)
                tail = std::max(tail, tailOf(tensor, *anatomy));
        }
    }
    return tail;
}

/// "x 64×128 fp32, y 64×1 fp32; cores: 4"
std::string describe(const TestedLaunch& launch) {
    Strings tensors;
    for (const TestedLaunch::Tensor& tensor : launch.tensors)
        tensors.push_back(fmt::format("{} {} {}", tensor.name,
                                      tensor.shape ? fmt::format("{}", fmt::join(*tensor.shape, "×")) : "?",
                                      tensor.dtype.empty() ? "?" : tensor.dtype));
    const std::string cores = phrase("cores: {}", launch.cores ? std::to_string(*launch.cores) : "?");
    return tensors.empty() ? cores : boost::join(tensors, ", ") + "; " + cores;
}

/// The `__main__` block stands in only where no test function reaches the kernel.
std::vector<KernelTest> testsOf(const Kernel& kernel, const std::vector<TestFunction>& functions,
                                const std::vector<const TestedLaunch*>& launches) {
    std::vector<KernelTest> tests;
    for (const TestFunction& function : functions) {
        KernelTest test{function.name, function.line, function.checkedKernels.contains(kernel.name)};
        for (const TestedLaunch* launch : launches) {
            if (launch->test == function.name)
                test.launches.push_back(*launch);
        }
        if ((!test.launches.empty() || function.kernels.contains(kernel.name)) &&
            (!function.isMainBlock || tests.empty()))
            tests.push_back(std::move(test));
    }
    return tests;
}

void describeTests(CoverageRow& row, const Anatomy* anatomy, bool isComplete) {
    constexpr std::size_t mostLaunches = 12;
    if (row.tests.empty()) {
        row.cautions.push_back(phrase("This file has no test of this kernel."));
        return;
    }
    Strings tests;
    Strings launches;
    for (const KernelTest& test : row.tests) {
        tests.push_back(test.canFail ? phrase("{} can fail on a wrong result", test.name)
                                     : phrase("{} cannot fail on a wrong result", test.name));
        for (const TestedLaunch& launch : test.launches)
            appendOnce(launches, describe(launch));
        if (test.launches.empty())
            launches.push_back(phrase("unknown: no launch in {} could be followed", test.name));
    }
    if (const std::size_t count = launches.size(); count > mostLaunches) {
        launches.resize(mostLaunches);
        launches.push_back(phrase("and {} more", count - mostLaunches));
    }
    if (!isComplete)
        launches.push_back(phrase("A test is too long to follow, so there may be more."));
    row.facts.push_back({phrase("Tests"), std::move(tests)});
    row.facts.push_back({phrase("Tested with"), std::move(launches)});
    if (std::ranges::none_of(row.tests, &KernelTest::canFail))
        row.cautions.push_back(phrase("None of its tests can fail on a wrong result."));
    const Tail tail = tailOf(row.tests, anatomy);
    if (tail == Tail::None && isComplete)
        row.cautions.push_back(phrase("No tested shape has a tail."));
    else
        row.facts.push_back({phrase("Tails"),
                             {tail == Tail::Present ? phrase("A tested shape has a tail.")
                                                    : phrase("It is unknown whether a tested shape has one.")}});
}

} // namespace

std::vector<CoverageRow> coverageRows(const Evidence& evidence) {
    if (evidence.kernels.empty())
        return {};
    const KernelFile& file = *evidence.files.front()->code();
    const std::vector<TestFunction> functions = testFunctionsOf(file);
    const ir::TestedLaunches tested = file.model ? ir::testedLaunchesOf(file) : ir::TestedLaunches();
    std::map<const Kernel*, std::vector<const TestedLaunch*>> launches;
    for (const TestedLaunch& launch : tested.launches)
        launches[&file.definitions.at(launch.kernel)].push_back(&launch);

    std::vector<CoverageRow> rows;
    for (const KernelEvidence& kernel : evidence.kernels) {
        CoverageRow& row = rows.emplace_back(CoverageRow{&kernel});
        row.verdict = row.isCovered() ? phrase("Covered") : phrase("Not covered");
        const std::string silence = !evidence.files.front()->header().record ? phrase("None")
                                    : kernel.coverage == Coverage::NoRecord
                                        ? phrase("Is not understood as a pass.")
                                        : phrase("Gives no result for this kernel.");
        row.facts.push_back({phrase("Record"), kernel.words.empty() ? Strings{silence} : kernel.words});
        if (row.isCovered() && !kernel.hasAccuracyResult)
            row.cautions.push_back(phrase("The record gives no accuracy result."));
        row.tests = testsOf(*kernel.kernel, functions, launches[kernel.kernel]);
        if (file.model)
            describeTests(row, evidence.files.front()->anatomyOf(*kernel.kernel).get(), tested.isComplete);
        else
            row.facts.push_back({phrase("Tests"), {phrase("unknown: the host code of Ascend C is not followed")}});
    }
    return rows;
}

} // namespace kshelf
