#pragma once

#include <QString>

#include <functional>

class QPushButton;
class QWidget;

namespace kshelf::ui {

/// Shows what would change in a file, and calls `confirmed` if the user agrees.
void confirmReplacement(QWidget* parent, const std::string& path, const std::string& diff,
                        std::function<void()> confirmed);

/// Neither a second Enter nor the second half of a double click may replace a file.
void armAfterDoubleClick(QPushButton* dangerous);

} // namespace kshelf::ui
