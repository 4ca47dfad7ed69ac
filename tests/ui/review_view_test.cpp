#include "core/base/files.h"
#include "tests/support/check.h"
#include "tests/support/desk_reader.h"
#include "tests/support/repository.h"

#include <QAbstractItemView>
#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTabWidget>
#include <QTextBlock>

using namespace kshelf;
using namespace kshelf::test;

class ReviewViewTest final : public QObject {
    Q_OBJECT
private slots:
    void aCellOfTheMatrixFiltersTheKernels() {
        Desk desk;
        desk.launch();
        desk.click("go:reviewView");
        CHECK_HAS(desk.find("cell:row-reduction:fp16")->accessibleName(), "1 validated");
        desk.click("cell:row-reduction:fp16");
        CHECK_TEXT(desk.currentView(), "kernelsView");
        CHECK_TEXT(desk.rowsOf("sampleTable").join('|'), "RMS normalization");
    }

    void findingsFollowTheDiskAndOpenAtTheirLine() {
        Desk desk;
        desk.launch();
        desk.click("go:reviewView");
        desk.find<QTabWidget>("reviewTabs")->setCurrentIndex(4);
        TRY_HAS(desk.wordsIn("reviewRules"), "Skipped\ntool-path");
        desk.append("kb/constraints/vec.md", "\nSee [the lost page](gone.md).\n");
        TRY_HAS(desk.find("go:reviewView")->accessibleName(), "Review 1");
        Desk::press(Qt::Key_F, Qt::ControlModifier);
        CHECK_HAS(desk.rowsOf("reviewFindings").first(), "broken-link");
        desk.find("reviewView")->findChild<QComboBox*>("findingGrouping")->setCurrentIndex(1);
        CHECK_HAS(desk.rowsOf("reviewFindings").first(), "constraints/vec.md");
        Desk::press(Qt::Key_Return);
        TRY_HAS(evaluate(desk, "document.querySelector('.target')?.textContent").toString(), "the lost page");
        desk.write("kb/constraints/gone.md", "");
        TRY_HAS(desk.rowsOf("reviewFindings").join('|'), "routes here");
    }

    void aStaleSampleShowsItsDiffAndIsStampedOnlyOnAStatement() {
        const Repository repository;
        repository.commit("The validated code");
        repository.append(Repository::kb(demo::softmax), "EDITED = 1\n");
        Desk desk;
        desk.launch(repository.path());
        desk.click("go:reviewView");
        desk.find<QTabWidget>("reviewTabs")->setCurrentIndex(2);
        TRY_HAS(desk.wordsIn("staleHistory"), "The validated code");
        CHECK_HAS(desk.find<QPlainTextEdit>("staleDiff")->toPlainText(), "+EDITED = 1");
        desk.click("stampButton");
        QVERIFY(!desk.find("confirmStamp")->isEnabled());
        desk.find<QCheckBox>("revalidated")->click();
        desk.click("confirmStamp");
        TRY_HAS(desk.wordsIn("noStaleFiles"), "No stamp is stale");
        QCOMPARE(repository.catalogue(Repository::kb()).find(demo::softmax)->evidence.state, State::Validated);
    }

    void theChangesTabComparesWithTheBaseThatIsPicked() {
        const Repository repository;
        repository.commit("Start");
        repository.git({"switch", "--quiet", "--create", "topic"});
        repository.edit(Repository::kb(demo::softmax), "TILE_ROWS = 16", "TILE_ROWS = 8");
        repository.commit("Halve the tile");
        Desk desk;
        desk.launch(repository.path());
        desk.click("go:reviewView");
        desk.find<QTabWidget>("reviewTabs")->setCurrentIndex(5);
        TRY_HAS(desk.rowsOf("changeList").join('|'), "stale-stamp");
        auto* picker = desk.find<QComboBox>("basePicker");
        CHECK_TEXT(picker->currentText(), "main");
        auto* list = desk.find<QAbstractItemView>("changeList");
        list->setCurrentIndex(
            list->model()->index(static_cast<int>(desk.rowsOf("changeList").indexOf("Kernel changes")) + 1, 0));
        TRY_HAS(desk.find<QPlainTextEdit>("changeCode")->toPlainText(), "+TILE_ROWS = 8");
        const auto pick = [&](const QString& base) {
            picker->setEditText(base);
            QTest::keyClick(picker->lineEdit(), Qt::Key_Return);
        };
        pick("mian");
        TRY_HAS(desk.wordsIn("noChanges"), "is no branch");
        pick("HEAD");
        TRY_HAS(desk.wordsIn("noChanges"), "The evidence has not changed");
        repository.edit(Repository::kb(demo::index), "rms_norm_impl.py) | validated", "rms_norm_impl.py) | study");
        TRY_HAS(desk.rowsOf("changeList").join('|'), "rms_norm_impl.py");
    }

    void theMenuSavesAReport() {
        Desk desk;
        desk.launch();
        QTRY_VERIFY(desk.find<QAction>("report")->isEnabled());
        Desk::press(Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier);
        desk.find<QLineEdit>("fileNameEdit")->setText(shown(desk.path("evidence.html")));
        Desk::press(Qt::Key_Return);
        QTRY_VERIFY(isFile(desk.path("evidence.html")));
        CHECK_HAS(desk.read("evidence.html"), "row softmax");
    }
};

QTEST_MAIN(ReviewViewTest)
#include "review_view_test.moc"
