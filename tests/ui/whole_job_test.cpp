// An operator developer's whole job, as the tutorial has it, through the window alone.
#include "tests/support/desk.h"
#include "tests/support/process.h"

#include <QComboBox>
#include <QFileInfo>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTabWidget>

using namespace kshelf;
using namespace kshelf::test;

namespace {

void retype(const Desk& desk, const QString& field, const QString& text) {
    desk.click(field);
    Desk::press(Qt::Key_A, Qt::ControlModifier);
    Desk::type(text);
}

} // namespace

class WholeJobTest final : public QObject {
    Q_OBJECT

private slots:
    void aBf16RmsNormGoesFromItsNameToAPassingComparison() {
        qputenv("PATH", QFileInfo(KSHELF_PROGRAM).path().toUtf8() + ':' + qgetenv("PATH"));
        Desk desk;
        desk.launch();
        retype(desk, "query", "rmsnorm");
        retype(desk, "shape", "100x768");
        CHECK_TEXT(desk.find<QComboBox>("kernelChooser")->currentText(), "rms_norm_kernel");
        TRY_HAS(desk.wordsIn("fitLine"), "Fails");
        CHECK_TEXT(desk.wordsIn("stateBadge"), "Validated");

        desk.click("exportButton");
        Desk::type(shown(desk.path("ws")));
        desk.click("exportScaffold");
        Desk::type("norm");
        retype(desk, "adapt:HIDDEN", "768");
        retype(desk, "adapt:TILE_ROWS", "32");
        desk.find<QComboBox>("adapt:fp16")->setCurrentText("bf16");
        desk.click("adaptRepack");
        TRY_HAS(desk.wordsIn("adaptRefusal"), "496256");
        desk.click("adaptAlternative");
        TRY_HAS(desk.find<QPlainTextEdit>("adaptChanges")->toPlainText(), "+TILE_ROWS = 16");
        TRY_HAS(desk.wordsIn("exportVerdict"), "Dry run: clean\n100x768");
        desk.click("confirmExport");
        QTRY_VERIFY(QApplication::activeModalWidget() == nullptr);

        desk.click("go:workspaceView");
        TRY_HAS(desk.wordsIn("operatorSummary"), "1 open");
        CHECK_HAS(desk.wordsIn("operatorSummary"), "unchanged");
        CHECK_HAS(desk.wordsIn("operatorBadge"), "Unfinished");
        desk.find<QTabWidget>("operatorTabs")->setCurrentWidget(desk.find("runPane"));
        TRY_HAS(desk.find<QLineEdit>("runShape:x")->placeholderText(), "x768");
        retype(desk, "runShape:x", "100x768");
        Desk::press(Qt::Key_Return);
        TRY_HAS(desk.wordsIn("runVerdict"), "Dry run: clean");
        TRY_HAS(desk.wordsIn("runReport"), "76,800 of 76,800 elements written");

        // The formula is the only edit that the user makes.
        desk.edit("ws/custom/norm/norm_golden.py", "    # TODO",
                  "    return x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6) * gamma\n    # TODO");
        TRY_HAS(desk.wordsIn("operatorBadge"), "Nothing found");
#ifndef __SANITIZE_ADDRESS__ // Python cannot load a library that was built with ASan
        desk.settings().set(ui::Settings::python, "/usr/bin/python3");
        desk.click("runTests");
        QTRY_VERIFY_WITH_TIMEOUT(!desk.find("cancelTests")->isVisible(), 200'000);
        CHECK_HAS(desk.wordsIn("testSummary"), "3 passed");
#endif
    }
};

QTEST_MAIN(WholeJobTest)
#include "whole_job_test.moc"
