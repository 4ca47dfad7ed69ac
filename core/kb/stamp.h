#pragma once

#include <string>
#include <string_view>
#include <vector>

// The stamp must equal the one that upstream's checker computes in Python.
namespace kshelf {

/// Lines as Python's `str.splitlines` gives them.
std::vector<std::string_view> pythonLines(std::string_view text);

/// SHA-256 of the lines that are neither blank nor comments, each without trailing white space.
std::string codeHash(std::string_view text);

/// The hash in the first stamp line of a text with LF line ends; empty if there is none.
std::string recordedHash(std::string_view text);

} // namespace kshelf
