#include "core/checks/kernel/kernel_subject.h"
#include "core/ir/buffers.h"

#include <ranges>
#include <set>

namespace kshelf::checks {
namespace {

using namespace ir;

/// An operation, or all those of one vector function, whose registers may carry any input to any output.
struct Work {
    std::size_t index = 0; ///< Of its last operation that writes.
    std::size_t reach = 0; ///< What it reads may have been written by any operation below this number.
    Section section = Section::None;
    std::vector<std::size_t> inputs;
    std::vector<std::size_t> outputs;
    bool isUseful = false;
};

/// False if an operand is not known.
bool addOperands(const KernelSubject& subject, std::size_t index, Work& work) {
    const Operation& operation = subject.function.operations[index];
    const bool isOpaque = operation.info == nullptr || hasDocumentedOrder(subject, operation);
    if (isOpaque || operation.info->family == OperationInfo::Family::Debug || operation.name == "getval")
        work.isUseful = true;
    for (const Argument& argument : operation.arguments) {
        const bool isRead = reads(argument.role) || argument.role == Role::Unknown || isOpaque;
        if (!isRead && !writes(argument.role))
            continue;
        const Referents referents = referentsOf(subject.function, argument.value);
        if (!referents.isCertain)
            return false;
        for (const Buffer buffer : referents.buffers) {
            if (buffer.isTile && isRead)
                work.inputs.push_back(buffer.index);
            if (!writes(argument.role))
                continue;
            work.index = index;
            if (buffer.isTile)
                work.outputs.push_back(buffer.index);
            else
                work.isUseful = true;
        }
    }
    return operation.hasAllArguments;
}

std::optional<std::vector<Work>> workOf(const KernelSubject& subject, Outcome& outcome) {
    const Function& function = subject.function;
    std::vector<std::size_t> loopEnds(function.operations.size());
    for (const LoopExtent& loop : loopsOf(function))
        std::fill(loopEnds.begin() + static_cast<std::ptrdiff_t>(loop.begin),
                  loopEnds.begin() + static_cast<std::ptrdiff_t>(loop.end), loop.end);
    std::vector<Work> all;
    std::optional<std::size_t> lastCall;
    for (std::size_t index = 0; index < function.operations.size(); ++index) {
        const auto call = vectorCallOf(function, function.operations[index]);
        if (!call || call != lastCall)
            all.push_back({.index = index, .section = function.operations[index].section});
        lastCall = call;
        all.back().reach = std::max(index, loopEnds[index]);
        if (!addOperands(subject, index, all.back())) {
            subject.skip(outcome, function.operations[index].span);
            return std::nullopt;
        }
    }
    return all;
}

/// For each tile, and each kind of section: how far the reads of its bytes reach.
class Reads final {
public:
    explicit Reads(const KernelSubject& subject) : m_subject(subject), m_reach(subject.function.tiles.size()) {}

    void add(const Work& work, std::size_t reach) {
        const Layout& layout = m_subject.layout;
        for (const std::size_t tile : work.inputs) {
            for (std::size_t place = layout.firstPlace[tile]; place < layout.firstPlace[tile + 1]; ++place) {
                for (const std::size_t sharer : layout.places[place].sharers) {
                    auto& reaches = m_reach[layout.places[sharer].tile];
                    for (std::size_t section = 0; section < reaches.size(); ++section)
                        reaches[section] =
                            std::max(reaches[section], section == static_cast<std::size_t>(work.section) ||
                                                               section == 0 || work.section == Section::None
                                                           ? reach
                                                           : SIZE_MAX);
                }
            }
        }
    }

    bool use(const Work& work) const {
        return std::ranges::any_of(work.outputs, [&](std::size_t tile) {
            return m_reach[tile].at(static_cast<std::size_t>(work.section)) > work.index ||
                   m_subject.layout.isOpen(m_subject.function.tiles[tile].space);
        });
    }

private:
    const KernelSubject& m_subject;
    std::vector<std::array<std::size_t, 3>> m_reach;
};

void markUseful(const KernelSubject& subject, std::vector<Work>& all) {
    Reads useful(subject);
    for (const Work& work : all) {
        if (work.isUseful)
            useful.add(work, work.reach);
    }
    for (bool hasGrown = true; hasGrown;) {
        hasGrown = false;
        for (Work& work : std::views::reverse(all)) {
            if (!work.isUseful && useful.use(work)) {
                work.isUseful = hasGrown = true;
                useful.add(work, work.reach);
            }
        }
    }
}

void checkUnstoredResult(const KernelSubject& subject, Outcome& outcome) {
    auto all =
        subject.requireComplete(outcome) && !subject.layout.isTooCrowded ? workOf(subject, outcome) : std::nullopt;
    if (!all)
        return;
    markUseful(subject, *all);
    if (!subject.layout.openSpaces.empty())
        subject.countPlaced(outcome);
    // A helper's work is sound if any of its calls uses the result.
    std::set<std::size_t> usedSomewhere;
    for (const Work& work : *all) {
        if (work.isUseful)
            usedSomewhere.insert(subject.function.operations[work.index].span.begin);
    }
    // Of a chain of useless work, only the end is reported.
    Reads later(subject);
    std::set<std::size_t> reported;
    for (const Work& work : std::views::reverse(*all)) {
        outcome.examined += work.outputs.empty() ? 0 : 1;
        if (!usedSomewhere.contains(subject.function.operations[work.index].span.begin) && !work.outputs.empty() &&
            !later.use(work) && reported.insert(work.outputs.front()).second) {
            const Operation& operation = subject.function.operations[work.index];
            const Tile& tile =
                subject.function
                    .tiles[work.outputs.size() > 1 && operation.name.starts_with("vf.") ? work.outputs.back()
                                                                                        : work.outputs.front()];
            Finding& finding = subject.report(outcome, operation,
                                              phrase("What `{}` writes to `{}` never reaches a tensor of `{}`.",
                                                     spelt(operation.name), tile.name, subject.function.name));
            if (work.inputs.empty())
                finding.severity = Severity::Note;
        }
        later.add(work, SIZE_MAX);
    }
}

} // namespace

KernelCheck unstoredResult() {
    return {
        {.name = "unstored-result",
         .severity = Severity::Warning,
         .summary = phrase("A result is computed, and never reaches a tensor."),
         .reason = phrase(
             "No later operation stores it, or uses it for something that is stored. Often a store is missing, or names the wrong tile. A tile that is only loaded and never used costs time alone, and is a note."),
         .remedy = phrase("Store the result, or remove the work.")},
        checkUnstoredResult};
}

} // namespace kshelf::checks
