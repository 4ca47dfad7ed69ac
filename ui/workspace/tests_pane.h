#pragma once

#include "ui/workspace/test_runner.h"

#include <QWidget>

class QLineEdit;
class QProgressBar;
class QPushButton;
class QStackedWidget;

namespace kshelf::ui {

class CodeView;
class EmptyState;
class ItemList;
class Settings;
class TextBlock;

/// The last run of an operator's tests: each test's outcome, the findings of its dry runs, and what pytest printed.
class TestsPane final : public QWidget {
    Q_OBJECT

public:
    explicit TestsPane(Settings& settings);

    /// `run` is null if there has been none.
    void present(const OperatorStatus& op, const TestRun* run);

signals:
    void runRequested();
    void cancelRequested();
    void placeRequested(const std::string& path, int line);

private:
    struct Row {
        std::string path; ///< Empty if it has no place.
        int line = 0;
        std::string message;
        std::string details;
    };

    void listTests(const TestRun& run);
    void presentRow();
    const Row* currentRow() const;

    std::vector<Row> m_rows;
    int m_suggestedRow = 0; ///< Any other current row is the user's choice.
    std::string m_log;
    std::string m_problem; ///< Why the run broke off, if it did.
    QLineEdit* m_python;
    QPushButton* m_cancel;
    QProgressBar* m_progress;
    QWidget* m_stale;
    TextBlock* m_summary;
    QStackedWidget* m_body;
    EmptyState* m_empty;
    ItemList* m_list;
    TextBlock* m_message;
    QPushButton* m_showing;
    CodeView* m_output;
};

} // namespace kshelf::ui
