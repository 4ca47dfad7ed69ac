#pragma once

#include "ui/kernels/adapt/adapt_preview.h"

#include <QWidget>

namespace kshelf::ui {

/// Says why an adaptation is refused, and offers those that would work. It is hidden while there is no refusal.
class RefusalCard final : public QWidget {
    Q_OBJECT

public:
    RefusalCard();

    void present(const AdaptPreview& preview, const Adaptation& refused);

signals:
    void chosen(const kshelf::Adaptation& adaptation);

private:
    QWidget* m_card = nullptr;
};

} // namespace kshelf::ui
