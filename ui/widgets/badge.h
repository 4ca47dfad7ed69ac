#pragma once

#include "core/base/rule.h"
#include "core/evidence/state.h"
#include "core/kb/indexes.h"
#include "core/kb/source_file.h"
#include "ui/widgets/theme.h"

#include <QWidget>

namespace kshelf::ui {

/// A shape and a word as well as a colour, so that none of the three is needed to read it.
struct Mark {
    QString word;
    Tone tone = Tone::Neutral;
    QString icon; ///< May be empty.

    QSize size() const;
    void paint(QPainter& painter, QPoint topLeft) const;
};

Mark markOf(State state);
Mark markOf(PatternLevel level);
Mark markOf(HashState state);
Mark markOf(Verdict verdict);

class Badge final : public QWidget {
public:
    explicit Badge(const Mark& mark = {});

    void setMark(const Mark& mark);
    QSize sizeHint() const override { return m_mark.size(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Mark m_mark;
};

} // namespace kshelf::ui
