#include "core/base/files.h"
#include "core/base/regex.h"
#include "core/kb/stamp.h"
#include "core/review/baseline.h"
#include "core/review/check.h"
#include "core/review/matrix.h"
#include "core/review/report.h"
#include "core/review/stamping.h"
#include "tests/support/check.h"
#include "tests/support/repository.h"

#include <QFile>

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

using namespace kshelf;
using namespace kshelf::test;

namespace {

Result<void> stamp(const Shelf& shelf, const std::string& path) {
    return planStamp(Snapshot(shelf.path()), path).and_then([](const StampPlan& plan) { return applyStamps({plan}); });
}

std::string cellText(const Shelf& shelf, const std::string& topology, const std::string& dtype) {
    const EvidenceMatrix matrix = evidenceMatrix(shelf.catalogue());
    const auto row =
        std::ranges::find_if(matrix.rows, [&](const EvidenceMatrix::Row& each) { return each.topology == topology; });
    const MatrixCell& cell =
        row->cells.at(std::find(matrix.dtypes.begin(), matrix.dtypes.end(), dtype) - matrix.dtypes.begin());
    return cell.headline() + '/' + cell.remainder();
}

Findings beyondBaseline(const Shelf& shelf, const std::string& path) {
    const Snapshot snapshot(shelf.path("kb"));
    Outcomes outcomes = checkKnowledgeBase(snapshot).value();
    Baseline::read(path).value().apply(outcomes, snapshot);
    return findingsOf(outcomes);
}

} // namespace

class ReviewTest final : public QObject {
    Q_OBJECT
private slots:
    void stampingChangesOnlyTheStampLine_data() {
        QTest::addColumn<QString>("encoding");
        QTest::addColumn<QString>("start");
        QTest::addColumn<QString>("lineEnd");
        const QString mark(QChar::ByteOrderMark);
        QTest::newRow("plain") << "UTF-8"
                               << ""
                               << "\n";
        QTest::newRow("mark and CRLF") << "UTF-8" << mark << "\r\n";
        QTest::newRow("lone CR") << "UTF-8"
                                 << ""
                                 << "\r";
        QTest::newRow("UTF-16LE") << "UTF-16LE" << mark << "\r\n";
        QTest::newRow("UTF-16BE") << "UTF-16BE" << mark << "\n";
        QTest::newRow("GB18030") << "GB18030"
                                 << ""
                                 << "\r\n";
    }

    void stampingChangesOnlyTheStampLine() {
        QFETCH(QString, encoding);
        QFETCH(QString, start);
        QFETCH(QString, lineEnd);
        const auto saved = [&](const std::string& text) {
            return encoded(start.toStdString() + withLineEnds(text, lineEnd.toStdString()), qPrintable(encoding));
        };
        const Shelf shelf;
        shelf.copyDemo();
        const std::string code = "x = '上尾块'";
        const std::string line = "# VALIDATED-CODE-SHA256: " + codeHash(code) + '\n';
        const std::string status = "# 许可\n# STATUS: VALIDATED on a5\n#   more\n";
        const std::vector<std::pair<std::string, std::string>> cases{
            {status + "# VALIDATED-CODE-SHA256: " + std::string(64, '0') + "\n# note\n" + code,
             status + line + "# note\n" + code},
            {status + "# VALIDATED-CODE-SHA256: TODO\n" + code, status + line + code},
            {status + "# note\n" + code, status + line + "# note\n" + code},
            {"# a\n# b\n\n" + code, "# a\n# b\n" + line + '\n' + code},
            {code + '\n', line + code + '\n'}};
        for (const auto& [before, after] : cases) {
            shelf.write(demo::softmaxGolden, saved(before));
            QFile file(shown(shelf.path(demo::softmaxGolden)));
            QVERIFY(file.setPermissions(QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner));
            const auto permissions = file.permissions();
            const auto stamped = stamp(shelf, demo::softmaxGolden);
            CHECK_OK(stamped);
            QCOMPARE(shelf.read(demo::softmaxGolden), saved(after));
            QCOMPARE(QFile::permissions(file.fileName()), permissions);
        }
    }

    void stampingRefusesWhatNoValidatedRowCitesAndWhatChangedMeanwhile() {
        const Shelf shelf;
        shelf.copyDemo();
        CHECK_HAS(stamp(shelf, "examples/samples/indexing/table_gather_impl.py").error().message(), "no validated row");
        shelf.append(demo::softmax, "A = 1\n");
        const StampPlan plan = planStamp(Snapshot(shelf.path()), demo::softmax).value();
        shelf.append(demo::softmax, "B = 1\n");
        CHECK_HAS(applyStamps({plan}).error().message(), "has changed");
        CHECK_HAS(shelf.read(demo::softmax), "B = 1");
    }

