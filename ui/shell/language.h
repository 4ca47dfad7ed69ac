#pragma once

#include <QString>

namespace kshelf::ui {

/// "en", "zh_CN", or anything else for the system's. It holds for all text that is made from then on.
void applyLanguage(const QString& choice);

} // namespace kshelf::ui
