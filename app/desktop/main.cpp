#include "core/base/version.h"
#include "ui/pages/web_engine.h"
#include "ui/shell/desktop.h"
#include "ui/widgets/settings.h"

#include <QApplication>

#include <algorithm>
#include <cstdio>

namespace {

constexpr const char* usage =
    "Usage: kernelshelf [PATH...]\n\n"
    "Opens the window on each PATH: a knowledge base, a file in one, a checkout that holds one,\n"
    "or any folder of kernels. Without PATH it opens the last ones, or else a built-in demo.\n"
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
    const QStringList paths = QApplication::arguments().mid(1);
    if (std::ranges::any_of(paths, [](const QString& path) { return path.startsWith("--"); })) {
        std::fprintf(stderr, "kernelshelf: expected only paths\n\n%s\n", usage);
        return 2;
    }
    ui::Settings settings(ui::Settings::defaultPath());
    const ui::Desktop desktop(settings, paths);
    return QApplication::exec();
}
