// The forms in which a file or a table cell claims validation. Whatever is in none of them claims nothing.
#pragma once

#include "core/kb/indexes.h"

#include <optional>

namespace kshelf {

/// How far into a file upstream's checker looks for a claim.
constexpr int claimLines = 40;

/// Upstream's test of a line: a validated status, a `max_abs_diff =`, a "PASS. " or "verified on ... NPU".
bool claimsResult(std::string_view text);

bool hasProvenanceMarker(std::string_view text);
bool hasStampLabel(std::string_view text);

/// `STATUS: VALIDATED on Ascend a5 NPU (2026-07-18)`, and what follows it.
struct StatusLine {
    std::string target;
    std::string date;
    std::string rest;
};

/// Nothing unless it is the word, a target and an ISO date.
std::optional<StatusLine> readStatusLine(std::string_view text);

/// Validated only if the cell is that word, give or take a tick, a target and a date.
Claim claimOfCell(std::string_view cell);

/// Validated only if the cell is that word or "validated skeleton"; partial if all the rest is understood as a scope.
PatternLevel levelOfCell(std::string_view cell);

} // namespace kshelf
