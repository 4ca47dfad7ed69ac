// The values of one file that a user may change, and which of them a result was computed from.
#pragma once

#include "core/ir/evaluator/evaluator.h"
#include "core/ir/lower.h"

namespace kshelf::ir {

class Settings final {
public:
    Settings(Evaluator& evaluator, const Overrides& overrides) : m_evaluator(evaluator), m_overrides(overrides) {}

    /// What a variable outside the kernel gets: its override if it has one, and with itself as its origin.
    Value constant(std::string_view name, Value value);
    /// A value that the source leaves open. It is `fallback` unless it is overridden.
    Value open(Setting setting, Value fallback = nullptr);
    /// Those that the values were computed from, in the order of the source.
    std::vector<Setting> behind(Values values) const;

private:
    Evaluator& m_evaluator;
    const Overrides& m_overrides;
    std::vector<Setting> m_settings;
};

/// The dtypes that a tile can have.
const std::vector<std::string>& tileDtypes();

} // namespace kshelf::ir
