#pragma once

#include "core/deliver/comments.h"

// A copy inherits no validation, so an export carries no word that claims one.
namespace kshelf {

/// The bytes to cut from comments and from these docstrings, in order.
std::vector<Span> claimsIn(std::string_view text, const Comments& comments, const std::vector<Span>& docstrings);

/// The same for `//` and `/* */` comments.
std::vector<Span> claimsInCppComments(std::string_view text, const std::vector<Span>& comments);

/// Whether text holds a status, a marker, a stamp or an accuracy figure in the very form that checkers look for.
bool holdsFormalClaim(std::string_view text);

} // namespace kshelf
