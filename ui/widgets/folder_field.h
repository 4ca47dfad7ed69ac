#pragma once

#include <QWidget>

class QLineEdit;

namespace kshelf::ui {

/// The user's workspace: typed, or chosen in a dialog.
class FolderField final : public QWidget {
    Q_OBJECT

public:
    /// The line edit has the object name `name`.
    FolderField(const char* name, const QString& placeholder);

    /// Absolute, with `~` expanded. Empty if nothing is typed.
    QString folder() const;
    /// Leaves the typed text alone if it means that folder already.
    void setFolder(const QString& wanted);
    void browse();

signals:
    void changed();
    /// The user is done typing, or has picked one.
    void chosen(const QString& folder);

private:
    QLineEdit* m_text;
};

} // namespace kshelf::ui
