// The pieces of HTML that the report's sections are made of. A parameter named `html` is already escaped.
#pragma once

#include "core/base/text.h"

namespace kshelf::report {

/// Escaped, exactly as it is.
std::string words(std::string_view text);
/// Escaped, with Markdown's code spans, strong emphasis and links shown as they are meant.
std::string prose(std::string_view text);
std::string code(std::string_view text);
std::string element(const char* tag, const std::string& html, std::string_view kind = {});
std::string badge(std::string_view kind, const std::string& title);
std::string table(const Strings& headings, const std::string& rowsHtml, std::string_view kind = {});
std::string rowOf(const Strings& cellsHtml);
/// A label and its value in a `dl`. Nothing if the value is empty.
std::string fact(const std::string& label, const std::string& html);

} // namespace kshelf::report
