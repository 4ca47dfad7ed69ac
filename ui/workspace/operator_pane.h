#pragma once

#include "ui/widgets/job.h"
#include "ui/workspace/test_runner.h"

#include <QWidget>

class QPushButton;

namespace kshelf::ui {

class Badge;
class CodeView;
class OperatorCode;
class Settings;
class TestsPane;
class TextBlock;

/// One operator: how it stands, its files in the kernel's tabs, its tests, and what can be done to it.
class OperatorPane final : public QWidget {
    Q_OBJECT

public:
    OperatorPane(Settings& settings, TestRunner& runner);

    void present(const OperatorStatus& op, const std::string& folder);
    OperatorCode* code() const { return m_code; }
    void runTests();
    /// Shows the diff, and writes only once the user agrees.
    void regenerateWrapper();

signals:
    void announced(const QString& news);
    void failed(const QString& message);

private:
    void presentTests();
    /// Empty if it has no wrapper.
    std::string wrapperPath() const;

    Settings& m_settings;
    TestRunner& m_runner;
    OperatorStatus m_operator;
    std::string m_folder;
    TextBlock* m_title;
    Badge* m_badge;
    QPushButton* m_regenerating;
    QPushButton* m_testing;
    OperatorCode* m_code;
    TestsPane* m_tests;
    CodeView* m_diff;
    Job m_planning;
    Job m_writing;
};

} // namespace kshelf::ui
