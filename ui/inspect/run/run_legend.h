#pragma once

#include "core/run/session/output_map.h"

#include <QWidget>

class QPainter;

// How the parts of an output and of a timeline are drawn, and the legend that names them.
namespace kshelf::ui {

void paintCore(QPainter& painter, const QRectF& rect, std::size_t core);
/// Each flaw has a pattern of its own as well as a colour.
void paintFlaw(QPainter& painter, const QRectF& rect, run::Flaw flaw);
void paintOperation(QPainter& painter, const QRectF& rect);
void paintWait(QPainter& painter, const QRectF& rect);
void paintRaceEnd(QPainter& painter, const QRectF& rect);

/// Swatches with their names, in as many lines as they need.
class Legend final : public QWidget {
public:
    struct Entry {
        QString name;
        std::function<void(QPainter&, const QRectF&)> paint; ///< Empty for words alone.
    };

    explicit Legend(std::vector<Entry> entries);

    int heightForWidth(int width) const override;
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<QRect> placesIn(int width) const;

    std::vector<Entry> m_entries;
};

} // namespace kshelf::ui
