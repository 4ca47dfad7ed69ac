#pragma once

#include "core/base/result.h"

#include <QString>

namespace kshelf::ui {

/// Starts the user's editor on a file. `command` is from the settings; no shell sees it or the path.
Result<void> openInEditor(const QString& command, const QString& path, int line);

} // namespace kshelf::ui
