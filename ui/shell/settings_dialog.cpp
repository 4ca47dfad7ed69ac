#include "ui/shell/settings_dialog.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/settings.h"
#include "ui/widgets/text_block.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFrame>
#include <QLineEdit>
#include <QPushButton>

namespace kshelf::ui {
namespace {

QComboBox* choiceOf(const char* name, const std::vector<std::pair<QString, QString>>& choices, const QString& chosen) {
    QComboBox* box = choice(name, {});
    for (const auto& [key, title] : choices)
        box->addItem(title, key);
    box->setCurrentIndex(std::max(0, box->findData(chosen)));
    return box;
}

QLineEdit* lineOf(const char* name, const QString& text, const QString& placeholder) {
    auto* line = new QLineEdit(text);
    line->setObjectName(name);
    line->setPlaceholderText(placeholder);
    return line;
}

QLayout* labelled(const QString& title, QWidget* control, const QString& help = {}, QWidget* beside = nullptr) {
    control->setAccessibleName(title);
    QVBoxLayout* field = column({caption(title), beside != nullptr ? row({control, beside}) : row({control})}, 6);
    if (!help.isEmpty())
        field->addWidget(new TextBlock(help, Face::Small, Ink::Muted));
    return field;
}

} // namespace

SettingsDialog::SettingsDialog(Settings& settings, QWidget* parent) : QDialog(parent) {
    setObjectName("settingsDialog");
    setWindowTitle(say("Settings"));
    setAttribute(Qt::WA_DeleteOnClose);
    QComboBox* language =
        choiceOf("languageChoice", {{"system", say("As the system")}, {"en", "English"}, {"zh_CN", "简体中文"}},
                 settings.text(Settings::language));
    QComboBox* look =
        choiceOf("themeChoice", {{"system", say("As the system")}, {"light", say("Light")}, {"dark", say("Dark")}},
                 settings.text(Settings::theme));
    QLineEdit* editor = lineOf("editorCommand", settings.text(Settings::editor), "code --goto {file}:{line}");
    QLineEdit* python = lineOf("pythonProgram", settings.text(Settings::python), "python3");
    QLineEdit* platform =
        lineOf("platformFile", settings.text(Settings::platform), say("Built-in figures, unconfirmed"));
    QPushButton* browse = button(say("Browse…"), "browsePlatform");
    QPushButton* cancel = button(say("Cancel"), "cancelSettings");
    QPushButton* save = button(say("Save"), "saveSettings", "primary");
    save->setDefault(true);
    setLayout(column(
        {panel("page",
               column({row({labelled(say("Language"), language), labelled(say("Theme"), look)}, 16),
                       labelled(say("Editor command"), editor,
                                say("`{}` and `{}` are filled in. Left empty, a well-known editor is looked for.",
                                    "{file}", "{line}")),
                       labelled(say("Python for tests"), python,
                                say("It needs torch and pytest. It is started only by Run Tests.")),
                       labelled(say("Platform file"), platform,
                                say("The `.ini` of your SDK, which gives the on-chip memory capacities."), browse),
                       stretch},
                      18, {22, 20, 22, 12})),
         panel("footer", row({stretch, cancel, save}, 8, {16, 10, 16, 10}))}));
    resize(560, heightForWidth(560));

    connect(browse, &QPushButton::clicked, this, [this, platform] {
        const QString file = QFileDialog::getOpenFileName(this, say("Platform file"), platform->text(),
                                                          say("Platform files (*.ini);;All files (*)"));
        if (!file.isEmpty())
            platform->setText(file);
    });
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(save, &QPushButton::clicked, this, &QDialog::accept);
    connect(this, &QDialog::accepted, this, [&settings, language, look, editor, python, platform] {
        settings.set(Settings::theme, look->currentData());
        settings.set(Settings::editor, editor->text());
        settings.set(Settings::python, python->text().trimmed());
        settings.set(Settings::platform, platform->text().trimmed());
        if (language->currentIndex() != std::max(0, language->findData(settings.text(Settings::language))))
            settings.set(Settings::language, language->currentData());
    });
}

} // namespace kshelf::ui
