#pragma once

#include "app/cli/findings_output.h"

// Findings as SARIF 2.1.0, which forges and editors read.
namespace kshelf::cli {

/// Paths in the log start at `root`, from which `prefix` leads to where those of the findings start.
Json sarifOf(const Outcomes& outcomes, const std::string& root, const std::string& prefix, const IsNew& isNew);

} // namespace kshelf::cli
