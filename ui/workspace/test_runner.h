#pragma once

#include "core/deliver/workspace/status.h"
#include "core/deliver/workspace/test_report.h"

#include <QProcess>

#include <map>

namespace kshelf::ui {

/// One run of an operator's tests, as far as it has come.
struct TestRun {
    enum class State { Running, Ended, Cancelled, Broken };

    State state = State::Running;
    TestReport report;
    std::string log;     ///< The end of what pytest printed, or why it did not start.
    std::string version; ///< The operator's, when the run began.

    bool isStale(const OperatorStatus& op) const { return version != op.version; }
    bool hasFailed() const { return report.count(TestResult::Outcome::Failed) > 0; }
};

/// Starts `kshelf test` for one operator at a time, and keeps each operator's last run.
class TestRunner final : public QObject {
    Q_OBJECT

public:
    explicit TestRunner(QObject* parent);
    ~TestRunner() override;

    /// Does nothing while a run is going on. An empty `python` leaves the choice to the command.
    void start(const OperatorStatus& op, const std::string& folder, const QString& python);
    void cancel();
    /// Cancels, and forgets every run.
    void clear();
    bool isRunning() const { return m_current != nullptr; }
    /// Null if its tests have not been run.
    const TestRun* runOf(const OperatorStatus& op) const;

signals:
    void changed();

private:
    void startNextFile();
    void readOutput();
    void fileEnded(int exitCode, QProcess::ExitStatus status);
    void end(TestRun::State state);

    std::map<std::string, TestRun> m_runs;
    TestRun* m_current = nullptr;
    Strings m_waiting; ///< A process for each file, since two classes of an operator have modules of one name.
    std::string m_folder;
    std::string m_python;
    QProcess m_process;
};

} // namespace kshelf::ui
