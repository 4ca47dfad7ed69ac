#include "ui/shell/editor.h"

#include "ui/widgets/say.h"

#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>

namespace kshelf::ui {
namespace {

/// The desktop's own opener is not among them: it might run a script instead of showing it.
QString installedEditor() {
    for (QString command : {"code --goto {file}:{line}", "codium --goto {file}:{line}", "zed {file}:{line}",
                            "subl {file}:{line}", "kate --line {line} {file}", "gnome-text-editor +{line} {file}",
                            "gedit +{line} {file}", "gvim +{line} {file}", "mousepad {file}", "notepad {file}"}) {
        if (!QStandardPaths::findExecutable(command.section(' ', 0, 0)).isEmpty())
            return command;
    }
    return {};
}

} // namespace

Result<void> openInEditor(const QString& command, const QString& path, int line) {
    QStringList words = QProcess::splitCommand(command.trimmed().isEmpty() ? installedEditor() : command);
    if (words.isEmpty())
        return refusal(phrase("No editor was found. Name one in File > Settings."));
    if (words.filter("{file}").isEmpty())
        words << "{file}";
    const QString program = words.takeFirst();
    for (QString& word : words)
        word.replace("{line}", QString::number(std::max(line, 1))).replace("{file}", path);
    if (!QProcess::startDetached(program, words))
        return refusal(phrase("The editor `{}` could not be started. Name another in File > Settings.", program));
    return {};
}

} // namespace kshelf::ui
