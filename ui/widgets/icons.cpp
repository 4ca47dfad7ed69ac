#include "ui/widgets/icons.h"

#include "core/base/files.h"

#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>

#include <map>
#include <memory>
#include <optional>

namespace kshelf::ui {
namespace {

class ThemedIcon final : public QIconEngine {
public:
    ThemedIcon(QString name, std::optional<Tone> tone) : m_name(std::move(name)), m_tone(tone) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        const QColor usual = m_tone ? theme().colour(state == QIcon::On ? Tone::Accent : *m_tone) : theme().onAccent;
        paintIcon(*painter, rect, m_name, mode == QIcon::Disabled ? theme().faint : usual);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap image(size);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        paint(&painter, image.rect(), mode, state);
        return image;
    }

    QIconEngine* clone() const override { return new ThemedIcon(m_name, m_tone); }

private:
    QString m_name;
    std::optional<Tone> m_tone;
};

} // namespace

void paintIcon(QPainter& painter, const QRectF& rect, const QString& name, const QColor& colour) {
    static std::map<QString, std::unique_ptr<QSvgRenderer>> renderers;
    auto& renderer = renderers[name + colour.name()];
    if (!renderer) {
        QByteArray svg = QByteArray::fromStdString(resourceText("icons/" + name.toStdString() + ".svg"));
        renderer = std::make_unique<QSvgRenderer>(svg.replace("currentColor", colour.name().toLatin1()));
    }
    const qreal side = std::min(rect.width(), rect.height());
    renderer->render(&painter, QRectF(rect.center() - QPointF(side, side) / 2, QSizeF(side, side)));
}

QIcon icon(const QString& name, Tone tone) {
    return QIcon(new ThemedIcon(name, tone));
}

QIcon iconOnAccent(const QString& name) {
    return QIcon(new ThemedIcon(name, std::nullopt));
}

} // namespace kshelf::ui
