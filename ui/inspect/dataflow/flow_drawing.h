#pragma once

#include "core/anatomy/anatomy.h"
#include "core/anatomy/dataflow.h"

#include <QPainterPath>
#include <QString>

class QPainter;

namespace kshelf::ui {

/// A kernel's dataflow as a picture: a card for each tensor and tile, listing the operations that write it.
class FlowDrawing final {
public:
    explicit FlowDrawing(const Anatomy& anatomy);

    QSizeF size() const { return m_size; }
    /// In the current theme.
    void paint(QPainter& painter) const;
    QByteArray toSvg(const QString& title) const;
    QByteArray toPng() const;

    /// Something that leads to a source line.
    struct Spot {
        QPainterPath area;
        int line = 0;
        QString description;
    };
    /// Cards and their operations from top to bottom, then arrows. No two of the former overlap.
    const std::vector<Spot>& spots() const { return m_spots; }
    std::size_t labelCount() const { return m_labelCount; }

private:
    struct Step {
        QString text;
        ir::Section section = ir::Section::None;
        int line = 0;
        QString description;
    };
    struct Card {
        ir::Space space = ir::Space::Unknown;
        QString name;
        QStringList details;
        std::size_t depth = 1;
        bool handoff = false;
        int line = 0;
        std::vector<Step> steps;
        QRectF box;

        qreal headHeight() const;
        QSizeF measured() const;
    };
    struct Arrow {
        FlowEdge edge;
        QPainterPath path;
        QPolygonF head;
    };
    static Card cardOf(const Anatomy& anatomy, const Dataflow& flow, const FlowNode& node);
    static void paintCard(QPainter& painter, const Card& card);
    void listSpots();
    void paintLegend(QPainter& painter) const;
    std::vector<std::pair<FlowEdge, QString>> legend() const;

    std::vector<Card> m_cards;
    std::vector<Arrow> m_arrows;
    std::vector<Spot> m_spots;
    std::size_t m_labelCount = 0;
    QSizeF m_size;
};

} // namespace kshelf::ui
