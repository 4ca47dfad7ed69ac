#pragma once

#include "core/deliver/adapt/adaptation.h"
#include "core/ir/target.h"
#include "core/select/sample.h"

#include <QTabWidget>

namespace kshelf::ui {

class CodePane;
class DataflowPane;
class MemoryPane;
class RunPane;

/// The tabs that show one kernel, a sample's or the user's own. A view may insert tabs of its own among them.
class KernelTabs final : public QTabWidget {
    Q_OBJECT

public:
    explicit KernelTabs(const char* name);

    /// `kernel` is one of the sample's, or null. With a `line` above 0, the code scrolls there.
    void present(const Sample& sample, const Kernel* kernel, bool keepPosition, int line = 0);
    /// Brings the Code tab to the front, at that line.
    void showLine(int line);
    void showCode();
    /// Puts any file into the Code tab, and leaves the other tabs on the kernel.
    void presentFile(const Sample& file, bool keepPosition, int line);
    /// Says that the code is the user's own: it is marked with these findings, and not for an export.
    void markAsUsersCode(Findings findings);
    /// Null for the built-in capacities. It holds from the next `present`.
    void setPlatform(const std::shared_ptr<const ir::Target>& platform);
    /// What is being tried in the Memory tab.
    Adaptation tried() const;
    /// The shape that the Run tab gives the first input. Empty for none.
    void setFirstShape(const std::vector<long long>& shape);
    /// That one, unless the user has given the Run tab another.
    const std::vector<long long>& firstShape() const;

signals:
    /// The Code tab has gone to that line of the kernel's file.
    void lineShown(int line);
    void exportRequested();
    void announced(const QString& news);

private:
    std::optional<Sample> m_sample;
    const Kernel* m_kernel = nullptr;
    CodePane* m_code;
    DataflowPane* m_dataflow;
    MemoryPane* m_memory;
    RunPane* m_run;
};

} // namespace kshelf::ui
