#pragma once

#include "core/ir/lower.h"
#include "ui/widgets/sheet.h"

namespace kshelf::ui {

class TextBlock;

/// A field for each value that the memory map depends on.
class SettingsPanel final : public Sheet {
    Q_OBJECT
public:
    SettingsPanel();

    /// Forgets what was tried.
    void present(const std::vector<ir::Setting>& settings);
    /// The usable values that differ from the source's.
    const ir::Overrides& overrides() const { return m_overrides; }

signals:
    void changed();

private:
    QWidget* fieldFor(const ir::Setting& setting);
    void set(const ir::Setting& setting, const QString& text, QWidget* field);

    ir::Overrides m_overrides;
};

} // namespace kshelf::ui
