#include "core/base/version.h"
#include "ui/pages/web_engine.h"
#include "ui/shell/desktop.h"
#include "ui/widgets/settings.h"

#include <QApplication>

#include <cstdio>

namespace {

constexpr const char* usage =
    "Usage: kernelshelf [PATH]\n\n"
    "Opens the window on PATH: a knowledge base, a file in one, or a checkout that holds one.\n"
    "Without PATH it opens the last knowledge base, or else a built-in demo.\n"
    "`kshelf` is the same work on the command line.";

bool hasDisplay() {
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return true;
#endif
}

} // namespace

int main(int argc, char** argv) {
    using namespace kshelf;
    // These answer before Qt looks for a display.
    const std::string_view first = argc > 1 ? argv[1] : "";
    if (first == "--help" || first == "-h" || first == "--version") {
        std::puts(first == "--version" ? (std::string("kernelshelf ") + version()).c_str() : usage);
        return 0;
    }
    if (!hasDisplay()) {
        std::fputs("kernelshelf: there is no display to open a window on; `kshelf` works without one\n", stderr);
        return 2;
    }

    if (const auto exitCode = ui::superviseEngine())
        return *exitCode;
    QApplication application(argc, argv);
    QApplication::setDesktopFileName("org.kernelshelf.KernelShelf");
    const QStringList arguments = QApplication::arguments();
    if (arguments.size() > 2 || arguments.value(1).startsWith("--")) {
        std::fprintf(stderr, "kernelshelf: expected at most one PATH\n\n%s\n", usage);
        return 2;
    }
    ui::Settings settings(ui::Settings::defaultPath());
    const ui::Desktop desktop(settings, arguments.value(1));
    return QApplication::exec();
}
