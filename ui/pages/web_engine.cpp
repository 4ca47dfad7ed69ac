#include "ui/pages/web_engine.h"

#include <QCoreApplication>
#include <QFile>
#include <QLoggingCategory>
#include <QProcessEnvironment>
#include <QWebEngineUrlScheme>

#include <array>
#include <csignal>
#include <vector>

#ifdef Q_OS_UNIX
#include <unistd.h>
#endif

namespace kshelf::ui {
namespace {

constexpr const char* plainReaderVariable = "KSHELF_PLAIN_READER";

char** programArguments = nullptr;

/// All of this must precede the application object.
void prepareEngine() {
    QWebEngineUrlScheme scheme(pageScheme);
    scheme.setSyntax(QWebEngineUrlScheme::Syntax::Host);
    QWebEngineUrlScheme::registerScheme(scheme);
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
    QLoggingCategory::setFilterRules("qt.webenginecontext.info=false"); // a page of start-up parameters
#ifdef Q_OS_UNIX
    if (geteuid() == 0)
        qputenv("QTWEBENGINE_DISABLE_SANDBOX", "1"); // Chromium refuses to run as root with it
#endif
}

Q_CONSTRUCTOR_FUNCTION(prepareEngine)

#ifdef Q_OS_UNIX
/// While it lives, a fatal signal starts the program again. All is made ready first, since a handler may not allocate.
class RestartGuard final {
public:
    RestartGuard() {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(plainReaderVariable, "1");
        for (const QString& variable : environment.toStringList())
            m_variables.push_back(variable.toLocal8Bit());
        for (QByteArray& variable : m_variables)
            m_environment.push_back(variable.data());
        m_environment.push_back(nullptr);
        active = this;
        struct sigaction action {};
        action.sa_flags = SA_NODEFER; // or the new program would start with the signal blocked
        action.sa_handler = [](int) {
            execve(active->m_program.constData(), programArguments, active->m_environment.data());
            _exit(2);
        };
        for (const int signal : fatalSignals)
            sigaction(signal, &action, nullptr);
    }

    ~RestartGuard() {
        for (const int signal : fatalSignals)
            std::signal(signal, SIG_DFL);
    }

private:
    static constexpr std::array fatalSignals{SIGABRT, SIGTRAP, SIGILL, SIGSEGV};
    static inline const RestartGuard* active = nullptr;

    QByteArray m_program = QFile::encodeName(QCoreApplication::applicationFilePath());
    std::vector<QByteArray> m_variables;
    std::vector<char*> m_environment;
};
#endif

} // namespace

void restartIfEngineAborts(char** argv) {
    programArguments = argv;
}

void startEngine(const std::function<void()>& firstUse) {
#ifdef Q_OS_UNIX
    const auto guard = programArguments != nullptr ? std::make_unique<RestartGuard>() : nullptr;
#endif
    firstUse();
    programArguments = nullptr;
}

bool engineIsUsable() {
    return !qEnvironmentVariableIsSet(plainReaderVariable);
}

} // namespace kshelf::ui
