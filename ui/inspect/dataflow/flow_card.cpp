#include "ui/inspect/dataflow/flow_card.h"

#include "core/anatomy/describe.h"
#include "core/anatomy/memory_table.h"
#include "ui/inspect/space_colour.h"
#include "ui/widgets/say.h"
#include "ui/widgets/theme.h"

#include <QPainter>

#include <boost/algorithm/string/join.hpp>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace kshelf::ui {
namespace {

constexpr qreal inset = 8;
constexpr qreal nameHeight = 22;
constexpr qreal detailHeight = 15;
constexpr qreal rowHeight = 17;
constexpr qreal stackShift = 3;
constexpr qreal toggleRoom = 22;

qreal widthOf(const QString& text, Face face) {
    return QFontMetricsF(fontFor(face)).horizontalAdvance(text);
}

void write(QPainter& painter, const QRectF& rect, const QString& text, Face face, const QColor& ink,
           Qt::Alignment side = Qt::AlignLeft) {
    painter.setFont(fontFor(face));
    painter.setPen(ink);
    painter.drawText(rect, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip, text);
}

void paintToggle(QPainter& painter, const QRectF& head, bool isOpen) {
    const QPointF centre = toggleIn(head).center();
    painter.setPen(QPen(theme().colour(Tone::Accent), 1.2));
    painter.setBrush(theme().surface);
    painter.drawRoundedRect(QRectF(centre - QPointF(7, 7), QSizeF(14, 14)), 3, 3);
    painter.drawLine(centre - QPointF(3.5, 0), centre + QPointF(3.5, 0));
    if (!isOpen)
        painter.drawLine(centre - QPointF(0, 3.5), centre + QPointF(0, 3.5));
}

QColor inkOf(ir::Section section) {
    return colourOf(section == ir::Section::Cube     ? ir::Space::L0C
                    : section == ir::Section::Vector ? ir::Space::Ub
                                                     : ir::Space::Unknown);
}

QColor groundOf(const FlowFrame& frame) {
    return frame.helper ? theme().surface : theme().blend(inkOf(frame.section), 0.045);
}

std::string namesOf(const ir::Function& function, std::span<const ir::Buffer> buffers) {
    Strings names;
    for (const ir::Buffer buffer : buffers)
        names.push_back(ir::nameOf(function, buffer));
    return boost::join(names, ", ");
}

} // namespace

QString sectionTitle(ir::Section section) {
    return section == ir::Section::Cube ? say("cube") : section == ir::Section::Vector ? say("vector") : QString();
}

QRectF toggleIn(const QRectF& head) {
    return {head.left() + 2, head.top() + 1, toggleRoom, nameHeight};
}

FlowCard::FlowCard(const Anatomy& anatomy, const FlowGraph& graph, const FlowBox& box) : kind(box.kind) {
    const ir::Function& function = *anatomy.function;
    if (kind == FlowBox::Kind::Buffer) {
        describeBuffer(anatomy, graph, box);
        listRows(function, graph, box);
    } else if (kind == FlowBox::Kind::Helper) {
        describeHelper(function, graph, graph.helpers[box.helper]);
    } else {
        const ir::Operation& operation = function.operations[box.operation];
        name = qs(shorten(operation.name.substr(operation.name.find('.') + 1), 24));
        description = qs(printable(shorten(squeeze(function.textOf(operation.span)), 200)));
    }
    measure();
}

