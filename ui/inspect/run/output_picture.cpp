#include "ui/inspect/run/output_picture.h"

#include "ui/inspect/run/run_legend.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"
#include "ui/widgets/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace kshelf::ui {
namespace {

constexpr int axisHeight = 18;
constexpr int markerRoom = 10;
constexpr int thinnestFlaw = 4;

/// An eighth of `begin` to `end`, but no less than `least`, around `centre`.
std::pair<long long, long long> partAround(long long centre, long long begin, long long end, long long least) {
    const long long length = std::min(end - begin, std::max((end - begin) / 8, least));
    const long long first = std::clamp(centre - length / 2, begin, end - length);
    return {first, first + length};
}

QRect thickened(QRect rect, const QRect& bounds) {
    rect.setSize(rect.size().expandedTo({thinnestFlaw, thinnestFlaw}));
    return rect.translated(std::min(0, bounds.right() - rect.right()), std::min(0, bounds.bottom() - rect.bottom()));
}

} // namespace

OutputPicture::OutputPicture(RunResultPtr result, std::size_t tensor) : m_result(std::move(result)), m_tensor(tensor) {
    const long long rows = run::wholeOf(this->tensor().shape).rows();
    setObjectName(qs("runOutput:" + this->tensor().name));
    setAccessibleName(say("Picture of {}", this->tensor().name));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setFixedHeight(static_cast<int>(std::clamp(rows * 18, 36LL, 2LL * RunResult::mapRows)) + axisHeight);
    if (this->tensor().shape.size() > 1)
        m_gutter = QFontMetrics(fontFor(Face::SmallCode)).horizontalAdvance(rowLabel(rows - 1)) + 8;
    showWhole();
}

void OutputPicture::showWhole() {
    m_job.cancel();
    setMap(m_result->maps.at(m_tensor));
}

void OutputPicture::setMap(run::OutputMap map) {
    m_map = std::move(map);
    m_cores = patchesOf([](const run::OutputCell& cell) { return cell.core; });
    m_flaws = patchesOf([](const run::OutputCell& cell) {
        return cell.flaw() == run::Flaw::None ? std::nullopt : std::optional(static_cast<std::size_t>(cell.flaw()));
    });
    // The keyboard starts where there is something to see.
    pointAt(hasFocus() ? std::optional(m_flaws.empty() ? QPoint() : m_flaws.front().cells.topLeft()) : std::nullopt);
    update();
    emit enlarged(m_map.area != run::wholeOf(tensor().shape));
}

std::vector<OutputPicture::Patch> OutputPicture::patchesOf(const Look& look) const {
    std::vector<Patch> patches;
    std::map<int, std::size_t> latest; // by its first column
    for (int row = 0; row < m_map.rows; ++row) {
        for (int left = 0, right = 0; left < m_map.columns; left = right) {
            const auto value = look(m_map.at(row, left));
            while (right < m_map.columns && look(m_map.at(row, right)) == value)
                ++right;
            if (!value)
                continue;
            Patch* above = latest.contains(left) ? &patches[latest[left]] : nullptr;
            if (above != nullptr && above->value == value && above->cells.bottomRight() == QPoint(right - 1, row - 1)) {
                above->cells.setBottom(row);
            } else {
                latest[left] = patches.size();
                patches.push_back({QRect(left, row, right - left, 1), *value});
            }
        }
    }
    return patches;
}

QString OutputPicture::rowLabel(long long row) const {
    return qs(run::indexText({tensor().shape.begin(), tensor().shape.end() - 1}, row));
}

QRect OutputPicture::plot() const {
    return rect().adjusted(m_gutter, 0, -markerRoom, -axisHeight);
}

QRect OutputPicture::rectOf(const QRect& cells) const {
    const QRect whole = plot();
    const auto corner = [&](int column, int row) {
        return whole.topLeft() + QPoint(column * whole.width() / m_map.columns, row * whole.height() / m_map.rows);
    };
    return {corner(cells.left(), cells.top()), corner(cells.right() + 1, cells.bottom() + 1) - QPoint(1, 1)};
}

std::optional<QPoint> OutputPicture::cellAt(QPoint point) const {
    const QRect whole = plot();
    if (!whole.contains(point))
        return {};
    const auto within = [&](const QRect& cells) {
        const QPoint inside = point - whole.topLeft();
        return QPoint(std::clamp(inside.x() * m_map.columns / whole.width(), cells.left(), cells.right()),
                      std::clamp(inside.y() * m_map.rows / whole.height(), cells.top(), cells.bottom()));
    };
    const auto flaw = std::ranges::find_if(
        m_flaws, [&](const Patch& patch) { return thickened(rectOf(patch.cells), whole).contains(point); });
    return within(flaw != m_flaws.end() ? flaw->cells : QRect(0, 0, m_map.columns, m_map.rows));
}

QString OutputPicture::describe(QPoint cell) const {
    const run::OutputCell& own = m_map.at(cell.y(), cell.x());
    QStringList facts;
    if (own.core) {
        const std::string& core = m_result->session.report.cores.at(*own.core);
        facts << (own.hasSeveralCores ? say("written by {} and others", core) : say("written by {}", core));
    }
    if (own.unwritten > 0)
        facts << say("{} unwritten", own.unwritten);
    if (own.undefined > 0)
        facts << say("{} undefined", own.undefined);
    if (own.wrong > 0)
        facts << say("{} wrong", own.wrong);
    return qs(run::describeArea(tensor().shape, m_map.areaOf(cell.y(), cell.x()))) + "  ·  " + facts.join("  ·  ");
}

