#include "ui/workspace/test_runner.h"

#include "ui/widgets/say.h"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>

#include <utility>

namespace kshelf::ui {
namespace {

constexpr std::size_t longestTestLog = 200'000;
constexpr int noTestsCollected = 5; // pytest's exit code

QString commandLineProgram() {
    const QString beside = QStandardPaths::findExecutable("kshelf", {QCoreApplication::applicationDirPath()});
    return beside.isEmpty() ? "kshelf" : beside;
}

} // namespace

TestRunner::TestRunner(QObject* parent) : QObject(parent) {
    m_process.setStandardInputFile(QProcess::nullDevice());
    connect(&m_process, &QProcess::readyReadStandardOutput, this, &TestRunner::readOutput);
    connect(&m_process, &QProcess::readyReadStandardError, this, &TestRunner::readOutput);
    connect(&m_process, &QProcess::finished, this, &TestRunner::fileEnded);
    connect(&m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error != QProcess::FailedToStart || m_current == nullptr)
            return;
        m_current->log = phrase("The program kshelf could not be started: {}", m_process.errorString());
        end(TestRun::State::Broken);
    });
}

TestRunner::~TestRunner() {
    const QSignalBlocker nobodyListens(this);
    cancel();
}

void TestRunner::start(const OperatorStatus& op, const std::string& folder, const QString& python) {
    if (isRunning())
        return;
    m_current = &(m_runs[op.name] = TestRun{.version = op.version});
    m_waiting = op.testFiles();
    m_folder = folder;
    m_python = (python.startsWith("~/") ? QDir::homePath() + python.mid(1) : python).toStdString();
    emit changed();
    startNextFile();
}

void TestRunner::startNextFile() {
    if (m_waiting.empty())
        return end(TestRun::State::Ended);
    QStringList words;
    for (const std::string& word : testArguments(m_waiting.front(), m_python))
        words << qs(word);
    m_waiting.erase(m_waiting.begin());
    m_process.setWorkingDirectory(qs(m_folder));
    m_process.start(commandLineProgram(), words);
}

void TestRunner::readOutput() {
    if (m_current == nullptr)
        return;
    std::string& log = m_current->log;
    log += m_process.readAllStandardError().toStdString();
    log.erase(0, log.size() - std::min(log.size(), longestTestLog));
    if (!m_process.canReadLine())
        return;
    while (m_process.canReadLine())
        m_current->report.read(m_process.readLine().toStdString(), m_folder);
    emit changed();
}

void TestRunner::fileEnded(int exitCode, QProcess::ExitStatus status) {
    if (m_current == nullptr)
        return;
    readOutput();
    const bool isExplained = exitCode == 0 || exitCode == noTestsCollected || m_current->hasFailed();
    if (status == QProcess::NormalExit && isExplained)
        startNextFile();
    else
        end(TestRun::State::Broken);
}

void TestRunner::end(TestRun::State state) {
    std::exchange(m_current, nullptr)->state = state;
    emit changed();
}

void TestRunner::cancel() {
    if (!isRunning())
        return;
    end(TestRun::State::Cancelled);
    // Python has taken the process over, and may be deep in a dry run that no gentler signal would interrupt.
    m_process.kill();
    m_process.waitForFinished();
}

void TestRunner::clear() {
    cancel();
    m_runs.clear();
}

const TestRun* TestRunner::runOf(const OperatorStatus& op) const {
    const auto found = m_runs.find(op.name);
    return found != m_runs.end() ? &found->second : nullptr;
}

} // namespace kshelf::ui
