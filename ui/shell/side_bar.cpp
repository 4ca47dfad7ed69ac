#include "ui/shell/side_bar.h"

#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/view.h"

#include <QAbstractButton>
#include <QButtonGroup>
#include <QPainter>

namespace kshelf::ui {
namespace {

class ViewButton final : public QAbstractButton {
public:
    explicit ViewButton(const View& view) : m_icon(view.iconName()) {
        setObjectName("go:" + view.objectName());
        setText(view.title());
        setCheckable(true);
        setFixedSize(72, 54);
        setFocusPolicy(Qt::TabFocus);
        setAttribute(Qt::WA_Hover);
        connect(&view, &View::countChanged, this, [this](int count, Tone tone) {
            m_count = count;
            m_tone = tone;
            setAccessibleName(count > 0 ? text() + ' ' + QString::number(count) : text());
            update();
        });
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const QColor ink = isChecked() ? theme().colour(Tone::Accent) : theme().muted;
        painter.setPen(hasFocus() ? QPen(theme().colour(Tone::Accent)) : QPen(Qt::NoPen));
        painter.setBrush(isChecked() ? QBrush(theme().selection()) : underMouse() ? QBrush(theme().hover) : QBrush());
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
        paintIcon(painter, QRectF(0, 9, width(), 20), m_icon, ink);
        QFont font = fontFor(Face::Small);
        font.setPixelSize(11);
        font.setWeight(QFont::Medium);
        painter.setFont(font);
        painter.setPen(ink);
        painter.drawText(rect().adjusted(0, 32, 0, -5), Qt::AlignCenter, text());
        if (m_count == 0)
            return;
        const QString count = m_count > 99 ? "99+" : QString::number(m_count);
        const QRectF pill(width() / 2.0 + 5, 3, std::max(16, painter.fontMetrics().horizontalAdvance(count) + 8), 16);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme().colour(m_tone));
        painter.drawRoundedRect(pill, 8, 8);
        painter.setPen(theme().onAccent);
        painter.drawText(pill, Qt::AlignCenter, count);
    }

private:
    QString m_icon;
    int m_count = 0;
    Tone m_tone = Tone::Neutral;
};

} // namespace

SideBar::SideBar(const std::vector<View*>& views) : m_buttons(new QButtonGroup(this)) {
    setProperty("panel", "rail");
    QVBoxLayout* body = column({}, 2, {6, 8, 6, 8});
    for (const View* view : views) {
        auto* button = new ViewButton(*view);
        m_buttons->addButton(button, body->count());
        body->addWidget(button);
    }
    body->addStretch();
    setLayout(body);
    connect(m_buttons, &QButtonGroup::idClicked, this, &SideBar::chosen);
}

void SideBar::mark(int index) {
    m_buttons->button(index)->setChecked(true);
}

} // namespace kshelf::ui
