#include "core/base/files.h"
#include "tests/support/desk.h"
#include "ui/widgets/theme.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QSignalSpy>
#include <QUrl>

#include <fmt/core.h>

using namespace kshelf;
using namespace kshelf::test;

namespace {

void drop(Desk& desk, const std::string& path) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(shown(path))});
    QDragEnterEvent entering({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent dropping({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&desk.window(), &entering);
    QApplication::sendEvent(&desk.window(), &dropping);
    desk.waitUntilRead();
}

void lengthenIndex(Desk& desk) {
    const std::string sample = desk.read(std::string("kb/") + demo::softmax);
    for (int number = 0; number < 300; ++number) {
        desk.write(fmt::format("kb/examples/samples/many/s{}.py", number), sample + "edited = True\n");
        desk.append(std::string("kb/") + demo::index,
                    fmt::format("| copy-{0}-x | fp32 | [s](samples/many/s{0}.py) | validated | |\n", number));
    }
}

/// Leaves a long index filtered and in the Review view, starts again, and acts while only the first rows have states.
void returnToLongIndex(Desk& desk, const std::function<void()>& act) {
    lengthenIndex(desk);
    desk.launch();
    desk.find<QLineEdit>("query")->setText("copy-7-x");
    Desk::press(Qt::Key_4, Qt::ControlModifier);
    desk.start(desk.path("kb"));
    QObject::connect(&desk.window().library(), &ui::Library::progressed, &desk.window(), act, Qt::SingleShotConnection);
    desk.waitUntilRead();
}

} // namespace

class ShellTest final : public QObject {
    Q_OBJECT

private slots:
    void opensTheDemoFirstAndTheLastKnowledgeBaseLater() {
        Desk desk;
        desk.launch("");
        CHECK_HAS(desk.wordsIn("demoBanner"), "nothing in it has run on hardware");
        drop(desk, desk.path("kb"));
        QVERIFY(!desk.find("demoBanner")->isVisible());
        desk.launch("");
        CHECK_HAS(desk.window().windowTitle(), "kb – ");
    }

    void opensFromTheRecentList() {
        Desk desk;
        desk.copyDemo("other");
        desk.launch();
        drop(desk, desk.path("other"));
        auto* recent = desk.find<QMenu>("recentMenu");
        emit recent->aboutToShow();
        CHECK_TEXT(recent->actions().at(1)->text(), desk.path("kb"));
        recent->actions().at(1)->trigger();
        TRY_HAS(desk.window().windowTitle(), "kb – ");
    }

    void allRowsAppearAtOnceAndNoStateBeforeItIsKnown() {
        Desk desk;
        lengthenIndex(desk);
        desk.start(desk.path("kb"));
        const QAbstractItemModel* model = desk.find<QAbstractItemView>("sampleTable")->model();
        QStringList seen;
        const auto look = [&] {
            seen << QString("%1 %2 %3")
                        .arg(model->rowCount())
                        .arg(model->index(20, 2).data().toString(), model->index(313, 2).data().toString());
        };
        connect(&desk.window().library(), &ui::Library::changed, &desk.window(), look);
        connect(&desk.window().library(), &ui::Library::progressed, &desk.window(), look);
        desk.waitUntilRead();
        seen.removeDuplicates();
        CHECK_TEXT(seen.join(" | "), "314 Reading… Reading… | 314 Stale Reading… | 314 Stale Stale");
        CHECK_HAS(desk.wordsIn("summary"), "314 of 314 samples: 7 validated, 300 stale");
    }

    void aLongIndexComesBackAsItWasLeft() {
        Desk desk;
        returnToLongIndex(desk, [] {});
        CHECK_TEXT(desk.currentView(), "reviewView");
        QCOMPARE(desk.rowsOf("sampleTable"), QStringList{"copy-7-x"});
    }

    void aQueryTypedWhileStatesAreWorkedOutIsKept() {
        Desk desk;
        returnToLongIndex(desk, [&] { desk.find<QLineEdit>("query")->setText("copy-299-x"); });
        QCOMPARE(desk.rowsOf("sampleTable"), QStringList{"copy-299-x"});
    }

    void aSamplePickedAmongTheFirstRowsIsKept() {
        Desk desk;
        returnToLongIndex(desk, [&] {
            auto* table = desk.find<QAbstractItemView>("sampleTable");
            desk.find<QLineEdit>("query")->clear();
            table->setCurrentIndex(table->model()->index(30, 0));
        });
        QCOMPARE(desk.find<QAbstractItemView>("sampleTable")->currentIndex().row(), 30);
    }

    void aQueryTypedBeforeAnyRowIsKept() {
        Desk desk;
        desk.start(desk.path("kb"));
        desk.find<QLineEdit>("query")->setText("no-such-word");
        desk.waitUntilRead();
        CHECK_HAS(desk.wordsIn("noSamples"), "No sample fits");
    }

    void aPathThatFailsIsNamedAndTheRestWorks() {
        Desk desk;
        desk.launch(desk.path("gone"));
        CHECK_HAS(desk.wordsIn("failureBanner"), "gone: no such file");
        QVERIFY(desk.find("demoBanner")->isVisible());
        desk.write("kb/topology-map.json", "{\n,");
        drop(desk, desk.path("kb"));
        CHECK_HAS(desk.wordsIn("problemBanner"), "topology-map.json:2: is not valid JSON");
        QCOMPARE(desk.rowsOf("sampleTable").size(), 14);
    }

    void aDroppedFileIsOfferedForExport() {
        Desk desk;
        desk.write("broken.py", "a = 1\nb = (\n");
        desk.write("mine.py", desk.read(std::string("kb/") + demo::softmax));
        desk.launch();
        drop(desk, desk.path("broken.py"));
        TRY_HAS(desk.wordsIn("failureBanner"), "broken.py:2: syntax error");
        drop(desk, desk.path("mine.py"));
        TRY_HAS(desk.wordsIn("exportBriefing"), "Unindexed");
    }

    void readsSettingsOfVersion1() {
        const Shelf shelf;
        shelf.write("settings.ini",
                    readBytes(KSHELF_SOURCE_DIR "/tests/fixtures/formats/settings-v1.ini", "fixture").value());
        const ui::Settings settings(shown(shelf.path("settings.ini")));
        CHECK_TEXT(settings.recentFolders().join('|'), "/srv/kb|/srv/知识库");
        CHECK_TEXT(settings.text(ui::Settings::workspace), "/srv/operators");
        CHECK_TEXT(settings.text(ui::Settings::theme), "dark");
    }

    void damagedSettingsAreSetAside() {
        Desk desk;
        desk.write("settings.ini", "[appearance\ntheme=dark\n\x01\xFF");
        desk.launch();
        QVERIFY(!ui::theme().dark);
        CHECK_HAS(desk.read("settings.ini.damaged"), "theme=dark");
        desk.find<QAction>("theme:dark")->trigger();
        desk.launch("");
        QVERIFY(ui::theme().dark);
        CHECK_HAS(desk.window().windowTitle(), "kb – ");
    }

    void everyControlHasAName() {
        Desk desk;
        desk.launch();
        desk.click("exportButton");
        for (const QWidget* widget : desk.window().findChildren<QWidget*>()) {
            const auto* button = qobject_cast<const QAbstractButton*>(widget);
            const bool named = !widget->accessibleName().isEmpty() ||
                               (button != nullptr && !button->text().isEmpty()) || widget->inherits("QTabBar");
            const bool reachable =
                widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr;
            QVERIFY2(named || !reachable, qPrintable(widget->objectName() + ' ' + widget->metaObject()->className()));
        }
    }
};

QTEST_MAIN(ShellTest)
#include "shell_test.moc"
