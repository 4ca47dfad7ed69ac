#include "tests/support/desk.h"
#include "ui/widgets/code_view.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QPointer>
#include <QScrollArea>
#include <QScrollBar>
#include <QTreeView>

using namespace kshelf;
using namespace kshelf::test;

class KernelsTest final : public QObject {
    Q_OBJECT

private slots:
    void fromFilterToExportedFile() {
        Desk desk;
        desk.launch();
        desk.click("topology:row-reduction");
        desk.click("state:validated");
        CHECK_TEXT(desk.find<QLineEdit>("query")->text(), "topology:row-reduction state:validated ");
        Desk::press(Qt::Key_F, Qt::ControlModifier);
        Desk::press(Qt::Key_End);
        Desk::type("dtype:float32");
        QVERIFY(desk.find<QCheckBox>("dtype:fp32")->isChecked());
        CHECK_TEXT(desk.rowsOf("sampleTable").join('|'), "row softmax|row sum, maximum and mean");
        CHECK_TEXT(desk.find("dtype:fp16")->accessibleDescription(), "1");
        CHECK_HAS(desk.wordsIn("summary"), "2 of 14 samples");

        Desk::press(Qt::Key_Down);
        auto* chooser = desk.find<QComboBox>("kernelChooser");
        QTest::keyClick(chooser, Qt::Key_Down);
        CHECK_TEXT(chooser->currentText(), "row_max_kernel");
        Desk::press(Qt::Key_E, Qt::ControlModifier);
        const QPointer dialog = desk.find("exportDialog");
        Desk::type(shown(desk.path("work")));
        desk.click("exportName");
        Desk::press(Qt::Key_A, Qt::ControlModifier);
        Desk::type("peak");
        Desk::press(Qt::Key_Return);
        QTRY_VERIFY(dialog.isNull());

        const std::string exported = desk.read("work/peak.py");
        CHECK_HAS(exported, "def peak(");
        for (const char* stranger : {"row_sum_kernel", "torch", "VALIDATED", "def test"})
            CHECK_LACKS(exported, stranger);
        desk.launch();
        desk.click("exportButton");
        CHECK_TEXT(desk.find<QLineEdit>("exportWorkspace")->text(), desk.path("work"));
    }

    void replacesAFileOnlyAfterItsDiffAndAConfirmation() {
        Desk desk;
        desk.write("work/matrix_add_kernel.py", "mine = 1\n");
        desk.launch();
        desk.click("exportButton");
        Desk::type(shown(desk.path("work")));
        TRY_HAS(desk.wordsIn("exportOutcome"), "already exists");
        QVERIFY(!desk.find("replaceFile")->isVisible());
        desk.click("confirmExport");
        QTest::mouseClick(desk.find("replaceFile"), Qt::LeftButton);
        QVERIFY(desk.find("exportDiff")->isVisible());
        CHECK_HAS(desk.find<ui::CodeView>("exportDiff")->toPlainText(), "-mine = 1");
        QTRY_VERIFY(desk.find("replaceFile")->isEnabled());
        CHECK_TEXT(desk.read("work/matrix_add_kernel.py"), "mine = 1\n");
        desk.click("replaceFile");
        TRY_HAS(desk.read("work/matrix_add_kernel.py"), "def matrix_add_kernel");
    }

    void previewsCopiesAndRefusesABadName() {
        Desk desk;
        desk.launch();
        Desk::type("atomic");
        desk.click("exportButton");
        desk.click("copyExport");
        CHECK_TEXT(QApplication::clipboard()->text().trimmed(),
                   desk.find<ui::CodeView>("exportPreview")->toPlainText());
        for (const char* told :
             {"Validated", "inherits no validation", "total is zeroed", "NOT A DELIVERY SHAPE", "driver: a test"})
            CHECK_HAS(desk.wordsIn("exportBriefing"), told);
        QTest::keyClicks(desk.find("exportName"), " 2");
        TRY_HAS(desk.wordsIn("exportOutcome"), "not a Python identifier");
        QVERIFY(!desk.find("confirmExport")->isEnabled() && !desk.find("copyExport")->isEnabled());
    }

    void showsWhatTheEvidenceSupports() {
        Desk desk;
        desk.append(std::string("kb/") + demo::softmaxGolden, "x = 1\n");
        desk.edit(std::string("kb/") + demo::softmax, "illustrative", "<b>bold</b>");
        desk.launch(desk.path(std::string("kb/") + demo::softmax));
        CHECK_TEXT(desk.wordsIn("stateBadge"), "Stale");
        for (const char* told : {"row_softmax_golden.py\nMismatch", "row_softmax_impl.py\nMatch", "2026-12-25",
                                 "<b>bold</b>", "Excludes", "Only mentions", "Re-run"})
            CHECK_HAS(desk.wordsIn("evidencePane"), told);

        Desk::type("mean");
        CHECK_TEXT(desk.wordsIn("stateBadge"), "Unproven");
        QTest::keyClick(desk.find("kernelChooser"), Qt::Key_Home);
        CHECK_TEXT(desk.wordsIn("stateBadge"), "Validated");
    }

