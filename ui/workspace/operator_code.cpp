#include "ui/workspace/operator_code.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/kernel/languages.h"
#include "ui/inspect/kernel_chooser.h"
#include "ui/inspect/kernel_tabs.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QTimer>

#include <algorithm>

namespace kshelf::ui {
namespace {

constexpr int readingPoll = 20; // ms

/// Those with kernels come first. One that reads as it did `before` stays the same object, and its tabs as they are.
std::vector<Sample> operatorFiles(const OperatorStatus& op, const std::string& folder,
                                  const std::vector<Sample>& before) {
    std::vector<Sample> files;
    for (const std::string& path : op.paths()) {
        const auto audited = std::ranges::find(op.files, path, [](const auto& each) { return each.source->path(); });
        const std::string diskPath = joinPath(folder, path);
        const SourcePtr source = audited != op.files.end()
                                     ? audited->source
                                     : std::make_shared<const SourceFile>(path, readText(diskPath, path));
        const auto known = std::ranges::find(before, diskPath, &Sample::diskPath);
        if (known != before.end() && known->source->text() == source->text() && !source->text().empty())
            files.push_back(*known);
        else if (Sample& added = files.emplace_back(Sample{.source = source, .diskPath = diskPath}); isSourcePath(path))
            analyse(added);
        else
            added.analysed = true;
    }
    std::ranges::stable_partition(files, [](const Sample& file) { return !file.kernels.empty(); });
    return files;
}

} // namespace

OperatorCode::OperatorCode()
    : m_fileChooser(choice("operatorFile", say("File"))), m_kernelChooser(new KernelChooser("operatorKernel")),
      m_tabs(new KernelTabs("operatorTabs")) {
    m_fileChooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_fileChooser->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    m_kernelChooser->hide();
    QPushButton* editing = button(say("Open in Editor"), "editPart");
    QVBoxLayout* whole = column({row({m_fileChooser, m_kernelChooser, editing}, 8, {20, 0, 14, 2})});
    whole->addWidget(m_tabs, 1);
    setLayout(whole);

    connect(m_fileChooser, &QComboBox::activated, this,
            [this](int index) { showFile(std::string(m_files.at(index).path()), 0); });
    connect(m_kernelChooser, &QComboBox::currentIndexChanged, this, [this] {
        presentKernel(true);
        showFile(m_kernelPath, m_kernelChooser->kernel()->line);
    });
    connect(m_tabs, &KernelTabs::lineShown, this, [this](int line) {
        m_shownPath = m_kernelPath;
        m_line = line;
        m_fileChooser->setCurrentText(qs(m_shownPath));
    });
    connect(editing, &QPushButton::clicked, this,
            [this] { emit editRequested(qs(joinPath(m_folder, m_shownPath)), std::max(1, m_line)); });
}

void OperatorCode::present(const OperatorStatus& op, const std::string& folder) {
    m_folder = folder;
    m_reading.start(
        [op, folder, before = m_files](Progress&) { return operatorFiles(op, folder, before); },
        [this, findings = op.concerns()](std::vector<Sample> files) { takeFiles(std::move(files), findings); });
    m_reading.awaitBriefly();
}

const Sample* OperatorCode::fileAt(const std::string& path) const {
    const auto found = std::ranges::find(m_files, path, &Sample::path);
    return found != m_files.end() ? &*found : nullptr;
}

void OperatorCode::takeFiles(std::vector<Sample> files, const Findings& findings) {
    m_files = std::move(files);
    if (m_files.empty()) {
        const std::string path = phrase("This operator");
        m_files.push_back(
            {.source = std::make_shared<const SourceFile>(path, badInput(phrase("has no source file yet"), path)),
             .analysed = true});
    }
    m_tabs->markAsUsersCode(findings);
    m_fileChooser->clear();
    for (const Sample& file : m_files)
        m_fileChooser->addItem(icon(file.kernels.empty() ? "page" : "kernel"), qs(file.path()));

    // A file whose kernel is broken for the moment stays the kernel's file.
    const bool keepsKernel =
        fileAt(m_kernelPath) != nullptr && (!fileAt(m_kernelPath)->kernels.empty() || m_files.front().kernels.empty());
    if (!keepsKernel)
        m_kernelPath = m_files.front().path();
    const Sample& holder = *fileAt(m_kernelPath);
    if (holder.source != m_kernelSource) {
        m_kernelChooser->present(holder, keepsKernel ? m_kernelChooser->currentText() : QString());
        presentKernel(keepsKernel);
    }
    const bool keepsFile = fileAt(m_shownPath) != nullptr;
    if (!keepsFile) {
        m_shownPath = m_kernelPath;
        m_line = m_kernelChooser->kernel() != nullptr ? m_kernelChooser->kernel()->line : 0;
    }
    m_fileChooser->setCurrentText(qs(m_shownPath));
    m_tabs->presentFile(*fileAt(m_shownPath), keepsFile, 0);
}

void OperatorCode::presentKernel(bool keepPosition) {
    const Sample& holder = *fileAt(m_kernelPath);
    m_kernelSource = holder.source;
    m_kernelChooser->setVisible(holder.kernels.size() > 1);
    m_tabs->present(holder, m_kernelChooser->kernel(), keepPosition);
}

void OperatorCode::showFile(const std::string& path, int line) {
    const Sample& file = *fileAt(path);
    const bool isShown = path == m_shownPath;
    if (!file.kernels.empty() && path != m_kernelPath) {
        m_kernelPath = path;
        m_kernelChooser->present(file, {});
        m_kernelChooser->choose(file, {}, line);
        presentKernel(false);
    } else if (file.kernels.empty()) {
        m_tabs->showCode();
    }
    m_shownPath = path;
    m_line = line;
    m_fileChooser->setCurrentText(qs(path));
    m_tabs->presentFile(file, isShown, line);
}

void OperatorCode::showPlace(const std::string& path, int line) {
    // The findings are listed a moment before their files are ready.
    if (m_reading.isRunning())
        return QTimer::singleShot(readingPoll, this, [this, path, line] { showPlace(path, line); });
    if (fileAt(path) == nullptr)
        return emit editRequested(qs(joinPath(m_folder, path)), line);
    showFile(path, line);
    m_tabs->showCode();
}

void OperatorCode::setPlatform(const std::shared_ptr<const ir::Target>& platform) {
    m_tabs->setPlatform(platform);
    m_kernelSource.reset();
}

} // namespace kshelf::ui
