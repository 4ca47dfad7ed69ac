// The control register. Of its settings, only the defaults and some saturation flags are modelled.
#include "core/run/operations/control_register.h"

#include "core/run/engine/core.h"
#include "core/run/operations/operations.h"

#include <fmt/core.h>

#include <algorithm>

namespace kshelf::run {
namespace {

constexpr std::uint64_t defaultBits = 0x1000000000000008;

struct SaturationFlag {
    std::string_view mode;
    std::uint64_t bit;
    bool saturatesIfSet;
    bool mayBeOn;  ///< The model's arithmetic never saturates.
    bool mayBeOff; ///< The pages do not say what then becomes of fp8.
};

constexpr std::array<SaturationFlag, 4> saturationFlags{{{"FLOAT", 1ULL << 48, false, false, true},
                                                         {"FLOAT8", 1ULL << 50, false, true, false},
                                                         {"INT", 1ULL << 53, true, false, true},
                                                         {"CAST", 1ULL << 59, false, true, true}}};

const SaturationFlag& saturationFlagOf(Step& step, std::string_view mode) {
    const auto* const flag = std::ranges::find(saturationFlags, mode, &SaturationFlag::mode);
    if (flag == saturationFlags.end())
        step.lacks(fmt::format("mode={}", mode));
    return *flag;
}

std::uint64_t controlBitsOf(Step& step) {
    return defaultBits | step.core().frame().control.bits;
}

bool isSaturating(Step& step, const SaturationFlag& flag) {
    return ((controlBitsOf(step) & flag.bit) != 0) == flag.saturatesIfSet;
}

void setSaturationFlag(Step& step) {
    const SaturationFlag& flag = saturationFlagOf(step, step.option("mode"));
    const bool isOn = step.integer("enable") != 0;
    if (!(isOn ? flag.mayBeOn : flag.mayBeOff))
        step.lacks(fmt::format("mode={}, enable={}", flag.mode, isOn ? "True" : "False"));
    Frame::Control& control = step.core().frame().control;
    control.chosen |= flag.bit;
    control.bits = isOn == flag.saturatesIfSet ? control.bits | flag.bit : control.bits & ~flag.bit;
}

/// The bits from `start_bit` to `end_bit`.
class BitRun final {
public:
    explicit BitRun(Step& step) : m_first(step.integer("start_bit")) {
        const long long last = step.integer("end_bit");
        if (m_first < 0 || last < m_first || last > 63)
            step.lacks(fmt::format("start_bit={}, end_bit={}", m_first, last));
        m_mask = ~0ULL >> (63 - last) >> m_first << m_first;
    }

    long long in(std::uint64_t bits) const { return static_cast<long long>((bits & m_mask) >> m_first); }
    void reset(Frame::Control& control) const { control = {control.chosen & ~m_mask, control.bits & ~m_mask}; }

private:
    long long m_first;
    std::uint64_t m_mask = 0;
};

} // namespace

std::optional<bool> chosenSaturation(Step& step, std::string_view mode) {
    const SaturationFlag& flag = saturationFlagOf(step, mode);
    return (step.core().frame().control.chosen & flag.bit) != 0 ? std::optional(isSaturating(step, flag))
                                                                : std::nullopt;
}

void addControlRegister(Operations& operations) {
    operations["get_ctrl_spr"] = [](Step& step) {
        step.yield(Scalar::ofInteger(BitRun(step).in(controlBitsOf(step))));
    };
    operations["reset_ctrl_spr"] = [](Step& step) { BitRun(step).reset(step.core().frame().control); };
    operations["set_ctrl_spr"] = [](Step& step) {
        const BitRun bits(step);
        if (const long long value = step.integer("value"); value != bits.in(defaultBits))
            step.lacks(fmt::format("value={}", value));
        bits.reset(step.core().frame().control);
    };
    operations["set_saturation_flag"] = setSaturationFlag;
    operations["get_saturation_flag"] = [](Step& step) {
        const bool isOn = isSaturating(step, saturationFlagOf(step, step.option("mode")));
        step.yield(Scalar::ofInteger(isOn ? 1 : 0).as(Dtype::Bool));
    };
}

} // namespace kshelf::run
