
#include "core/checks/kernel/kernel_subject.h"
#include "core/ir/buffers.h"

namespace kshelf::checks {
namespace {

using namespace ir;

struct GroupUse {
    std::optional<long long> slot;
    bool varies = false;
    bool isWrittenInLoop = false;
};

void noteUse(const Function& function, const Argument& argument, bool isInLoop, std::vector<GroupUse>& uses) {
    Value value = argument.value;
    while (value->is(Kind::Item) || value->is(Kind::Operator))
        value = value->items.front();
    const auto slot = value->is(Kind::Slot) ? value->items.front()->asInteger() : std::nullopt;
    for (const Buffer buffer : referentsOf(function, argument.value).buffers) {
        if (!buffer.isTile)
            continue;
        GroupUse& use = uses[buffer.index];
        use.varies = use.varies || !slot || (use.slot && use.slot != slot);
        use.slot = slot;
        use.isWrittenInLoop = use.isWrittenInLoop || (isInLoop && writes(argument.role));
    }
}

void checkNeverRotates(const KernelSubject& subject, Outcome& outcome) {
    const Function& function = subject.function;
    if (std::ranges::none_of(function.tiles, [](const Tile& tile) { return tile.slotList.size() > 1; }) ||
        !subject.requireComplete(outcome))
        return;
    std::vector<bool> isInLoop(function.operations.size());
    for (const LoopExtent& loop : loopsOf(function)) {
        if (!loop.isInVectorCall)
            std::fill_n(isInLoop.begin() + static_cast<std::ptrdiff_t>(loop.begin), loop.end - loop.begin, true);
    }
    std::vector<GroupUse> uses(function.tiles.size());
    for (std::size_t index = 0; index < function.operations.size(); ++index) {
        for (const Argument& argument : function.operations[index].arguments) {
            if (argument.role != Role::Option && argument.role != Role::Described)
                noteUse(function, argument, isInLoop[index], uses);
        }
    }
    for (std::size_t index = 0; index < uses.size(); ++index) {
        const Tile& tile = function.tiles[index];
        outcome.examined += tile.slotList.size() > 1 ? 1 : 0;
        if (tile.slotList.size() > 1 && uses[index].isWrittenInLoop && !uses[index].varies)
            subject.report(outcome, tile,
                           phrase("`{}` has {} slots, but `{}` uses only slot {}.", tile.name, tile.slotList.size(),
                                  function.name, uses[index].slot.value_or(0)));
    }
}

} // namespace

KernelCheck neverRotates() {
    return {
        {.name = "never-rotates",
         .severity = Severity::Note,
         .summary = phrase("A group has several slots, but a loop only ever uses one."),
         .reason = phrase(
             "Only `next()` moves on to another slot; `current()` gives the same one each time. The other slots take memory, and transfers do not overlap with the work."),
         .remedy = phrase("Call `next()` once a round for each operand that streams, or declare one slot.")},
        checkNeverRotates};
}

} // namespace kshelf::checks
