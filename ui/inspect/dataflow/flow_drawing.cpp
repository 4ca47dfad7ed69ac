#include "ui/inspect/dataflow/flow_drawing.h"

#include "ui/inspect/dataflow/stage_stack.h"
#include "ui/widgets/say.h"
#include "ui/widgets/theme.h"

#include <QBuffer>
#include <QPainter>
#include <QSvgGenerator>

#include <algorithm>
#include <cmath>
#include <map>

namespace kshelf::ui {
namespace {

using Part = FlowPaths::Part;

constexpr qreal margin = 8;
constexpr qreal legendHeight = 20;
constexpr qreal dimmed = 0.22;

QPen penOf(const FlowWire& wire) {
    if (wire.handoff)
        return {theme().colour(Tone::Warning), 2.6};
    if (wire.carriesData())
        return {theme().muted, 1.3, wire.kind == FlowWire::Kind::View ? Qt::DashDotLine : Qt::SolidLine};
    return {theme().faint, 1.1, wire.kind == FlowWire::Kind::Scratch ? Qt::DashLine : Qt::DotLine};
}

QPainterPath areaOf(const QRectF& rect) {
    QPainterPath area;
    area.addRect(rect);
    return area;
}

} // namespace

QColor colourOf(Part part) {
    return theme().colour(part == Part::Upstream ? Tone::Good : part == Part::Beside ? Tone::Neutral : Tone::Accent);
}

Result<std::shared_ptr<const FlowDrawing>> FlowDrawing::of(const Anatomy& anatomy, const std::set<std::size_t>& open,
                                                           const Progress& progress) {
    const auto drawing = std::make_shared<FlowDrawing>(anatomy, open);
    return place(drawing->m_sketch, progress).map([&](Placement placement) {
        drawing->adopt(std::move(placement));
        return std::shared_ptr<const FlowDrawing>(drawing);
    });
}

FlowDrawing::FlowDrawing(const Anatomy& anatomy, const std::set<std::size_t>& open)
    : m_function(anatomy.function), m_graph(flowGraphOf(*m_function, open)) {
    for (const FlowBox& box : m_graph.boxes)
        m_sketch.boxes.push_back({m_cards.emplace_back(anatomy, m_graph, box).rect.size()});
    addFrames();
    addArrows();
    stackStages(m_graph, m_sketch);
}

void FlowDrawing::addFrames() {
    const auto add = [&](FlowFrame frame, std::optional<std::size_t> around) {
        m_sketch.frames.push_back({frame.titleSize(), around});
        m_frames.push_back(std::move(frame));
        return m_frames.size() - 1;
    };
    std::map<std::optional<std::size_t>, std::optional<std::size_t>> frameOfStage;
    std::map<std::size_t, std::size_t> frameOfHelper;
    for (std::size_t at = 0; at < m_graph.boxes.size(); ++at) {
        const FlowBox& box = m_graph.boxes[at];
        const Stage stage = box.stage ? m_graph.stages.list[*box.stage] : Stage{.line = box.line};
        const auto [outer, isNew] = frameOfStage.try_emplace(box.stage);
        const QString tag = box.stage ? sectionTitle(stage.section) : say("not used");
        if (isNew && !(tag.isEmpty() && stage.name.empty()))
            outer->second = add({tag, qs(shorten(stage.name, 32)), stage.section, stage.line}, std::nullopt);
        if (box.kind == FlowBox::Kind::Operation && !frameOfHelper.contains(box.helper)) {
            const FlowStep& call = m_graph.steps[m_graph.helpers[box.helper].steps.front()];
            frameOfHelper[box.helper] =
                add({{}, qs(shorten(call.name, 32)), call.section, call.line, box.helper}, outer->second);
        }
        m_sketch.boxes[at].frame = box.kind == FlowBox::Kind::Operation ? frameOfHelper[box.helper] : outer->second;
    }
}

void FlowDrawing::addArrows() {
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> arrows;
    for (std::size_t at = 0; at < m_graph.wires.size(); ++at) {
        const FlowWire& wire = m_graph.wires[at];
        const auto ends = wire.returns ? std::pair(wire.to, wire.from) : std::pair(wire.from, wire.to);
        const auto [arrow, isNew] = arrows.try_emplace(ends, m_arrows.size());
        if (isNew) {
            m_arrows.emplace_back();
            m_sketch.links.push_back({.upper = ends.first, .lower = ends.second, .weight = wire.carriesData() ? 4 : 1});
        }
        m_arrows[arrow->second].wires.push_back(at);
        Sketch::Link& link = m_sketch.links[arrow->second];
        (wire.returns ? link.pointsUp : link.pointsDown) = wire.kind != FlowWire::Kind::Overlap;
    }
}

void FlowDrawing::adopt(Placement placement) {
    const auto entries = static_cast<qreal>(legend().size());
    m_size = {std::max(placement.size.width(), entries > 0 ? 320.0 : 0) + 2 * margin,
              placement.size.height() + 2 * margin + (entries > 0 ? 8 + legendHeight * entries : 0)};
    const QPointF corner(qRound((m_size.width() - placement.size.width()) / 2), margin);
    for (std::size_t at = 0; at < m_cards.size(); ++at)
        m_cards[at].rect = placement.boxes[at].translated(corner);
    for (std::size_t at = 0; at < m_frames.size(); ++at)
        m_frames[at].rect = placement.frames[at].translated(corner);
    for (std::size_t at = 0; at < m_arrows.size(); ++at)
        m_arrows[at].route = {placement.routes[at].path.translated(corner),
                              placement.routes[at].heads.translated(corner)};
    listSpots();
}

void FlowDrawing::listSpots() {
    // By the top and left of the outermost frame, and then by the spot's own.
    std::multimap<std::array<qreal, 4>, Spot> ordered;
    const auto keyOf = [&](const QRectF& rect, std::optional<std::size_t> frame) {
        const QRectF outer = frame ? m_frames[m_sketch.frames[*frame].frame.value_or(*frame)].rect : rect;
        return std::array{outer.top(), outer.left(), std::round(rect.center().y() / 4), rect.left()};
    };
    for (std::size_t at = 0; at < m_frames.size(); ++at) {
        const FlowFrame& frame = m_frames[at];
        ordered.emplace(keyOf(frame.titleRect(), at), Spot{.area = areaOf(frame.titleRect()),
                                                           .line = frame.line,
                                                           .description = (frame.tag + ' ' + frame.name).trimmed(),
                                                           .helper = frame.helper});
    }
    for (std::size_t at = 0; at < m_cards.size(); ++at) {
        const FlowCard& card = m_cards[at];
        const FlowBox& box = m_graph.boxes[at];
        const auto key = keyOf(card.rect, m_sketch.boxes[at].frame);
        ordered.emplace(key, Spot{areaOf(card.headRect()), box.line, card.description, at,
                                  box.kind == FlowBox::Kind::Helper ? std::optional(box.helper) : std::nullopt});
        for (std::size_t row = 0; row < card.rows.size(); ++row)
            ordered.emplace(key, Spot{areaOf(card.rowRect(row)), card.rows[row].line, card.rows[row].description, at});
    }
    for (auto& [key, spot] : ordered)
        m_spots.push_back(std::move(spot));
    m_labelCount = m_spots.size();
    QPainterPathStroker stroker;
    stroker.setWidth(7);
    for (const Arrow& arrow : m_arrows) {
        const FlowWire& wire = m_graph.wires[arrow.wires.front()];
        const char* sign = arrow.wires.size() > 1 || wire.kind == FlowWire::Kind::Overlap ? " ↔ " : " → ";
        m_spots.push_back({stroker.createStroke(arrow.route.path), wire.line,
                           m_cards[wire.from].name + sign + m_cards[wire.to].name});
    }
}

const FlowDrawing::Spot& FlowDrawing::spotOf(std::size_t box) const {
    return *std::ranges::find(m_spots, std::optional(box), &Spot::box);
}

std::vector<std::pair<FlowWire, QString>> FlowDrawing::legend() const {
    using Kind = FlowWire::Kind;
    std::vector<std::pair<FlowWire, QString>> entries{
        {{.handoff = true}, say("handed from one kind of core to the other")},
        {{.kind = Kind::View}, say("read through a tile over the same bytes")},
        {{.kind = Kind::Scratch}, say("used as scratch")},
        {{.kind = Kind::Overlap}, say("shares bytes with")}};
    std::erase_if(entries, [&](const auto& entry) {
        return std::ranges::none_of(m_graph.wires, [&](const FlowWire& wire) {
            return wire.kind == entry.first.kind && wire.handoff == entry.first.handoff;
        });
    });
    return entries;
}

void FlowDrawing::paintLegend(QPainter& painter) const {
    const auto entries = legend();
    const qreal left = margin + 10;
    QRectF line(left + 34, m_size.height() - margin - legendHeight * static_cast<qreal>(entries.size()), 280,
                legendHeight);
    painter.setFont(fontFor(Face::Small));
    for (const auto& [wire, meaning] : entries) {
        painter.setPen(penOf(wire));
        painter.drawLine(QPointF(left, line.center().y()), QPointF(left + 26, line.center().y()));
        painter.setPen(theme().muted);
        painter.drawText(line, Qt::AlignVCenter | Qt::TextDontClip, meaning);
        line.translate(0, legendHeight);
    }
}

void FlowDrawing::paintArrow(QPainter& painter, const Arrow& arrow, const FlowPaths* paths) const {
    const FlowWire& wire = m_graph.wires[arrow.wires.front()];
    QPen pen = penOf(wire);
    if (paths != nullptr) {
        const Part part = std::max(paths->wires[arrow.wires.front()], paths->wires[arrow.wires.back()]);
        const bool isDirect = paths->boxes[wire.from] == Part::Chosen || paths->boxes[wire.to] == Part::Chosen;
        painter.setOpacity(part == Part::Apart ? dimmed : 1);
        if (part != Part::Apart)
            pen = QPen(colourOf(part), isDirect && wire.carriesData() ? 3.2 : 1.6, pen.style());
    }
    painter.strokePath(arrow.route.path, pen);
    painter.fillPath(arrow.route.heads, pen.color());
}

void FlowDrawing::paint(QPainter& painter, const FlowPaths* paths) const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRectF({}, m_size), theme().surface);
    for (const FlowFrame& frame : m_frames)
        frame.paint(painter);
    paintLegend(painter);
    for (const Arrow& arrow : m_arrows)
        paintArrow(painter, arrow, paths);
    painter.setOpacity(1);
    for (const FlowFrame& frame : m_frames)
        frame.paintTitle(painter);
    const QRectF exposed = painter.transform().inverted().mapRect(QRectF(painter.viewport()));
    for (std::size_t at = 0; at < m_cards.size(); ++at) {
        if (!exposed.intersects(m_cards[at].rect))
            continue;
        const Part part = paths != nullptr ? paths->boxes[at] : Part::Downstream;
        painter.setOpacity(part == Part::Apart ? dimmed + 0.08 : 1);
        m_cards[at].paint(painter);
        if (part == Part::Chosen || part == Part::Beside) {
            painter.setPen(part == Part::Chosen ? QPen(colourOf(part), 2.4) : QPen(colourOf(part), 1, Qt::DashLine));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(m_cards[at].rect.adjusted(-2.5, -2.5, 2.5, 2.5), 9, 9);
        }
    }
    painter.restore();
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
