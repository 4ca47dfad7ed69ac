#pragma once

#include <functional>

namespace kshelf::ui {

constexpr const char* pageScheme = "kshelf";

/// Chromium ends the whole process if it cannot start. After this call the program then starts again, without it.
void restartIfEngineAborts(char** argv);
/// Runs the code that first touches the engine.
void startEngine(const std::function<void()>& firstUse);
/// False after such a restart, or if the user has set KSHELF_PLAIN_READER.
bool engineIsUsable();

} // namespace kshelf::ui
