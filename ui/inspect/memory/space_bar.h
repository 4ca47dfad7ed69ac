#pragma once

#include "core/anatomy/memory_table.h"

#include <QWidget>

namespace kshelf::ui {

/// One memory space to scale against its capacity. Where little of it is used, that part is also shown enlarged.
class SpaceBar final : public QWidget {
    Q_OBJECT
public:
    SpaceBar(const ir::Function& function, SpaceMap map);

signals:
    void lineRequested(int line);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    struct Strip {
        QRectF rect;
        long long bytes = 1;

        qreal xOf(long long address) const;
    };
    bool isEnlarged() const;
    Strip wholeStrip() const;
    Strip detailStrip() const;
    QRectF rectOf(const Region& region, const Strip& strip) const;
    void paintStrip(QPainter& painter, const Strip& strip) const;
    const MemoryRow* rowAt(QPointF point) const;

    SpaceMap m_map;
    std::vector<MemoryRow> m_rows; ///< One for each region.
    std::size_t m_lanes = 1;
};

} // namespace kshelf::ui
