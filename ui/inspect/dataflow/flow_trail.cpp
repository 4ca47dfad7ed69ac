#include "ui/inspect/dataflow/flow_trail.h"

#include "ui/inspect/dataflow/flow_view.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QMenu>

namespace kshelf::ui {

FlowTrail::FlowTrail(FlowView& view)
    : m_view(view), m_about(new TextBlock({}, Face::Small, Ink::Muted)), m_toggle(button({}, "flowToggle", "link")),
      m_line(button({}, "flowLine", "link")), m_neighbours(new QWidget), m_links(row({}, 6)) {
    setObjectName("flowTrail");
    setProperty("panel", "footer");
    // One height whatever is selected, or a click would move the diagram.
    setFixedHeight(50);
    m_neighbours->setLayout(m_links);
    m_neighbours->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QHBoxLayout* heading = row({m_about, m_toggle, m_line}, 12);
    heading->setStretch(0, 1);
    setLayout(column({stretch, heading, m_neighbours, stretch}, 2, {20, 3, 12, 3}));
    connect(&view, &FlowView::selectionChanged, this, &FlowTrail::present);
    connect(m_line, &QPushButton::clicked, this, [this] { emit m_view.lineRequested(m_view.selected()->line); });
    connect(m_toggle, &QPushButton::clicked, this, [this] {
        m_view.setFocus();
        emit m_view.toggleRequested(m_view.selected()->helper.value_or(0));
    });
    present();
}

void FlowTrail::present() {
    const FlowDrawing::Spot* spot = m_view.selected();
    while (QLayoutItem* item = m_links->takeAt(0)) {
        if (QWidget* old = item->widget()) { // it may be the link that was just clicked
            old->hide();
            old->deleteLater();
        }
        delete item;
    }
    m_line->setVisible(spot != nullptr);
    m_toggle->setVisible(spot != nullptr && spot->helper);
    m_neighbours->setVisible(spot != nullptr && spot->box);
    m_about->setInk(spot != nullptr ? Ink::Text : Ink::Muted);
    m_about->setToolTip(spot != nullptr ? plainToolTip(spot->description) : QString());
    if (spot == nullptr)
        return m_about->setText(
            say("Click a tile to see its paths; ↑ and ↓ follow them. A double click goes to the line."));
    const int room = width() - (spot->helper ? 190 : 110);
    m_about->setText(QFontMetrics(fontFor(Face::Small))
                         .elidedText(QString(spot->description).replace('\n', " · "), Qt::ElideRight, room));
    m_line->setText(say("line {}", spot->line));
    m_toggle->setText(spot->box ? say("Expand") : say("Collapse"));
    if (!spot->box)
        return;
    addNeighbours(say("from"), m_view.paths()->sources, false);
    addNeighbours(say("to"), m_view.paths()->targets, true);
    m_links->addStretch(1);
}

void FlowTrail::addNeighbours(const QString& label, const std::vector<std::size_t>& boxes, bool downstream) {
    if (boxes.empty())
        return;
    const FlowDrawing& drawing = *m_view.drawing();
    const auto goTo = [&](std::size_t box) {
        return [this, spot = &drawing.spotOf(box)] {
            m_view.setFocus();
            m_view.select(spot);
        };
    };
    auto* word = new TextBlock(label, Face::Small, downstream ? Ink::Accent : Ink::Good);
    word->setFixedWidth(word->sizeHint().width());
    m_links->addWidget(word, 0, Qt::AlignVCenter);
    const bool hasBothSides = !m_view.paths()->sources.empty() && !m_view.paths()->targets.empty();
    int room = (width() - 32) / (hasBothSides ? 2 : 1) - word->width() - 44;
    std::size_t shown = 0;
    for (; shown < boxes.size(); ++shown) {
        const QString& name = drawing.card(boxes[shown]).name;
        if (shown > 0 && fontMetrics().horizontalAdvance(name) > room)
            break;
        QPushButton* link = button(withoutMnemonics(fontMetrics().elidedText(name, Qt::ElideMiddle, room)),
                                   downstream ? "flowTarget" : "flowSource", "link");
        connect(link, &QPushButton::clicked, this, goTo(boxes[shown]));
        m_links->addWidget(link);
        room -= fontMetrics().horizontalAdvance(name) + 14;
    }
    if (shown < boxes.size()) {
        QPushButton* more = button('+' + QString::number(boxes.size() - shown), "flowMore", "link");
        more->setAccessibleName(say("and {} more", boxes.size() - shown));
        auto* menu = new QMenu(more);
        for (; shown < boxes.size(); ++shown)
            menu->addAction(withoutMnemonics(drawing.card(boxes[shown]).name), this, goTo(boxes[shown]));
        connect(more, &QPushButton::clicked, menu, [=] { menu->popup(more->mapToGlobal(more->rect().bottomLeft())); });
        m_links->addWidget(more);
    }
    m_links->addSpacing(8);
}

} // namespace kshelf::ui
