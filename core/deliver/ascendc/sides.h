// Tells Ascend C's host code from its device code, and the SDK's names from others, by `resources/data/ascendc.json`.
#pragma once

#include "core/ascendc/unit.h"

namespace kshelf {

enum class HeaderKind { Device, Tiling, Host, Standard, Unknown };

/// For a header that is not among the sample's own files.
HeaderKind kindOfHeader(const ascendc::Item& include);
/// Whether device code that uses `name` may need this header of the standard library for it.
bool standardHeaderGives(std::string_view header, std::string_view name);

/// Whether the SDK or its compiler declares a name that starts like this one.
bool isSdkName(std::string_view name);
bool isSdkNamespace(std::string_view name);
/// Whether only the Ascend 950 has what this word names.
bool needsAscend950(std::string_view word);

bool isHostNamespace(std::string_view name);
/// `main`, or what launches a kernel or uses the host's libraries.
bool usesHost(const ascendc::Item& item);
/// That, or a function with no mark that would let device code call it.
bool isHostCode(const ascendc::Item& item);
bool usesFiles(const ascendc::Item& item);

} // namespace kshelf