    void stampingKeepsOwnerGroupAndLinks() {
        const Shelf shelf;
        shelf.copyDemo();
        const std::string file = shelf.path(demo::softmax);
        const std::string golden = shelf.path(demo::softmaxGolden);
        std::filesystem::rename(golden, golden + ".real");
        std::filesystem::create_symlink(golden + ".real", golden);
        std::filesystem::create_hard_link(golden + ".real", shelf.path("twin"));
        shelf.append(demo::softmax, "A = 1\n");
        shelf.append(demo::softmaxGolden, "A = 1\n");
        // Only root can give a file away.
        const uid_t owner = geteuid() == 0 ? 4321 : geteuid();
        const gid_t group = geteuid() == 0 ? 8765 : getegid();
        QVERIFY(chown(file.c_str(), owner, group) == 0 && chmod(file.c_str(), 0640) == 0);
        QVERIFY(stamp(shelf, demo::softmax) && stamp(shelf, demo::softmaxGolden));
        struct stat after {};
        QVERIFY(stat(file.c_str(), &after) == 0);
        QCOMPARE(std::tuple(after.st_uid, after.st_gid, after.st_mode & ALLPERMS), std::tuple(owner, group, 0640U));
        QVERIFY(std::filesystem::is_symlink(golden));
        CHECK_HAS(shelf.read("twin"), codeHash(shelf.read("twin")));
    }

    void theMatrixShowsOnlyWhatIsSupported() {
        const Shelf shelf;
        shelf.copyDemo();
        CHECK_TEXT(cellText(shelf, "row-reduction", "fp32"), "2 validated/1 study");
        CHECK_TEXT(cellText(shelf, "row-reduction", "int8"), "uncovered/");
        CHECK_TEXT(cellText(shelf, "quantized-matmul", "int8"), "1 study/");
        // A pattern cites a validated fp16 matmul, which quantizes nothing.
        CHECK_TEXT(cellText(shelf, "quantized-matmul", "fp16"), "1 study/");
        shelf.append(demo::softmaxGolden, "A = 1\n");
        CHECK_TEXT(cellText(shelf, "row-reduction", "fp32"), "1 validated/1 stale, 1 study");
    }

    void theStampedRevisionIsFoundThroughARename() {
        const Repository repository;
        const std::string file = Repository::kb(demo::softmax);
        const auto search = [&] {
            const Snapshot snapshot(repository.path(Repository::kb()));
            return stampedRevisionOf(snapshot, *snapshot.file(demo::softmax));
        };
        QVERIFY(QFile::rename(shown(repository.path(file)), shown(repository.path("早 期.py"))));
        repository.commit("Start");
        repository.append("早 期.py", "# A comment is no code.\n");
        const std::string matching = repository.commit("Comment");
        QVERIFY(QFile::rename(shown(repository.path("早 期.py")), shown(repository.path(file))));
        repository.append(file, "COMMITTED = 1\n");
        repository.commit("Move and edit");
        repository.append(file, "UNCOMMITTED = 1\n");
        const auto found = search();
        CHECK_OK(found);
        CHECK_TEXT(found->revision.commit, matching);
        CHECK_HAS(found->diff, "+COMMITTED = 1\n+UNCOMMITTED = 1");

        repository.edit(file, recordedHash(repository.read(file)), std::string(64, 'a'));
        CHECK_HAS(search().error().message(), "No revision");
    }

    void theReportNamesItsCommitAndKeepsTextAsText() {
        const Repository repository;
        repository.edit(Repository::kb(demo::index), "row softmax", "row `<script>x</script>`");
        const std::string commit = repository.commit("Start");
        const auto report = [&] {
            const Catalogue catalogue = repository.catalogue(Repository::kb());
            return reportHtml(catalogue, checkKnowledgeBase(*catalogue.snapshot).value(),
                              checkoutOf(*catalogue.snapshot));
        };
        CHECK_HAS(report(), "Commit " + commit + '<');
        repository.append(Repository::kb(demo::softmax), "A = 1\n");
        const std::string html = report();
        for (const char* part : {"not committed", "&lt;script&gt;", "stale-stamp", "changed since it was stamped",
                                 "Excludes", "uncovered"})
            CHECK_HAS(html, part);
        for (const char* part : {"<script", "src=", "url("})
            CHECK_LACKS(html, part);
        QVERIFY(!Regex("href=\"[^#]").finds(html));
    }

