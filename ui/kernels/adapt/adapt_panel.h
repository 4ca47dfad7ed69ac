#pragma once

#include "ui/kernels/adapt/adapt_preview.h"
#include "ui/widgets/sheet.h"

class QCheckBox;

namespace kshelf::ui {

/// The export dialog's controls for an adaptation: dtypes, constants and the layout.
class AdaptPanel final : public Sheet {
    Q_OBJECT

public:
    AdaptPanel();

    Adaptation adaptation() const;
    /// The controls are made anew from the next preview.
    void setAdaptation(Adaptation adaptation);
    void present(const AdaptPreview& preview);

signals:
    void changed();

private:
    void addDtypes(const Strings& dtypes);
    void addConstants(const std::vector<adapt::Constant>& constants);
    void addChoice(QVBoxLayout* list, QCheckBox* box, const QString& note, bool Adaptation::*choice);

    Adaptation m_adaptation;
    bool m_isCurrent = false;
};

} // namespace kshelf::ui
