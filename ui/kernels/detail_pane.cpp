#include "ui/kernels/detail_pane.h"

#include "ui/inspect/kernel_chooser.h"
#include "ui/inspect/kernel_tabs.h"
#include "ui/kernels/evidence_pane.h"
#include "ui/kernels/fit_line.h"
#include "ui/widgets/badge.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <utility>

namespace kshelf::ui {

DetailPane::DetailPane()
    : m_title(new TextBlock({}, Face::Title)), m_path(new TextBlock({}, Face::SmallCode, Ink::Muted)),
      m_count(new TextBlock({}, Face::Small, Ink::Muted)), m_badge(new Badge),
      m_chooser(new KernelChooser("kernelChooser")), m_export(button(say("Export…"), "exportButton", "primary")),
      m_tabs(new KernelTabs("detailTabs")), m_evidence(new EvidencePane), m_fit(new FitLine) {
    m_title->setObjectName("sampleTitle");
    m_badge->setObjectName("stateBadge");
    m_export->setIcon(iconOnAccent("export"));
    m_tabs->insertTab(0, m_evidence, say("Evidence"));
    m_tabs->setCurrentIndex(0);

    QHBoxLayout* heading = row();
    heading->addWidget(m_title, 1);
    heading->addWidget(m_badge, 0, Qt::AlignTop);
    QVBoxLayout* body = column({column(
        {heading, m_path, row({column({m_count}, 0, {0, 8, 0, 0}), m_chooser, m_export}, 8, {0, 8, 0, 0}), m_fit}, 2,
        {20, 14, 20, 4})});
    body->addWidget(m_tabs, 1);
    auto* empty = new EmptyState("kernel", "noSample");
    empty->explain(say("No sample is selected"), say("Pick one from the table to see its evidence and its code."));
    addWidget(panel("page", column({empty})));
    addWidget(panel("page", body));
    setMinimumWidth(380);

    connect(m_evidence, &EvidencePane::placeRequested, this, &DetailPane::placeRequested);
    connect(m_evidence, &EvidencePane::lineRequested, m_tabs, &KernelTabs::showLine);
    connect(m_fit, &FitLine::lineRequested, m_tabs, &KernelTabs::showLine);
    connect(m_tabs, &KernelTabs::announced, this, &DetailPane::announced);
    connect(m_tabs, &KernelTabs::exportRequested, this, &DetailPane::exportRequested);
    connect(m_export, &QPushButton::clicked, this, &DetailPane::exportRequested);
    connect(m_chooser, &QComboBox::currentIndexChanged, this,
            [this] { presentKernel(true, m_chooser->kernel()->line); });
}

void DetailPane::present(const Sample* sample, const std::string& kernel) {
    const bool sameFile = sample != nullptr && m_sample && m_sample->diskPath == sample->diskPath;
    if (sameFile && m_sample->snapshot == sample->snapshot && m_sample->row == sample->row &&
        m_sample->analysed == sample->analysed && m_sample->id() == sample->id()) {
        if (const int found = m_chooser->findText(qs(kernel)); found >= 0)
            m_chooser->setCurrentIndex(found);
        return;
    }
    const auto wanted = std::exchange(m_wanted, std::nullopt);
    setCurrentIndex(sample != nullptr ? 1 : 0);
    if (sample == nullptr) {
        m_sample.reset();
        emit kernelChanged();
        return;
    }
    m_chooser->present(*sample, sameFile && kernel.empty() ? m_chooser->currentText() : qs(kernel));
    m_sample = *sample;
    m_title->setText(qs(sample->technique));
    m_path->setText(qs(sample->id()));
    m_count->setText(say("{} kernels", sample->kernels.size()));
    m_count->setVisible(sample->kernels.size() > 1);
    presentKernel(sameFile);
    if (wanted && sameFile)
        reveal(wanted->first, wanted->second);
}

void DetailPane::presentFit(const Extents& shape, const std::optional<ShapeFit>& fit) {
    m_fit->present(kernel() != nullptr ? shape : Extents(), fit);
    m_tabs->setFirstShape(shape);
}

void DetailPane::reveal(const std::string& kernel, int line) {
    if (!m_sample)
        return;
    if (!m_sample->analysed)
        m_wanted.emplace(kernel, line);
    m_chooser->choose(*m_sample, kernel, line);
    presentKernel(true);
    if (line > 0)
        m_tabs->showLine(line);
}

QTabWidget* DetailPane::tabs() const {
    return m_tabs;
}

const Kernel* DetailPane::kernel() const {
    return m_sample ? m_chooser->kernel() : nullptr;
}

void DetailPane::setPlatform(std::shared_ptr<const ir::Target> platform) {
    m_platform = std::move(platform);
    m_tabs->setPlatform(m_platform);
    if (m_sample)
        presentKernel(true);
}

QString DetailPane::kernelReference() const {
    return m_sample && m_chooser->kernel() != nullptr ? m_chooser->currentText() : QString();
}

const std::vector<long long>& DetailPane::firstShape() const {
    return m_tabs->firstShape();
}

Adaptation DetailPane::tried() const {
    return m_tabs->tried();
}

void DetailPane::presentKernel(bool keepPosition, int line) {
    const Kernel* kernel = m_chooser->kernel();
    m_badge->setMark(markOf(standingOf(m_sample->evidence, kernel).state));
    m_badge->setVisible(m_sample->analysed);
    m_export->setEnabled(kernel != nullptr);
    m_evidence->present(*m_sample, kernel, m_platform.get(), keepPosition);
    m_tabs->present(*m_sample, kernel, keepPosition, line);
    emit kernelChanged();
}

} // namespace kshelf::ui
