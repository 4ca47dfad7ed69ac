#include "ui/widgets/folder_field.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QBoxLayout>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>

namespace kshelf::ui {

FolderField::FolderField(const char* name, const QString& placeholder)
    : m_text(textField(name, say("Workspace"), placeholder)) {
    QPushButton* browsing = button(say("Browse…"), "browseWorkspace");
    setLayout(row({m_text, browsing}, 6));
    setFocusProxy(m_text);
    connect(browsing, &QPushButton::clicked, this, &FolderField::browse);
    connect(m_text, &QLineEdit::textChanged, this, &FolderField::changed);
    connect(m_text, &QLineEdit::editingFinished, this, [this] { emit chosen(folder()); });
}

QString FolderField::folder() const {
    QString typed = m_text->text().trimmed();
    if (typed == "~" || typed.startsWith("~/"))
        typed.replace(0, 1, QDir::homePath());
    return typed.isEmpty() ? typed : QDir::cleanPath(QDir(typed).absolutePath());
}

void FolderField::setFolder(const QString& wanted) {
    if (wanted != folder())
        m_text->setText(wanted);
}

void FolderField::browse() {
    const QString picked = QFileDialog::getExistingDirectory(this, say("Choose a workspace"), folder());
    if (picked.isEmpty())
        return;
    m_text->setText(picked);
    emit chosen(folder());
}

} // namespace kshelf::ui