    void aBaselineSurvivesMovedLinesAndHidesNothingNew() {
        const Shelf shelf;
        shelf.copyDemo("kb");
        const std::string known = "\n[gone](gone.md)\n";
        shelf.append("kb/README.md", known);
        const Snapshot snapshot(shelf.path("kb"));
        QVERIFY(writeBaseline(shelf.path("known.json"), checkKnowledgeBase(snapshot).value(), snapshot));
        shelf.write("kb/README.md", "New first line.\n\n" + shelf.read("kb/README.md"));
        QVERIFY(beyondBaseline(shelf, shelf.path("known.json")).empty());
        shelf.append("kb/README.md", known + "\n[other](other.md)\n");
        QCOMPARE(beyondBaseline(shelf, shelf.path("known.json")).size(), 2U);

        shelf.write("mine.json", "{\"precious\": true}");
        CHECK_HAS(writeBaseline(shelf.path("mine.json"), {}, snapshot).error().message(), "not replaced");
    }

    void readsABaselineOfEachVersion() {
        const Shelf shelf;
        shelf.copyDemo("kb");
        shelf.append("kb/README.md", "\n[gone](gone.md)\n");
        shelf.write("kb/lost.md", "");
        for (const std::string name : {"baseline-v1.json", "baseline-v2.json"})
            CHECK_TEXT(messagesOf(beyondBaseline(shelf, KSHELF_SOURCE_DIR "/tests/fixtures/formats/" + name)), "");
    }

    void aKnownFindingHidesNoOtherOnItsLine() {
        for (const bool isVersion1 : {false, true}) {
            const Shelf shelf;
            shelf.copyDemo("kb");
            shelf.append("kb/README.md", "\nSee [a](a.md) and [b](b.md).\n");
            shelf.write("kb/a.md", "# A\n");
            const Snapshot snapshot(shelf.path("kb"));
            QVERIFY(writeBaseline(shelf.path("known.json"), checkKnowledgeBase(snapshot).value(), snapshot));
            shelf.edit("known.json", "leads to nothing", "was once worded otherwise");
            if (isVersion1)
                shelf.edit("known.json", "subjects", "not in version 1");
            const auto shown = [&] { return messagesOf(beyondBaseline(shelf, shelf.path("known.json"))); };
            CHECK_TEXT(shown(), "");
            shelf.remove("kb/a.md");
            CHECK_HAS(shown(), "`a.md`");
            CHECK_LACKS(shown(), "`b.md`");
            shelf.write("kb/b.md", "# B\n");
            CHECK_HAS(shown(), "`a.md`");
        }
    }

    void whatGitIgnoresIsNoPartOfTheKnowledgeBase() {
        const Repository repository;
        const auto found = [&] {
            return messagesOf(findingsOf(checkKnowledgeBase(Snapshot(repository.path(Repository::kb()))).value()));
        };
        repository.write(".gitignore", "scratch/\n");
        repository.write(Repository::kb(".gitignore"), "*.log\n");
        repository.commit("Start");
        for (const std::string& path :
             {Repository::kb("scratch/notes.md"), Repository::kb("run.log"),
              Repository::kb("../pypto-pro-op-plan/scratch/a.md"), std::string("tools/scratch/a.py")})
            repository.write(path, "[A draft](gone.md) in /home/me\n");
        CHECK_TEXT(found(), "");
        QVERIFY(!checkoutOf(Snapshot(repository.path(Repository::kb()))).modified);
        repository.append(Repository::kb("README.md"), "\n[notes](scratch/notes.md)\n");
        CHECK_HAS(found(), "that git ignores");
        repository.git({"add", "--force", Repository::kb("scratch/notes.md")});
        CHECK_HAS(found(), "`gone.md`");
        // One that is ignored as a whole is still checked.
        repository.copyDemo("scratch/kb");
        repository.write("scratch/kb/lost.md", "");
        CHECK_HAS(messagesOf(findingsOf(checkKnowledgeBase(Snapshot(repository.path("scratch/kb"))).value())),
                  "lost.md");
    }

    void aFailureOfGitIsNotTakenForAnAnswer() {
        const Repository repository;
        repository.append(Repository::kb("README.md"), "\n`custom/a.py` on branch `main`\n");
        repository.commit("Start");
        repository.append(".git/config", "[not a section\n");
        const Snapshot snapshot(repository.path(Repository::kb()));
        CHECK_HAS(describe(checkoutOf(snapshot)), "unknown, because git failed");
        CHECK_HAS(stampedRevisionOf(snapshot, *snapshot.file(demo::softmax)).error().cause, "git failed");
        const Outcomes outcomes =
            checkKnowledgeBase(snapshot, {.rules = {"artifact-citation", "unreachable-file"}}).value();
        for (const Outcome& outcome : outcomes)
            CHECK_HAS(outcome.skipped, "git failed");
    }
};

QTEST_GUILESS_MAIN(ReviewTest)
#include "review_test.moc"
