#include "ui/widgets/saving.h"

#include "core/base/atomic_write.h"
#include "core/base/files.h"
#include "ui/widgets/job.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"

#include <QFileDialog>
#include <QMessageBox>

namespace kshelf::ui {

void saveAs(QWidget* parent, const QString& title, const QString& fileName, const QStringList& filters,
            FileContent content, std::function<void(const QString& path)> saved) {
    auto* dialog = new QFileDialog(parent, title, QDir::home().filePath(fileName));
    dialog->setNameFilters(filters);
    dialog->setAcceptMode(QFileDialog::AcceptSave); // which asks before a file is replaced
    dialog->setDefaultSuffix(QFileInfo(fileName).suffix());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                     [=, content = std::move(content), saved = std::move(saved)](const QString& file) {
                         auto* job = new Job(parent);
                         job->start(
                             [bytes = content(file), path = file.toStdString()](Progress&) {
                                 return pathExists(path) ? replaceFile(path, bytes()) : createFile(path, bytes());
                             },
                             [=](const Result<void>& written) {
                                 job->deleteLater();
                                 if (written)
                                     return saved(file);
                                 auto* box = new QMessageBox(QMessageBox::Warning, title,
                                                             withoutMarks(qs(written.error().message())),
                                                             QMessageBox::Ok, parent);
                                 box->setTextFormat(Qt::PlainText);
                                 box->setAttribute(Qt::WA_DeleteOnClose);
                                 box->open();
                             });
                     });
    dialog->open();
}

} // namespace kshelf::ui
