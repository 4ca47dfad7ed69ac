#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// What the standard library lacks for UTF-8 text, which all text in core is.
namespace kshelf {

using Strings = std::vector<std::string>;

/// Decodes the character at `offset` and moves past it. A malformed byte gives U+FFFD.
char32_t nextCharacter(std::string_view text, std::size_t& offset);

/// These three remove white space as Python's `str.isspace` knows it.
std::string_view trimStart(std::string_view text);
std::string_view trimEnd(std::string_view text);
std::string_view trim(std::string_view text);
/// Trimmed, with each run of white space as one space.
std::string squeeze(std::string_view text);
/// At most `characters` long, ending in an ellipsis if cut.
std::string shorten(std::string_view text, std::size_t characters);

std::size_t characterCount(std::string_view text);

std::string lower(std::string_view text);
/// Unicode's composed form, in which a name typed on Linux equals one saved on macOS.
std::string composed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Split at LF. A final LF starts no further line.
std::vector<std::string_view> splitLines(std::string_view text);
/// Lower-cased runs of letters and digits.
Strings wordsOf(std::string_view text);

bool contains(const Strings& list, std::string_view item);
bool isOneOf(std::string_view item, std::initializer_list<std::string_view> choices);
void appendOnce(Strings& list, std::string_view item);

/// Control and bidirectional characters as visible escapes, so that text cannot steer a terminal. Keeps LF and tab.
std::string printable(std::string_view text);
/// Safe between tags and in a quoted attribute.
std::string escapedHtml(std::string_view text);

} // namespace kshelf