void FlowCard::describeBuffer(const Anatomy& anatomy, const FlowGraph& graph, const FlowBox& box) {
    const ir::Function& function = *anatomy.function;
    const FlowNode& node = graph.nodes[box.node];
    const ir::Buffer first = node.members.front();
    space = node.space;
    name = qs(shorten(ir::nameOf(function, first), 26));
    handoff = node.handoff;
    QStringList all;
    if (first.isTile) {
        const ir::Tile& tile = function.tiles[first.index];
        isStack = tile.slotList.size() > 1 || !node.alternatives.empty();
        details << qs(describeType(tile)) +
                       (tile.slotList.size() > 1 ? " · " + say("{} slots", tile.slotList.size()) : QString());
        all = details;
    } else {
        const std::string type = describeType(function.parameters[first.index]);
        const QString direction = qs(describeDirection(anatomy.uses[first.index]));
        details << qs(shorten(type, 26)) << direction;
        all << qs(type) << direction;
    }
    if (const std::string others = namesOf(function, node.alternatives); !others.empty()) {
        details << say("or {}", shorten(others, 22));
        all << say("or {}", others);
    }
    const auto aliases = std::span(node.members).subspan(1);
    if (!aliases.empty())
        details << say("alias {}", shorten(namesOf(function, aliases), 20));
    for (const ir::Buffer alias : aliases)
        all << say("alias {}: {}", ir::nameOf(function, alias), describeType(function.tiles[alias.index]));
    if (!node.mutexIds.empty())
        all << say("mutex {}", shorten(fmt::to_string(fmt::join(node.mutexIds, ", ")), 40));
    if (handoff)
        all << say("cross-core handoff");
    if (std::ranges::any_of(graph.boxes, [&](const FlowBox& other) {
            return other.kind == kind && other.node == box.node && other.stage != box.stage;
        }))
        all << say("another stage fills it too");
    description = qs(ir::nameOf(function, first)) + " (" + ir::spaceName(space) + ")\n" + all.join('\n');
}

void FlowCard::describeHelper(const ir::Function& function, const FlowGraph& graph, const FlowHelper& helper) {
    const FlowStep& first = graph.steps[helper.steps.front()];
    space = ir::Space::Ub;
    // The variants of one helper differ in how their names end.
    name = QFontMetricsF(fontFor(Face::Code)).elidedText(qs(first.name), Qt::ElideMiddle, 220);
    std::set<int> lines;
    for (const std::size_t step : helper.steps)
        lines.insert(graph.steps[step].line);
    if (lines.size() > 1)
        details << say("{} calls", lines.size());
    description =
        qs(fmt::format("{}\n{}\n{}", first.name, describeOperands(function, first), boost::join(first.inner, ", ")));
}

void FlowCard::listRows(const ir::Function& function, const FlowGraph& graph, const FlowBox& box) {
    constexpr std::size_t mostRows = 12;
    std::set<std::pair<int, std::string_view>> seen;
    std::pair<std::string_view, std::size_t> last; // name and stage
    int repeats = 1;
    for (const std::size_t index : box.steps) {
        const FlowStep& step = graph.steps[index];
        if (!seen.emplace(step.line, step.name).second)
            continue;
        const std::size_t own = graph.stages.ofStep[index];
        const Stage& stage = graph.stages.list[own];
        repeats = std::exchange(last, {step.name, own}) == std::pair(step.name, own) ? repeats + 1 : 1;
        if (repeats > 1) {
            rows.back().text = qs(fmt::format("{} ×{}", shorten(step.name, 26), repeats));
            continue;
        }
        rows.push_back({qs(shorten(step.name, 26)),
                        own == box.stage     ? QString()
                        : stage.name.empty() ? sectionTitle(stage.section)
                                             : qs(shorten(stage.name, 14)),
                        step.line, qs(fmt::format("{}: {}", step.name, describeOperands(function, step)))});
    }
    if (const std::size_t count = rows.size(); count > mostRows) {
        rows.resize(mostRows);
        rows.back().text = rows.back().description = say("and {} more", count - mostRows + 1);
        rows.back().note.clear();
    }
}

void FlowCard::measure() {
    qreal width = kind == FlowBox::Kind::Operation ? widthOf(name, Face::SmallCode)
                  : kind == FlowBox::Kind::Helper
                      ? widthOf(name, Face::Code) + toggleRoom
                      : widthOf(name, Face::Strong) + widthOf(ir::spaceName(space), Face::Caption) + 12;
    for (const QString& detail : details)
        width = std::max(width, widthOf(detail, Face::Small));
    for (const Row& row : rows)
        width = std::max(width, widthOf(row.text, Face::SmallCode) + widthOf(row.note, Face::Small) + 8);
    const qreal stack = isStack ? stackShift : 0;
    rect = {0, 0, std::ceil(width) + 2 * inset + stack,
            headRect().height() + rowHeight * static_cast<qreal>(rows.size()) + (rows.empty() ? 0 : 3) + stack};
}

