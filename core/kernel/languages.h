#pragma once

#include "core/base/text.h"

namespace kshelf {

// The four dialects by name, and the files they live in.

constexpr const char* ascendcDialect = "ascendc";

/// As in queries and JSON.
const Strings& dialectNames();
/// "Triton-Ascend" for "triton".
std::string dialectTitle(std::string_view name);
/// "ascendc" for "Ascend C". An unknown word comes back in lower case.
std::string dialectNamed(std::string_view spelling);

/// Ascend C is also kept in files with C++'s extensions.
bool isCppPath(std::string_view path);
/// Whether a shelf looks for kernels in such a file.
bool isSourcePath(std::string_view path);

} // namespace kshelf
