#include "core/base/phrase.h"
#include "core/run/dry_run.h"

#include <algorithm>

namespace kshelf::run {

const Rules& dryRunRules() {
    static const Rules rules{
        {"out-of-bounds", Severity::Error, phrase("In a dry run, an access leaves a tensor, a tile or a memory."),
         phrase("The device checks few bounds. It reads or overwrites whatever lies there, or stops with a fault."),
         phrase("Narrow each tile of a tail with `set_validshape` before it is used, and check the offsets' units.")},
        {"undefined-result", Severity::Error,
         phrase("In a dry run, an output, an address or a branch depends on bytes that nothing wrote."),
         phrase("On the device those bytes hold what an earlier kernel left, so the result changes from run to run."),
         phrase("Write the tile before it is read, fill its padding with `fillpad`, or narrow it to what was loaded.")},
        {"unwritten-output", Severity::Error, phrase("In a dry run, no core stores some elements of an output."),
         phrase("They keep what the tensor held before. A test at a shape with no tail does not show it."),
         phrase("Round the number of tiles up, and narrow the last one with `set_validshape`.")},
        {"clobbered-tile", Severity::Error,
         phrase("In a dry run, a tile is read after its value was overwritten through another tile."),
         phrase("The compiler checks that an address is aligned, not that its bytes are free."),
         phrase("Give one of the tiles an address past the end of the other.")},
        {"data-race", Severity::Error,
         phrase("In a dry run, two pipes or cores reach the same bytes, one to write, with nothing to order them."),
         phrase("Pipes and cores run side by side. Which comes first depends on timing, so a test may pass by luck."),
         phrase("Within a core, use a tile group under `auto_mutex`, a `sync_src` and `sync_dst` pair, or a barrier. "
                "Between cores, give each its own part, or add a cross-core event.")},
        {"deadlock", Severity::Error, phrase("In a dry run, a pipe waits for something that will never happen."),
         phrase("The kernel hangs, and holds the device until it times out."),
         phrase("Give every wait a set on every path and every core, and end each chain of phases with `Final`.")},
        {"result-mismatch", Severity::Error,
         phrase("In a dry run, an output differs from the expected one by more than the tolerance."),
         phrase("A kernel can keep every other rule and still compute the wrong thing."),
         phrase("Look at where the wrong elements lie: a tail points to a window, and one core to the split of work.")},
        {"not-modelled", Severity::Warning,
         phrase("A dry run met an operation or an option that the model lacks, or passed one of its limits."),
         phrase("The run stops there, so its verdict is `unknown`. The kernel may well be right."),
         phrase("Run this kernel on a device, or try a smaller shape if a limit was passed.")},
    };
    return rules;
}

Finding findingOf(std::string_view rule, std::string path, Range range, std::string message) {
    Outcome outcome{.rule = *std::ranges::find(dryRunRules(), rule, &Rule::name)};
    return std::move(outcome.report(std::move(path), range, std::move(message)));
}

} // namespace kshelf::run
