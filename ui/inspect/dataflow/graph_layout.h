#pragma once

#include <QList>
#include <QRectF>

#include <vector>

namespace kshelf::ui {

/// Boxes in rows, so that arrows run downwards, cross little and pass through no box.
struct GraphLayout {
    struct Arrow {
        std::size_t from = 0;
        std::size_t to = 0;
    };

    GraphLayout(const std::vector<QSizeF>& sizes, const std::vector<Arrow>& arrows);

    std::vector<QRectF> boxes;
    /// For each arrow, the points from its start to its end. Each step is straight down or up, or crosses a gap between
    /// rows.
    std::vector<QList<QPointF>> routes;
    QSizeF size;
};

} // namespace kshelf::ui
