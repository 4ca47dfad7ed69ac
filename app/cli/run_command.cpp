#include "app/cli/adapt_options.h"
#include "app/cli/console.h"
#include "app/cli/findings_output.h"
#include "app/cli/inputs.h"
#include "app/cli/platform_option.h"
#include "app/cli/run_options.h"
#include "app/cli/run_output.h"
#include "core/base/paths.h"
#include "core/base/unsaved.h"
#include "core/deliver/adapt/trial.h"
#include "core/run/session/saved_files.h"

#include <fmt/core.h>

#include <future>

namespace kshelf::cli {
namespace {

Result<run::Session> runWatched(const Trial& trial, const run::Request& request, Console& console) {
    Progress progress;
    auto session = std::async(std::launch::async, [&] { return trial.dryRun(request, &progress); });
    for (int seconds = 1; session.wait_for(std::chrono::seconds(1)) == std::future_status::timeout; ++seconds) {
        const int total = progress.total;
        console.progress(fmt::format(
            "Dry run of {}: {}, after {} s", trial.kernel->name,
            total == 0 ? "preparing" : fmt::format("{} of {} cores done", progress.done.load(), total), seconds));
    }
    console.endProgress();
    return session.get();
}

std::string folderOf(const Sample& sample) {
    return sample.snapshot ? sample.snapshot->folder() : "";
}

Result<Exit> runKernel(const Sample& sample, const Trial& trial, const run::Request& request,
                       const Arguments& arguments, Console& console) {
    const auto session = runWatched(trial, request, console);
    if (!session)
        return Failure(session.error());
    const auto saved = run::saveFiles(*session, request);
    const Exit exit = printSession(*session, request, folderOf(sample), arguments, console);
    if (!saved)
        return Failure(saved.error());
    for (const std::string& path : *saved)
        console.notice("Wrote " + path);
    if (!request.outputs.empty() && !session->hasResults())
        console.warning("no tensor was saved, since not all of the kernel ran");
    return exit;
}

Result<Exit> runAdapted(const Sample& sample, const Kernel& kernel, const Adaptation& adaptation,
                        const run::Request& request, const Arguments& arguments, Console& console) {
    const auto adapted = adaptToTry(sample.source, kernel, adaptation, request.target, console);
    if (!adapted)
        return Failure(adapted.error());
    printAdaptationNotice(adaptation, console);
    const Trial trial = Trial::of(**adapted);
    // So that a finding quotes the line that ran.
    const UnsavedFile quoted(joinPath(folderOf(sample), request.path), DecodedText{std::string(trial.source->text())});
    return runKernel(sample, trial, request, arguments, console);
}

Result<Exit> runSample(const Arguments& arguments, Console& console) {
    auto request = givenRequest(arguments);
    const auto platform = request.and_then(run::checkFilesToSave).and_then([&] { return givenPlatform(arguments); });
    if (!platform)
        return Failure(platform.error());
    const auto ref = SampleRef::parse(arguments.one("SAMPLE").value_or(""));
    const auto sample = ref ? resolveSample(ref->sample, arguments, console) : Failure(ref.error());
    const auto kernel = sample ? chooseKernel(*sample, *ref) : Failure(sample.error());
    const auto adaptation = kernel ? givenAdaptation(arguments) : Failure(kernel.error());
    if (!adaptation)
        return Failure(adaptation.error());
    request->path = sample->path();
    request->target = platform->get();
    return adaptation->isEmpty() ? runKernel(*sample, {sample->source, *kernel}, *request, arguments, console)
                                 : runAdapted(*sample, **kernel, *adaptation, *request, arguments, console);
}

} // namespace

Command runCommand() {
    std::vector<Option> options{{.name = "SAMPLE",
                                 .help = "A path in the knowledge base, a file stem in its index, or any source file",
                                 .required = true}};
    std::ranges::copy(runOptions(), std::back_inserter(options));
    options.push_back(platformOption());
    return withAdaptOptions(
        {.name = "run",
         .summary = "Give a kernel a dry run on the CPU, and find what would go wrong on the device",
         .details = "It starts no Python, and needs no SDK and no NPU. It is a model, never validation.\n"
                    "Exit status: 0 clean; 1 faulty or unknown; 2 a wrong call.\n\n"
                    "Examples:\n"
                    "  kshelf run row_softmax_impl --shape logits=70x300\n"
                    "  kshelf run my_kernel.py::scale --input x=x.npy --arg factor=0.5 --expect y=y.npy\n"
                    "  kshelf run row_softmax_impl --shape logits=64x512 --cores 2 --trace trace.json\n"
                    "  kshelf run row_softmax_impl --shape logits=64x512 --retype fp32=bf16 --cast",
         .options = options,
         .formats = findingFormats,
         .takesShelves = true,
         .run = runSample});
}

} // namespace kshelf::cli
