#include "core/checks/kernel/analysis/signals.h"

#include "core/checks/kernel/analysis/operands.h"

namespace kshelf::checks {

bool Flag::mayBe(const Flag& other) const {
    const auto mayBeSame = [](std::string_view a, std::string_view b) { return a.empty() || b.empty() || a == b; };
    return mayBeSame(from, other.from) && mayBeSame(to, other.to) && (!id || !other.id || id == other.id);
}

Flag flagOf(const Step& step) {
    return {optionOf(*step.operation, "set_pipe"), optionOf(*step.operation, "wait_pipe"), step.id};
}

std::string_view modeOf(const ir::Operation& operation) {
    return optionOf(operation, "sync_mode", "INTRA_BLOCK");
}

bool maySignal(const Trace& setter, const Step& set, const Trace& waiter, const Step& wait) {
    if (set.operation->name != "system.set_cross_core" || (set.id && wait.id && set.id != wait.id))
        return false;
    const std::string_view mode = modeOf(*set.operation);
    // `INTER_BLOCK` and `INTER_SUBBLOCK` join cores of one kind; the other modes join a block's cube and vector cores.
    return mode.empty() || setter.core == ir::Section::None || mode.starts_with("INTER_") == (&setter == &waiter);
}

} // namespace kshelf::checks
