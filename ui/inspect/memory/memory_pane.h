#pragma once

#include "core/anatomy/anatomy.h"
#include "core/anatomy/memory_map.h"
#include "core/deliver/adapt/adaptation.h"
#include "core/ir/lower.h"
#include "core/kb/source_file.h"
#include "ui/widgets/job.h"

#include <QStackedWidget>

class QComboBox;
class QPushButton;

namespace kshelf::ui {

class EmptyState;
class SettingsPanel;
class Sheet;

/// Each on-chip space as a bar and a table, for the source's values or for others that the user tries.
class MemoryPane final : public QStackedWidget {
    Q_OBJECT
public:
    MemoryPane();

    /// With no kernel or no anatomy, `whyNone` is shown.
    void present(SourcePtr source, const Kernel* kernel, const QString& whyNone);
    /// Null for none.
    void setPlatform(std::shared_ptr<const ir::Target> platform);
    /// The values being tried.
    ir::Overrides overrides() const;
    /// Those of them that an export can take.
    Adaptation tried() const;
    void offerNoExport() { m_offersExport = false; }

signals:
    void exportRequested();
    void lineRequested(int line);
    void anatomyChanged(std::shared_ptr<const kshelf::Anatomy> anatomy, bool tried);

protected:
    void showEvent(QShowEvent* event) override;

private:
    const ir::Target& platform() const;
    void retry();
    void refresh(bool keepPosition);

    SourcePtr m_source;
    const Kernel* m_kernel = nullptr;
    AnatomyPtr m_own;     ///< With the source's values.
    AnatomyPtr m_anatomy; ///< With those being tried.
    std::shared_ptr<const ir::Target> m_platform;
    bool m_shown = true;
    bool m_offersExport = true;
    QComboBox* m_target;
    QPushButton* m_trying;
    QPushButton* m_export;
    SettingsPanel* m_settings;
    Sheet* m_sheet;
    EmptyState* m_empty;
    Job m_job;
};

} // namespace kshelf::ui
