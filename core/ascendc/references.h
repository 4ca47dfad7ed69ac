// Finds the names that one declaration or directive reads, and those that it declares.
#pragma once

#include "core/ascendc/lexer.h"
#include "core/ascendc/unit.h"

#include <span>

namespace kshelf::ascendc {

/// Adds to the item's `reads`, `declares` and `binds`. `tokens` hold no comments.
/// In doubt a name counts as read, since one dependency too many does less harm than one too few.
void findReferences(std::span<const Token> tokens, Item& item);

} // namespace kshelf::ascendc
