#include "core/base/files.h"
#include "tests/support/check.h"
#include "tests/support/desk.h"
#include "tests/support/tiles.h"
#include "ui/inspect/dataflow/flow_drawing.h"
#include "ui/inspect/dataflow/flow_view.h"
#include "ui/widgets/settings.h"

#include <QAbstractItemView>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTabWidget>

using namespace kshelf;
using namespace kshelf::test;

namespace {

void showTab(Desk& desk, const QString& sample, int tab) {
    desk.launch();
    desk.clickRow("sampleTable", sample);
    desk.find<QTabWidget>("detailTabs")->setCurrentIndex(tab);
}

} // namespace

class AnatomyViewTest final : public QObject {
    Q_OBJECT

private slots:
    void thirtyTilesDoNotOverlap() {
        std::string body;
        for (int i = 0; i < 30; ++i)
            body += fmt::format("tile_number_{} = pl.make_tile(T, addr={})\n", i, i * 2048);
        for (int i = 0; i < 30; ++i)
            body += i < 4 ? fmt::format("pl.load(tile_number_{}, x, [0, 0])\n", i)
                          : fmt::format("pl.add(tile_number_{}, tile_number_{}, tile_number_{})\n", i, i - 4,
                                        i * 7 % (i - 1));
        const ui::FlowDrawing drawing(anatomyOf(tileKernel(body + "pl.store(y, tile_number_29, [0, 0])")));
        QVERIFY(drawing.labelCount() > 60);
        for (std::size_t a = 0; a < drawing.labelCount(); ++a) {
            const QRectF box = drawing.spots()[a].area.boundingRect().adjusted(0.5, 0.5, -0.5, -0.5);
            QVERIFY(QRectF({}, drawing.size()).contains(box));
            for (std::size_t b = 0; b < a; ++b)
                QVERIFY(!box.intersects(drawing.spots()[b].area.boundingRect()));
        }
    }

    void aClickInTheDiagramGoesToItsLine() {
        Desk desk;
        showTab(desk, "RMS", 2);
        auto* view = desk.find<ui::FlowView>("flowView");
        QTRY_VERIFY(view->drawing() != nullptr);
        view->fit();
        const ui::FlowDrawing::Spot spot = view->drawing()->spots().at(3);
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->mapFromScene(spot.area.boundingRect().center()));
        auto* tabs = desk.find<QTabWidget>("detailTabs");
        QCOMPARE(tabs->currentIndex(), 1);
        QTRY_COMPARE(tabs->currentWidget()->findChild<QPlainTextEdit*>()->textCursor().blockNumber() + 1, spot.line);
    }

    void theDiagramSavesAsSvgAndPng() {
        Desk desk;
        showTab(desk, "RMS", 2);
        for (const std::string name : {"flow.svg", "flow.png"}) {
            desk.click("flowSaveButton");
            desk.find<QLineEdit>("fileNameEdit")->setText(shown(desk.path(name)));
            Desk::press(Qt::Key_Return);
            QTRY_VERIFY(isFile(desk.path(name)));
            QTRY_VERIFY(desk.window().findChild<QLineEdit*>("fileNameEdit") == nullptr);
        }
        CHECK_HAS(desk.read("flow.svg"), "gamma");
        QVERIFY(QImage(shown(desk.path("flow.png"))).width() > 200);
    }

    void theMemoryMapFollowsTriedValuesAndThePlatform() {
        Desk desk;
        showTab(desk, "elementwise add", 3);
        TRY_HAS(desk.wordsIn("memorySheet"), "98304 of 253952");
        desk.click("tryValues");
        desk.find<QLineEdit>("setting:TILE_ROWS")->setText("128");
        TRY_HAS(desk.wordsIn("memorySheet"), "393216 of 253952");
        desk.write("chip.ini", "[AICoreSpec]\nub_size=500000\n");
        desk.settings().set(ui::Settings::platform, shown(desk.path("chip.ini")));
        TRY_HAS(desk.wordsIn("memorySheet"), "of 500000");
        desk.click("copyMemoryButton");
        CHECK_HAS(QGuiApplication::clipboard()->text(), "firsts[1]");
    }

    void aKernelThatDoesNotFitIsFlaggedWhereItIsPicked() {
        Desk desk;
        desk.edit("kb/examples/samples/elementwise/matrix_add_impl.py", "TILE_ROWS = 32", "TILE_ROWS = 128");
        showTab(desk, "elementwise add", 0);
        TRY_HAS(desk.wordsIn("detailTabs"), "253952");
        desk.click("exportButton");
        TRY_HAS(desk.wordsIn("exportBriefing"), "253952");
    }

    void triedValuesLeadIntoAnAdaptedExport() {
        Desk desk;
        showTab(desk, "elementwise add", 3);
        desk.click("tryValues");
        desk.find<QLineEdit>("setting:TILE_ROWS")->setText("128");
        desk.click("exportTried");
        Desk::type(shown(desk.path("ws")));
        TRY_HAS(desk.wordsIn("adaptRefusal"), "253952");
        QTRY_VERIFY(!desk.find("confirmExport")->isEnabled());
        CHECK_TEXT(desk.find<QLineEdit>("adapt:TILE_ROWS")->text(), "128");

        desk.click("adaptAlternative");
        TRY_HAS(desk.find<QPlainTextEdit>("adaptChanges")->toPlainText(), "+TILE_ROWS = 80");
        QVERIFY(!desk.find("adaptRefusal")->isVisible());
        CHECK_TEXT(desk.find<QLineEdit>("adapt:TILE_ROWS")->text(), "80");
        desk.find<QLineEdit>("adapt:TILE_ROWS")->setText("24");
        desk.find<QComboBox>("adapt:fp16")->setCurrentText("fp32");
        desk.click("adaptRepack");
        desk.find<QTabWidget>("exportTabs")->setCurrentIndex(2);
        TRY_HAS(desk.wordsIn("exportMemory"), "147456 of 253952");
        CHECK_HAS(desk.wordsIn("exportBriefing"), "Nothing in the adapted kernel");
        QVERIFY(!pathExists(desk.path("ws")));

        desk.click("confirmExport");
        TRY_HAS(desk.read("ws/matrix_add_kernel.py"), "set=TILE_ROWS:24 retype=fp16:fp32 repack=yes");
        CHECK_LACKS(desk.read("ws/matrix_add_kernel.py"), "DT_FP16");
    }

    void twoKernelsAreComparedSideBySide() {
        Desk desk;
        showTab(desk, "RMS", 0);
        desk.click("compareButton");
        auto* right = desk.find<QComboBox>("compareRight");
        right->setCurrentIndex(right->findText("row_softmax_kernel", Qt::MatchContains));
        TRY_HAS(desk.find<QPlainTextEdit>("compareDiff")->toPlainText(), "+def row_softmax_kernel");
        CHECK_HAS(desk.wordsIn("compareTable"), "fp16");
    }
};

QTEST_MAIN(AnatomyViewTest)
#include "anatomy_view_test.moc"
