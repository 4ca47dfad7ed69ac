// How strictly the wrapper boundary is drawn.
#pragma once

#include <optional>
#include <string_view>

namespace kshelf {

/// Relaxed also allows `empty_like`, workspaces, and repeated launches of the one kernel.
enum class Profile { Strict, Relaxed };

const char* profileName(Profile profile);
std::optional<Profile> profileNamed(std::string_view name);

} // namespace kshelf
