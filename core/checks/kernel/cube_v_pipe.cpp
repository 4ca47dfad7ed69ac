#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

void checkCubeVPipe(const KernelSubject& subject, Outcome& outcome) {
    for (const Operation& operation : subject.function.operations) {
        if (!operation.name.ends_with("_cross_core") || operation.section == Section::None)
            continue;
        const std::string_view pipe = optionOf(operation, "pipe");
        if (pipe.empty()) {
            subject.skip(outcome, operation.span);
            continue;
        }
        ++outcome.examined;
        if (operation.section == Section::Cube && pipe == "V")
            subject.report(outcome, operation, phrase("`{}` names pipe V in a cube section.", spelt(operation.name)),
                           operation.find("pipe")->span);
    }
}

} // namespace

KernelCheck cubeVPipe() {
    return {
        {.name = "cube-v-pipe",
         .severity = Severity::Error,
         .summary = phrase("A cross-core event is on pipe V in a cube section."),
         .reason = phrase(
             "The cube core has no pipe V. The compiler refuses it there, with a message about the range of a parameter."),
         .remedy = phrase(
             "Name the pipe that does the work: FIX after a move out of L0C, and MTE1 before a move out of L1.")},
        checkCubeVPipe};
}

} // namespace kshelf::checks