void OutputPicture::pointAt(std::optional<QPoint> cell) {
    m_cursor = cell;
    const QString description = cell ? describe(*cell) : QString();
    setAccessibleDescription(description);
    update();
    emit pointedAt(description);
}

void OutputPicture::enlarge() {
    if (!m_cursor)
        return;
    const run::OutputArea at = m_map.areaOf(m_cursor->y(), m_cursor->x());
    const run::OutputArea& now = m_map.area;
    const auto [top, bottom] = partAround((at.top + at.bottom) / 2, now.top, now.bottom, RunResult::mapRows / 8);
    const auto [left, right] = partAround((at.left + at.right) / 2, now.left, now.right, RunResult::mapColumns / 2);
    m_job.start(
        [result = m_result, index = m_tensor, area = run::OutputArea{top, bottom, left, right}](Progress&) {
            return run::mapOutput(result->session.tensors[index], area, RunResult::mapRows, RunResult::mapColumns);
        },
        [this](run::OutputMap map) { setMap(std::move(map)); });
}

bool OutputPicture::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const auto cell = cellAt(help->pos());
        QToolTip::showText(help->globalPos(), cell ? proseToolTip(describe(*cell)) : QString(), this);
        return true;
    }
    if (event->type() == QEvent::FocusIn && !m_cursor)
        pointAt(m_flaws.empty() ? QPoint() : m_flaws.front().cells.topLeft());
    if (event->type() == QEvent::FocusOut || (event->type() == QEvent::Leave && !hasFocus()))
        pointAt({});
    return QWidget::event(event);
}

void OutputPicture::mouseMoveEvent(QMouseEvent* event) {
    pointAt(cellAt(event->pos()));
}

void OutputPicture::mousePressEvent(QMouseEvent* event) {
    pointAt(cellAt(event->pos()));
    if (event->button() == Qt::LeftButton)
        enlarge();
}

void OutputPicture::keyPressEvent(QKeyEvent* event) {
    static const std::map<int, QPoint> moves{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const int key = event->key();
    if (moves.contains(key)) {
        const int stride = event->modifiers().testFlag(Qt::ShiftModifier) ? 8 : 1;
        const QPoint next = m_cursor.value_or(QPoint()) + moves.at(key) * stride;
        pointAt(QPoint(std::clamp(next.x(), 0, m_map.columns - 1), std::clamp(next.y(), 0, m_map.rows - 1)));
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Plus) {
        enlarge();
    } else if (key == Qt::Key_Minus || key == Qt::Key_0) {
        showWhole();
    } else {
        QWidget::keyPressEvent(event);
    }
}

void OutputPicture::paintAxes(QPainter& painter) const {
    const QRect whole = plot();
    const run::OutputArea& area = m_map.area;
    painter.setFont(fontFor(Face::SmallCode));
    painter.setPen(theme().muted);
    if (m_gutter > 0) {
        const QRect gutter(0, whole.top(), m_gutter - 6, whole.height());
        painter.drawText(gutter, Qt::AlignRight | (area.rows() > 1 ? Qt::AlignTop : Qt::AlignVCenter),
                         rowLabel(area.top));
        if (area.rows() > 1)
            painter.drawText(gutter, Qt::AlignRight | Qt::AlignBottom, rowLabel(area.bottom - 1));
    }
    const QRect axis(whole.left(), whole.bottom() + 1, whole.width(), axisHeight);
    painter.drawText(axis, Qt::AlignVCenter | (area.columns() > 1 ? Qt::AlignLeft : Qt::AlignHCenter),
                     QString::number(area.left));
    if (area.columns() > 1)
        painter.drawText(axis, Qt::AlignVCenter | Qt::AlignRight, QString::number(area.right - 1));
}

void OutputPicture::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QRect whole = plot();
    painter.setFont(fontFor(Face::Small));
    for (const Patch& patch : m_cores) {
        const QRect place = rectOf(patch.cells);
        const QString name = qs(m_result->session.report.cores.at(patch.value));
        const bool isParted = place.width() > thinnestFlaw && place.height() > thinnestFlaw;
        paintCore(painter, isParted ? place.adjusted(0, 0, -1, -1) : place, patch.value);
        painter.setPen(theme().text);
        if (place.height() >= painter.fontMetrics().ascent() &&
            place.width() > painter.fontMetrics().horizontalAdvance(name) + 4)
            painter.drawText(place, Qt::AlignCenter | Qt::TextDontClip, name);
    }
    for (const Patch& patch : m_flaws) {
        const QRect place = thickened(rectOf(patch.cells), whole);
        paintFlaw(painter, place, static_cast<run::Flaw>(patch.value));
        painter.fillRect(whole.right() + 5, place.top(), 4, place.height(), theme().colour(Tone::Bad));
    }
    paintAxes(painter);
    if (m_cursor) {
        painter.setPen(QPen(hasFocus() ? theme().colour(Tone::Accent) : theme().text, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(rectOf({*m_cursor, QSize(1, 1)}).adjusted(-1, -1, 1, 1));
    }
}

} // namespace kshelf::ui
