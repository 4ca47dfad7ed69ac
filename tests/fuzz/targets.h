#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kshelf::test {

using FuzzTarget = void (*)(std::string_view bytes);

/// By name. Each throws if a result breaks a promise; anything else that goes wrong is for the sanitizers.
const std::map<std::string, FuzzTarget>& fuzzTargets();

} // namespace kshelf::test
