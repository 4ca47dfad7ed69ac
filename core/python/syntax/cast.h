#pragma once

#include "core/python/syntax/ast.h"

namespace kshelf::python {

/// For a node whose kind is known, as in a switch. `Node::as` tests it first.
template <typename T>
const T& cast(const Node& node) {
    return static_cast<const T&>(node);
}

} // namespace kshelf::python
