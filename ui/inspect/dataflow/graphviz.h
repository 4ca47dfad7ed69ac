// Asks Graphviz's `dot` where boxes and arrows go. It is told numbers only, never a name from a kernel.
#pragma once

#include "core/base/result.h"
#include "core/base/work.h"

#include <QPainterPath>
#include <QPolygonF>

#include <optional>
#include <vector>

namespace kshelf::ui {

struct Sketch {
    /// A box of that size, or a frame around others with a title of that size.
    struct Item {
        QSizeF size;
        std::optional<std::size_t> frame; ///< The one that it lies in. A frame comes after its own frame.
    };
    struct Link {
        std::size_t upper = 0;
        std::size_t lower = 0;
        bool pointsDown = false;
        bool pointsUp = false;
        int weight = 1; ///< How much it should be short and straight.
        bool isHidden = false;
    };

    std::vector<Item> boxes;
    std::vector<Item> frames;
    std::vector<Link> links;
};

/// In the order of the sketch.
struct Placement {
    struct Route {
        QPainterPath path;
        QPainterPath heads;
    };

    std::vector<QRectF> boxes;
    std::vector<QRectF> frames; ///< Null for one that holds nothing.
    std::vector<Route> routes;
    QSizeF size;
};

std::string dotSourceOf(const Sketch& sketch);
/// `dot` is a process of its own, so it can be stopped: when the work is cancelled, or after half a minute.
Result<Placement> place(const Sketch& sketch, const Progress& progress);

} // namespace kshelf::ui
