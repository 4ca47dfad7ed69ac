#pragma once

#include "core/base/finding.h"
#include "core/kb/source_file.h"
#include "ui/widgets/job.h"

#include <QStackedWidget>

class QComboBox;

namespace kshelf::ui {

class CodeView;
class EmptyState;
class FindingsList;
class TextBlock;

/// Findings beside the code that each is about.
class FindingBrowser final : public QStackedWidget {
    Q_OBJECT
public:
    /// Gives the file of a finding. It runs off the GUI thread.
    using SourceLookup = std::function<SourcePtr(const Finding&)>;

    /// The list has the object name `name`.
    explicit FindingBrowser(const char* name);

    void present(Findings findings, SourceLookup lookup);
    /// What is shown while there are none.
    EmptyState* emptyState() const { return m_empty; }

signals:
    void opened(const kshelf::Finding& finding);
    void editRequested(const kshelf::Finding& finding);

private:
    void regroup();
    void presentCurrent();

    Findings m_findings;
    SourceLookup m_lookup;
    EmptyState* m_empty;
    QComboBox* m_grouping;
    FindingsList* m_list;
    TextBlock* m_place;
    TextBlock* m_message;
    TextBlock* m_remedy;
    CodeView* m_code;
    Job m_job;
};

} // namespace kshelf::ui
