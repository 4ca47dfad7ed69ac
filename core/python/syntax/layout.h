#pragma once

#include "core/base/lines.h"

#include <optional>
#include <string>

// Divides Python text into statements by its strings, brackets and indentation. tree-sitter lets faults in those
// through, and its recovery from other faults can swallow the statements nearby.
namespace kshelf::python {

struct Fault {
    Span span;
    std::string cause;
};

struct Layout {
    static constexpr std::size_t none = std::string::npos;

    /// A logical line: from its first token to its last.
    struct Line {
        Span span;
        std::size_t statement = 0;
        bool isCase = false;
    };

    /// One line, or a compound statement with its decorators, clauses and blocks.
    struct Statement {
        Span span;
        std::size_t header = none; ///< The line that opens the block it stands in.
        std::optional<Fault> fault;
    };

    /// The text with comments and the line ends inside a line turned into spaces, so every offset stays.
    /// tree-sitter is quadratic on a run of comments, and misreads a short indent inside brackets.
    /// Names that it would take for keywords are changed too.
    std::string flat;
    std::vector<Line> lines;
    std::vector<Statement> statements; ///< In the order in which they start.
};

Layout layoutOf(std::string_view text);

} // namespace kshelf::python
