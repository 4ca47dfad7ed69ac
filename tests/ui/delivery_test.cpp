#include "core/base/files.h"
#include "tests/support/check.h"
#include "tests/support/desk.h"
#include "tests/support/dialect_shelf.h"
#include "ui/widgets/settings.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTextBlock>

using namespace kshelf;
using namespace kshelf::test;

namespace {

void typeInto(const Desk& desk, const QString& field, const QString& text) {
    desk.click(field);
    Desk::type(text);
}

void request(Desk& desk, const QString& topology, const QString& dtypes, const QStringList& properties) {
    desk.launch();
    desk.click("go:routeView");
    desk.click("route:" + topology);
    typeInto(desk, "property:dtypes", dtypes);
    for (const QString& property : properties)
        desk.click("property:" + property);
}

/// Writes the selection and the sample's scaffold, and goes to the Workspace view.
void deliver(const Desk& desk, const QString& op, const QString& sample) {
    typeInto(desk, "routeWorkspace", shown(desk.path("ws")));
    typeInto(desk, "routeOp", op);
    desk.click("writeSelection");
    TRY_HAS(desk.wordsIn("routeOutcome"), "holds this selection");
    desk.click("scaffold:" + sample);
    TRY_HAS(desk.wordsIn("exportOutcome"), "Writes 4 files");
    desk.click("confirmExport");
    QTRY_VERIFY(QApplication::activeModalWidget() == nullptr);
    desk.click("go:workspaceView");
    TRY_HAS(desk.wordsIn("operatorSummary"), op + "_wrapper keeps to the boundary");
    CHECK_HAS(desk.wordsIn("operatorSummary"), "valid, complete, fresh");
    CHECK_HAS(desk.wordsIn("operatorSummary"), "unchanged");
    TRY_HAS(desk.rowsOf("workspaceFindings").join('|'), "usage-");
    desk.remove("ws/custom/" + op.toStdString() + "/KB_USAGE.json");
    QTRY_VERIFY(!desk.rowsOf("workspaceFindings").join('|').contains("usage-"));
}

} // namespace

class DeliveryTest final : public QObject {
    Q_OBJECT

private slots:
    void anFp16RowNormalisationGoesFromRequestToAuditedWorkspace() {
        Desk desk;
        request(desk, "row-reduction", "float16", {"dynamic_dims", "tail_blocks", "unaligned_shapes"});
        TRY_HAS(desk.wordsIn("routing"), "Required constraints (5)");
        CHECK_HAS(desk.wordsIn("routing"), "narrow dtype");
        desk.click("property:mixed_precision");
        TRY_HAS(desk.wordsIn("routing"), "Required constraints (6)");
        CHECK_HAS(desk.wordsIn("routedSamples"), "No validated sample covers this request.\nRMS normalization");
        typeInto(desk, "reason:patterns/row-reduce-broadcast.md", "one statistic a row");
        deliver(desk, "my_norm", "rms_norm_impl");
        CHECK_HAS(desk.read("ws/custom/my_norm/KB_SELECTION.json"), "one statistic a row");

        desk.edit("ws/custom/my_norm/test_my_norm.py", "    y = torch.empty",
                  "    x = x.contiguous()\n    y = torch.empty");
        desk.clickRow("workspaceFindings", ".contiguous");
        TRY_HAS(desk.find("workspaceView")->findChild<QPlainTextEdit*>("sourceCode")->textCursor().block().text(),
                "x.contiguous()");
        CHECK_HAS(desk.find("go:workspaceView")->accessibleName(), "Workspace 2");
        desk.edit("kb/examples/samples/norms/rms_norm_impl.py", "auto_mutex=True", "auto_mutex=1");
        TRY_HAS(desk.wordsIn("operatorSummary"), "changed upstream");
        CHECK_HAS(desk.find<QPlainTextEdit>("workspaceDiff")->toPlainText(), "auto_mutex=1");
    }

    void anInt8MatmulGoesFromRequestToAuditedWorkspace() {
        Desk desk;
        request(desk, "quantized-matmul", "int8", {"mixed_precision"});
        TRY_HAS(desk.wordsIn("routing"), "Candidate patterns (2)");
        deliver(desk, "my_matmul", "int8_matmul_impl");
        CHECK_HAS(desk.read("ws/custom/my_matmul/test_my_matmul.py"), "torch.int8");
        CHECK_HAS(desk.read("ws/custom/my_matmul/KB_SELECTION.json"), R"("no_matching_pattern": true)");
    }

    void aSelectionIsRevisedOnlyAfterItsDiff() {
        const std::string file = "ws/custom/norm/small/KB_SELECTION.json";
        Desk desk;
        desk.write(file, readBytes(KSHELF_SOURCE_DIR "/tests/fixtures/formats/selection-v1.json", {}).value());
        desk.edit(file, "{", R"({"ticket": 7,)");
        desk.launch();
        desk.settings().set(ui::Settings::workspace, shown(desk.path("ws")));
        desk.click("go:workspaceView");
        desk.click("reviseSelection");
        CHECK_TEXT(desk.currentView(), "routeView");
        TRY_HAS(desk.wordsIn("routing"), "(overruled)");
        CHECK_TEXT(desk.find<QLineEdit>("routeTarget")->text(), "a3");
        desk.click("property:tail_blocks");
        desk.click("writeSelection");
        CHECK_HAS(desk.find<QPlainTextEdit>("replaceDiff")->toPlainText(), "tail-validshape");
        CHECK_LACKS(desk.read(file), "tail-validshape");
        desk.click("confirmReplace");
        TRY_HAS(desk.read(file), "tail-validshape");
        CHECK_HAS(desk.read(file), R"("ticket": 7)");
        CHECK_HAS(desk.read(file), "one statistic for each row");

        desk.launch();
        CHECK_TEXT(desk.currentView(), "routeView");
        QVERIFY(desk.find<QCheckBox>("property:tail_blocks")->isChecked());
    }

    void aPlainFolderOpensAndAscendCGetsItsPackage() {
        const DialectShelf shelf;
        Desk desk;
        desk.launch(shelf.path("src"));
        QVERIFY(desk.find("plainFolderBanner")->isVisible());
        desk.click("dialect:ascendc");
        QCOMPARE(desk.rowsOf("sampleTable").size(), 1);
        TRY_HAS(desk.wordsIn("detailTabs"), "shift<<<");
        desk.click("exportButton");
        Desk::type(shown(desk.path("ws")));
        TRY_HAS(desk.wordsIn("exportOutcome"), "ws/shift.asc");
        desk.click("exportScaffold");
        Desk::type("mine");
        TRY_HAS(desk.wordsIn("exportOutcome"), "Writes 5 files");
        desk.click("confirmExport");
        TRY_HAS(desk.read("ws/mine_verify/CMakeLists.txt"), "dav-2201");
    }
};

QTEST_MAIN(DeliveryTest)
#include "delivery_test.moc"
