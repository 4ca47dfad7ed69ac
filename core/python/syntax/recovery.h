// Keeps the cost of a syntax error to its own statement.
#pragma once

#include "core/python/syntax/concrete.h"
#include "core/python/syntax/layout.h"

namespace kshelf::python {

/// Whether each logical line starts a statement or a clause. The grammar lets `a +` run on into the next line.
bool followsLines(const ConcreteNode& root, const Layout& layout);

/// Gives a fault to each statement that the grammar does not take when it stands alone, without its blocks.
void findGrammarFaults(Layout& layout, ConcreteParser& parser);

/// Turns the statements that have a fault into spaces in `layout.flat`.
void blankFaultyStatements(Layout& layout);

/// The names that a broken statement seems meant to bind.
std::vector<Span> seemingTargets(std::string_view text, const Layout& layout, Span statement);

} // namespace kshelf::python
