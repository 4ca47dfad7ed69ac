#include "ui/pages/web_engine.h"

#include <QCoreApplication>
#include <QLoggingCategory>
#include <QWebEngineUrlScheme>

#include <cerrno>
#include <csignal>

#ifdef Q_OS_UNIX
#include <unistd.h>
#endif
#ifdef Q_OS_LINUX
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#endif

namespace kshelf::ui {
namespace {

constexpr const char* plainReaderVariable = "KSHELF_PLAIN_READER";

/// In memory that the supervising process shares. Null without one, and after the engine's first start.
volatile bool* engineIsStarting = nullptr;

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

} // namespace

std::optional<int> superviseEngine() {
#ifdef Q_OS_LINUX
    constexpr int diedOfSignal = 128; // as a shell reports it
    void* shared = mmap(nullptr, sizeof(bool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const pid_t child = engineIsUsable() && shared != MAP_FAILED ? fork() : -1;
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); // so that ending the program's process ends its window
        engineIsStarting = static_cast<bool*>(shared);
    }
    if (child <= 0)
        return std::nullopt;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (!*static_cast<volatile bool*>(shared))
        return WIFEXITED(status) ? WEXITSTATUS(status) : diedOfSignal + WTERMSIG(status);
    qputenv(plainReaderVariable, "1");
#endif
    return std::nullopt;
}

void startEngine(const std::function<void()>& firstUse) {
    volatile bool* isStarting = std::exchange(engineIsStarting, nullptr);
    if (isStarting != nullptr)
        *isStarting = true;
    firstUse();
    if (isStarting != nullptr)
        *isStarting = false;
}

bool engineIsUsable() {
    return !qEnvironmentVariableIsSet(plainReaderVariable);
}

} // namespace kshelf::ui
