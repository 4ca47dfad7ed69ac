// `--set`: other values for the constants that a kernel reads, and for its factory's parameters.
#pragma once

#include "core/deliver/adapt/adaptation.h"
#include "core/deliver/adapt/draft.h"

namespace kshelf::adapt {

struct Constant {
    std::string name;
    std::string value;      ///< As written. Empty if the source leaves it open.
    bool isDerived = false; ///< It follows from other constants.
    bool isAddress = false;
};

/// Those that can be given another value in the text, in the order of the source.
std::vector<Constant> constantsOf(const Draft& draft);

/// Null unless it names something that each launch chooses: a tiling key's field, a datatype or a static extent.
const ir::Setting* launchSetting(const ir::Function& function, std::string_view name);

/// What a launch chooses, or the text has no place for, is only lowered with its value: see `Draft::overrides`.
Result<Draft> withValues(const Draft& draft, const Adaptation::Pairs& values);

/// Says where a constant's old value is also spelt out, and so did not follow it.
Strings leftoverLiterals(const Draft& before, const Adaptation::Pairs& values);

} // namespace kshelf::adapt
