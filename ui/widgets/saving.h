#pragma once

#include <QStringList>

#include <functional>
#include <string>

class QWidget;

namespace kshelf::ui {

/// Asks for a file, and for a confirmation if it exists, and then writes it atomically, off the GUI thread.
/// `content` is called on this thread with the file's path, and gives what makes the bytes. A failure is shown.
using FileContent = std::function<std::function<std::string()>(const QString& path)>;
void saveAs(QWidget* parent, const QString& title, const QString& fileName, const QStringList& filters,
            FileContent content, std::function<void(const QString& path)> saved);

} // namespace kshelf::ui
