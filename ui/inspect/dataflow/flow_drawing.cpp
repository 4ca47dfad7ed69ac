#include "ui/inspect/dataflow/flow_drawing.h"

#include "core/anatomy/describe.h"
#include "core/anatomy/memory_table.h"
#include "ui/inspect/dataflow/graph_layout.h"
#include "ui/inspect/space_colour.h"
#include "ui/widgets/say.h"
#include "ui/widgets/theme.h"

#include <QBuffer>
#include <QPainter>
#include <QSvgGenerator>

#include <boost/algorithm/string/join.hpp>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace kshelf::ui {
namespace {

constexpr qreal margin = 20;
constexpr qreal inset = 10;
constexpr qreal titleHeight = 28;
constexpr qreal detailHeight = 16;
constexpr qreal stepHeight = 20;
constexpr qreal stackShift = 4;
constexpr qreal legendHeight = 20;
constexpr std::size_t mostSteps = 12;

qreal widthOf(const QString& text, Face face) {
    return QFontMetricsF(fontFor(face)).horizontalAdvance(text);
}

void write(QPainter& painter, const QRectF& rect, const QString& text, Face face, const QColor& ink,
           Qt::Alignment side = Qt::AlignLeft) {
    painter.setFont(fontFor(face));
    painter.setPen(ink);
    painter.drawText(rect, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip, text);
}

QString sectionTitle(ir::Section section) {
    return section == ir::Section::Cube ? say("cube") : section == ir::Section::Vector ? say("vector") : QString();
}

QPen penOf(const FlowEdge& edge) {
    if (edge.handoff)
        return {theme().colour(Tone::Warning), 2.6};
    return edge.kind == FlowEdge::Kind::Data
               ? QPen(theme().muted, 1.3)
               : QPen(theme().faint, 1.3, edge.kind == FlowEdge::Kind::Scratch ? Qt::DashLine : Qt::DotLine);
}

QPainterPath curveThrough(const QList<QPointF>& points) {
    QPainterPath path(points.first());
    for (const QPointF& point : points) {
        const QPointF from = path.currentPosition();
        const qreal middle = (from.y() + point.y()) / 2;
        path.cubicTo({from.x(), middle}, {point.x(), middle}, point);
    }
    return path;
}

} // namespace

FlowDrawing::Card FlowDrawing::cardOf(const Anatomy& anatomy, const Dataflow& flow, const FlowNode& node) {
    const ir::Function& function = *anatomy.function;
    const ir::Buffer first = node.members.front();
    Card card{.space = node.space, .name = qs(shorten(ir::nameOf(function, first), 32)), .handoff = node.handoff};
    if (first.isTile) {
        const ir::Tile& tile = function.tiles[first.index];
        card.line = function.lineOf(function.operations[tile.declaration].span);
        card.depth = tile.slotList.size();
        card.details << qs(describeType(tile)) + (card.depth > 1 ? " · " + say("{} slots", card.depth) : QString());
    } else {
        const ir::Parameter& tensor = function.parameters[first.index];
        card.line = function.lineOf(tensor.span);
        card.details << qs(shorten(describeType(tensor), 44)) << qs(describeDirection(anatomy.uses[first.index]));
    }
    for (const ir::Buffer& alias : ir::Buffers(node.members.begin() + 1, node.members.end()))
        card.details << say("alias {}: {}", shorten(ir::nameOf(function, alias), 24),
                            describeType(function.tiles[alias.index]));
    if (!node.mutexIds.empty())
        card.details << say("mutex {}", shorten(fmt::to_string(fmt::join(node.mutexIds, ", ")), 24));
    if (node.handoff)
        card.details << say("cross-core handoff");
    for (const std::size_t index : node.steps) {
        const FlowStep& operation = flow.steps[index];
        const QString name = qs(shorten(operation.name, 32));
        if (std::ranges::any_of(card.steps,
                                [&](const Step& step) { return step.line == operation.line && step.text == name; }))
            continue;
        const std::string steps = operation.inner.empty() ? "" : '\n' + boost::join(operation.inner, ", ");
        card.steps.push_back(
            {name, operation.section, operation.line,
             qs(fmt::format("{}: {}{}", operation.name, describeOperands(function, operation), steps))});
    }
    if (const std::size_t count = card.steps.size(); count > mostSteps) {
        card.steps.resize(mostSteps);
        card.steps.back().text = card.steps.back().description = say("and {} more", count - mostSteps + 1);
    }
    return card;
}

