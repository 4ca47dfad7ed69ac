#pragma once

#include "core/base/result.h"

#include <string_view>

namespace kshelf {

enum class Encoding { Utf8, Utf8WithMark, Utf16, Gb18030 };

struct DecodedText {
    std::string text; ///< UTF-8 with LF line ends and no byte-order mark.
    Encoding encoding = Encoding::Utf8;
};

/// Reads text as people save it. `path` names the file in the error.
Result<DecodedText> decode(std::string_view bytes, const std::string& path);

std::string encodingName(Encoding encoding);
/// The cause in the error of `decode`.
std::string undecodableCause();

} // namespace kshelf