QRectF FlowCard::headRect() const {
    return {rect.left(), rect.top(), rect.width() - (isStack ? stackShift : 0),
            nameHeight + detailHeight * static_cast<qreal>(details.size()) + (details.empty() ? 2 : 4)};
}

QRectF FlowCard::rowRect(std::size_t row) const {
    const QRectF head = headRect();
    return {head.left(), head.bottom() + rowHeight * static_cast<qreal>(row), head.width(), rowHeight};
}

void FlowCard::paint(QPainter& painter) const {
    const bool isBuffer = kind == FlowBox::Kind::Buffer;
    const QColor ink = isBuffer ? colourOf(space) : theme().muted;
    const qreal stack = isStack ? stackShift : 0;
    const QRectF box = rect.adjusted(0.5, 0.5, -0.5 - stack, -0.5 - stack);
    const qreal radius = isBuffer ? 6 : 11;
    painter.setPen(handoff ? QPen(theme().colour(Tone::Warning), 2) : QPen(theme().blend(ink, 0.6)));
    painter.setBrush(isBuffer ? theme().blend(ink, 0.13) : theme().surface);
    if (isStack)
        painter.drawRoundedRect(box.translated(stack, stack), radius, radius);
    painter.drawRoundedRect(box, radius, radius);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().surface);
    if (!rows.empty())
        painter.drawRoundedRect(box.adjusted(2, headRect().height() - 1, -2, -2), 4, 4);

    QRectF line(box.left() + inset, box.top() + 0.5, box.width() - 2 * inset, nameHeight);
    if (kind == FlowBox::Kind::Helper) {
        paintToggle(painter, headRect(), false);
        line.adjust(toggleRoom - 4, 0, 0, 0);
    }
    write(painter, line, name,
          isBuffer                        ? Face::Strong
          : kind == FlowBox::Kind::Helper ? Face::Code
                                          : Face::SmallCode,
          theme().text);
    if (isBuffer)
        write(painter, line, ir::spaceName(space), Face::Caption, ink, Qt::AlignRight);
    line.translate(0, -2);
    for (const QString& detail : details) {
        line = {line.left(), line.bottom(), line.width(), detailHeight};
        write(painter, line, detail, Face::Small, theme().muted);
    }
    for (std::size_t at = 0; at < rows.size(); ++at) {
        line = rowRect(at).adjusted(inset, 0, -inset, 0);
        write(painter, line, rows[at].text, Face::SmallCode, theme().text);
        write(painter, line, rows[at].note, Face::Small, theme().muted, Qt::AlignRight);
    }
}

QSizeF FlowFrame::titleSize() const {
    return {std::ceil(widthOf(tag, Face::Caption) + widthOf(name, Face::Code)) + (helper ? toggleRoom : 0) + 16, 14};
}

QRectF FlowFrame::titleRect() const {
    return {rect.topLeft() + QPointF(2, 2), QSizeF(titleSize().width() + 4, nameHeight)};
}

void FlowFrame::paint(QPainter& painter) const {
    painter.setPen(QPen(theme().blend(helper ? theme().muted : inkOf(section), helper ? 0.6 : 0.3)));
    painter.setBrush(groundOf(*this));
    painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 9, 9);
}

void FlowFrame::paintTitle(QPainter& painter) const {
    QColor ground = groundOf(*this);
    ground.setAlphaF(0.85F);
    painter.setPen(Qt::NoPen);
    painter.setBrush(ground);
    painter.drawRoundedRect(titleRect().adjusted(1, 2, 0, -2), 6, 6);
    if (helper)
        paintToggle(painter, titleRect(), true);
    const QRectF words = titleRect().adjusted(helper ? toggleRoom + 4 : inset, 0, 0, 0);
    write(painter, words, tag, Face::Caption, inkOf(section));
    write(painter, words.adjusted(tag.isEmpty() ? 0 : widthOf(tag, Face::Caption) + 7, 0, 0, 0), name, Face::Code,
          theme().text);
}

} // namespace kshelf::ui
