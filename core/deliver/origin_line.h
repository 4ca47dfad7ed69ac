#pragma once

#include "core/deliver/adapt/adaptation.h"

#include <optional>
#include <string_view>

namespace kshelf {

/// Where an export came from. The two hashes tell a local edit from a change upstream.
struct Origin {
    std::string shelf;      ///< "kb", "demo", or "file" for a source outside any knowledge base.
    std::string source;     ///< Relative to the knowledge base; for a "file", its name alone.
    std::string kernel;     ///< Its name in the source.
    int line = 0;           ///< In the source.
    std::string name;       ///< Its name in the export.
    std::string sourceHash; ///< `originHash` of the source's text.
    std::string codeHash;   ///< The start of the export's code hash, which ignores comments.
    Adaptation adaptation;
    std::string fromShelf; ///< The name of a plain folder, or of a knowledge base that was one of several shelves.
    std::string fromPath;  ///< Relative to that shelf.

    bool operator==(const Origin&) const = default;
};

constexpr std::string_view originLabel = "kshelf-origin:";
/// In a scaffold, a comment with this label parts the export from the generated host code.
constexpr std::string_view exportEndLabel = "kshelf-end-of-export";

/// The first 16 digits of a SHA-256: enough to notice a change, and never to be taken for a stamp.
std::string originHash(std::string_view sha256);

/// One comment line, without a line end. It is of version 2 only if it has an adaptation to record.
std::string formatOrigin(const Origin& origin);

/// The origin line of an export, if it has one. Keys that this release does not know are ignored.
std::optional<Origin> readOrigin(std::string_view exportedText);

/// A file up to its end-of-export line, or all of it.
std::string_view exportedPart(std::string_view text);
/// What follows the origin line and the blank line after it.
std::string_view codeAfterOrigin(std::string_view exportedText);

/// `text` with every character that could end a comment, or mean something in one, percent-encoded.
std::string commentSafe(std::string_view text);

} // namespace kshelf
