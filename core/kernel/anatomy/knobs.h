#pragma once

#include "core/kernel/anatomy/trial.h"
#include "core/kernel/anatomy/value.h"

namespace kshelf::folding {

/// "fp32" for `pl.DT_FP32`; else empty.
std::string dtypeOf(const Value& value);
/// What a trial's text stands for. Unknown if it is neither an integer nor a dtype.
Value valueOfSetting(std::string_view text);

/// The values of one file that a user may change, and the changes being tried.
class Knobs final {
public:
    explicit Knobs(Trial trial) : m_trial(std::move(trial)) {}

    /// The value that a name outside the kernel gets: the trial's if it has one, and marked if it can be a knob.
    Value constant(std::string_view name, Value value);
    /// A value that the source leaves open, unless the trial sets it.
    Value open(Knob knob);
    std::vector<Knob> among(const Marks& marks) const;

private:
    Value offer(Knob knob, Value value);

    Trial m_trial;
    std::vector<Knob> m_knobs;
};

/// The dtypes that a tile can have.
const Strings& tileDtypes();

} // namespace kshelf::folding
