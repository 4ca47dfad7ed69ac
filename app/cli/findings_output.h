#pragma once

#include "app/cli/command.h"
#include "core/base/data.h"
#include "core/base/rule.h"

namespace kshelf::cli {

/// The formats of a command that runs rules.
inline const Strings findingFormats{"text", "json", "sarif"};

/// Prints in the format asked for, and gives the exit status: `Refused` if there is an error.
/// Relative paths in the findings start at `folder`. `json` holds any further fields of the JSON form.
Exit printOutcomes(const Outcomes& outcomes, const std::string& folder, const Arguments& arguments, Console& console,
                   Data json = Data::object());

} // namespace kshelf::cli
