#pragma once

#include <string>
#include <string_view>

namespace kshelf {

/// A unified diff with three lines of context; empty when the lines are the same.
std::string unifiedDiff(std::string_view before, std::string_view after, const std::string& beforeName,
                        const std::string& afterName);

} // namespace kshelf
