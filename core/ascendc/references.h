#pragma once

#include "core/ascendc/lexer.h"
#include "core/ascendc/unit.h"

namespace kshelf::ascendc {

/// Fills in what a declaration or a directive reads, and a class's members. `tokens` hold no comments.
/// In doubt a name counts as read, since one dependency too many does less harm than one too few.
void findReferences(const std::vector<Token>& tokens, Item& item);

} // namespace kshelf::ascendc
