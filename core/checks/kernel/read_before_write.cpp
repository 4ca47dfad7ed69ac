#include "core/checks/kernel/kernel_subject.h"

#include <set>

namespace kshelf::checks {
namespace {

using namespace ir;

/// Marks the slots that a step may write. Which slot a sampled loop ends on is not known, so once that has ended, by
/// step `at`, it marks them all.
void markWrites(const KernelSubject& subject, const Trace& trace, std::size_t index, std::vector<bool>& isWritten,
                std::size_t at = SIZE_MAX - 1) {
    const Step& step = trace.steps[index];
    const Layout& layout = subject.layout;
    if (step.isOpaque)
        std::fill(isWritten.begin(), isWritten.end(), true);
    for (const Access& access : step.accesses) {
        if (access.argument->role == Role::Read && !hasDocumentedOrder(subject, *step.operation))
            continue;
        const std::size_t tile = layout.places[access.place].tile;
        const bool marksAll = trace.hasUnknownCount(index, at);
        for (std::size_t place = layout.firstPlace[tile]; place < layout.firstPlace[tile + 1]; ++place)
            isWritten[place] = isWritten[place] || marksAll || place == access.place;
    }
}

/// For each step, the earlier ones whose innermost sampled loop ends just before it.
std::vector<std::vector<std::size_t>> stepsByEndOfLoop(const Trace& trace) {
    std::vector<std::vector<std::size_t>> ended(trace.steps.size());
    for (std::size_t index = 0; index < trace.steps.size(); ++index) {
        std::size_t scope = trace.steps[index].scope;
        while (scope != 0 && !trace.scopes[scope].isSampled)
            scope = trace.scopes[scope].parent;
        if (trace.scopes[scope].end < ended.size())
            ended[trace.scopes[scope].end].push_back(index);
    }
    return ended;
}

void examineReads(const KernelSubject& subject, const Trace& trace, std::vector<bool> isWritten,
                  const std::vector<bool>& isEverWritten, std::set<std::size_t>& reported, Outcome& outcome) {
    // A round that jumps away may turn a group without the trace following it.
    const bool showsEachRound = std::ranges::none_of(trace.scopes, &Scope::isDeadEnd);
    const auto ended = stepsByEndOfLoop(trace);
    for (std::size_t index = 0; index < trace.steps.size(); ++index) {
        const Step& step = trace.steps[index];
        for (const std::size_t earlier : ended[index])
            markWrites(subject, trace, earlier, isWritten);
        // A branch may be meant for later rounds alone.
        const std::vector<bool>& written =
            trace.isConditional(index) || trace.isTentative(index) ? isEverWritten : isWritten;
        for (const Access& access : step.accesses) {
            const SlotPlace& place = subject.layout.places[access.place];
            if (!access.isCertain || !reads(access.argument->role) ||
                step.operation->info->family == OperationInfo::Family::Debug ||
                subject.layout.isOpen(subject.tileOf(access).space) ||
                std::ranges::any_of(place.sharers, [&](std::size_t sharer) { return written[sharer]; }) ||
                hasDocumentedOrder(subject, *step.operation) || !reported.insert(place.tile).second)
                continue;
            Finding& finding =
                subject.report(outcome, *step.operation,
                               phrase("`{}` reads `{}` before anything in `{}` writes it.", spelt(step.operation->name),
                                      subject.nameOf(access), subject.function.name),
                               access.argument->span);
            subject.relate(finding, subject.function.operations[subject.tileOf(access).declaration].span,
                           phrase("The tile is declared here."));
        }
        markWrites(subject, trace, index, isWritten, showsEachRound ? index : SIZE_MAX - 1);
    }
}

void checkReadBeforeWrite(const KernelSubject& subject, Outcome& outcome) {
    subject.countTraced(outcome);
    if (std::ranges::any_of(subject.traces, &Trace::isCutShort)) {
        subject.skip(outcome, subject.function.nameSpan);
        return;
    }
    if (!subject.layout.openSpaces.empty())
        subject.countPlaced(outcome);
    std::set<std::size_t> reported;
    for (const Trace& trace : subject.traces) {
        std::vector<bool> isWritten(subject.layout.places.size());
        const auto markAllOf = [&](const Trace& each, std::vector<bool>& marks) {
            for (std::size_t index = 0; index < each.steps.size(); ++index)
                markWrites(subject, each, index, marks);
        };
        for (const Trace& other : subject.traces) {
            if (&other != &trace)
                markAllOf(other, isWritten);
        }
        std::vector<bool> isEverWritten = isWritten;
        markAllOf(trace, isEverWritten);
        examineReads(subject, trace, isWritten, isEverWritten, reported, outcome);
    }
}

} // namespace

KernelCheck readBeforeWrite() {
    return {
        {.name = "read-before-write",
         .severity = Severity::Warning,
         .summary = phrase("A tile is read before anything writes it."),
         .reason = phrase(
             "On-chip memory holds what the last kernel left there, so the result varies from run to run. A write through any tile over the same bytes counts, and so does one by the other kind of core."),
         .remedy = phrase("Load or fill the tile first. Start a chain of `matmul_acc` with `matmul`.")},
        checkReadBeforeWrite};
}

} // namespace kshelf::checks
