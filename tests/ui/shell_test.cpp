#include "core/base/files.h"
#include "tests/support/desk.h"
#include "ui/widgets/theme.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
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

/// Beside `kb`: a second knowledge base with other pages, and a plain folder with another kernel at the same path.
void openThreeShelves(Desk& desk) {
    desk.copyDemo("other");
    desk.append("other/README.md", "\n[broken](nowhere.md) zebrawood\n");
    const std::string mine = std::string("team/") + demo::softmax;
    desk.write(mine, desk.read(std::string("kb/") + demo::softmax));
    desk.edit(mine, "def row_softmax_kernel", "def team_softmax");
    desk.start(Strings{desk.path("kb"), desk.path("team"), desk.path("other")});
    desk.waitUntilRead();
}

Strings namesOfShelves(const Desk& desk) {
    Strings names;
    for (const OpenShelf& shelf : desk.window().library().shelves())
        names.push_back(shelf.name);
    return names;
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

    void shelvesAreAddedClosedAndRemembered() {
        Desk desk;
        openThreeShelves(desk);
        CHECK_HAS(desk.window().windowTitle(), "kb and 2 more");
        auto* menu = desk.find<QMenu>("shelvesMenu");
        emit menu->aboutToShow();
        CHECK_TEXT(menu->actions().at(1)->text(), "team\tplain folder");
        menu->actions().at(1)->trigger();
        desk.find<QAction>("closeShelf:other")->trigger();
        QTRY_COMPARE(shown(namesOfShelves(desk)), "kb | team");
        desk.launch("");
        CHECK_TEXT(namesOfShelves(desk), "kb | team");
        CHECK_TEXT(desk.window().folder(), desk.path("team"));
        auto* adding = desk.find<QMenu>("addShelfMenu");
        emit adding->aboutToShow();
        CHECK_TEXT(adding->actions().last()->text(), desk.path("other"));
        adding->actions().last()->trigger();
        desk.waitUntilRead();
        CHECK_TEXT(namesOfShelves(desk), "kb | team | other");
        drop(desk, desk.path("team"));
        desk.launch("");
        CHECK_TEXT(namesOfShelves(desk), "team");
        QVERIFY(!desk.find<QMenu>("closeShelfMenu")->isEnabled());
    }

    void theShelfFilterPicksAmongEqualPaths() {
        Desk desk;
        openThreeShelves(desk);
        desk.click("shelf:team");
        CHECK_HAS(desk.find<QLineEdit>("query")->text(), "shelf:team");
        TRY_HAS(desk.wordsIn("summary"), "1 of ");
        desk.click("exportButton");
        TRY_HAS(desk.wordsIn("exportBriefing"), "Unindexed");
        Desk::press(Qt::Key_Escape);
        desk.find<QAction>("closeShelf:kb")->trigger();
        QTRY_COMPARE(desk.window().library().catalogue()->shelves.size(), 2U);
        CHECK_HAS(desk.find<QLineEdit>("query")->text(), "shelf:team");
    }

    void aShelfThatFailsCostsNoOther() {
        Desk desk;
        desk.start(Strings{desk.path("gone"), desk.path("kb")});
        desk.waitUntilRead();
        CHECK_HAS(desk.wordsIn("failureBanner"), "gone: no such file");
        CHECK_TEXT(namesOfShelves(desk), "kb");
    }

    void eachShelfIsWatched() {
        Desk desk;
        openThreeShelves(desk);
        const ui::Library& library = desk.window().library();
        desk.write("team/new.py", desk.read(std::string("kb/") + demo::statistics));
        QTRY_VERIFY_WITH_TIMEOUT(library.catalogue()->find("team:new.py") != nullptr, 20'000);
        desk.remove("other");
        TRY_HAS(desk.wordsIn("goneBanner"), "other: The folder is gone");
    }

    void reviewAndRouteSayWhichShelfTheyAreAbout() {
        Desk desk;
        openThreeShelves(desk);
        QVERIFY(!desk.find("shelfChooser")->isVisible());
        Desk::press(Qt::Key_4, Qt::ControlModifier);
        auto* choice = desk.find<QComboBox>("shelfChoice");
        CHECK_HAS(desk.wordsIn("shelfChooser"), "Review of");
        CHECK_TEXT(choice->currentText(), "kb");
        TRY_HAS(desk.wordsIn("summary"), "0 errors");
        QTest::keyClick(choice, Qt::Key_Down);
        TRY_HAS(desk.wordsIn("summary"), "team");
        QTest::keyClick(choice, Qt::Key_Down);
        TRY_HAS(desk.wordsIn("summary"), "1 error,");
        desk.click("study");
        CHECK_HAS(desk.find<QLineEdit>("query")->text(), "shelf:other state:study");
        Desk::press(Qt::Key_3, Qt::ControlModifier);
        CHECK_HAS(desk.wordsIn("shelfChooser"), "Routed by the map of");
        CHECK_TEXT(choice->currentText(), "other");
        QCOMPARE(choice->count(), 2);
    }

    void aSearchResultOpensOnItsOwnShelf() {
        Desk desk;
        openThreeShelves(desk);
        Desk::press(Qt::Key_K, Qt::ControlModifier);
        Desk::type("team_softmax");
        desk.clickRow("paletteResults", "team_softmax");
        desk.click("exportButton");
        TRY_HAS(desk.wordsIn("exportBriefing"), "Unindexed");
        Desk::press(Qt::Key_Escape);
        Desk::press(Qt::Key_K, Qt::ControlModifier);
        Desk::type("zebrawood");
        Desk::press(Qt::Key_Return);
        QTRY_COMPARE(desk.currentView(), "pagesView");
        CHECK_TEXT(desk.find<QComboBox>("shelfChoice")->currentText(), "other");
        CHECK_TEXT(desk.window().library().leading().name, "kb");
    }

    void aKernelSelectedBeforeAShelfIsAddedIsStillExported() {
        Desk desk;
        desk.write("team/k.py", desk.read(std::string("kb/") + demo::softmax));
        desk.launch(desk.path("team"));
        desk.clickRow("sampleTable", "");
        desk.window().library().add({shown(desk.path("kb"))});
        TRY_HAS(desk.wordsIn("kernelsView"), "team:k.py");
        desk.click("exportButton");
        TRY_HAS(desk.wordsIn("exportBriefing"), "Unindexed");
    }

    void aSampleRememberedByItsPathInTheKnowledgeBaseIsSelected() {
        Desk desk;
        desk.write("settings.ini", "[General]\nversion=1\n[session]\nfolder=" + desk.path("kb") +
                                       "\n[kernelsView]\nsample=" + demo::statistics + '\n');
        desk.launch();
        TRY_HAS(desk.wordsIn("kernelsView"), demo::statistics);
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
