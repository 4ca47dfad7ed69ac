#include "tests/benchmarks/stopwatch.h"

#include <QApplication>
#include <QMainWindow>
#include <QStatusBar>
#include <QWebEngineView>

#include <unistd.h>

/// The least that a Qt program with a web view can do, for the start of ours to be held against.
int main(int argc, char** argv) {
    if (geteuid() == 0)
        qputenv("QTWEBENGINE_CHROMIUM_FLAGS", "--no-sandbox");
    const QApplication application(argc, argv);
    QMainWindow window;
    auto* view = new QWebEngineView;
    view->setUrl(QUrl("about:blank"));
    window.setCentralWidget(view);
    window.resize(1400, 860);
    QWidget* painted = window.statusBar(); // the window itself is covered, and gets no paint event
    window.show();
    kshelf::test::waitForPaint(painted, [] { return true; });
    kshelf::test::print("bare_window", kshelf::test::secondsSinceStart());
}
