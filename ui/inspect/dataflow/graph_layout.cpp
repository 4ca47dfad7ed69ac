#include "ui/inspect/dataflow/graph_layout.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace kshelf::ui {
namespace {

constexpr qreal boxGap = 22;
constexpr qreal arrowGap = 12;
constexpr qreal rowGap = 46;
constexpr std::size_t looseBoxesInARow = 4;
using Indexes = std::vector<std::size_t>;

/// A box, or a point at which an arrow passes through a row.
struct Vertex {
    QSizeF size;
    std::size_t row = 0;
    qreal x = 0; ///< Of its middle.
    Indexes above;
    Indexes below;
};

bool reaches(const std::vector<Indexes>& successors, std::size_t from, std::size_t to) {
    std::vector<bool> seen(successors.size());
    for (Indexes pending{from}; !pending.empty();) {
        const std::size_t at = pending.back();
        pending.pop_back();
        if (!seen[at])
            pending.insert(pending.end(), successors[at].begin(), successors[at].end());
        seen[at] = true;
    }
    return seen[to];
}

class Arranger final {
public:
    Arranger(const std::vector<QSizeF>& sizes, const std::vector<GraphLayout::Arrow>& arrows)
        : m_boxCount(sizes.size()) {
        for (const QSizeF& size : sizes)
            m_vertices.push_back({size});
        std::vector<Indexes> successors(sizes.size());
        for (const GraphLayout::Arrow& arrow : arrows) {
            // An arrow that closes a cycle is laid out backwards.
            const bool backwards = reaches(successors, arrow.to, arrow.from);
            m_chains.push_back(backwards ? Indexes{arrow.to, arrow.from} : Indexes{arrow.from, arrow.to});
            successors[m_chains.back().front()].push_back(m_chains.back().back());
        }
        assignRows(successors);
        for (Indexes& chain : m_chains)
            thread(chain);
        for (std::size_t index = 0; index < m_vertices.size(); ++index) {
            m_rows.resize(std::max(m_rows.size(), m_vertices[index].row + 1));
            m_rows[m_vertices[index].row].push_back(index);
        }
        spread();
    }

    const std::vector<Vertex>& vertices() const { return m_vertices; }
    const std::vector<Indexes>& rows() const { return m_rows; }
    const std::vector<Indexes>& chains() const { return m_chains; }

private:
    void assignRows(const std::vector<Indexes>& successors) {
        std::vector<std::size_t> waiting(m_boxCount);
        for (const Indexes& chain : m_chains)
            ++waiting[chain.back()];
        const std::vector<std::size_t> inputs = waiting;
        Indexes order;
        for (std::size_t box = 0; box < m_boxCount; ++box) {
            if (inputs[box] == 0)
                order.push_back(box);
        }
        std::size_t rowCount = 0;
        for (std::size_t at = 0; at < order.size(); ++at) {
            for (const std::size_t next : successors[order[at]]) {
                m_vertices[next].row = std::max(m_vertices[next].row, m_vertices[order[at]].row + 1);
                rowCount = std::max(rowCount, m_vertices[next].row + 1);
                if (--waiting[next] == 0)
                    order.push_back(next);
            }
        }
        // A box moves down to what it feeds, unless that lengthens more arrows than it shortens.
        std::size_t loose = 0;
        for (std::size_t at = order.size(); at-- > 0;) {
            const Indexes& next = successors[order[at]];
            const auto first = std::min_element(next.begin(), next.end(),
                                                [&](auto a, auto b) { return m_vertices[a].row < m_vertices[b].row; });
            if (first != next.end() && next.size() >= inputs[order[at]])
                m_vertices[order[at]].row = m_vertices[*first].row - 1;
        }
        for (std::size_t box = 0; box < m_boxCount; ++box) {
            if (inputs[box] == 0 && successors[box].empty())
                m_vertices[box].row = rowCount + loose++ / looseBoxesInARow;
        }
    }

    void thread(Indexes& chain) {
        const std::size_t end = chain.back();
        chain.pop_back();
        for (std::size_t row = m_vertices[chain.front()].row + 1; row <= m_vertices[end].row; ++row) {
            if (row < m_vertices[end].row)
                m_vertices.push_back({.size = {0, 0}, .row = row});
            const std::size_t next = row < m_vertices[end].row ? m_vertices.size() - 1 : end;
            m_vertices[chain.back()].below.push_back(next);
            m_vertices[next].above.push_back(chain.back());
            chain.push_back(next);
        }
    }

    qreal meanOf(const Indexes& neighbours, qreal otherwise) const {
        const auto add = [&](qreal sum, std::size_t index) { return sum + m_vertices[index].x; };
        return neighbours.empty() ? otherwise
                                  : std::accumulate(neighbours.begin(), neighbours.end(), 0.0, add) /
                                        static_cast<qreal>(neighbours.size());
    }

