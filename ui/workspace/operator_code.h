#pragma once

#include "core/deliver/workspace/status.h"
#include "core/select/sample.h"
#include "ui/widgets/job.h"

#include <QWidget>

class QComboBox;

namespace kshelf::ui {

class KernelChooser;
class KernelTabs;

/// An operator's files in the kernel's tabs. The Code tab shows any of them, while the others stay on the kernel.
class OperatorCode final : public QWidget {
    Q_OBJECT

public:
    OperatorCode();

    /// A newer reading of the same operator keeps the file, the kernel and every position.
    void present(const OperatorStatus& op, const std::string& folder);
    /// In the Code tab, or else in the editor if it is none of the operator's files.
    void showPlace(const std::string& path, int line);
    void setPlatform(const std::shared_ptr<const ir::Target>& platform);
    KernelTabs* tabs() const { return m_tabs; }
    /// The file of the kernel that is shown. Empty if there is none.
    const std::string& kernelPath() const { return m_kernelPath; }

signals:
    void editRequested(const QString& diskPath, int line);

private:
    const Sample* fileAt(const std::string& path) const;
    void takeFiles(std::vector<Sample> files, const Findings& findings);
    void showFile(const std::string& path, int line);
    void presentKernel(bool keepPosition);

    std::string m_folder;
    std::vector<Sample> m_files;
    std::string m_kernelPath;
    std::string m_shownPath;
    int m_line = 0;           ///< The last one that was asked for in the shown file.
    SourcePtr m_kernelSource; ///< What the tabs were last given.
    QComboBox* m_fileChooser;
    KernelChooser* m_kernelChooser;
    KernelTabs* m_tabs;
    Job m_reading;
};

} // namespace kshelf::ui
