// Parses Python source.
#pragma once

#include "core/base/result.h"
#include "core/python/syntax/ast.h"

#include <memory>
#include <memory_resource>
#include <string>
#include <vector>

namespace kshelf::python {

/// A parsed file. It owns its text and its nodes, and never changes.
struct Module {
    explicit Module(std::string source) : text(std::move(source)), lines(text) {}

    std::string_view textOf(const Node& node) const { return node.span.in(text); }

    const std::string text;
    const LineIndex lines;
    Body body;
    std::vector<Error> syntaxErrors; ///< One for each `InvalidStmt`, in source order.
    std::uint32_t nameCount = 0;
    std::pmr::monotonic_buffer_resource arena;
};

/// Fails only past a limit. `path` names the file in errors.
Result<std::shared_ptr<const Module>> parseModule(std::string text, const std::string& path);

} // namespace kshelf::python
