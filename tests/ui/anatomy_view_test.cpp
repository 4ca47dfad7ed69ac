#include "core/base/files.h"
#include "tests/support/check.h"
#include "tests/support/desk.h"
#include "tests/support/staged_kernel.h"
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

const ui::FlowDrawing::Spot& spotNamed(const ui::FlowView& view, const QString& name) {
    for (const ui::FlowDrawing::Spot& spot : view.drawing()->spots()) {
        if (spot.description.startsWith(name))
            return spot;
    }
    throw std::runtime_error("no spot " + name.toStdString());
}

QPoint pointOf(const ui::FlowView& view, const QString& name) {
    return view.mapFromScene(spotNamed(view, name).area.boundingRect().center());
}

ui::FlowView* showStagedKernel(Desk& desk) {
    desk.write("plain/staged.py", stagedKernel());
    desk.launch(desk.path("plain"));
    desk.find<QTabWidget>("detailTabs")->setCurrentIndex(2);
    auto* view = desk.find("detailTabs")->findChild<ui::FlowView*>();
    if (!QTest::qWaitFor([&] { return view->drawing() != nullptr; }, 20'000))
        throw std::runtime_error("no drawing");
    view->fit();
    return view;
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
        const auto placed =
            ui::FlowDrawing::of(anatomyOf(tileKernel(body + "pl.store(y, tile_number_29, [0, 0])")), {}, {});
        QVERIFY(placed);
        const ui::FlowDrawing& drawing = **placed;
        QVERIFY(drawing.labelCount() > 60);
        for (std::size_t a = 0; a < drawing.labelCount(); ++a) {
            const QRectF box = drawing.spots()[a].area.boundingRect().adjusted(0.5, 0.5, -0.5, -0.5);
            QVERIFY(QRectF({}, drawing.size()).contains(box));
            for (std::size_t b = 0; b < a; ++b)
                QVERIFY(!box.intersects(drawing.spots()[b].area.boundingRect()));
        }
    }

    void aDoubleClickInTheDiagramGoesToItsLine() {
        Desk desk;
        showTab(desk, "RMS", 2);
        auto* view = desk.find<ui::FlowView>("flowView");
        QTRY_VERIFY(view->drawing() != nullptr);
        view->fit();
        const ui::FlowDrawing::Spot spot = view->drawing()->spots().at(3);
        QTest::mouseDClick(view->viewport(), Qt::LeftButton, {}, view->mapFromScene(spot.area.boundingRect().center()));
        auto* tabs = desk.find<QTabWidget>("detailTabs");
        QCOMPARE(tabs->currentIndex(), 1);
        QTRY_COMPARE(tabs->currentWidget()->findChild<QPlainTextEdit*>()->textCursor().blockNumber() + 1, spot.line);
    }

    void aStageLiesUnderTheOneThatFeedsIt() {
        const auto drawing = ui::FlowDrawing::of(anatomyOf(stagedKernel()), {}, {}).value();
        std::array<QRectF, 2> stages;
        for (std::size_t box = 0; box < drawing->graph().boxes.size(); ++box)
            stages.at(drawing->graph().boxes[box].stage.value()) |= drawing->card(box).rect;
        QVERIFY(stages[0].bottom() < stages[1].top());
    }

    void graphvizIsToldNoNames() {
        const std::string source = ui::dotSourceOf(ui::FlowDrawing(anatomyOf(stagedKernel()), {0}).sketch());
        CHECK_HAS(source, "cluster2");
        for (const char* name : {"start", "middle", "first", "grow", "exp"})
            CHECK_LACKS(source, name);
    }

    void aLayoutCanBeCancelledAndSaysWhenGraphvizIsMissing() {
        ui::Sketch tangle{.boxes = std::vector<ui::Sketch::Item>(900, {QSizeF(40, 20)})};
        for (std::size_t at = 0; at < 4000; ++at)
            tangle.links.push_back({at % 900, at * at % 887});
        QVERIFY(!ui::place(tangle, {.cancelled = true}));

        const QByteArray path = qgetenv("PATH");
        qputenv("PATH", "/nowhere");
        const auto placed = ui::place({}, {});
        qputenv("PATH", path);
        QVERIFY(!placed);
        CHECK_HAS(placed.error().cause, "`graphviz`");
    }

    void aTileIsFollowedByMouseAndByKeys() {
        Desk desk;
        ui::FlowView* view = showStagedKernel(desk);
        const auto partOf = [&](const QString& name) { return view->paths()->boxes.at(*spotNamed(*view, name).box); };
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, pointOf(*view, "bias"));
        QCOMPARE(partOf("x ("), FlowPaths::Part::Upstream);
        QCOMPARE(partOf("middle"), FlowPaths::Part::Apart);
        desk.click("flowSource");
        CHECK_HAS(view->selected()->description, "x (GM)");
        view->select(&spotNamed(*view, "middle"));
        Desk::press(Qt::Key_Down);
        Desk::press(Qt::Key_Down);
        CHECK_HAS(view->selected()->description, "y (GM)");
        Desk::press(Qt::Key_Escape);
        QVERIFY(view->selected() == nullptr);
    }

    void aHelperOpensInPlaceAndCloses() {
        Desk desk;
        ui::FlowView* view = showStagedKernel(desk);
        const std::size_t closed = view->drawing()->graph().boxes.size();
        desk.click("flowEnlargeButton");
        QVERIFY(view->window() == desk.find("flowWindow"));
        view->select(&spotNamed(*view, "grow"));
        Desk::press(Qt::Key_Space);
        QTRY_COMPARE(view->drawing()->graph().boxes.size(), closed + 3);
        QVERIFY(spotNamed(*view, "vf.exp(value").line > 0);
        desk.click("flowToggle");
        QTRY_COMPARE(view->drawing()->graph().boxes.size(), closed);
        Desk::press(Qt::Key_Return);
        QVERIFY(view->window() == &desk.window());
        QCOMPARE(desk.find<QTabWidget>("detailTabs")->currentIndex(), 1);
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
