#pragma once

#include "core/select/known_fits.h"

#include <QWidget>

class QPushButton;

namespace kshelf::ui {

class FitBadge;
class TextBlock;

/// The shown kernel's fit to the requested shape, with its reason.
class FitLine final : public QWidget {
    Q_OBJECT

public:
    FitLine();

    /// An empty shape hides it. No fit means that it is being worked out.
    void present(const Extents& shape, const std::optional<ShapeFit>& fit);

signals:
    void lineRequested(int line);

private:
    FitBadge* m_badge;
    TextBlock* m_shape;
    TextBlock* m_reason;
    QPushButton* m_lineLink;
    int m_line = 0;
};

} // namespace kshelf::ui
