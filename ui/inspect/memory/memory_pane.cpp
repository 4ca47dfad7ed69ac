#include "ui/inspect/memory/memory_pane.h"

#include "core/anatomy/dataflow.h"
#include "core/anatomy/memory_table.h"
#include "core/checks/kernel/kernel_checks.h"
#include "core/deliver/adapt/constants.h"
#include "core/ir/target.h"
#include "ui/inspect/kernel_remarks.h"
#include "ui/inspect/memory/settings_panel.h"
#include "ui/inspect/memory/space_section.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QAction>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>

namespace kshelf::ui {

MemoryPane::MemoryPane()
    : m_target(choice("memoryTarget", say("Capacities"))),
      m_trying(button(say("Try other values"), "tryValues", "link")),
      m_export(button(say("Export with these values…"), "exportTried", "link")), m_settings(new SettingsPanel),
      m_sheet(new Sheet), m_empty(new EmptyState("kernel", "noMemory")) {
    m_sheet->setObjectName("memorySheet");
    m_sheet->setAccessibleName(say("Memory"));
    m_trying->setCheckable(true);
    m_settings->hide();
    m_export->hide();
    m_target->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* copying = new QAction(say("Copy the table as Markdown"), this);
    copying->setObjectName("copyMemory");
    QVBoxLayout* body =
        column({panel("bar", column({row({m_target, stretch, m_trying, toolButton(copying, "copy")}, 6, {20, 6, 10, 6}),
                                     m_settings, row({m_export, stretch}, 0, {20, 0, 20, 0})}))});
    body->addWidget(m_sheet, 1);
    addWidget(panel("page", body));
    addWidget(m_empty);
    setPlatform(nullptr);

    connect(copying, &QAction::triggered, this,
            [this] { QGuiApplication::clipboard()->setText(qs(memoryMarkdown(*m_anatomy->function, platform()))); });
    connect(m_target, &QComboBox::activated, this, [this] { refresh(true); });
    connect(m_export, &QPushButton::clicked, this, &MemoryPane::exportRequested);
    connect(m_settings, &SettingsPanel::changed, this, &MemoryPane::retry);
    connect(m_trying, &QPushButton::toggled, this, [this](bool trying) {
        m_trying->setText(trying ? say("Back to the source's values") : say("Try other values"));
        m_settings->setVisible(trying);
        m_settings->present(trying ? m_own->function->settings : std::vector<ir::Setting>());
        retry();
    });
}

void MemoryPane::setPlatform(std::shared_ptr<const ir::Target> platform) {
    m_platform = std::move(platform);
    m_target->clear();
    for (const ir::Target& builtIn : ir::builtInTargets())
        m_target->addItem(qs(builtIn.describe()));
    if (m_platform)
        m_target->addItem(qs(printable(m_platform->describe())));
    m_target->setCurrentIndex(m_platform ? m_target->count() - 1 : 0);
    refresh(true);
}

const ir::Target& MemoryPane::platform() const {
    const auto chosen = static_cast<std::size_t>(m_target->currentIndex());
    return chosen < ir::builtInTargets().size() ? ir::builtInTargets()[chosen] : *m_platform;
}

void MemoryPane::present(SourcePtr source, const Kernel* kernel, const QString& whyNone) {
    if (kernel != nullptr && kernel == m_kernel)
        return;
    const bool sameKernel = kernel != nullptr && m_kernel != nullptr && kernel->name == m_kernel->name &&
                            source->path() == m_source->path();
    const bool isUnchanged = sameKernel && kernel->line == m_kernel->line && source->text() == m_source->text();
    m_job.cancel();
    m_source = std::move(source);
    m_kernel = kernel;
    m_anatomy = m_own = kernel != nullptr ? m_source->anatomyOf(*kernel) : nullptr;
    if (isUnchanged && m_trying->isChecked())
        return retry();
    m_trying->setChecked(false);
    m_trying->setVisible(m_anatomy && !m_anatomy->function->settings.empty());
    setCurrentIndex(m_anatomy && (!m_anatomy->function->tiles.empty() || !gapsOf(*m_anatomy->function).empty()) ? 0
                                                                                                                : 1);
    m_empty->explain(say("There is no memory map"), m_anatomy ? say("This kernel declares no tile.") : whyNone);
    if (m_anatomy && !m_platform && !sameKernel)
        m_target->setCurrentIndex(
            static_cast<int>(&ir::targetFor(m_anatomy->function->arch(), nullptr) - ir::builtInTargets().data()));
    refresh(sameKernel);
}

ir::Overrides MemoryPane::overrides() const {
    return m_own ? m_settings->overrides() : ir::Overrides();
}

Adaptation MemoryPane::tried() const {
    Adaptation adaptation{.values = overrides()};
    std::erase_if(adaptation.values,
                  [&](const auto& value) { return adapt::launchSetting(*m_own->function, value.first) != nullptr; });
    return adaptation;
}

void MemoryPane::retry() {
    m_export->setVisible(m_offersExport && !tried().isEmpty());
    if (!m_own)
        return;
    m_job.start(
        [overrides = m_settings->overrides(), source = m_source, kernel = m_kernel, own = m_own](Progress&) {
            return overrides.empty() ? own
                                     : std::make_shared<const Anatomy>(
                                           ir::lowerKernels(*source->code(), overrides).at(source->indexOf(*kernel)));
        },
        [this](AnatomyPtr anatomy) {
            m_anatomy = std::move(anatomy);
            refresh(true);
            emit anatomyChanged(m_anatomy, m_anatomy != m_own);
        });
}

void MemoryPane::showEvent(QShowEvent*) {
    if (!m_shown)
        refresh(false);
}

void MemoryPane::refresh(bool keepPosition) {
    m_shown = isVisible();
    if (!m_anatomy || !m_shown)
        return;
    m_sheet->rebuild(
        [&] {
            const ir::Function& function = *m_anatomy->function;
            const Findings findings = kernelFindings(m_source->path(), function, &platform());
            if (m_anatomy != m_own)
                m_sheet->section({})->addLayout(
                    remark("info", Tone::Accent,
                           say("These are not the source's values. The sample's evidence does not cover them.")));
            const auto goToLine = [this](int line) { emit lineRequested(line); };
            for (const SpaceMap& map : memoryOf(function, platform()))
                addSpace(*m_sheet, function, map, goToLine);
            addFindings(*m_sheet, findings, goToLine);
            const std::vector<ir::Gap> gaps = gapsOf(function);
            QVBoxLayout* unknown = gaps.empty() ? nullptr : m_sheet->section(say("Unknown"));
            for (const ir::Gap& gap : gaps)
                unknown->addLayout(
                    remarkAt(function.lineOf(gap.span), remark("unproven", Tone::Warning, qs(gap.reason)), goToLine));
        },
        keepPosition);
}

} // namespace kshelf::ui
