#include "app/cli/command.h"
#include "app/cli/console.h"
#include "app/cli/inputs.h"
#include "app/cli/json_output.h"
#include "app/cli/platform_option.h"
#include "core/review/comparison.h"
#include "core/select/sample_ref.h"

#include <nlohmann/json.hpp>

namespace kshelf::cli {
namespace {

struct Chosen {
    Sample sample;
    const Kernel* kernel = nullptr;
};

Result<Chosen> choose(const std::string& name, const Arguments& arguments, Console& console) {
    const auto ref = SampleRef::parse(name);
    const auto sample = ref ? resolveSample(ref->sample, arguments, console) : Failure(ref.error());
    const auto kernel = sample ? chooseKernel(*sample, *ref) : Failure(sample.error());
    return kernel ? Result<Chosen>(Chosen{*sample, *kernel}) : Failure(kernel.error());
}

Json comparisonJson(const Chosen& left, const Chosen& right, const Comparison& comparison) {
    const auto side = [](const Chosen& chosen) {
        return Json{{"path", chosen.sample.path()},
                    {"shelf", stringOrNull(chosen.sample.shelf)},
                    {"kernel", chosen.kernel->name},
                    {"state", stateName(standingOf(chosen.sample.evidence, chosen.kernel).state)}};
    };
    Json json{{"left", side(left)}, {"right", side(right)}};
    for (const Comparison::Part& part : comparison.parts)
        json[part.key] = listOf(part.rows, [](const Comparison::Row& row) {
            return Json{{"label", row.label},
                        {"left", stringOrNull(row.left)},
                        {"right", stringOrNull(row.right)},
                        {"differs", row.differs()}};
        });
    return merged(json, Json{{"diff", comparison.diff}});
}

void printComparison(const ComparedKernel& left, const ComparedKernel& right, const Comparison& comparison,
                     Console& console) {
    std::vector<StyledLine> rows{{"", {left.label(), Colour::Bold}, {right.label(), Colour::Bold}}};
    for (const Comparison::Part& part : comparison.parts) {
        if (!part.rows.empty())
            rows.push_back({{part.title, Colour::Bold}});
        for (const Comparison::Row& row : part.rows) {
            const Colour colour = row.differs() ? Colour::None : Colour::Dim;
            rows.push_back({{(row.differs() ? "* " : "  ") + row.label, colour},
                            {row.left.empty() ? "-" : row.left, colour},
                            {row.right.empty() ? "-" : row.right, colour}});
        }
    }
    console.table(rows);
    console.line({comparison.diff.empty() ? "\nTheir code is the same." : ""});
    for (const std::string_view line : splitLines(comparison.diff))
        console.line({{std::string(line), line.starts_with('+')   ? Colour::Green
                                          : line.starts_with('-') ? Colour::Red
                                                                  : Colour::None}});
}

Result<Exit> compareTwo(const Arguments& arguments, Console& console) {
    const auto platform = givenPlatform(arguments);
    const auto left =
        platform ? choose(arguments.one("LEFT").value_or(""), arguments, console) : Failure(platform.error());
    const auto right = left ? choose(arguments.one("RIGHT").value_or(""), arguments, console) : Failure(left.error());
    if (!right)
        return Failure(right.error());
    const ComparedKernel first{left->sample, *left->kernel};
    const ComparedKernel second{right->sample, *right->kernel};
    const Comparison comparison = compareKernels(first, second, platform->get());
    if (arguments.format() == "json")
        console.document(formatJson(comparisonJson(*left, *right, comparison)));
    else
        printComparison(first, second, comparison, console);
    return Exit::Done;
}

} // namespace

Command diffCommand() {
    return {.name = "diff",
            .summary = "Compare two kernels: signature, evidence, memory, operations and code",
            .details = "Rows that differ are marked with *. It exits with 0 whether or not they do.\n\n"
                       "Examples:\n  kshelf diff single_tile_matmul_impl k_loop_matmul_impl\n"
                       "  kshelf diff row_statistics_impl::row_mean_kernel my_kernel.py",
            .options = {{.name = "LEFT", .help = "SAMPLE or SAMPLE::NAME", .required = true},
                        {.name = "RIGHT", .help = "Likewise", .required = true},
                        platformOption()},
            .takesShelves = true,
            .run = compareTwo};
}

} // namespace kshelf::cli
