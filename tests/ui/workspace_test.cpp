#include "tests/support/desk.h"
#include "tests/support/process.h"

#include <QComboBox>
#include <QFileInfo>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTabWidget>
#include <QTextBlock>
#include <QTreeWidget>

#include <filesystem>

using namespace kshelf;
using namespace kshelf::test;

namespace {

constexpr const char* deliverable = "ws/custom/norm/test_norm.py";
constexpr const char* golden = "ws/custom/norm/norm_golden.py";

void openScaffold(Desk& desk) {
    const Run made =
        kshelfIn(desk.path(), {"export", "--kb", "kb", "row_softmax_impl", "--scaffold", "--op", "norm", "--to", "ws"});
    QCOMPARE(made.exit, 0);
    desk.launch();
    desk.settings().set(ui::Settings::workspace, shown(desk.path("ws")));
    desk.click("go:workspaceView");
    TRY_HAS(desk.wordsIn("operatorSummary"), "1 open");
}

void writeGolden(const Desk& desk, const std::string& formula) {
    desk.edit(golden, "    # TODO", "    return " + formula + "\n    # TODO");
    TRY_HAS(desk.wordsIn("operatorSummary"), "none open");
}

/// As vim does: the file is moved away, and another takes its name.
void saveByRename(const Desk& desk, const std::string& file, const std::string& text) {
    desk.write(file + ".new", text);
    std::filesystem::rename(desk.path(file), desk.path(file + '~'));
    std::filesystem::rename(desk.path(file + ".new"), desk.path(file));
}

QPlainTextEdit* codeOf(const Desk& desk) {
    return desk.find("operatorTabs")->findChild<QPlainTextEdit*>("sourceCode");
}

QString standingOf(const Desk& desk) {
    return desk.find("operatorBadge")->accessibleName();
}

} // namespace

class WorkspaceTest final : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("PATH", QFileInfo(KSHELF_PROGRAM).path().toUtf8() + ':' + qgetenv("PATH")); }

    void anOperatorIsGreenOnlyOnceItsTodosAreFilledIn() {
        Desk desk;
        openScaffold(desk);
        CHECK_HAS(standingOf(desk), "Unfinished");
        desk.clickRow("workspaceFindings", "the reference");
        TRY_HAS(codeOf(desk)->textCursor().block().text(), "NotImplementedError");
        CHECK_HAS(desk.find<QComboBox>("operatorFile")->currentText(), "norm_golden.py");
        writeGolden(desk, "logits");
        CHECK_HAS(standingOf(desk), "Nothing found");

        desk.edit(deliverable, "auto_mutex=True", "auto_mutex=1");
        TRY_HAS(desk.wordsIn("operatorSummary"), "edited here");
        CHECK_HAS(standingOf(desk), "Nothing found");
        QVERIFY(desk.rowsOf("workspaceFindings").isEmpty());
    }

    void theTabsFollowASaveAndKeepTheirPlace() {
        Desk desk;
        openScaffold(desk);
        TRY_HAS(codeOf(desk)->toPlainText(), "def norm_kernel");
        codeOf(desk)->verticalScrollBar()->setValue(30);
        auto* tabs = desk.find<QTabWidget>("operatorTabs");
        tabs->setCurrentIndex(2);
        TRY_HAS(desk.wordsIn("operatorTabs"), "UB");
        saveByRename(desk, deliverable, shown(desk.read(deliverable)).replace("scratches", "mine").toStdString());
        const auto listsTile = [&](const char* name) {
            const auto tables = tabs->findChildren<QTreeWidget*>();
            return std::ranges::any_of(
                tables, [&](const QTreeWidget* table) { return !table->findItems(name, Qt::MatchContains).isEmpty(); });
        };
        QTRY_VERIFY(listsTile("mine"));
        QCOMPARE(tabs->currentIndex(), 2);
        TRY_HAS(codeOf(desk)->toPlainText(), "mine");
        QCOMPARE(codeOf(desk)->verticalScrollBar()->value(), 30);
    }

    void aDriftedWrapperIsRegeneratedOnlyFromTheDiffThatWasShown() {
        Desk desk;
        openScaffold(desk);
        desk.edit(deliverable, "dtype=torch.float32, device", "dtype=torch.float16, device");
        desk.clickRow("workspaceFindings", "allocates fp16");
        TRY_HAS(codeOf(desk)->textCursor().block().text(), "torch.empty");
        CHECK_HAS(standingOf(desk), "Errors: 1");

        desk.click("regenerateWrapper");
        CHECK_HAS(desk.find<QPlainTextEdit>("replaceDiff")->toPlainText(), "dtype=torch.float32");
        desk.append(deliverable, "# Saved meanwhile.\n");
        desk.click("confirmReplace");
        TRY_HAS(desk.wordsIn("failureBanner"), "has changed");
        CHECK_HAS(desk.read(deliverable), "dtype=torch.float16, device");

        QTRY_VERIFY(desk.window().findChild<QWidget*>("replaceDialog") == nullptr);
        desk.click("regenerateWrapper");
        desk.click("confirmReplace");
        TRY_HAS(standingOf(desk), "Unfinished");
        CHECK_HAS(desk.read(deliverable), "# Saved meanwhile.");
    }

    void testsRunWhenAskedAndGoStaleOnASave() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("Python cannot load a library that was built with ASan");
#endif
        Desk desk;
        openScaffold(desk);
        desk.settings().set(ui::Settings::python, shown(desk.path("no-python")));
        CHECK_HAS(desk.wordsIn("operatorSummary"), "not run yet");
        desk.click("runTests");
        TRY_HAS(desk.wordsIn("testsPane"), "pip install torch pytest");
        CHECK_HAS(desk.find<QPlainTextEdit>("testOutput")->toPlainText(), "no-python: cannot be started");

        // Debian's packages are for its own Python, which need not be the first on the path.
        desk.settings().set(ui::Settings::python, "/usr/bin/python3");
        desk.click("runTests");
        desk.click("cancelTests");
        CHECK_HAS(desk.wordsIn("testSummary"), "cancelled");

        writeGolden(desk, "torch.softmax(logits, -1)");
        desk.append(deliverable, "\n\ndef test_wrong():\n    assert 1 + 1 == 3, 'no sum'\n");
        TRY_HAS(codeOf(desk)->toPlainText(), "test_wrong");
        desk.click("runTests");
        QTRY_VERIFY_WITH_TIMEOUT(!desk.find("cancelTests")->isVisible(), 200'000);
        CHECK_HAS(desk.wordsIn("testSummary"), "passed, 1 failed");
        CHECK_HAS(desk.wordsIn("testsPane"), "No NPU runs");
        CHECK_HAS(desk.wordsIn("testsPane"), "AssertionError: no sum");
        CHECK_HAS(desk.rowsOf("testResults").join('|'), "test_norm_aligned");
        CHECK_HAS(standingOf(desk), "Tests failed");
        QVERIFY(!desk.find("staleTests")->isVisible());
        desk.click("showTestPlace");
        TRY_HAS(codeOf(desk)->textCursor().block().text(), "no sum");

        desk.edit(deliverable, "== 3, 'no sum'", "== 2");
        TRY_HAS(desk.wordsIn("operatorSummary"), "stale");
        CHECK_HAS(standingOf(desk), "Nothing found");
    }
};

QTEST_MAIN(WorkspaceTest)
#include "workspace_test.moc"
