#include "ui/widgets/parts.h"

#include "core/base/text.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QPainter>
#include <QSplitter>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <QVariant>

namespace kshelf::ui {
namespace {

template <typename Box>
Box* boxOf(Items items, int spacing, QMargins margins) {
    auto* box = new Box;
    box->setSpacing(spacing);
    box->setContentsMargins(margins);
    for (QObject* item : items) {
        if (auto* widget = qobject_cast<QWidget*>(item))
            box->addWidget(widget);
        else if (auto* layout = qobject_cast<QLayout*>(item))
            box->addLayout(layout);
        else
            box->addStretch(1);
    }
    return box;
}

QFrame* frameWith(const char* property, const char* value, QLayout* layout) {
    auto* frame = new QFrame;
    frame->setProperty(property, value);
    frame->setLayout(layout);
    return frame;
}

class IconView final : public QWidget {
public:
    IconView(QString name, Tone tone) : m_name(std::move(name)), m_tone(tone) {}

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        paintIcon(painter, rect(), m_name, theme().colour(m_tone));
    }

private:
    QString m_name;
    Tone m_tone;
};

} // namespace

QVBoxLayout* column(Items items, int spacing, QMargins margins) {
    return boxOf<QVBoxLayout>(items, spacing, margins);
}

QHBoxLayout* row(Items items, int spacing, QMargins margins) {
    return boxOf<QHBoxLayout>(items, spacing, margins);
}

QFrame* panel(const char* kind, QLayout* layout) {
    return frameWith("panel", kind, layout);
}

QFrame* card(Tone tone, QLayout* layout) {
    constexpr std::array names{"neutral", "accent", "good", "warning", "bad"};
    layout->setContentsMargins(12, 10, 12, 9);
    return frameWith("card", names.at(static_cast<std::size_t>(tone)), layout);
}

QFrame* banner(const char* name, Tone tone, const QString& iconName, TextBlock* text, QPushButton* action,
               QWidget* below) {
    QHBoxLayout* line = row({iconView(iconName, tone), column({stretch, text, stretch}, 0, {0, 2, 0, 0}), action});
    line->setStretch(1, 1);
    QFrame* frame = card(tone, below != nullptr ? column({line, below}) : column({line}));
    frame->layout()->setContentsMargins(14, 4, 10, 4);
    frame->setObjectName(name);
    frame->setProperty("banner", true);
    frame->hide();
    return frame;
}

QWidget* splitter(const std::vector<QWidget*>& panes, const QList<int>& widths, int growing) {
    auto* made = new QSplitter;
    for (QWidget* pane : panes)
        made->addWidget(pane);
    made->setHandleWidth(1);
    made->setChildrenCollapsible(false);
    made->setStretchFactor(growing, 1);
    made->setSizes(widths);
    return made;
}

QPushButton* button(const QString& text, const char* name, const char* kind) {
    auto* made = new QPushButton(withoutMarks(text));
    made->setObjectName(name);
    made->setProperty("kind", kind);
    made->setAutoDefault(false);
    made->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    return made;
}

QPushButton* pageLink(const std::string& path) {
    QPushButton* made = button(withoutMnemonics(qs(printable(shorten(path, 60)))), "pageLink", "link");
    made->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    made->setMinimumWidth(60);
    return made;
}

QCheckBox* checkBox(const QString& name, const QString& label) {
    auto* made = new QCheckBox(withoutMnemonics(withoutMarks(qs(printable(label.toStdString())))));
    made->setObjectName(name);
    made->setAccessibleName(withoutMarks(label));
    made->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    made->setMinimumWidth(24);
    return made;
}

QLayout* explained(QCheckBox* box, const QString& note) {
    return note.isEmpty() ? column({box})
                          : column({box, row({new TextBlock(note, Face::Small, Ink::Muted)}, 0, {24, 0, 0, 0})}, 1);
}

QLineEdit* textField(const QString& name, const QString& accessibleName, const QString& placeholder) {
    auto* made = new QLineEdit;
    made->setObjectName(name);
    made->setAccessibleName(accessibleName);
    made->setPlaceholderText(placeholder);
    return made;
}

QLayout* field(const QString& label, QWidget* input) {
    input->setAccessibleName(label);
    return column({caption(label), input}, 4);
}

QComboBox* choice(const char* name, const QString& accessibleName) {
    auto* made = new QComboBox;
    made->setObjectName(name);
    made->setAccessibleName(accessibleName);
    made->setItemDelegate(new QStyledItemDelegate(made)); // the default one ignores the style sheet
    return made;
}

QWidget* toolButton(QAction* action, const QString& iconName) {
    action->setIcon(icon(iconName));
    action->setIconVisibleInMenu(false);
    if (!action->shortcut().isEmpty())
        action->setToolTip(action->toolTip() + " (" + action->shortcut().toString(QKeySequence::NativeText) + ')');
    auto* made = new QToolButton;
    made->setObjectName(action->objectName() + "Button");
    made->setDefaultAction(action);
    made->setIconSize({16, 16});
    made->setFocusPolicy(Qt::TabFocus);
    return made;
}

QWidget* iconView(const QString& name, Tone tone, int size) {
    auto* view = new IconView(name, tone);
    view->setFixedSize(size, size);
    return view;
}

TextBlock* caption(const QString& text) {
    return new TextBlock(text, Face::Caption, Ink::Muted);
}

QHBoxLayout* remark(const QString& iconName, Tone tone, const QString& text, Ink ink) {
    QHBoxLayout* line = row();
    line->addWidget(iconView(iconName, tone), 0, Qt::AlignTop);
    line->addWidget(new TextBlock(text, Face::Body, ink), 1);
    return line;
}

QLayout* facts(const std::vector<std::pair<QString, QString>>& pairs, Face face) {
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(1, 1);
    int line = 0;
    for (const auto& [label, value] : pairs) {
        if (value.isEmpty())
            continue;
        auto* name = new TextBlock(label, face, Ink::Muted);
        name->setMinimumWidth(std::min(name->sizeHint().width(), 200));
        grid->addWidget(name, line, 0);
        grid->addWidget(new TextBlock(value, face), line++, 1);
    }
    return grid;
}

void restyle(QWidget* widget, const char* property, const QVariant& value) {
    widget->setProperty(property, value);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
}

} // namespace kshelf::ui
