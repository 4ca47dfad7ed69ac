#pragma once

#include <functional>
#include <optional>

namespace kshelf::ui {

constexpr const char* pageScheme = "kshelf";

/// Chromium ends the whole process if it cannot start. So, on Linux, the program goes on in a child process while this
/// one waits, and then gives the child's exit code. Nothing is given to the process that is to open the window: the
/// child, or this one if the engine killed the child. Call it before any thread starts.
std::optional<int> superviseEngine();
/// Runs the code that first touches the engine.
void startEngine(const std::function<void()>& firstUse);
/// False after the engine has killed the child, or if the user has set KSHELF_PLAIN_READER.
bool engineIsUsable();

} // namespace kshelf::ui
