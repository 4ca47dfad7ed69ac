#include "ui/inspect/kernel_chooser.h"

#include "core/select/sample_ref.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/say.h"

#include <QStyledItemDelegate>

namespace kshelf::ui {

KernelChooser::KernelChooser(const char* name) {
    setObjectName(name);
    setAccessibleName(say("Kernel"));
    setItemDelegate(new QStyledItemDelegate(this)); // the default one ignores the style sheet
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void KernelChooser::present(const Sample& sample, const QString& preferred) {
    const QSignalBlocker quiet(this);
    clear();
    m_kernels = sample.kernels;
    for (const Kernel* kernel : m_kernels)
        addItem(icon("kernel"), qs(referenceTo(*kernel, sample)));
    setEnabled(!m_kernels.empty());
    if (m_kernels.empty()) {
        addItem(sample.analysed ? say("No kernel") : say("Reading…"));
        return;
    }
    // Of two definitions of one name, the later is the default, as on the command line.
    const Kernel* usual = chooseKernel(sample, {.kernel = m_kernels.front()->name}).value_or(m_kernels.front());
    const int found = findText(preferred);
    setCurrentIndex(found >= 0 ? found : std::max(0, findText(qs(referenceTo(*usual, sample)))));
}

void KernelChooser::choose(const Sample& sample, const std::string& reference, int line) {
    const QSignalBlocker quiet(this);
    for (std::size_t index = 0; index < m_kernels.size(); ++index) {
        const Kernel& candidate = *m_kernels[index];
        const bool named = candidate.name == reference || referenceTo(candidate, sample) == reference;
        const bool holdsLine = sample.source->code()->statements[candidate.statement].lines.holds(line);
        if (named || (reference.empty() && holdsLine))
            setCurrentIndex(static_cast<int>(index));
        if (named && holdsLine)
            break;
    }
}

const Kernel* KernelChooser::kernel() const {
    return m_kernels.empty() ? nullptr : m_kernels.at(currentIndex());
}

} // namespace kshelf::ui
