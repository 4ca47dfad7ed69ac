#include "core/base/files.h"
#include "core/run/session/npy.h"
#include "tests/support/check.h"
#include "tests/support/desk.h"

#include <QAbstractScrollArea>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QTabWidget>

using namespace kshelf;
using namespace kshelf::test;

namespace {

const std::string softmaxFile = std::string("kb/") + demo::softmax;

void showRunTab(const Desk& desk) {
    desk.find<QTabWidget>("detailTabs")->setCurrentWidget(desk.find("runPane"));
}

void openSoftmax(Desk& desk) {
    desk.launch();
    desk.clickRow("sampleTable", "softmax");
    showRunTab(desk);
}

void enter(const Desk& desk, const QString& field, const QString& text) {
    desk.click(field);
    Desk::press(Qt::Key_A, Qt::ControlModifier);
    Desk::type(text);
    Desk::press(Qt::Key_Return);
}

/// The line under the cursor of the code that is in front.
QString shownLine(const Desk& desk, const QString& tabs = "detailTabs") {
    QWidget* front = desk.find<QTabWidget>(tabs)->currentWidget();
    const auto* code =
        front->inherits("QPlainTextEdit") ? static_cast<QPlainTextEdit*>(front) : front->findChild<QPlainTextEdit*>();
    return code != nullptr ? code->toPlainText().split('\n').value(code->textCursor().blockNumber()) : QString();
}

/// A new reading of the knowledge base may move the cursor, so `action` is repeated.
bool leadsTo(const Desk& desk, const std::function<void()>& action, const QString& code) {
    return QTest::qWaitFor(
        [&] {
            action();
            return QTest::qWaitFor([&] { return shownLine(desk).contains(code); }, 500);
        },
        20'000);
}

} // namespace

class RunTabTest final : public QObject {
    Q_OBJECT

private slots:
    void aKernelRunsAtItsOwnShapeAndAtAnother() {
        Desk desk;
        openSoftmax(desk);
        TRY_HAS(desk.find<QLineEdit>("runShape:probs")->placeholderText(), "64x512");
        desk.click("startRun");
        TRY_HAS(desk.wordsIn("runVerdict"), "Dry run: clean");
        TRY_HAS(desk.wordsIn("runReport"), "32,768 of 32,768 elements written");
        CHECK_HAS(desk.wordsIn("runBytes"), "GM\n131,072\n131,072");
        CHECK_HAS(desk.wordsIn("runOperations"), "MTE2\n4");

        desk.click("runShape:logits");
        Desk::type("70x");
        CHECK_TEXT(desk.wordsIn("runVerdict"), "Out of date");
        Desk::press(Qt::Key_Return);
        TRY_HAS(desk.wordsIn("runShape:logits:fault"), "in the form MxN, not 70x");
        Desk::type("600");
        Desk::press(Qt::Key_Return);
        TRY_HAS(desk.wordsIn("runVerdict"), "Dry run: faulty");
        QVERIFY(!desk.find("runShape:logits:fault")->isVisible());
        auto* link = desk.find("runFinding:out-of-bounds")->findChild<QPushButton*>("lineLink");
        QVERIFY(leadsTo(
            desk, [&] { link->click(); }, "pl.set_validshape(block"));
    }

    void aRaceLeadsToBothItsEnds() {
        Desk desk;
        desk.edit(softmaxFile, "auto_mutex=True", "auto_mutex=False");
        openSoftmax(desk);
        desk.click("startRun");
        const auto links = desk.find("runFinding:data-race")->findChildren<QPushButton*>("lineLink");
        QCOMPARE(links.size(), 2);
        QVERIFY(leadsTo(
            desk, [&] { links[1]->click(); }, "pl.load(block"));
        showRunTab(desk);
        auto* timeline = desk.find<QAbstractScrollArea>("runTimeline");
        desk.find("runFinding:data-race")->findChild<QPushButton*>("showRace")->click();
        CHECK_HAS(timeline->accessibleDescription(), "races with load");
        QVERIFY(leadsTo(
            desk, [&] { QTest::keyClick(timeline, Qt::Key_Return); }, "pl.maximum(stat"));

        showRunTab(desk);
        desk.click("timelineInButton");
        QVERIFY(timeline->horizontalScrollBar()->maximum() > 0);
        desk.click("timelineWholeButton");
        QCOMPARE(timeline->horizontalScrollBar()->maximum(), 0);
        const QPoint onTheScalarPipe(timeline->viewport()->width() / 2, 32);
        QVERIFY(leadsTo(
            desk, [&] { QTest::mouseClick(timeline->viewport(), Qt::LeftButton, {}, onTheScalarPipe); },
            "pl.set_validshape("));
    }

