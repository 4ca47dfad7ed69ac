// Makes a module's typed statements from tree-sitter's nodes.
#pragma once

#include "core/python/syntax/concrete.h"
#include "core/python/syntax/layout.h"
#include "core/python/syntax/module.h"

namespace kshelf::python {

/// Sets `module.body` and `module.syntaxErrors`. The statements with a fault in `layout` are not in `root`, and are
/// put back in their places as `InvalidStmt`.
void buildStatements(Module& module, const ConcreteNode& root, const Layout& layout, ConcreteParser& parser,
                     const std::string& path);

} // namespace kshelf::python
