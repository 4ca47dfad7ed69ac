#include "ui/inspect/run/run_form.h"

#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"

#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLineEdit>

namespace kshelf::ui {
namespace {

using run::FieldKind;

/// A file takes three, the cores and the seed one each, and any other field two.
constexpr int formColumns = 6;

bool isFileField(const run::FieldKey& key) {
    return key.kind == FieldKind::Input || key.kind == FieldKind::Expected;
}

QString objectNameOf(const run::FieldKey& key) {
    constexpr std::array prefixes{"runShape:", "runDtype:", "runValue:", "runCores",
                                  "runSeed",   "runInput:", "runExpect:"};
    return qs(prefixes.at(static_cast<std::size_t>(key.kind)) + key.name);
}

QString titleOf(const run::FieldKey& key) {
    switch (key.kind) {
    case FieldKind::Extents:
        return say("Shape of `{}`", key.name);
    case FieldKind::ElementType:
        return say("Dtype of `{}`", key.name);
    case FieldKind::Cores:
        return say("Cores");
    case FieldKind::Seed:
        return say("Seed");
    case FieldKind::Input:
        return say("Values of `{}`", key.name);
    case FieldKind::Expected:
        return say("Expected in `{}`", key.name);
    case FieldKind::Value:
        break;
    }
    return qs('`' + key.name + '`');
}

QString placeholderOf(const run::FormField& field) {
    if (isFileField(field.key))
        return field.key.kind == FieldKind::Input ? say("No file") : say("Not compared");
    return !field.derived.empty() ? qs(field.derived) : !field.pattern.empty() ? qs(field.pattern) : say("needed");
}

void offerBrowsing(QLineEdit* input) {
    QAction* browsing = input->addAction(icon("folder"), QLineEdit::TrailingPosition);
    browsing->setText(say("Choose a .npy file"));
    browsing->setShortcut(Qt::ALT | Qt::Key_Down);
    browsing->setShortcutContext(Qt::WidgetShortcut);
    QObject::connect(browsing, &QAction::triggered, input, [input] {
        auto* dialog = new QFileDialog(input, say("Choose a .npy file"), input->text(), "NumPy (*.npy)");
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(QFileDialog::ExistingFile);
        QObject::connect(dialog, &QFileDialog::fileSelected, input, &QLineEdit::setText);
        dialog->open();
    });
}

QGridLayout* formGrid() {
    auto* grid = new QGridLayout;
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(6);
    for (int at = 0; at < formColumns; ++at)
        grid->setColumnStretch(at, 1);
    return grid;
}

} // namespace

RunForm::RunForm()
    : m_origin(new TextBlock({}, Face::Small, Ink::Muted)),
      m_showFiles(button(say("Use .npy files"), "runFiles", "link")) {
    setObjectName("runForm");
    m_showFiles->setCheckable(true);
    m_showFiles->setIcon(icon("chevron-right", Tone::Accent));
    QHBoxLayout* foot = row({column({stretch, m_origin, stretch}), m_showFiles});
    foot->setStretch(0, 1);
    setLayout(column({foot}, 6));
    rebuild({});
    connect(m_showFiles, &QPushButton::toggled, this, [this](bool isOpen) {
        m_showFiles->setIcon(icon(isOpen ? "chevron-down" : "chevron-right", Tone::Accent));
        m_files->setVisible(isOpen);
    });
}

void RunForm::clear() {
    m_entries.clear();
    m_showFiles->setChecked(false);
    present({}, false);
}

void RunForm::forget(FieldKind kind) {
    std::erase_if(m_entries, [&](const auto& entry) { return entry.first.kind == kind; });
    for (const Control& control : m_controls) {
        const QSignalBlocker notTyped(control.input);
        if (auto* line = qobject_cast<QLineEdit*>(control.input); line != nullptr && control.key.kind == kind)
            line->clear();
    }
}

void RunForm::present(const run::Form& form, bool showsFaults) {
    if (!std::ranges::equal(form.fields, m_controls, {}, &run::FormField::key, &Control::key))
        rebuild(form);
    for (std::size_t at = 0; at < m_controls.size(); ++at) {
        const run::FormField& field = form.fields[at];
        const Control& control = m_controls[at];
        const QString fault = showsFaults ? qs(field.fault) : QString();
        control.label->setText(field.about.empty() ? titleOf(field.key)
                                                   : qs('`' + field.key.name + "`  " + field.about));
        control.fault->setText(fault);
        control.fault->setVisible(!fault.isEmpty());
        control.input->setAccessibleDescription(withoutMarks(fault));
        control.input->setProperty("derived", !field.derived.empty());
        restyle(control.input, "invalid", !fault.isEmpty());
        if (auto* box = qobject_cast<QComboBox*>(control.input))
            box->setItemText(0, placeholderOf(field));
        else
            static_cast<QLineEdit*>(control.input)->setPlaceholderText(placeholderOf(field));
        if (isFileField(field.key) && !fault.isEmpty())
            m_showFiles->setChecked(true);
    }
    m_origin->setText(form.launchLine > 0 ? say("Grey values follow from the launch on line {}.", form.launchLine)
                                          : say("Grey values apply until you type others."));
    setVisible(!form.fields.empty());
}

QWidget* RunForm::firstFaulty() const {
    const auto found = std::ranges::find_if(m_controls, [](const Control& each) { return !each.fault->isHidden(); });
    return found != m_controls.end() ? found->input : nullptr;
}

void RunForm::rebuild(const run::Form& form) {
    m_controls.clear();
    delete m_values;
    delete m_files;
    QGridLayout* values = formGrid();
    QGridLayout* files = formGrid();
    m_values = panel("", values);
    m_files = panel("", files);
    auto* body = static_cast<QVBoxLayout*>(layout());
    body->insertWidget(0, m_values);
    body->addWidget(m_files);
    m_files->setVisible(m_showFiles->isChecked());
    int valuePlace = 0;
    int filePlace = 0;
    for (const run::FormField& field : form.fields)
        addControl(isFileField(field.key) ? *files : *values, isFileField(field.key) ? filePlace : valuePlace, field);
    // New widgets come last in the window's order, wherever they stand.
    QWidget* previous = m_showFiles;
    for (const Control& control : m_controls)
        setTabOrder(std::exchange(previous, control.input), control.input);
    for (const Control& control : m_controls) {
        if (control.key.kind == FieldKind::Seed)
            setTabOrder(control.input, m_showFiles);
    }
}

/// Under each row of fields is a row for the fault of each, which takes no room while it is hidden.
void RunForm::addControl(QGridLayout& grid, int& place, const run::FormField& field) {
    const Control& control =
        m_controls.emplace_back(Control{field.key, inputFor(field), new TextBlock({}, Face::Small, Ink::Muted),
                                        new TextBlock({}, Face::Small, Ink::Bad)});
    control.input->setObjectName(objectNameOf(field.key));
    control.input->setAccessibleName(withoutMarks(titleOf(field.key)));
    control.input->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    control.fault->setObjectName(objectNameOf(field.key) + ":fault");
    const int span = isFileField(field.key) ? 3 : !field.key.name.empty() ? 2 : 1;
    const int line = place / formColumns * (formColumns + 1);
    grid.addLayout(column({stretch, control.label, control.input}, 1), line, place % formColumns, 1, span);
    grid.addWidget(control.fault, line + 1 + place % formColumns, 0, 1, formColumns);
    place += span;
}

QWidget* RunForm::inputFor(const run::FormField& field) {
    const run::FieldKey& key = field.key;
    const QString entry = m_entries.contains(key) ? qs(m_entries.at(key)) : QString();
    if (field.choices.empty()) {
        auto* line = new QLineEdit(entry);
        if (isFileField(key))
            offerBrowsing(line);
        connect(line, &QLineEdit::textChanged, this, [this, key](const QString& text) { enter(key, text); });
        return line;
    }
    QComboBox* box = choice("", {});
    box->addItem({}, QString());
    for (const std::string& value : field.choices)
        box->addItem(qs(value), qs(value));
    if (box->findData(entry) < 0)
        box->addItem(entry, entry);
    box->setCurrentIndex(box->findData(entry));
    box->setProperty("unset", entry.isEmpty());
    connect(box, &QComboBox::currentIndexChanged, this, [this, key, box](int index) {
        restyle(box, "unset", index == 0);
        enter(key, box->currentData().toString());
    });
    return box;
}

void RunForm::enter(const run::FieldKey& key, const QString& text) {
    m_entries.erase(key);
    if (!text.trimmed().isEmpty())
        m_entries[key] = text.trimmed().toStdString();
    emit edited();
}

/// Enter stops here, or a dialog around the form would take it for its default button.
void RunForm::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        emit submitted();
    else
        QWidget::keyPressEvent(event);
}

} // namespace kshelf::ui
