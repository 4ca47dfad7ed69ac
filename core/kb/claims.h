#pragma once

#include <string_view>

// The words by which a file or a table cell claims validation.
namespace kshelf {

/// How far into a file upstream's checker looks for a claim.
constexpr int claimLines = 40;

/// Upstream's test of a line: a validated status, a `max_abs_diff =`, a "PASS. " or "verified on ... NPU".
bool claimsResult(std::string_view text);

bool hasProvenanceMarker(std::string_view text);
bool hasStampLabel(std::string_view text);

/// Whether a cell says "validated" without taking it back, as "not validated" and "to be validated" do.
bool claimsValidation(std::string_view cell);

} // namespace kshelf
