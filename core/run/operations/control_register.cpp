// The control register. Every operation is modelled as it behaves by default, so any other setting is not modelled.
#include "core/run/operations/operations.h"

#include <fmt/core.h>

namespace kshelf::run {
namespace {

constexpr std::uint64_t defaultBits = 0x1000000000000008;

long long defaultOfRun(Step& step) {
    const long long first = step.integer("start_bit");
    const long long last = step.integer("end_bit");
    if (first < 0 || last < first || last > 63)
        step.lacks(fmt::format("start_bit={}, end_bit={}", first, last));
    return static_cast<long long>(defaultBits << (63 - last) >> (63 - last + first));
}

} // namespace

void addControlRegister(Operations& operations) {
    operations["get_ctrl_spr"] = [](Step& step) { step.yield(Scalar::ofInteger(defaultOfRun(step))); };
    operations["reset_ctrl_spr"] = [](Step& step) { defaultOfRun(step); };
    operations["set_ctrl_spr"] = [](Step& step) {
        if (const long long value = step.integer("value"); value != defaultOfRun(step))
            step.lacks(fmt::format("value={}", value));
    };
}

} // namespace kshelf::run