qreal FlowDrawing::Card::headHeight() const {
    return titleHeight + detailHeight * static_cast<qreal>(details.size()) + 5;
}

QSizeF FlowDrawing::Card::measured() const {
    qreal width = std::max(124.0, widthOf(name, Face::Strong) + widthOf(ir::spaceName(space), Face::Caption) + 22);
    for (const QString& detail : details)
        width = std::max(width, widthOf(detail, Face::Small));
    for (const Step& step : steps)
        width = std::max(width, widthOf(step.text, Face::Code) + widthOf(sectionTitle(step.section), Face::Small) + 14);
    const qreal stack = depth > 1 ? stackShift : 0;
    return {std::ceil(width) + 2 * inset + stack,
            headHeight() + stepHeight * static_cast<qreal>(steps.size()) + (steps.empty() ? 0 : 4) + stack};
}

FlowDrawing::FlowDrawing(const Anatomy& anatomy) {
    const Dataflow flow = dataflowOf(*anatomy.function);
    std::vector<QSizeF> sizes;
    sizes.reserve(flow.nodes.size());
    for (const FlowNode& node : flow.nodes)
        sizes.push_back(m_cards.emplace_back(cardOf(anatomy, flow, node)).measured());
    std::vector<GraphLayout::Arrow> arrows;
    for (const FlowEdge& edge : flow.edges) {
        arrows.push_back({edge.from, edge.to});
        m_arrows.push_back({edge});
    }
    const GraphLayout layout(sizes, arrows);
    m_size = {std::max(layout.size.width(), legend().empty() ? 0 : 280.0) + 2 * margin,
              layout.size.height() + 2 * margin +
                  (legend().empty() ? 0 : 12 + legendHeight * static_cast<qreal>(legend().size()))};
    const QPointF corner(qRound((m_size.width() - layout.size.width()) / 2), margin);
    for (std::size_t at = 0; at < m_cards.size(); ++at) {
        const qreal stack = m_cards[at].depth > 1 ? stackShift : 0;
        m_cards[at].box = layout.boxes[at].translated(corner).adjusted(0, 0, -stack, -stack);
    }
    for (std::size_t at = 0; at < m_arrows.size(); ++at) {
        QList<QPointF> route = layout.routes[at];
        const QPointF tip = route.last() + corner;
        const qreal length = route.first().y() < route.last().y() ? 8 : -8;
        route.last().ry() -= length;
        m_arrows[at].path = curveThrough(route).translated(corner);
        m_arrows[at].head << tip << tip - QPointF(4.5, length) << tip - QPointF(-4.5, length);
    }
    listSpots();
}

void FlowDrawing::listSpots() {
    const auto add = [&](const QRectF& rect, int line, const QString& description) {
        m_spots.push_back({{}, line, description});
        m_spots.back().area.addRect(rect);
    };
    std::vector<Card> cards = m_cards;
    std::sort(cards.begin(), cards.end(), [](const Card& a, const Card& b) {
        return std::pair(a.box.y(), a.box.x()) < std::pair(b.box.y(), b.box.x());
    });
    for (const Card& card : cards) {
        QRectF rect(card.box.topLeft(), QSizeF(card.box.width(), card.headHeight()));
        add(rect, card.line, card.name + " (" + ir::spaceName(card.space) + ")\n" + card.details.join('\n'));
        for (const Step& step : card.steps) {
            rect = {rect.left(), rect.bottom(), rect.width(), stepHeight};
            add(rect, step.line, step.description);
        }
    }
    m_labelCount = m_spots.size();
    QPainterPathStroker stroker;
    stroker.setWidth(8);
    for (const Arrow& arrow : m_arrows)
        m_spots.push_back(
            {stroker.createStroke(arrow.path), arrow.edge.line,
             (m_cards[arrow.edge.from].name + " → " + m_cards[arrow.edge.to].name + '\n' + qs(arrow.edge.label))
                 .trimmed()});
}

