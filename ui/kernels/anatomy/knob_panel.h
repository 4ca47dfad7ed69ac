#pragma once

#include "core/kernel/anatomy/anatomy.h"
#include "core/kernel/anatomy/trial.h"
#include "ui/widgets/sheet.h"

namespace kshelf::ui {

class TextBlock;

/// A field for each value that the memory map depends on.
class KnobPanel final : public Sheet {
    Q_OBJECT
public:
    KnobPanel();

    /// Forgets what was tried.
    void present(const std::vector<Knob>& knobs);
    /// The usable values that differ from the source's.
    const Trial& trial() const { return m_trial; }

signals:
    void changed();

private:
    QWidget* fieldFor(const Knob& knob);
    void set(const Knob& knob, const QString& text, QWidget* field);

    Trial m_trial;
};

} // namespace kshelf::ui
