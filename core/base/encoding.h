#pragma once

#include "core/base/result.h"

#include <string_view>

// Turns the bytes of a file into text.
namespace kshelf {

struct Encoding {
    std::string name = "UTF-8"; ///< Or "UTF-16LE", "UTF-16BE", "GB18030", or what a `coding:` line says.
    bool hasMark = false;       ///< The file starts with a byte-order mark.

    bool isPlainUtf8() const { return *this == Encoding(); }
    bool operator==(const Encoding&) const = default;
};

struct DecodedText {
    std::string text; ///< UTF-8 with LF line ends and no byte-order mark.
    Encoding encoding;
};

/// A Python file's `coding:` line decides for it. Other text is UTF-8, or else UTF-16 or GB18030 as ICU detects them.
/// `path` tells a Python file by its extension, and names the file in the error, which is of the kind `NotText`.
Result<DecodedText> decode(std::string_view bytes, const std::string& path);

/// For a sentence such as "is saved as ...".
std::string encodingName(const Encoding& encoding);

} // namespace kshelf
