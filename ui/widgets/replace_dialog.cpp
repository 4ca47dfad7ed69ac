#include "ui/widgets/replace_dialog.h"

#include "ui/widgets/code_view.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/text_block.h"

#include <QBoxLayout>
#include <QDialog>
#include <QGuiApplication>
#include <QPushButton>
#include <QStyleHints>
#include <QTimer>

namespace kshelf::ui {

void confirmReplacement(QWidget* parent, const std::string& path, const std::string& diff,
                        std::function<void()> confirmed) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("replaceDialog");
    dialog->setWindowTitle(say("Changes to the existing file"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* changes = new CodeView("replaceDiff", say("Changes"));
    changes->setCode(CodeText::diff(diff));
    QPushButton* cancel = button(say("Cancel"), "cancelReplace");
    QPushButton* replace = button(say("Replace the file"), "confirmReplace", "danger");
    auto* question = new TextBlock(say("Replace `{}`? The lines in red will be lost.", path), Face::Body, Ink::Warning);
    QHBoxLayout* footer = row({column({stretch, question, stretch}), cancel, replace}, 8, {20, 10, 20, 10});
    footer->setStretch(0, 1);
    QVBoxLayout* whole = column({panel("page", column({changes})), panel("footer", footer)});
    whole->setStretch(0, 1);
    dialog->setLayout(whole);
    dialog->resize(QSize(920, 600).boundedTo(parent->window()->size() - QSize(60, 50)));
    QObject::connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
    QObject::connect(replace, &QPushButton::clicked, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, parent, std::move(confirmed));
    cancel->setFocus();
    armAfterDoubleClick(replace);
    dialog->open();
}

void armAfterDoubleClick(QPushButton* dangerous) {
    dangerous->setEnabled(false);
    QTimer::singleShot(QGuiApplication::styleHints()->mouseDoubleClickInterval(), dangerous,
                       [dangerous] { dangerous->setEnabled(true); });
}

} // namespace kshelf::ui
