#pragma once

#include "core/select/sample.h"

#include <QStackedWidget>

class QPushButton;
class QTabWidget;

namespace kshelf::ui {

class Badge;
class CodePane;
class EvidencePane;
class KernelChooser;
class TextBlock;

/// One sample: its kernels, their evidence and their code.
class DetailPane final : public QStackedWidget {
    Q_OBJECT

public:
    DetailPane();

    /// Null shows that nothing is selected. A newer reading of the same file keeps the kernel and the scroll position.
    void present(const Sample* sample);
    const Sample* sample() const { return m_sample ? &*m_sample : nullptr; }
    /// Empty if there is no kernel.
    QString kernelReference() const;
    QTabWidget* tabs() const { return m_tabs; }

signals:
    void exportRequested();
    void kernelChanged();

private:
    void presentKernel(bool keepPosition, int line = 0);

    std::optional<Sample> m_sample;
    TextBlock* m_title;
    TextBlock* m_path;
    TextBlock* m_count;
    Badge* m_badge;
    KernelChooser* m_chooser;
    QPushButton* m_export;
    QTabWidget* m_tabs;
    EvidencePane* m_evidence;
    CodePane* m_code;
};

} // namespace kshelf::ui
