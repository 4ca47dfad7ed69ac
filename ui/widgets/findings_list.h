#pragma once

#include "core/base/finding.h"
#include "ui/widgets/badge.h"

#include <QWidget>

namespace kshelf::ui {

class ItemList;

Mark markOf(Severity severity);

/// Findings under the names of their rules or files.
class FindingsList final : public QWidget {
    Q_OBJECT

public:
    enum class Grouping { ByRule, ByFile };

    explicit FindingsList(const char* name);

    /// Stays on the same finding if it is still there, even on another line.
    void present(Findings findings, Grouping grouping);
    /// Null if there are none.
    const Finding* current() const;

signals:
    void currentChanged();
    /// On any finding, also the current one.
    void clicked();
    /// By a double click or Enter.
    void opened(const kshelf::Finding& finding);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void openCurrent();

    Findings m_findings;
    std::vector<const Finding*> m_rows; ///< Null for a heading.
    ItemList* m_list;
};

} // namespace kshelf::ui
