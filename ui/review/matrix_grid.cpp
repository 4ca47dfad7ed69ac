#include "ui/review/matrix_grid.h"

#include "ui/widgets/badge.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"

#include <QAbstractButton>
#include <QGridLayout>
#include <QPainter>

#include <boost/algorithm/string/join.hpp>

namespace kshelf::ui {
namespace {

using Level = MatrixCell::Level;

Mark markOf(Level level) {
    constexpr std::array tones{Tone::Neutral, Tone::Neutral, Tone::Warning, Tone::Good};
    constexpr std::array icons{"skip", "study", "unproven", "validated"};
    return {{}, tones.at(static_cast<std::size_t>(level)), icons.at(static_cast<std::size_t>(level))};
}

class CellButton final : public QAbstractButton {
public:
    explicit CellButton(MatrixCell cell) : m_cell(std::move(cell)) {
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

    QSize sizeHint() const override { return {130, 42}; }

protected:
    void paintEvent(QPaintEvent*) override {
        constexpr int iconRoom = 32;
        const Mark mark = markOf(m_cell.level());
        const bool isEmpty = m_cell.level() == Level::Uncovered;
        const QColor ink = isEmpty ? theme().faint : theme().colour(mark.tone);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(hasFocus() || underMouse() ? QPen(theme().colour(Tone::Accent))
                       : isEmpty ? QPen(theme().dark ? theme().strongBorder : theme().border, 1, Qt::DashLine)
                                 : QPen(Qt::NoPen));
        painter.setBrush(isEmpty ? QBrush() : QBrush(theme().tint(mark.tone, 0.14)));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);
        if (!isEmpty)
            paintIcon(painter, QRectF(10, height() / 2.0 - 8, 16, 16), mark.icon, ink);
        const auto write = [&](const std::string& text, Face face, const QColor& colour, int shift) {
            const QRect room = rect().adjusted(isEmpty ? 12 : iconRoom, shift, -4, shift);
            painter.setFont(fontFor(face));
            painter.setPen(colour);
            painter.drawText(room, Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(qs(text), Qt::ElideRight, room.width()));
        };
        write(m_cell.headline(), isEmpty ? Face::Small : Face::Strong, ink, m_cell.remainder().empty() ? 0 : -8);
        write(m_cell.remainder(), Face::Small, theme().muted, 8);
    }

private:
    MatrixCell m_cell;
};

} // namespace

MatrixGrid::MatrixGrid(const EvidenceMatrix& matrix) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(5);
    for (int at = 0; at < static_cast<int>(matrix.dtypes.size()); ++at) {
        grid->addLayout(column({new TextBlock(qs(matrix.dtypes[at]), Face::Code, Ink::Muted)}, 0, {12, 0, 0, 0}), 0,
                        at + 1);
        grid->setColumnStretch(at + 1, 1);
    }
    int line = 0;
    for (const EvidenceMatrix::Row& topology : matrix.rows) {
        auto* name = new TextBlock(qs(topology.topology));
        name->setToolTip(proseToolTip(qs(topology.note)));
        name->setMinimumWidth(std::min(name->sizeHint().width(), 220) + 12);
        grid->addLayout(column({stretch, name, stretch}), ++line, 0);
        for (std::size_t at = 0; at < topology.cells.size(); ++at) {
            const MatrixCell& cell = topology.cells[at];
            auto* button = new CellButton(cell);
            button->setObjectName(qs("cell:" + topology.topology + ':' + matrix.dtypes[at]));
            button->setAccessibleName(
                qs(boost::join(Strings{topology.topology, matrix.dtypes[at], cell.headline(), cell.remainder()}, " ")));
            button->setToolTip(proseToolTip(qs(levelMeaning(cell.level()))));
            connect(button, &QAbstractButton::clicked, this,
                    [this, query = qs(cell.query)] { emit queryRequested(query); });
            grid->addWidget(button, line, static_cast<int>(at) + 1);
        }
    }
}

QLayout* MatrixGrid::legend() {
    QVBoxLayout* lines = column({}, 6);
    for (const Level level : {Level::Validated, Level::Claimed, Level::Study, Level::Uncovered})
        lines->addLayout(remark(markOf(level).icon, markOf(level).tone, qs(levelMeaning(level)), Ink::Muted));
    return lines;
}

} // namespace kshelf::ui
