#include "app/cli/adapt_options.h"
#include "app/cli/console.h"
#include "app/cli/inputs.h"
#include "app/cli/json_output.h"
#include "app/cli/platform_option.h"
#include "core/anatomy/describe.h"
#include "core/checks/kernel/kernel_checks.h"
#include "core/deliver/scaffold/scaffold.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace kshelf::cli {
namespace {

using Stream = Console::Stream;

std::string linesText(LineRange lines) {
    return std::to_string(lines.first) + (lines.last > lines.first ? '-' + std::to_string(lines.last) : "");
}

void printSection(const std::string& title, const std::vector<StyledLine>& rows, Console& console, Stream stream) {
    if (rows.empty())
        return;
    console.line({{title, Colour::Bold}}, stream);
    console.table(rows, "  ", stream);
}

/// What the exported file will not tell its reader.
void printBriefing(const ExportPlan& plan, Console& console, Stream stream) {
    console.line(
        {"Source state: ", {stateName(plan.standing.state), colourOf(plan.standing.state)}, ". ", plan.standing.why},
        stream);
    console.line({inheritsNothing()}, stream);
    for (const std::string& remark : plan.adapted ? plan.adapted->remarks : Strings())
        console.line({{remark, Colour::Yellow}}, stream);
    std::vector<StyledLine> steps;
    steps.reserve(plan.driverSteps.size());
    for (const DriverStep& step : plan.driverSteps)
        steps.push_back({{std::to_string(step.line), Colour::Dim}, step.meaning, {step.code, Colour::Dim}});
    printSection("The driver, which is not exported, did this around the launch:", steps, console, stream);
    std::vector<StyledLine> notes;
    notes.reserve(plan.notes.size());
    for (const HeaderPart& note : plan.notes)
        notes.push_back({{note.label + ':', Colour::Yellow}, squeeze(note.text)});
    printSection("Notes in the sample's header:", notes, console, stream);
}

void printPreview(const ExportPlan& plan, const ExportWrite* write, Console& console) {
    if (write != nullptr && !write->diff.empty())
        console.line({write->diff});
    else
        console.line({plan.text});
    if (!plan.changes.empty())
        console.line({{"Adapted:\n", Colour::Bold}, plan.changes});
    std::vector<StyledLine> rows;
    rows.reserve(plan.leftOut.size());
    for (const LeftOut& item : plan.leftOut)
        rows.push_back({{linesText(item.lines), Colour::Dim}, item.what, item.why});
    printSection("Left out:", rows, console, Stream::Results);
    printBriefing(plan, console, Stream::Results);
    if (write == nullptr)
        return;
    console.line({write->existing ? "Would replace " : "Would write ", write->path,
                  write->existing ? ", given --force" : "", ". Nothing was written."});
}

Result<void> writeExports(const std::vector<ExportWrite>& writes, bool force, Console& console) {
    for (const ExportWrite& write : writes) {
        if (!write.diff.empty())
            console.notice(write.diff);
    }
    auto applied = applyWrites(writes, force ? Overwrite::Confirmed : Overwrite::Refuse);
    if (!applied && applied.error().kind == Error::Kind::Refusal && !force)
        applied.error().cause += keepsUsersWork(writes)
                                     ? "; --force writes the scaffold again, and keeps what you wrote"
                                     : "; --force replaces it";
    return applied;
}

Result<Exit> deliver(const Sample& sample, const Kernel& kernel, const ExportPlan& plan, const Arguments& arguments,
                     Console& console) {
    std::optional<ExportWrite> planned;
    if (const auto destination = arguments.one("--to")) {
        auto result = planWrite(plan, *destination);
        if (!result)
            return Failure(result.error());
        planned = std::move(*result);
    }
    const ExportWrite* write = planned ? &*planned : nullptr;
    const bool writes = write != nullptr && !arguments.has("--dry-run");
    if (const auto written = writes ? writeExports({*write}, arguments.has("--force"), console) : Result<void>();
        !written)
        return Failure(written.error());

    if (arguments.format() == "json") {
        console.document(formatJson(exportJson(sample, kernel, plan, write, writes)));
    } else if (arguments.has("--dry-run")) {
        printPreview(plan, write, console);
    } else {
        printBriefing(plan, console, Stream::Notices);
        if (write != nullptr)
            console.line({write->existing ? "Replaced " : "Wrote ", write->path});
        else
            console.document(plan.text);
    }
    return Exit::Done;
}

void printCautions(const Sample& sample, const Kernel& kernel, const ExportPlan& plan, const ir::Target* target,
                   Console& console) {
    for (const Caution& caution : plan.cautions)
        console.warning(placeOf(sample.path(), caution.line) + ": " + caution.message);
    for (const Finding& finding :
         plan.adapted ? plan.adapted->findings : kernelFindings(*sample.source, kernel, target))
        console.warning(placeOf(finding.path, finding.line) + ": " + finding.message + " [" + finding.rule + ']');
    const AnatomyPtr& anatomy = plan.adapted ? plan.adapted->anatomy : sample.source->anatomyOf(kernel);
    for (const ShapeCondition& condition : anatomy ? anatomy->shapes.conditions : std::vector<ShapeCondition>())
        console.notice("Limit of this sample: " + describeCondition(*anatomy->function, condition));
}

Result<Exit> writeScaffold(const Sample& sample, const Kernel& kernel, const AdaptedPtr& adapted,
                           const ir::Target* target, const Arguments& arguments, Console& console) {
    const auto scaffold = planScaffold(
        sample, kernel,
        {arguments.one("--op").value_or(""), arguments.one("--name"), arguments.one("--npu-arch").value_or(""),
         arguments.one("--kernel-type").value_or(""), arguments.one("--to").value_or(""), adapted});
    const auto writes =
        scaffold ? planWrites(*scaffold, arguments.one("--to").value_or("")) : Failure(scaffold.error());
    if (!writes)
        return Failure(writes.error());
    printCautions(sample, kernel, scaffold->kernel, target, console);
    const bool dryRun = arguments.has("--dry-run");
    if (const auto written = dryRun ? Result<void>() : writeExports(*writes, arguments.has("--force"), console);
        !written)
        return Failure(written.error());
    if (arguments.format() == "json") {
        const auto file = [](const ExportWrite& write) {
            return Json{{"path", write.path}, {"text", write.text}, {"kept", stringOrNull(write.kept)}};
        };
        console.document(formatJson(merged(exportJson(sample, kernel, scaffold->kernel, &writes->front(), !dryRun),
                                           Json{{"files", listOf(*writes, file)}, {"gaps", scaffold->gaps}})));
        return Exit::Done;
    }
    printBriefing(scaffold->kernel, console, Stream::Notices);
    for (const ExportWrite& write : *writes) {
        if (write.changesNothing())
            console.line({"Unchanged ", write.path});
        else if (dryRun)
            console.line(
                {{"Would write " + write.path + '\n', Colour::Bold}, write.diff.empty() ? write.text : write.diff});
        else
            console.line({write.existing ? "Replaced " : "Wrote ", write.path});
        if (!write.kept.empty())
            console.line({"  ", {write.kept, Colour::Yellow}});
    }
    console.notice((keepsUsersWork(*writes) ? "Fill in each TODO that your files leave open:\n  "
                                            : "It fails until you fill in each TODO:\n  ") +
                   boost::join(scaffold->gaps, "\n  "));
    return Exit::Done;
}

Result<void> checkFlags(const Arguments& arguments) {
    if (arguments.has("--scaffold") && (!arguments.has("--op") || !arguments.has("--to") || arguments.has("--stdout")))
        return badInput("--scaffold needs --op OP and --to WORKSPACE; see `kshelf export --help`");
    for (const std::string flag : {"--op", "--npu-arch", "--kernel-type"}) {
        if (arguments.has(flag) && !arguments.has("--scaffold"))
            return badInput(flag + " goes with --scaffold; see `kshelf export --help`");
    }
    if (arguments.has("--to") == arguments.has("--stdout") && (arguments.has("--to") || !arguments.has("--dry-run")))
        return badInput("give either --to PATH or --stdout; see `kshelf export --help`");
    return {};
}

Result<Exit> exportKernel(const Arguments& arguments, Console& console) {
    const auto ref =
        checkFlags(arguments).and_then([&] { return SampleRef::parse(arguments.one("SAMPLE").value_or("")); });
    const auto sample = ref ? resolveSample(ref->sample, arguments, console) : Failure(ref.error());
    const auto kernel = sample ? chooseKernel(*sample, *ref) : Failure(sample.error());
    const auto adaptation = kernel ? givenAdaptation(arguments) : Failure(kernel.error());
    const auto platform = adaptation ? givenPlatform(arguments) : Failure(adaptation.error());
    if (!platform)
        return Failure(platform.error());
    const auto adapted = adaptation->isEmpty() ? Result<AdaptedPtr>()
                                               : adaptKernel(sample->source, **kernel, *adaptation, platform->get());
    if (adapted && arguments.has("--scaffold"))
        return writeScaffold(*sample, **kernel, *adapted, platform->get(), arguments, console);
    const auto plan =
        adapted ? planExport(*sample, **kernel, arguments.one("--name"), *adapted) : Failure(adapted.error());
    if (!plan)
        return Failure(plan.error());
    printCautions(*sample, **kernel, *plan, platform->get(), console);
    return deliver(*sample, **kernel, *plan, arguments, console);
}

} // namespace