    void opensTheKernelThatMatched() {
        Desk desk;
        desk.launch();
        const auto* table = desk.find<QTreeView>("sampleTable");
        const QAbstractItemModelTester tester(table->model());
        const auto* chooser = desk.find<QComboBox>("kernelChooser");
        for (const auto& [words, kernel] : {std::pair("rowmax", "row_max_kernel"),
                                            {"leaky relu", "leaky_relu_kernel"},
                                            {"均方根", "rms_norm_kernel"},
                                            {"row_statistics", "row_sum_kernel"}}) {
            desk.find<QLineEdit>("query")->setText(words);
            CHECK_TEXT(chooser->currentText(), kernel);
        }
        Desk::press(Qt::Key_Down);
        CHECK_TEXT(table->currentIndex().data().toString() + ' ' + chooser->currentText(),
                   "row_max_kernel row_max_kernel");
        QTest::keyClick(desk.find("kernelChooser"), Qt::Key_Down);
        CHECK_TEXT(table->currentIndex().data().toString(), "row_mean_kernel");
        desk.find<QLineEdit>("query")->setText("row_statistics state:validated");
        CHECK_TEXT(chooser->currentText(), "row_sum_kernel");
        desk.find<QLineEdit>("query")->setText("calls:matmull");
        CHECK_HAS(desk.wordsIn("noSamples"), "near: matmul");
    }

    void fitsFillInAndTheSelectionStays() {
        Desk desk;
        desk.launch();
        const auto* table = desk.find<QTreeView>("sampleTable");
        desk.clickRow("sampleTable", "single-tile matmul");
        desk.click("shape");
        Desk::type("70x");
        CHECK_HAS(desk.wordsIn("summary"), "is no shape");
        Desk::type("200");
        CHECK_HAS(desk.wordsIn("summary"), "17 still being tried");
        QTRY_VERIFY_WITH_TIMEOUT(!desk.wordsIn("summary").contains("being tried"), 20'000);
        CHECK_TEXT(table->model()->index(0, 3).data().toString(), "Fits");
        CHECK_TEXT(table->currentIndex().data().toString(), "single-tile matmul");
        CHECK_TEXT(table->currentIndex().siblingAtColumn(3).data().toString(), "Fails");
        CHECK_TEXT(desk.wordsIn("stateBadge"), "Validated");
        CHECK_HAS(desk.wordsIn("fitLine"), "Fails\nfirst input 70x200");

        desk.click("query");
        Desk::type("softmax");
        CHECK_HAS(desk.wordsIn("fitLine"), "Fits");
        Desk::type(" shape:8x4096");
        CHECK_TEXT(desk.find<QLineEdit>("shape")->text(), "8x4096");
        TRY_HAS(desk.wordsIn("fitLine"), "Fails");
        desk.find<QLineEdit>("shape")->setText("70x200");
        CHECK_TEXT(desk.find<QLineEdit>("query")->text(), "softmax");
        CHECK_HAS(desk.wordsIn("fitLine"), "Fits");
        Desk::press(Qt::Key_5, Qt::AltModifier);
        TRY_HAS(desk.find<QLineEdit>("runShape:logits")->placeholderText(), "70x200");
    }

    void routeRanksByFitOnASmallScreenAndHandsOnItsShape() {
        Desk desk;
        desk.launch();
        desk.window().resize(1280, 720);
        desk.click("go:routeView");
        CHECK_HAS(desk.wordsIn("topologyGuide"), "A row is condensed");
        desk.click("route:row-reduction");
        QTRY_VERIFY(desk.find("routeShape")->isVisible());
        QCOMPARE(desk.window().size(), QSize(1280, 720));
        QCOMPARE(desk.find<QScrollArea>("requestForm")->verticalScrollBar()->maximum(), 0);
        desk.click("routeShape");
        Desk::type("8x8192");
        TRY_HAS(desk.wordsIn("routedSamples"), "this request.\nlong-axis L2 norm");
        QTRY_VERIFY_WITH_TIMEOUT(!desk.wordsIn("summary").contains("being tried"), 20'000);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        desk.click("inspect:row_statistics_impl::row_max_kernel");
        CHECK_TEXT(desk.find<QComboBox>("kernelChooser")->currentText(), "row_max_kernel");
        TRY_HAS(desk.wordsIn("fitLine"), "Fails\nfirst input 8x8192");
    }

    void shadesWhatAnExportTakes() {
        Desk desk;
        desk.launch();
        Desk::press(Qt::Key_2, Qt::AltModifier);
        const auto* view = desk.find<ui::CodeView>("sourceCode");
        TRY_HAS(desk.wordsIn("codeLegend"), "An export takes");
        const auto shadeAt = [&](const char* text) {
            return view->code().lines.at(view->code().text.left(view->code().text.indexOf(text)).count('\n')).shade;
        };
        QCOMPARE(shadeAt("def matrix_add_kernel"), ui::CodeText::Shade::Taken);
        QCOMPARE(shadeAt("# Copyright"), ui::CodeText::Shade::Taken);
        QCOMPARE(shadeAt("# STATUS"), ui::CodeText::Shade::Left);
        QCOMPARE(shadeAt("import torch"), ui::CodeText::Shade::Left);
    }

    void sortsAndKeepsTheSelection() {
        Desk desk;
        desk.launch();
        auto* table = desk.find<QTreeView>("sampleTable");
        const QAbstractItemModelTester tester(table->model());
        QTest::mouseClick(table->header()->viewport(), Qt::LeftButton, {}, {30, 10});
        CHECK_TEXT(desk.rowsOf("sampleTable").first(), "cumulative sum by triangular matmul");
        CHECK_TEXT(table->currentIndex().data().toString(), "elementwise add with tails");
        Desk::press(Qt::Key_F, Qt::ControlModifier);
        Desk::type("topology:scna");
        CHECK_HAS(desk.wordsIn("noSamples"), "there is no topology \"scna\"");
        desk.click("noSamplesAction");
        QCOMPARE(desk.rowsOf("sampleTable").size(), 14);
    }
};

QTEST_MAIN(KernelsTest)
#include "kernels_test.moc"
