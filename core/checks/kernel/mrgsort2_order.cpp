#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

void checkMrgsort2Order(const KernelSubject& subject, Outcome& outcome) {
    if (!subject.requireComplete(outcome))
        return;
    for (const Operation& operation : subject.function.operations) {
        if (operation.name != "mrgsort2")
            continue;
        ++outcome.examined;
        if (!hasDocumentedOrder(subject, operation))
            continue;
        const auto text = [&](std::size_t position) {
            return subject.function.textOf(operation.arguments[position].span);
        };
        Finding& finding =
            subject.report(outcome, operation,
                           phrase("The back end merges into `{}`, and takes `{}`, which nothing writes, as a source.",
                                  text(0), text(3)));
        finding.fix = subject.replacement({operation.arguments[0].span.begin, operation.arguments[3].span.end},
                                          fmt::format("{}, {}, {}, {}", text(2), text(0), text(3), text(1)));
    }
}

} // namespace

// The documented scratch tile stands where the back end reads a source, and nothing else writes it.
bool hasDocumentedOrder(const KernelSubject& subject, const Operation& operation) {
    if (operation.name != "mrgsort2" || operation.arguments.size() < 4 || !operation.arguments[3].keyword.empty())
        return false;
    const auto isWrittenElsewhere = [&](const Argument& operand) {
        const auto tiles = tilesOf(subject.function, operand.value);
        return tiles.empty() || std::ranges::any_of(subject.function.operations, [&](const Operation& other) {
                   return &other != &operation && std::ranges::any_of(other.arguments, [&](const Argument& argument) {
                       if (!writes(argument.role))
                           return false;
                       const auto written = tilesOf(subject.function, argument.value);
                       return std::ranges::find_first_of(written, tiles) != written.end();
                   });
               });
    };
    return !isWrittenElsewhere(operation.arguments[3]) && isWrittenElsewhere(operation.arguments[0]);
}

KernelCheck mrgsort2Order() {
    return {
        {.name = "mrgsort2-order",
         .severity = Severity::Warning,
         .summary = phrase("`mrgsort2` is called in the order that its documentation gives."),
         .reason = phrase(
             "The documentation says `src0, src1, dst, tmp`, but the back end takes `dst, src0, tmp, src1`. In the documented order the kernel compiles and runs, and the destination keeps its old contents."),
         .remedy =
             phrase("Pass the destination first, then the first source, the scratch tile and the second source.")},
        checkMrgsort2Order};
}

} // namespace kshelf::checks
