#include "ui/inspect/kernel_tabs.h"

#include "core/anatomy/describe.h"
#include "ui/inspect/code_pane.h"
#include "ui/inspect/dataflow/dataflow_pane.h"
#include "ui/inspect/memory/memory_pane.h"
#include "ui/inspect/run/run_pane.h"
#include "ui/widgets/say.h"

namespace kshelf::ui {

KernelTabs::KernelTabs(const char* name)
    : m_code(new CodePane), m_dataflow(new DataflowPane), m_memory(new MemoryPane), m_run(new RunPane) {
    setObjectName(name);
    setAccessibleName(say("Details"));
    addTab(m_code, say("Code"));
    addTab(m_dataflow, say("Dataflow"));
    addTab(m_memory, say("Memory"));
    addTab(m_run, say("Run"));

    connect(m_dataflow, &DataflowPane::lineRequested, this, &KernelTabs::showLine);
    connect(m_memory, &MemoryPane::lineRequested, this, &KernelTabs::showLine);
    connect(m_run, &RunPane::lineRequested, this, &KernelTabs::showLine);
    connect(m_dataflow, &DataflowPane::saved, this,
            [this](const QString& path) { emit announced(say("Saved {}", path)); });
    connect(m_memory, &MemoryPane::anatomyChanged, this, [this](std::shared_ptr<const Anatomy> anatomy, bool tried) {
        if (m_kernel == nullptr)
            return;
        m_dataflow->present(std::move(anatomy), qs(m_kernel->name), {}, tried, true);
        m_run->present({m_sample->source, m_kernel, m_memory->overrides()}, {});
    });
    connect(m_memory, &MemoryPane::exportRequested, this, &KernelTabs::exportRequested);
}

void KernelTabs::present(const Sample& sample, const Kernel* kernel, bool keepPosition, int line) {
    m_sample = sample;
    m_kernel = kernel;
    const QString whyNone = kernel != nullptr             ? qs(whyNoAnatomy())
                            : sample.problem() != nullptr ? qs(sample.problem()->message())
                            : sample.analysed             ? say("This file holds no kernel.")
                                                          : say("Reading…");
    const AnatomyPtr anatomy = kernel != nullptr ? sample.source->anatomyOf(*kernel) : nullptr;
    m_dataflow->present(anatomy, kernel != nullptr ? qs(kernel->name) : QString(), whyNone, false, keepPosition);
    m_memory->present(sample.source, kernel, whyNone);
    m_run->present(anatomy ? Trial{sample.source, kernel, m_memory->overrides()} : Trial(), whyNone);
    m_code->present(sample, kernel, keepPosition, line);
}

void KernelTabs::showLine(int line) {
    if (!m_sample)
        return;
    m_code->present(*m_sample, m_kernel, true, line);
    showCode();
    emit lineShown(line);
}

void KernelTabs::showCode() {
    setCurrentWidget(m_code);
}

void KernelTabs::presentFile(const Sample& file, bool keepPosition, int line) {
    m_code->present(file, m_sample && m_sample->source == file.source ? m_kernel : nullptr, keepPosition, line);
}

void KernelTabs::markAsUsersCode(Findings findings) {
    m_code->markAsUsersCode(std::move(findings));
    m_memory->offerNoExport();
}

void KernelTabs::setPlatform(const std::shared_ptr<const ir::Target>& platform) {
    m_memory->setPlatform(platform);
    m_run->setPlatform(platform);
}

void KernelTabs::setFirstShape(const std::vector<long long>& shape) {
    m_run->setFirstShape(shape);
}

const std::vector<long long>& KernelTabs::firstShape() const {
    return m_run->firstShape();
}

Adaptation KernelTabs::tried() const {
    return m_memory->tried();
}

} // namespace kshelf::ui
