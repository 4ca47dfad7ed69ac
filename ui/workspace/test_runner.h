#pragma once

#include "core/deliver/workspace/standing.h"

#include <QProcess>

#include <map>

namespace kshelf::ui {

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
