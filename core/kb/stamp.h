// Computes and reads stamps. That of a Python file must equal the one that upstream's checker computes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kshelf {

enum class HashState { Match, Absent, Unreadable, Mismatch }; // each worse than the one before

const char* hashStateName(HashState state);

/// What a matching stamp vouches for. Python's hash skips lines that start with `#`, so on Ascend C it leaves the
/// preprocessor's out.
enum class StampCover {
    All,
    AllButToolkitIncludes, ///< Python's hash, on Ascend C whose only directives include the toolkit or the library.
    AllButDirectives,      ///< Python's hash, on Ascend C with any other directive.
};

struct Stamp {
    HashState state = HashState::Unreadable;
    std::string recorded;
    std::string actual; ///< What a new stamp would record.
    StampCover cover = StampCover::All;
};

/// `path` tells Ascend C from Python. The text has LF line ends.
Stamp readStamp(std::string_view text, std::string_view path);

/// The comment that records a hash in such a file.
std::string stampLine(std::string_view hash, std::string_view path);

/// Whether a line that starts with `#` is one of the C preprocessor's.
bool isDirective(std::string_view line);

/// Lines as Python's `str.splitlines` gives them.
std::vector<std::string_view> pythonLines(std::string_view text);

/// SHA-256 of the lines that are neither blank nor comments, each without trailing white space.
std::string codeHash(std::string_view text);

/// The hash in the first stamp line of a text with LF line ends; empty if there is none.
std::string recordedHash(std::string_view text);

} // namespace kshelf
