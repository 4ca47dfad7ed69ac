#pragma once

#include "core/kb/source_file.h"
#include "core/kernel/anatomy/memory_map.h"
#include "ui/widgets/job.h"

#include <QStackedWidget>

class QComboBox;
class QPushButton;

namespace kshelf::ui {

class EmptyState;
class KnobPanel;
class Sheet;

/// Each on-chip space as a bar and a table, for the source's values or for others that the user tries.
class MemoryPane final : public QStackedWidget {
    Q_OBJECT
public:
    MemoryPane();

    /// With no kernel or no anatomy, `whyNone` is shown.
    void present(SourcePtr source, const Kernel* kernel, const QString& whyNone);
    /// Null for none.
    void setPlatform(std::shared_ptr<const Platform> platform);

signals:
    void lineRequested(int line);
    void anatomyChanged(std::shared_ptr<const kshelf::Anatomy> anatomy, bool tried);

protected:
    void showEvent(QShowEvent* event) override;

private:
    const Platform& platform() const;
    void retry();
    void refresh(bool keepPosition);
    void addSpace(const SpaceMap& map);
    QWidget* tableOf(const SpaceMap& map);

    SourcePtr m_source;
    const Kernel* m_kernel = nullptr;
    std::shared_ptr<const Anatomy> m_anatomy;
    std::shared_ptr<const Platform> m_platform;
    bool m_shown = true;
    QComboBox* m_target;
    QPushButton* m_trying;
    KnobPanel* m_knobs;
    Sheet* m_sheet;
    EmptyState* m_empty;
    Job m_job;
};

} // namespace kshelf::ui
