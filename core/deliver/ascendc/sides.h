#pragma once

#include "core/ascendc/unit.h"

namespace kshelf {

// Ascend C keeps host and device code in one file. This tells them apart, by `resources/data/ascendc.json`.

enum class HeaderKind { Device, Tiling, Host, Standard, Unknown };

/// For a header that is not among the sample's own files.
HeaderKind kindOfHeader(const ascendc::Item& include);
/// Whether device code that uses `name` may need this header of the standard library for it.
bool standardHeaderGives(std::string_view header, std::string_view name);

bool isHostNamespace(std::string_view name);
/// `main`, or what launches a kernel or uses the host's libraries.
bool usesHost(const ascendc::Item& item);
/// That, or a function with no mark that would let device code call it.
bool isHostCode(const ascendc::Item& item);
bool usesFiles(const ascendc::Item& item);

} // namespace kshelf