void FlowDrawing::paintCard(QPainter& painter, const Card& card) {
    const QColor ink = colourOf(card.space);
    const QRectF box = card.box.adjusted(0.5, 0.5, -0.5, -0.5);
    painter.setPen(card.handoff ? QPen(theme().colour(Tone::Warning), 2) : QPen(theme().blend(ink, 0.55)));
    painter.setBrush(theme().blend(ink, 0.1));
    if (card.depth > 1)
        painter.drawRoundedRect(box.translated(stackShift, stackShift), 7, 7);
    painter.drawRoundedRect(box, 7, 7);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().surface);
    if (!card.steps.empty())
        painter.drawRoundedRect(box.adjusted(2, card.headHeight(), -2, -2), 5, 5);
    QRectF line(box.left() + inset, box.top() + 2, box.width() - 2 * inset, titleHeight - 2);
    write(painter, line, card.name, Face::Strong, theme().text);
    write(painter, line, ir::spaceName(card.space), Face::Caption, ink, Qt::AlignRight);
    for (const QString& detail : card.details) {
        line = {line.left(), line.bottom(), line.width(), detailHeight};
        write(painter, line, detail, Face::Small,
              card.handoff && &detail == &card.details.last() ? theme().colour(Tone::Warning) : theme().muted);
    }
    line.translate(0, 6);
    for (const Step& step : card.steps) {
        line = {line.left(), line.bottom(), line.width(), stepHeight};
        const QColor section = colourOf(step.section == ir::Section::Cube ? ir::Space::L0C : ir::Space::Ub);
        if (step.section != ir::Section::None)
            painter.fillRect(QRectF(box.left() + 4, line.top() + 3, 2.5, stepHeight - 6), section);
        write(painter, line, step.text, Face::Code, theme().text);
        write(painter, line, sectionTitle(step.section), Face::Small, section, Qt::AlignRight);
    }
}

std::vector<std::pair<FlowEdge, QString>> FlowDrawing::legend() const {
    using Kind = FlowEdge::Kind;
    std::vector<std::pair<FlowEdge, QString>> entries{
        {{.handoff = true}, say("handed from one kind of core to the other")},
        {{.kind = Kind::Scratch}, say("used as scratch")},
        {{.kind = Kind::View}, say("shares bytes with")}};
    std::erase_if(entries, [&](const auto& entry) {
        return std::ranges::none_of(m_arrows, [&](const Arrow& arrow) {
            return arrow.edge.kind == entry.first.kind && arrow.edge.handoff == entry.first.handoff;
        });
    });
    return entries;
}

void FlowDrawing::paintLegend(QPainter& painter) const {
    QRectF line(margin + 34, m_size.height() - margin - legendHeight * static_cast<qreal>(legend().size()), 240,
                legendHeight);
    for (const auto& [edge, meaning] : legend()) {
        painter.setPen(penOf(edge));
        painter.drawLine(QPointF(margin, line.center().y()), QPointF(margin + 26, line.center().y()));
        write(painter, line, meaning, Face::Small, theme().muted);
        line.translate(0, legendHeight);
    }
}

void FlowDrawing::paint(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRectF({}, m_size), theme().surface);
    for (const Arrow& arrow : m_arrows) {
        painter.strokePath(arrow.path, penOf(arrow.edge));
        painter.setPen(Qt::NoPen);
        painter.setBrush(penOf(arrow.edge).color());
        painter.drawPolygon(arrow.head);
    }
    for (const Card& card : m_cards)
        paintCard(painter, card);
    paintLegend(painter);
}

QByteArray FlowDrawing::toSvg(const QString& title) const {
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(m_size.toSize());
    svg.setViewBox(QRectF({}, m_size));
    svg.setResolution(96);
    svg.setTitle(title.toHtmlEscaped());
    QPainter painter(&svg);
    paint(painter);
    painter.end();
    return buffer.data();
}

QByteArray FlowDrawing::toPng() const {
    constexpr qreal mostPixels = 64e6;
    const qreal scale = std::min(2.0, std::sqrt(mostPixels / (m_size.width() * m_size.height())));
    QImage image((m_size * scale).toSize(), QImage::Format_RGB32);
    image.fill(theme().surface);
    QPainter painter(&image);
    painter.scale(scale, scale);
    paint(painter);
    painter.end();
    QBuffer buffer;
    image.save(&buffer, "PNG");
    return buffer.data();
}

} // namespace kshelf::ui
