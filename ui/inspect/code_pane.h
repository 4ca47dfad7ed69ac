#pragma once

#include "core/select/sample.h"
#include "ui/widgets/job.h"

#include <QStackedWidget>

namespace kshelf::ui {

class CodeView;
class EmptyState;
class TextBlock;

/// A sample's source, shaded by what an export of the chosen kernel takes and leaves.
class CodePane final : public QStackedWidget {
public:
    CodePane();

    /// `kernel` may be null. It opens at the kernel, or at `line` if one is given.
    void present(const Sample& sample, const Kernel* kernel, bool keepPosition, int line = 0);
    /// From now on the code is the user's own: the lines of these findings are shaded, and nothing else.
    void markAsUsersCode(Findings findings);

private:
    std::optional<Findings> m_findings;
    TextBlock* m_legend;
    CodeView* m_code;
    EmptyState* m_empty;
    bool m_keepPosition = false;
    int m_line = 0;
    Job m_job;
};

} // namespace kshelf::ui
