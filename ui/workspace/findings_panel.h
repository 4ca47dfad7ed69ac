#pragma once

#include "core/base/finding.h"

#include <QStackedWidget>

namespace kshelf::ui {

class FindingsList;
class TextBlock;

/// An operator's findings in a narrow column, with the chosen one in full below them.
class FindingsPanel final : public QStackedWidget {
    Q_OBJECT

public:
    FindingsPanel();

    void present(const Findings& findings);

signals:
    /// By the user, never by a refresh.
    void chosen(const kshelf::Finding& finding);
    void opened(const kshelf::Finding& finding);

private:
    void explainCurrent();
    void choose();

    FindingsList* m_list;
    TextBlock* m_message;
    TextBlock* m_remedy;
};

} // namespace kshelf::ui
