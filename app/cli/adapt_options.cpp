#include "app/cli/adapt_options.h"

#include "app/cli/console.h"

namespace kshelf::cli {

Command withAdaptOptions(Command command) {
    command.options.insert(
        command.options.end(),
        {{.name = "--set",
          .value = "NAME=VALUE",
          .help = "Another value for a constant or a factory's parameter",
          .repeats = true},
         {.name = "--retype", .value = "OLD=NEW", .help = "Another dtype; accumulators stay wide", .repeats = true},
         {.name = "--cast", .help = "With --retype: keep the vector tiles' dtype, and cast at each load and store"},
         {.name = "--repack", .help = "Lay every tile out again, aligned and within capacity"}});
    return command;
}

Result<Adaptation> givenAdaptation(const Arguments& arguments) {
    return parseAdaptation(arguments.all("--set"), arguments.all("--retype"), arguments.has("--cast"),
                           arguments.has("--repack"));
}

Result<AdaptedPtr> adaptToTry(const SourcePtr& source, const Kernel& kernel, const Adaptation& adaptation,
                              const ir::Target* target, Console& console) {
    const bool onlySets = adaptation.dtypes.empty() && !adaptation.repacks;
    auto adapted = (onlySets ? tryAdaptation : adaptKernel)(source, kernel, adaptation, target);
    if (!adapted)
        return adapted;
    if (const auto& objection = (*adapted)->objection)
        console.warning(objection->message() + " An export would be refused.");
    for (const std::string& remark : (*adapted)->remarks)
        console.notice(remark);
    return adapted;
}

void printAdaptationNotice(const Adaptation& adaptation, Console& console) {
    if (!adaptation.isEmpty())
        console.notice("With " + flagsOf(adaptation) + ". The sample's evidence does not cover these changes.");
}

} // namespace kshelf::cli
