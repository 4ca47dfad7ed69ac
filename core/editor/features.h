// What an editor asks about a document. Each works on half-typed text, and gives nothing where it knows nothing.
#pragma once

#include "core/editor/session.h"

namespace kshelf::editor {

struct Hover {
    Range range;
    std::string markdown;
};

/// On an operation, its row of the table and the samples that use it. On a tile, its bytes, slots and mutex ids.
std::optional<Hover> hoverAt(Session& session, const Document& document, Position position);

struct Completion {
    enum class Kind { Operation, Namespace, Name, Keyword };

    Kind kind = Kind::Name;
    std::string text;
    std::string detail;
    std::string description;
};

/// The DSL's names after one of its dots, and an operation's remaining keywords where an argument starts.
/// The editor narrows them by the word typed so far.
std::vector<Completion> completionsAt(const Document& document, Position position);

struct Hint {
    Position position;
    std::string label;
};

/// After each declaration of tiles that ends in the range, the addresses that they take.
std::vector<Hint> addressHints(const Document& document, Range range);

struct Action : Fix {
    std::optional<Finding> mends; ///< Nothing for a rewrite that no one finding asks for.
};

/// Some editors ask for actions whenever the cursor moves.
enum class Trigger { User, Automatic };

/// The fixes of those of the document's findings that touch the range, then the rewrites that apply there.
std::vector<Action> actionsAt(const Session& session, const Document& document, const Findings& findings, Range range,
                              Trigger trigger);

struct SamplePlace {
    SourcePtr source;
    std::string diskPath; ///< Empty in the built-in demo.
    Range range;          ///< The kernel's name, or the start of a file that no longer has it.
};

/// The sample that the origin line at the position names. Nothing on any other line; an error if it cannot be found.
Result<std::optional<SamplePlace>> sampleAt(Session& session, const Document& document, Position position);

} // namespace kshelf::editor
