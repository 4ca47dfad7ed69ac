#include "tests/benchmarks/stopwatch.h"
#include "ui/shell/desktop.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/settings.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QElapsedTimer>
#include <QKeyEvent>
#include <QLineEdit>

#include <algorithm>
#include <cstdio>

using namespace kshelf;

namespace {

/// The median time from a key to the list painted with its results, over the letters of `word`.
double keystrokeSeconds(QLineEdit* field, QAbstractItemView* list, const QString& word) {
    std::vector<double> times;
    QElapsedTimer clock;
    bool answered = false;
    const auto watching = QObject::connect(list->model(), &QAbstractItemModel::modelReset, [&] { answered = true; });
    for (const QChar letter : word) {
        QCoreApplication::processEvents();
        answered = false;
        clock.start();
        QKeyEvent key(QEvent::KeyPress, letter.toUpper().unicode(), {}, letter);
        QCoreApplication::sendEvent(field, &key);
        test::waitForPaint(list->viewport(), [&] { return answered; });
        times.push_back(static_cast<double>(clock.nsecsElapsed()) / 1e9);
    }
    QObject::disconnect(watching);
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

} // namespace

/// The real window on the knowledge base `argv[1]`, into whose search `argv[2]` is typed.
int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    ui::Settings settings(ui::Settings::defaultPath());
    const ui::Desktop desktop(settings, QApplication::arguments().value(1));
    ui::MainWindow& window = desktop.window();
    auto* table = window.findChild<QAbstractItemView*>("sampleTable");
    test::waitForPaint(table->viewport(), [table] { return table->model()->rowCount() > 0; });
    const double firstRows = test::secondsSinceStart();
    const auto isWhole = [&window] { return window.library().catalogue()->analysed; };
    if (!isWhole())
        test::waitForPaint(table->viewport(), isWhole);
    const double allRows = test::secondsSinceStart();

    const auto* report = window.findChild<QAction*>("report"); // enabled once the rules have run
    while (!window.library().corpus() || !report->isEnabled())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    const double filter = keystrokeSeconds(window.findChild<QLineEdit*>("query"), table, "softmax 12");
    const double search =
        keystrokeSeconds(window.findChild<QLineEdit*>("palette"),
                         window.findChild<QAbstractItemView*>("paletteResults"), QApplication::arguments().value(2));
    std::printf("{\"first_rows\": %f, \"all_rows\": %f, \"filter_key\": %f, \"search_key\": %f}\n", firstRows, allRows,
                filter, search);
}