Command exportCommand() {
    return withAdaptOptions(
        {.name = "export",
         .summary = "Export one kernel with what it needs, and none of its driver or validation claim",
         .details = "Add ::NAME to pick one kernel or jit helper, or ::NAME@LINE for one of several of that name.\n\n"
                    "Examples:\n"
                    "  kshelf export rms_norm_impl --to my_op/ --name my_norm_kernel\n"
                    "  kshelf export vf_activations_impl::silu_kernel --stdout\n"
                    "  kshelf export rms_norm_impl --retype fp16=bf16 --set HIDDEN=512 --repack --stdout\n"
                    "  kshelf export rms_norm_impl --scaffold --op my_norm --to my_project",
         .options = {{.name = "SAMPLE",
                      .help = "A path in the knowledge base, a file stem in its index, or any source file",
                      .required = true},
                     {"--to", "PATH", "A file, or a folder to put NAME.py or NAME.asc in"},
                     {"--stdout", "", "Print the export instead"},
                     {"--name", "NEW", "Rename the kernel"},
                     {"--dry-run", "", "Show the export and what it leaves out; write nothing"},
                     {"--force", "", "Replace an existing file. Without it, the diff is shown and the file stays"},
                     {"--scaffold", "", "Also generate the host side, into the workspace that --to names"},
                     {"--op", "OP", "The scaffold's operator"},
                     {"--npu-arch", "ARCH",
                      "For an Ascend C scaffold: dav-2201, dav-3510 or dav-2002, in place of what the code shows"},
                     {"--kernel-type", "TYPE", "For an Ascend C entry marked only __aicore__: vector, cube or mix"},
                     platformOption()},
         .takesShelves = true,
         .run = exportKernel});
}

} // namespace kshelf::cli
