#include "ui/kernels/detail_pane.h"

#include "core/anatomy/describe.h"
#include "ui/inspect/code_pane.h"
#include "ui/inspect/dataflow/dataflow_pane.h"
#include "ui/inspect/kernel_chooser.h"
#include "ui/inspect/memory/memory_pane.h"
#include "ui/kernels/evidence_pane.h"
#include "ui/widgets/badge.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QTabWidget>

#include <utility>

namespace kshelf::ui {

DetailPane::DetailPane()
    : m_title(new TextBlock({}, Face::Title)), m_path(new TextBlock({}, Face::SmallCode, Ink::Muted)),
      m_count(new TextBlock({}, Face::Small, Ink::Muted)), m_badge(new Badge),
      m_chooser(new KernelChooser("kernelChooser")), m_export(button(say("Export…"), "exportButton", "primary")),
      m_tabs(new QTabWidget), m_evidence(new EvidencePane), m_code(new CodePane), m_dataflow(new DataflowPane),
      m_memory(new MemoryPane) {
    m_title->setObjectName("sampleTitle");
    m_badge->setObjectName("stateBadge");
    m_export->setIcon(iconOnAccent("export"));
    m_tabs->setObjectName("detailTabs");
    m_tabs->setAccessibleName(say("Details"));
    m_tabs->addTab(m_evidence, say("Evidence"));
    m_tabs->addTab(m_code, say("Code"));
    m_tabs->addTab(m_dataflow, say("Dataflow"));
    m_tabs->addTab(m_memory, say("Memory"));

    QHBoxLayout* heading = row();
    heading->addWidget(m_title, 1);
    heading->addWidget(m_badge, 0, Qt::AlignTop);
    QVBoxLayout* body = column(
        {column({heading, m_path, row({column({m_count}, 0, {0, 8, 0, 0}), m_chooser, m_export}, 8, {0, 8, 0, 0})}, 2,
                {20, 14, 20, 4})});
    body->addWidget(m_tabs, 1);
    auto* empty = new EmptyState("kernel", "noSample");
    empty->explain(say("No sample is selected"), say("Pick one from the table to see its evidence and its code."));
    addWidget(panel("page", column({empty})));
    addWidget(panel("page", body));
    setMinimumWidth(380);

    connect(m_evidence, &EvidencePane::placeRequested, this, &DetailPane::placeRequested);
    connect(m_evidence, &EvidencePane::lineRequested, this, &DetailPane::showLine);
    connect(m_dataflow, &DataflowPane::lineRequested, this, &DetailPane::showLine);
    connect(m_memory, &MemoryPane::lineRequested, this, &DetailPane::showLine);
    connect(m_dataflow, &DataflowPane::saved, this,
            [this](const QString& path) { emit announced(say("Saved {}", path)); });
    connect(m_memory, &MemoryPane::anatomyChanged, this, [this](std::shared_ptr<const Anatomy> anatomy, bool tried) {
        if (kernel() != nullptr)
            m_dataflow->present(std::move(anatomy), qs(kernel()->name), {}, tried, true);
    });
    connect(m_memory, &MemoryPane::exportRequested, this, &DetailPane::exportRequested);
    connect(m_export, &QPushButton::clicked, this, &DetailPane::exportRequested);
    connect(m_chooser, &QComboBox::currentIndexChanged, this,
            [this] { presentKernel(true, m_chooser->kernel()->line); });
}

void DetailPane::present(const Sample* sample) {
    const bool sameFile = sample != nullptr && m_sample && m_sample->diskPath == sample->diskPath;
    if (sameFile && m_sample->snapshot == sample->snapshot && m_sample->row == sample->row &&
        m_sample->analysed == sample->analysed)
        return;
    const auto wanted = std::exchange(m_wanted, std::nullopt);
    setCurrentIndex(sample != nullptr ? 1 : 0);
    if (sample == nullptr) {
        m_sample.reset();
        emit kernelChanged();
        return;
    }
    m_chooser->present(*sample, sameFile ? m_chooser->currentText() : QString());
    m_sample = *sample;
    m_title->setText(qs(sample->technique));
    m_path->setText(qs(sample->path()));
    m_count->setText(say("{} kernels", sample->kernels.size()));
    m_count->setVisible(sample->kernels.size() > 1);
    presentKernel(sameFile);
    if (wanted && sameFile)
        reveal(wanted->first, wanted->second);
}

void DetailPane::reveal(const std::string& kernel, int line) {
    if (!m_sample)
        return;
    if (!m_sample->analysed)
        m_wanted.emplace(kernel, line);
    m_chooser->choose(*m_sample, kernel, line);
    presentKernel(true, line);
    if (line > 0)
        m_tabs->setCurrentWidget(m_code);
}

void DetailPane::showLine(int line) {
    m_code->present(*m_sample, kernel(), true, line);
    m_tabs->setCurrentWidget(m_code);
}

const Kernel* DetailPane::kernel() const {
    return m_sample ? m_chooser->kernel() : nullptr;
}

void DetailPane::setPlatform(std::shared_ptr<const ir::Target> platform) {
    m_platform = std::move(platform);
    m_memory->setPlatform(m_platform);
    if (m_sample)
        presentKernel(true);
}

QString DetailPane::kernelReference() const {
    return m_sample && m_chooser->kernel() != nullptr ? m_chooser->currentText() : QString();
}

Adaptation DetailPane::tried() const {
    return m_memory->tried();
}

void DetailPane::presentKernel(bool keepPosition, int line) {
    const Kernel* kernel = m_chooser->kernel();
    m_badge->setMark(markOf(standingOf(m_sample->evidence, kernel).state));
    m_badge->setVisible(m_sample->analysed);
    m_export->setEnabled(kernel != nullptr);
    m_evidence->present(*m_sample, kernel, m_platform.get(), keepPosition);
    const QString whyNone = kernel != nullptr    ? qs(whyNoAnatomy())
                            : m_sample->analysed ? say("This file holds no kernel.")
                                                 : say("Reading…");
    m_dataflow->present(kernel != nullptr ? m_sample->source->anatomyOf(*kernel) : nullptr,
                        kernel != nullptr ? qs(kernel->name) : QString(), whyNone, false, keepPosition);
    m_memory->present(m_sample->source, kernel, whyNone);
    m_code->present(*m_sample, kernel, keepPosition, line);
    emit kernelChanged();
}

} // namespace kshelf::ui
