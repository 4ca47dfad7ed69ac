#include "core/anatomy/memory_table.h"
#include "core/checks/kernel/kernel_subject.h"

#include <set>

namespace kshelf::checks {
namespace {

using namespace ir;

const Access* accessFor(const Step& step, std::string_view parameter) {
    const auto found = std::ranges::find_if(
        step.accesses, [&](const Access& access) { return access.argument->parameter == parameter; });
    return found != step.accesses.end() && found->isCertain ? &*found : nullptr;
}

void examineScale(const KernelSubject& subject, const Step& step, const Access* data, const Access* scale,
                  std::set<std::size_t>& reported, Outcome& outcome) {
    const auto& places = subject.layout.places;
    if (data == nullptr || scale == nullptr || !places[data->place].isPlaced || !places[scale->place].isPlaced) {
        subject.skip(outcome, step.operation->span);
        return;
    }
    ++outcome.examined;
    const long long wanted = places[data->place].begin / 16;
    if (places[scale->place].begin == wanted || !reported.insert(places[scale->place].tile).second)
        return;
    Finding& finding =
        subject.report(outcome, *step.operation,
                       phrase("`{}` is at {}, but the scales of `{}` are read from {}.", subject.nameOf(*scale),
                              hexAddress(places[scale->place].begin), subject.nameOf(*data), hexAddress(wanted)),
                       scale->argument->span);
    subject.relate(finding, subject.function.operations[subject.tileOf(*scale).declaration].span,
                   phrase("The tile is declared here."));
}

void checkScaleAddress(const KernelSubject& subject, Outcome& outcome) {
    subject.requireComplete(outcome);
    std::set<std::size_t> reported;
    for (const Trace& trace : subject.traces) {
        for (const Step& step : trace.steps) {
            if (!step.operation->name.starts_with("matmul_mx") || trace.scopes[step.scope].isTentative)
                continue;
            examineScale(subject, step, accessFor(step, "lhs_tile"), accessFor(step, "scale_a"), reported, outcome);
            examineScale(subject, step, accessFor(step, "rhs_tile"), accessFor(step, "scale_b"), reported, outcome);
        }
    }
}

} // namespace

KernelCheck scaleAddress() {
    return {
        {.name = "scale-address",
         .severity = Severity::Error,
         .summary = phrase("An MX scale tile is not at its data tile's address divided by 16."),
         .reason = phrase(
             "`matmul_mx` finds the scales from the address of the data. If they are elsewhere, the compiler refuses where it knows both addresses; with rotating slots, the result is wrong."),
         .remedy = phrase("Place each scale slot at the address of its data slot, shifted right by 4 bits.")},
        checkScaleAddress};
}

} // namespace kshelf::checks
