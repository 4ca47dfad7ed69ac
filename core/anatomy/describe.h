// An anatomy in words, for the window and the command line alike.
#pragma once

#include "core/anatomy/anatomy.h"
#include "core/anatomy/dataflow.h"

namespace kshelf {

struct Trait {
    std::string key; ///< Stable, for scripts.
    std::string label;
    std::string value;
};

/// The kernel's kind, cores, sync and shapes.
std::vector<Trait> traitsOf(const Anatomy& anatomy);
/// "auto", "manual", "both", "none" or "unknown".
const char* syncName(const Anatomy& anatomy);

/// "`x`: columns up to 512".
std::string describeCondition(const ir::Function& function, const ShapeCondition& condition);
/// What in the code sets that condition.
std::string explainCondition(const ShapeCondition& condition);
const char* conditionKindName(ShapeCondition::Kind kind);

/// "input", "output", ...
std::string describeDirection(const ParameterUse& use);
/// "128", "dynamic", "static", "..." or "?".
std::string dimensionText(const ir::Dimension& dimension);
/// "fp32 [dynamic, 512]".
std::string describeType(const ir::Parameter& parameter);
/// "a, b → c".
std::string describeOperands(const ir::Function& function, const FlowStep& step);
/// "GM → UB, UB → GM".
std::string describeFlows(const ir::Function& function);

/// Why a kernel of that dialect has no dataflow and no memory map.
std::string whyNoAnatomy();

} // namespace kshelf
