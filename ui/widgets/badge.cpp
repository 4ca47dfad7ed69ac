#include "ui/widgets/badge.h"

#include "ui/widgets/icons.h"
#include "ui/widgets/say.h"

#include <QPainter>

namespace kshelf::ui {
namespace {

constexpr int badgeHeight = 22;
constexpr int badgePadding = 8;
constexpr int iconRoom = 16;

QFont badgeFont() {
    QFont font = fontFor(Face::Small);
    font.setWeight(QFont::Medium);
    return font;
}

} // namespace

QSize Mark::size() const {
    return {QFontMetrics(badgeFont()).horizontalAdvance(word) + 2 * badgePadding + (icon.isEmpty() ? 0 : iconRoom),
            badgeHeight};
}

void Mark::paint(QPainter& painter, QPoint topLeft) const {
    const QRect rect(topLeft, size());
    const QColor ink = theme().colour(tone);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().tint(tone, 0.14));
    painter.drawRoundedRect(rect, badgeHeight / 2.0, badgeHeight / 2.0);
    if (!icon.isEmpty())
        paintIcon(painter, QRectF(rect.left() + 6, rect.top() + 4, 14, 14), icon, ink);
    painter.setPen(ink);
    painter.setFont(badgeFont());
    painter.drawText(rect.adjusted(badgePadding + (icon.isEmpty() ? 0 : iconRoom), 0, 0, 0), Qt::AlignVCenter, word);
    painter.restore();
}

Mark markOf(State state) {
    constexpr std::array tones{Tone::Good, Tone::Bad, Tone::Warning, Tone::Neutral, Tone::Neutral, Tone::Neutral};
    return {qs(stateTitle(state)), tones.at(static_cast<std::size_t>(state)), stateName(state)};
}

Mark markOf(PatternLevel level) {
    constexpr std::array tones{Tone::Good, Tone::Warning, Tone::Neutral};
    return {qs(patternLevelTitle(level)), tones.at(static_cast<std::size_t>(level)), patternLevelName(level)};
}

Mark markOf(HashState state) {
    if (state == HashState::Match)
        return {say("Match"), Tone::Good, "check"};
    if (state == HashState::Mismatch)
        return {say("Mismatch"), Tone::Bad, "stale"};
    return state == HashState::Absent ? Mark{say("No stamp"), Tone::Neutral}
                                      : Mark{say("Unreadable"), Tone::Warning, "unproven"};
}

Mark markOf(Verdict verdict) {
    constexpr std::array tones{Tone::Good, Tone::Bad, Tone::Neutral};
    constexpr std::array icons{"check", "error", "skip"};
    return {qs(verdictTitle(verdict)), tones.at(static_cast<std::size_t>(verdict)),
            icons.at(static_cast<std::size_t>(verdict))};
}

Badge::Badge(const Mark& mark) {
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setMark(mark);
}

void Badge::setMark(const Mark& mark) {
    m_mark = mark;
    setAccessibleName(mark.word);
    updateGeometry();
    update();
}

void Badge::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    m_mark.paint(painter, {});
}

} // namespace kshelf::ui
