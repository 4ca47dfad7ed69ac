#pragma once

#include "core/deliver/adapt/adaptation.h"
#include "core/ir/target.h"
#include "core/read/place.h"
#include "core/select/known_fits.h"

#include <QStackedWidget>

class QPushButton;
class QTabWidget;

namespace kshelf::ui {

class Badge;
class EvidencePane;
class FitLine;
class KernelChooser;
class KernelTabs;
class TextBlock;

/// One sample: its kernels, their evidence, code, dataflow and memory.
class DetailPane final : public QStackedWidget {
    Q_OBJECT

public:
    DetailPane();

    /// Null shows that nothing is selected. A newer reading of the same file keeps the kernel and the scroll position.
    /// `kernel` is `NAME` or `NAME@LINE`; if it is empty, the usual one is shown.
    void present(const Sample* sample, const std::string& kernel = {});
    /// The requested shape, or an empty one, and the shown kernel's fit to it if that is known.
    void presentFit(const Extents& shape, const std::optional<ShapeFit>& fit);
    /// Chooses a kernel of the sample, by name or as `NAME@LINE`, and with a `line` above 0 shows the code there.
    /// With no name, it chooses the kernel that holds the line, if one does.
    void reveal(const std::string& kernel, int line);
    const Sample* sample() const { return m_sample ? &*m_sample : nullptr; }
    /// Empty if there is no kernel.
    QString kernelReference() const;
    /// What is being tried in the Memory tab.
    Adaptation tried() const;
    /// Of the first input, as the Run tab has it.
    const std::vector<long long>& firstShape() const;
    QTabWidget* tabs() const;
    const Kernel* kernel() const;
    void setPlatform(std::shared_ptr<const ir::Target> platform);
    const std::shared_ptr<const ir::Target>& platform() const { return m_platform; }

signals:
    void exportRequested();
    void kernelChanged();
    void announced(const QString& news);
    void placeRequested(const kshelf::Place& place);

private:
    void presentKernel(bool keepPosition, int line = 0);

    std::optional<Sample> m_sample;
    std::optional<std::pair<std::string, int>> m_wanted; ///< To reveal once the sample is analysed.
    TextBlock* m_title;
    TextBlock* m_path;
    TextBlock* m_count;
    Badge* m_badge;
    KernelChooser* m_chooser;
    QPushButton* m_export;
    KernelTabs* m_tabs;
    EvidencePane* m_evidence;
    FitLine* m_fit;
    std::shared_ptr<const ir::Target> m_platform;
};

} // namespace kshelf::ui