    void thePictureLeadsToOneWrongElement() {
        Desk desk;
        run::HostTensor values(run::Dtype::Fp32, {2000, 8});
        desk.write("x.npy", run::formatNpy(values));
        run::Array expected = values.pieceAt(0);
        std::ranges::fill(expected.reals, 0.125F);
        expected.reals[1234 * 8 + 5] = 1;
        values.setPiece(0, expected);
        desk.write("y.npy", run::formatNpy(values));
        openSoftmax(desk);
        desk.click("runFiles");
        desk.find<QLineEdit>("runExpect:probs")->setText(shown(desk.path("y.npy")));
        enter(desk, "runInput:logits", shown(desk.path("x.npy")));
        TRY_HAS(desk.wordsIn("runStatus"), "result-mismatch");
        desk.find("runOutput:probs")->setFocus();
        TRY_HAS(desk.wordsIn("runOutput:probs:readout"), "[1217, 5] to [1237, 5]");
        Desk::press(Qt::Key_Return);
        QTRY_VERIFY(desk.find("showWholeOutput")->isVisible());
        Desk::press(Qt::Key_Return);
        TRY_HAS(desk.wordsIn("runOutput:probs:readout"), "[1234, 5]  ·  written by vector core 5  ·  1 wrong");
    }

    void aSaveKeepsTheValuesAndRunsAgain() {
        Desk desk;
        openSoftmax(desk);
        enter(desk, "runShape:logits", "70x300");
        TRY_HAS(desk.wordsIn("runVerdict"), "clean");
        desk.edit(softmaxFile, "* TILE_ROWS, rows,", "* TILE_ROWS, rows // 16 * 16,");
        TRY_HAS(desk.wordsIn("runStatus"), "70x300  ·  8 cores  ·  unwritten-output");
        TRY_HAS(desk.wordsIn("runReport"), "unwritten, vector core 0");

        desk.clickRow("sampleTable", "elementwise add");
        TRY_HAS(desk.wordsIn("runVerdict"), "No dry run");
        CHECK_LACKS(desk.wordsIn("runPane"), "unwritten-output");
    }

    void aCleanRunPastALimitIsNotGreen() {
        Desk desk;
        desk.edit(softmaxFile, "pl.expand_div(", "pl.mul(stat, stat, 1.0 / MAX_COLS); pl.expand_div(");
        openSoftmax(desk);
        desk.click("startRun");
        TRY_HAS(desk.wordsIn("runStatus"), "64x512");
        CHECK_TEXT(desk.wordsIn("runVerdict"), "Dry run: clean");
        enter(desk, "runShape:logits", "64x256");
        TRY_HAS(desk.wordsIn("runVerdict"), "past a limit");
        TRY_HAS(desk.wordsIn("runReport"), "scaled by the constant 512");
    }

    void aVerdictIsOfOneKernelAndOfTheValuesBeingTried() {
        Desk desk;
        const std::string text = desk.read(softmaxFile);
        const std::size_t kernel = text.find("@pl.jit");
        desk.append(softmaxFile, text.substr(kernel, text.find("\n\n\n", kernel) + 1 - kernel));
        openSoftmax(desk);
        enter(desk, "runShape:logits", "40x256");
        TRY_HAS(desk.wordsIn("runVerdict"), "clean");
        desk.find<QTabWidget>("detailTabs")->setCurrentIndex(3);
        desk.click("tryValues");
        desk.find<QLineEdit>("setting:MAX_COLS")->setText("128");
        showRunTab(desk);
        TRY_HAS(desk.wordsIn("runStatus"), "MAX_COLS = 128  ·  out-of-bounds");

        auto* chooser = desk.find<QComboBox>("kernelChooser");
        chooser->setCurrentIndex(1 - chooser->currentIndex());
        CHECK_TEXT(desk.wordsIn("runVerdict"), "No dry run");
    }

    void aLongRunIsCancelled() {
        Desk desk;
        desk.edit(softmaxFile, "            pl.exp(result",
                  "            while rows > 0:\n                pl.exp(result");
        openSoftmax(desk);
        desk.click("startRun");
        desk.click("cancelRun");
        CHECK_HAS(desk.wordsIn("runStatus"), "cancelled");
        QVERIFY(desk.find("startRun")->isVisible() && !desk.find("runProgress")->isVisible());
    }

    void anExportIsRunAsAdaptedBeforeItIsWritten() {
        Desk desk;
        openSoftmax(desk);
        enter(desk, "runShape:logits", "40x1024");
        TRY_HAS(desk.wordsIn("runVerdict"), "faulty");
        desk.click("exportButton");
        Desk::type(shown(desk.path("ws")));
        TRY_HAS(desk.wordsIn("exportVerdict"), "Dry run: faulty\n40x1024");
        desk.click("openDryRun");
        QWidget* dialog = desk.find("exportDialog");
        dialog->findChild<QWidget*>("runFinding:out-of-bounds")->findChild<QPushButton*>("lineLink")->click();
        TRY_HAS(shownLine(desk, "exportTabs"), "pl.set_validshape(block");

        desk.find<QLineEdit>("adapt:MAX_COLS")->setText("1024");
        desk.find<QLineEdit>("adapt:TILE_ROWS")->setText("8");
        TRY_HAS(desk.wordsIn("exportVerdict"), "Dry run: clean\n40x1024");

        // Enter in the form runs the kernel, and is not taken for the dialog's Export button.
        desk.click("openDryRun");
        dialog->findChild<QLineEdit*>("runCores")->setFocus();
        Desk::type("3");
        Desk::press(Qt::Key_Return);
        TRY_HAS(desk.wordsIn("exportTabs"), "40x1024  ·  3 cores");
        QVERIFY(!pathExists(desk.path("ws")));
    }
};

QTEST_MAIN(RunTabTest)
#include "run_tab_test.moc"