    /// Keeps the row's order and gaps, and moves its vertices as little as possible from where they want to be.
    void settle(const Indexes& row) {
        struct Pool {
            qreal sum = 0;
            qreal count = 0;
        };
        std::vector<Pool> pools;
        std::vector<qreal> offsets;
        for (std::size_t at = 0; at < row.size(); ++at) {
            const bool betweenBoxes = at > 0 && row[at] < m_boxCount && row[at - 1] < m_boxCount;
            offsets.push_back(at == 0
                                  ? 0
                                  : offsets.back() + (betweenBoxes ? boxGap : arrowGap) +
                                        (m_vertices[row[at - 1]].size.width() + m_vertices[row[at]].size.width()) / 2);
            Pool pool{m_vertices[row[at]].x - offsets.back(), 1};
            for (; !pools.empty() && pools.back().sum / pools.back().count >= pool.sum / pool.count; pools.pop_back())
                pool = {pool.sum + pools.back().sum, pool.count + pools.back().count};
            pools.push_back(pool);
        }
        std::size_t at = 0;
        for (const Pool& pool : pools) {
            for (const auto end = at + static_cast<std::size_t>(pool.count); at < end; ++at)
                m_vertices[row[at]].x = pool.sum / pool.count + offsets[at];
        }
    }

    void spread() {
        constexpr int orderingSweeps = 9;
        constexpr int sweeps = 16;
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            for (std::size_t step = 0; step < m_rows.size(); ++step) {
                const bool down = sweep % 2 == 0;
                Indexes& row = m_rows[down ? step : m_rows.size() - 1 - step];
                for (const std::size_t index : row) {
                    Vertex& vertex = m_vertices[index];
                    Indexes neighbours = down ? vertex.above : vertex.below;
                    if (sweep >= orderingSweeps)
                        neighbours.insert(neighbours.end(), (down ? vertex.below : vertex.above).begin(),
                                          (down ? vertex.below : vertex.above).end());
                    vertex.x = meanOf(neighbours, vertex.x);
                }
                if (sweep < orderingSweeps)
                    std::stable_sort(row.begin(), row.end(),
                                     [&](auto a, auto b) { return m_vertices[a].x < m_vertices[b].x; });
                settle(row);
            }
        }
    }

    std::size_t m_boxCount;
    std::vector<Vertex> m_vertices;
    std::vector<Indexes> m_chains; ///< For each arrow, its vertices from top to bottom.
    std::vector<Indexes> m_rows;
};

/// Where the arrow to `other` meets a box's edge: arrows share the edge in the order of their other ends.
qreal portOf(const std::vector<Vertex>& vertices, const Vertex& box, const Indexes& neighbours, std::size_t other) {
    const auto before = std::count_if(neighbours.begin(), neighbours.end(),
                                      [&](std::size_t each) { return vertices[each].x < vertices[other].x; });
    const auto count = static_cast<qreal>(neighbours.size());
    return box.x + (static_cast<qreal>(before) - (count - 1) / 2) * std::min(28.0, (box.size.width() - 24) / count);
}

} // namespace

GraphLayout::GraphLayout(const std::vector<QSizeF>& sizes, const std::vector<Arrow>& arrows)
    : boxes(sizes.size()), size(0, 0) {
    const Arranger arranger(sizes, arrows);
    const std::vector<Vertex>& vertices = arranger.vertices();
    qreal left = vertices.empty() ? 0 : vertices.front().x;
    for (const Vertex& vertex : vertices)
        left = std::min(left, vertex.x - vertex.size.width() / 2);
    std::vector<std::pair<qreal, qreal>> bands; // the top and bottom of each row
    for (const Indexes& row : arranger.rows()) {
        const qreal top = bands.empty() ? 0 : bands.back().second + rowGap;
        bands.emplace_back(top, top);
        for (const std::size_t index : row) {
            const Vertex& vertex = vertices[index];
            const QRectF box(QPointF(qRound(vertex.x - left - vertex.size.width() / 2), top), vertex.size);
            bands.back().second = std::max(bands.back().second, box.bottom());
            size = size.expandedTo({box.right(), box.bottom()});
            if (index < sizes.size())
                boxes[index] = box;
        }
    }
    for (std::size_t arrow = 0; arrow < arrows.size(); ++arrow) {
        const Indexes& chain = arranger.chains()[arrow];
        const Vertex& first = vertices[chain.front()];
        const Vertex& last = vertices[chain.back()];
        const qreal start = portOf(vertices, first, first.below, chain[1]) - left;
        QList<QPointF> route{{start, boxes[chain.front()].bottom()}, {start, bands[first.row].second}};
        for (std::size_t at = 1; at + 1 < chain.size(); ++at) {
            const Vertex& point = vertices[chain[at]];
            route << QPointF(point.x - left, bands[point.row].first)
                  << QPointF(point.x - left, bands[point.row].second);
        }
        route << QPointF(portOf(vertices, last, last.above, chain[chain.size() - 2]) - left, bands[last.row].first);
        if (chain.front() != arrows[arrow].from)
            std::reverse(route.begin(), route.end());
        routes.push_back(std::move(route));
    }
}

} // namespace kshelf::ui
