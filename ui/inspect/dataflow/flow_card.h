#pragma once

#include "core/anatomy/anatomy.h"
#include "core/anatomy/flow_graph.h"

#include <QColor>
#include <QRectF>
#include <QStringList>

class QPainter;

namespace kshelf::ui {

/// What a box of the dataflow says, and how it looks.
struct FlowCard {
    /// An operation that writes the tile.
    struct Row {
        QString text;
        QString note; ///< Its stage, if that is not the card's.
        int line = 0;
        QString description;
    };

    FlowCard(const Anatomy& anatomy, const FlowGraph& graph, const FlowBox& box);

    FlowBox::Kind kind;
    ir::Space space = ir::Space::Unknown;
    QString name;
    QStringList details;
    QString description; ///< All that is known, for a tool tip and a screen reader.
    bool isStack = false;
    bool handoff = false;
    std::vector<Row> rows;
    QRectF rect; ///< Measured by the constructor, and moved by the layout.

    QRectF headRect() const;
    QRectF rowRect(std::size_t row) const;
    void paint(QPainter& painter) const;

private:
    void describeBuffer(const Anatomy& anatomy, const FlowGraph& graph, const FlowBox& box);
    void describeHelper(const ir::Function& function, const FlowGraph& graph, const FlowHelper& helper);
    void listRows(const ir::Function& function, const FlowGraph& graph, const FlowBox& box);
    void measure();
};

/// The title of a stage or of an open helper, and the frame around its boxes.
struct FlowFrame {
    QString tag;
    QString name;
    ir::Section section = ir::Section::None;
    int line = 0;
    std::optional<std::size_t> helper;
    QRectF rect;

    QSizeF titleSize() const;
    QRectF titleRect() const;
    void paint(QPainter& painter) const;
    /// Over the wires, which may cross it.
    void paintTitle(QPainter& painter) const;
};

/// "cube", "vector", or nothing.
QString sectionTitle(ir::Section section);
/// Where the head of a helper, closed or open, shows its plus or minus.
QRectF toggleIn(const QRectF& head);

} // namespace kshelf::ui
