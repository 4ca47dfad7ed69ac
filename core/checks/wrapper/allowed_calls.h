// The list of what a wrapper may call. Names are qualified, as "builtins.len".
#pragma once

#include <string_view>

namespace kshelf::audit {

std::string_view lastWordOf(std::string_view name);

bool isOfTorch(std::string_view name);
bool givesStream(std::string_view name);
/// It works on host data, or only looks at what a tensor is, and starts nothing on the device.
bool isAllowedFunction(std::string_view name);
/// Given a tensor, it does not read its data.
bool readsNoData(std::string_view name);

bool isMetadataMethod(std::string_view name);
/// Lists, dictionaries, strings or integers have it, and tensors do not.
bool isHostMethod(std::string_view name);
/// The function or method turns a tensor into a Python value, or gives nothing.
bool givesHostData(std::string_view word);

} // namespace kshelf::audit
