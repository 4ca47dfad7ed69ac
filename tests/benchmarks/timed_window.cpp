#include "tests/benchmarks/stopwatch.h"
#include "ui/shell/desktop.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/settings.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>

#include <algorithm>

using namespace kshelf;

namespace {

/// The median time from a key to the list painted with its results, over the letters of `word`.
test::Seconds keystrokeSeconds(QLineEdit* field, QAbstractItemView* list, const QString& word) {
    std::vector<test::Seconds> times;
    bool answered = false;
    const auto watching = QObject::connect(list->model(), &QAbstractItemModel::modelReset, [&] { answered = true; });
    for (const QChar letter : word) {
        QCoreApplication::processEvents();
        answered = false;
        const test::Seconds start = test::secondsSinceStart();
        QKeyEvent key(QEvent::KeyPress, letter.toUpper().unicode(), {}, letter);
        QCoreApplication::sendEvent(field, &key);
        test::waitForPaint(list->viewport(), [&] { return answered; });
        const test::Seconds end = test::secondsSinceStart();
        times.push_back({end.wall - start.wall, end.cpu - start.cpu});
    }
    QObject::disconnect(watching);
    const auto median = [&](double test::Seconds::*clock) {
        std::ranges::sort(times, {}, clock);
        return times[times.size() / 2].*clock;
    };
    return {median(&test::Seconds::wall), median(&test::Seconds::cpu)};
}

} // namespace

/// The real window on the knowledge base `argv[1]`, into whose search `argv[2]` is typed.
int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    ui::Settings settings(ui::Settings::defaultPath());
    const ui::Desktop desktop(settings, QApplication::arguments().mid(1, 1));
    ui::MainWindow& window = desktop.window();
    auto* table = window.findChild<QAbstractItemView*>("sampleTable");
    test::waitForPaint(table->viewport(), [table] { return table->model()->rowCount() > 0; });
    test::print("first_rows", test::secondsSinceStart());
    const auto isWhole = [&window] { return window.library().catalogue()->analysed; };
    if (!isWhole())
        test::waitForPaint(table->viewport(), isWhole);
    test::print("all_rows", test::secondsSinceStart());

    const auto* report = window.findChild<QAction*>("report"); // enabled once the rules have run
    while (!window.library().corpus() || !report->isEnabled())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    test::print("filter_key", keystrokeSeconds(window.findChild<QLineEdit*>("query"), table, "row softmax"));
    test::print("search_key", keystrokeSeconds(window.findChild<QLineEdit*>("palette"),
                                               window.findChild<QAbstractItemView*>("paletteResults"),
                                               QApplication::arguments().value(2)));
}
