#pragma once

#include "app/cli/command.h"
#include "core/base/json.h"
#include "core/base/rule.h"

// Prints what the rules found, as text, JSON or SARIF.
namespace kshelf::cli {

/// The formats of a command that runs rules.
inline const Strings findingFormats{"text", "json", "sarif"};

/// Whether a finding is new since a base. Empty if there is no base.
using IsNew = std::function<bool(const Finding&)>;

/// Prints in the format asked for, and gives the exit status: `Refused` if there is an error.
/// Relative paths in the findings start at `folder`. `json` is an object with any further fields of the JSON form.
Exit printOutcomes(const Outcomes& outcomes, const std::string& folder, const Arguments& arguments, Console& console,
                   Json json, const IsNew& isNew = {});

} // namespace kshelf::cli
