#include "ui/widgets/parts.h"

#include "ui/widgets/icons.h"

#include <QGridLayout>
#include <QPainter>
#include <QStyle>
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

QPushButton* button(const QString& text, const char* name, const char* kind) {
    auto* made = new QPushButton(text);
    made->setObjectName(name);
    made->setProperty("kind", kind);
    made->setAutoDefault(false);
    made->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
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
