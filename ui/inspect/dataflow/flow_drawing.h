#pragma once

#include "core/anatomy/flow_paths.h"
#include "ui/inspect/dataflow/flow_card.h"
#include "ui/inspect/dataflow/graphviz.h"

namespace kshelf::ui {

/// A kernel's dataflow as a picture: a card for each box, a frame for each stage, and arrows.
class FlowDrawing final {
public:
    /// Runs Graphviz, so it is not for the GUI thread. `open` is as for `flowGraphOf`.
    static Result<std::shared_ptr<const FlowDrawing>> of(const Anatomy& anatomy, const std::set<std::size_t>& open,
                                                         const Progress& progress);
    /// Measured, but not yet placed.
    FlowDrawing(const Anatomy& anatomy, const std::set<std::size_t>& open);

    const FlowGraph& graph() const { return m_graph; }
    const Sketch& sketch() const { return m_sketch; }
    const FlowCard& card(std::size_t box) const { return m_cards.at(box); }
    QSizeF size() const { return m_size; }
    /// In the current theme. With `paths`, all that is not on them is dimmed.
    void paint(QPainter& painter, const FlowPaths* paths = nullptr) const;
    QByteArray toSvg(const QString& title) const;
    QByteArray toPng() const;

    /// Something that leads to a source line.
    struct Spot {
        QPainterPath area;
        int line = 0;
        QString description;
        std::optional<std::size_t> box;
        std::optional<std::size_t> helper; ///< The one that it opens or closes.
    };
    /// Titles, cards and their rows, stage by stage from the top; then arrows. No two of the former overlap.
    const std::vector<Spot>& spots() const { return m_spots; }
    std::size_t labelCount() const { return m_labelCount; }
    const Spot& spotOf(std::size_t box) const;

private:
    /// One wire, or the two between a pair of boxes.
    struct Arrow {
        std::vector<std::size_t> wires;
        Placement::Route route;
    };

    void addFrames();
    void addArrows();
    void adopt(Placement placement);
    void listSpots();
    void paintArrow(QPainter& painter, const Arrow& arrow, const FlowPaths* paths) const;
    void paintLegend(QPainter& painter) const;
    std::vector<std::pair<FlowWire, QString>> legend() const;

    std::shared_ptr<const ir::Function> m_function; ///< The graph views its names.
    FlowGraph m_graph;
    Sketch m_sketch;
    std::vector<FlowCard> m_cards;
    std::vector<FlowFrame> m_frames;
    std::vector<Arrow> m_arrows;
    std::vector<Spot> m_spots;
    std::size_t m_labelCount = 0;
    QSizeF m_size;
};

/// The colour of what is upstream or downstream of the chosen box.
QColor colourOf(FlowPaths::Part part);

} // namespace kshelf::ui
