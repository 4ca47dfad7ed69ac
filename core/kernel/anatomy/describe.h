#pragma once

#include "core/kernel/anatomy/anatomy.h"

namespace kshelf {

// An anatomy in words, for the window and the command line alike.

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
std::string describeLimit(const Anatomy& anatomy, const Limit& limit);
/// What in the code sets that limit.
std::string explainLimit(const Limit& limit);
const char* limitKindName(Limit::Kind kind);

/// "input", "output", ...
std::string describeDirection(const Port& port);
/// "128", "dynamic", "static", "..." or "?".
std::string dimensionText(const Dimension& dimension);
/// "fp32 [dynamic, 512]".
std::string describeType(const Port& port);
/// "fp32 16×512".
std::string describeType(const Tile& tile);
/// "a, b → c".
std::string describeOperands(const Anatomy& anatomy, const Operation& operation);
std::string joinNumbers(const std::vector<long long>& numbers, std::string_view separator = ", ");

/// Why a kernel of that dialect has no dataflow and no memory map.
std::string whyNoAnatomy();

} // namespace kshelf
