#include "core/base/regex.h"
#include "core/review/changes/changes.h"
#include "core/review/stamping.h"
#include "tests/support/check.h"
#include "tests/support/process.h"
#include "tests/support/repository.h"

#include <boost/algorithm/string/replace.hpp>

#include <filesystem>

using namespace kshelf;
using namespace kshelf::test;

namespace {

using Part = CodeChange::Part;

constexpr const char* pattern = "patterns/row-reduce-broadcast.md";
constexpr const char* patternIndex = "patterns/pattern-index.md";
constexpr const char* map = "topology-map.json";

/// The demo on `main`, with a branch checked out. Paths are the knowledge base's.
class Fork final {
public:
    explicit Fork(const std::function<void(const Fork&)>& prepare = {}) {
        if (prepare)
            prepare(*this);
        repository.commit("Start");
        repository.git({"switch", "--quiet", "--create", "topic"});
    }

    void edit(const std::string& path, std::string_view from, std::string_view to) const {
        repository.edit(Repository::kb(path), from, to);
    }
    void append(const std::string& path, std::string_view text) const { repository.append(Repository::kb(path), text); }
    std::string folder() const { return repository.path(Repository::kb()); }
    void stamp(const std::string& path) const { QVERIFY(applyStamps({planStamp(Snapshot(folder()), path).value()})); }
    void redate(const std::string& path) const {
        const std::string text = repository.read(Repository::kb(path));
        repository.write(Repository::kb(path), Regex(R"(\(\d{4}-\d\d-\d\d\))").replaced(text, "(2031-01-01)"));
    }

    Changes changes() const {
        const Catalogue catalogue = repository.catalogue(Repository::kb());
        return changesSince("main", catalogue, checkKnowledgeBase(*catalogue.snapshot).value()).value();
    }
    Strings newRules() const {
        Strings rules;
        for (const Finding& finding : changes().newFindings)
            appendOnce(rules, finding.rule);
        return rules;
    }

    Repository repository;
};

Strings movesOf(const Changes& changes) {
    Strings moves;
    for (const StateChange& each : changes.states)
        moves.push_back(std::filesystem::path(each.subject()).filename().string() + ' ' + each.describe());
    return moves;
}

void demoteSoftmax(const Fork& fork) {
    fork.edit(demo::index, "row_softmax_impl.py) | validated", "row_softmax_impl.py) | study");
}

} // namespace

class ChangesTest final : public QObject {
    Q_OBJECT
private slots:
    void proseAloneIsQuiet() {
        const Fork fork([](const Fork& base) { base.append("README.md", "\nSee [this](gone.md).\n"); });
        fork.edit("README.md", "See [this]", "More lines.\n\nDo see [that]");
        fork.append(pattern, "\nOne more thought.\n");
        fork.edit(demo::softmax, "# UB layout:", "# The layout in UB:");
        fork.edit(map, "An output depends", "Each output depends");
        fork.repository.write(".gitignore", "scratch/\n");
        fork.repository.write(Repository::kb("scratch/a_impl.py"), fork.repository.read(Repository::kb(demo::softmax)));
        QVERIFY(fork.changes().isQuiet());
        fork.append("README.md", "\nSee [this](gone.md).\n");
        QCOMPARE(fork.changes().newFindings.size(), 1U);
    }

    void whatMainDidAfterTheForkIsNoChange() {
        const Fork fork;
        fork.repository.git({"switch", "--quiet", "main"});
        demoteSoftmax(fork);
        fork.repository.commit("Demote");
        fork.repository.git({"switch", "--quiet", "topic"});
        QVERIFY(fork.changes().isQuiet());
    }

    void kernelAndDriverDiffsStandApart() {
        const Fork fork;
        fork.edit(demo::softmax, "TILE_ROWS = 16", "TILE_ROWS = 8");
        fork.repository.commit("Halve the tile");
        fork.append(demo::softmax, "\n\ndef test_more():\n    assert True\n");
        fork.append(demo::softmaxGolden, "EPSILON = 0\n");
        const Changes changes = fork.changes();
        CHECK_TEXT(movesOf(changes), "row_softmax_impl.py validated → stale");
        const CodeChange& golden = changes.code.at(0);
        const CodeChange& sample = changes.code.at(1);
        CHECK_TEXT(sample.kernels, "row_softmax_kernel");
        CHECK_HAS(sample.diffs.at(Part::Kernel), "-TILE_ROWS = 16\n+TILE_ROWS = 8\n");
        CHECK_LACKS(sample.diffs.at(Part::Kernel), "test_more");
        CHECK_HAS(sample.diffs.at(Part::Driver), "+def test_more");
        CHECK_LACKS(sample.diffs.at(Part::Driver), "TILE_ROWS = 8");
        QVERIFY(golden.diffs.size() == 1 && golden.diffs.contains(Part::Driver));
        CHECK_TEXT(changes.coverage.at(0).subject + ": " + changes.coverage.at(0).text,
                   "row-reduction, fp32: validated samples: 2 → 1");
        CHECK_HAS(fork.newRules(), "stale-stamp");
        CHECK_HAS(fork.newRules(), "pattern-evidence-lost");
    }

    void aModuleThatTheKernelImportsIsKernelCode() {
        const std::string module = "examples/samples/softmax/tile_sizes.py";
        const Fork fork([&](const Fork& base) {
            base.repository.write(Repository::kb(module), "TILE_ROWS = 16\n");
            base.edit(demo::softmax, "TILE_ROWS = 16", "from tile_sizes import TILE_ROWS");
        });
        fork.edit(module, "16", "8");
        QVERIFY(fork.changes().code.at(0).diffs.contains(Part::Kernel));
    }

    void aMovedStampNeedsANewRun() {
        for (const char* path : {demo::softmax, demo::softmaxGolden}) {
            const Fork fork;
            fork.append(path, "EDITED = 1\n");
            fork.stamp(path);
            CHECK_TEXT(fork.newRules(), "restamp-without-record");
            fork.edit(demo::softmax, "# STATUS: VALIDATED", "# STATUS:  VALIDATED");
            fork.edit(demo::softmax, "on full tiles", "on full 16-row tiles");
            fork.edit(demo::softmax, "on DemoChip1 (", "on DemoChip1 NPU (");
            CHECK_TEXT(fork.newRules(), "restamp-without-record");
            fork.redate(demo::softmax);
            CHECK_TEXT(fork.newRules(), "");
        }
    }

    void aDroppedTestIsCoverageLost() {
        const Fork fork;
        const std::string text = fork.repository.read(Repository::kb(demo::softmax));
        fork.repository.write(Repository::kb(demo::softmax),
                              text.substr(0, std::min(text.find("\n@pytest"), text.find("\ndef test"))));
        fork.stamp(demo::softmax);
        Strings losses;
        for (const CoverageChange& each : fork.changes().coverage)
            losses.push_back(each.isGain ? "" : each.text);
        CHECK_HAS(losses, "no longer tested with logits");
        CHECK_HAS(losses, "no test");
    }

    void aRenameIsFollowedBeforeItIsCommitted() {
        const Fork fork([](const Fork& base) { base.append(demo::softmax, "# Kept in /home/me\n"); });
        const std::string moved = "examples/samples/softmax/softmax_rows_impl.py";
        std::filesystem::rename(fork.folder() + '/' + demo::softmax, fork.folder() + '/' + moved);
        for (const char* page : {demo::index, pattern, "patterns/streaming-reduction.md", "constraints/tiling.md"}) {
            const std::string text = fork.repository.read(Repository::kb(page));
            fork.repository.write(Repository::kb(page),
                                  boost::replace_all_copy(text, "row_softmax_impl", "softmax_rows_impl"));
        }
        const Changes changes = fork.changes();
        CHECK_TEXT(messagesOf(changes.newFindings), "");
        CHECK_TEXT(movesOf(changes), "");
        CHECK_TEXT(changes.code.at(0).oldPath, demo::softmax);
        fork.edit(moved, "TILE_ROWS = 16", "TILE_ROWS = 8");
        fork.stamp(moved);
        CHECK_TEXT(fork.newRules(), "restamp-without-record");
    }

    void aPromotionNeedsANewRecord() {
        const Fork fork(demoteSoftmax);
        fork.edit(demo::index, "row_softmax_impl.py) | study", "row_softmax_impl.py) | validated");
        CHECK_TEXT(fork.newRules(), "promotion-without-record");
        CHECK_TEXT(movesOf(fork.changes()), "row_softmax_impl.py study → validated");
        QVERIFY(fork.changes().coverage.at(0).isGain);
        fork.redate(demo::softmax);
        CHECK_TEXT(fork.newRules(), "");
        fork.edit(patternIndex, "validated skeleton for one K block; conceptual only for the loop over K",
                  "validated skeleton");
        CHECK_TEXT(fork.newRules(), "promotion-without-record");
    }

    void newWordsAloneCoverNoFurtherKernel() {
        const Fork fork;
        fork.edit(demo::statistics, "Also contains row_mean_kernel.", "row_mean_kernel agrees with torch.");
        CHECK_TEXT(fork.newRules(), "promotion-without-record");
        fork.redate(demo::statistics);
        CHECK_TEXT(fork.newRules(), "");
    }

    void aCopiedRecordIsNoNewRecord() {
        const Fork fork;
        fork.repository.write(Repository::kb("examples/samples/softmax/twin_impl.py"),
                              fork.repository.read(Repository::kb(demo::softmax)));
        fork.append(demo::index, "| twin | fp32 | [twin](samples/softmax/twin_impl.py) | validated | its header |\n");
        CHECK_HAS(messagesOf(fork.changes().newFindings), "already had");
    }

    void goingBackToTheStampedCodeIsNoPromotion() {
        const Fork fork([](const Fork& base) { base.append(demo::softmax, "EDITED = 1\n"); });
        fork.edit(demo::softmax, "EDITED = 1\n", "");
        CHECK_TEXT(movesOf(fork.changes()), "row_softmax_impl.py stale → validated");
        CHECK_TEXT(fork.newRules(), "");
    }

    void aPatternMustKeepItsEvidenceOrItsClaimMustGo() {
        const Fork fork;
        fork.edit("patterns/cube-block-matmul.md", "(../examples/samples/matmul/k_loop_matmul_impl.py)",
                  "(cube-vector-handoff.md)");
        CHECK_TEXT(fork.newRules(), "");
        fork.edit(pattern, "[RMS normalization](../examples/samples/norms/rms_norm_impl.py)", "RMS normalization");
        CHECK_TEXT(fork.newRules(), "pattern-evidence-lost");
        fork.edit(patternIndex, "same row | validated skeleton", "same row | conceptual only");
        CHECK_TEXT(fork.newRules(), "");
        CHECK_TEXT(movesOf(fork.changes()), "row-reduce-broadcast.md validated → conceptual");
    }

    void aConstraintMustStayOnEachOfItsRoutes() {
        const Fork fork;
        fork.edit(map, "\"elementwise\": {", "\"pointwise\": {");
        CHECK_TEXT(fork.newRules(), "");
        fork.edit(map, "\"constraints/tiling.md\",\n        \"constraints/precision.md\"", "\"constraints/tiling.md\"");
        CHECK_HAS(messagesOf(fork.changes().newFindings),
                  "precision.md is no longer required for the topology \"scan\"");
    }

    void aKnowledgeBaseMayBeMovedOrNew() {
        const Fork fork;
        fork.repository.copyDemo("second");
        CHECK_HAS(kshelfIn(fork.repository.path("second"), {"check", "--base", "main"}).out, "absent → validated");
        fork.repository.git({"mv", Repository::kb(), "cannbot-skills/ops/moved"});
        CHECK_LACKS(kshelfIn(fork.repository.path("cannbot-skills/ops/moved"), {"check", "--base", "main"}).out, "→");
    }

    void aBaseThatCannotBeHadIsExplained() {
        const Fork fork;
        const auto complaint = [](const std::string& folder, const std::string& ref, const Strings& variables = {}) {
            const Run ran = kshelfIn(folder, {"check", "--base=" + ref}, variables);
            return ran.exit == 2 && ran.out.empty() ? ran.err : "no refusal";
        };
        for (const std::string ref : {"mian", "--output=x", "main..topic"})
            CHECK_HAS(complaint(fork.folder(), ref), '"' + ref + "\" is no branch");
        CHECK_HAS(complaint(fork.folder(), "main", {"PATH=" + fork.folder()}), "git is not installed");
        fork.append("README.md", "More.\n");
        fork.repository.commit("More");
        const Shelf other;
        fork.repository.git({"clone", "--quiet", "--depth=1", "--no-single-branch", "file://" + fork.repository.path(),
                             other.path("clone")});
        CHECK_HAS(complaint(other.path("clone"), "main"), "shallow");
        other.copyDemo("plain");
        CHECK_HAS(complaint(other.path("plain"), "main"), "no git checkout");
        CHECK_HAS(kshelfIn(fork.folder(), {"check", "--rule", "constraint-unrouted"}).err, "needs --base");
    }

    void theCommandsShowTheChanges() {
        const Fork fork([](const Fork& base) { base.append("README.md", "\n[old](gone.md)\n"); });
        fork.edit(demo::softmax, "TILE_ROWS = 16", "TILE_ROWS = 8 if 1 < 2 else 4");
        fork.stamp(demo::softmax);
        const auto check = [&](const char* format) {
            return kshelfIn(fork.folder(), {"check", "--base", "HEAD", "--format", format}).out;
        };
        const std::string text = check("text");
        for (const char* part : {"Kernel changes", "[restamp-without-record] (new)\n", "[broken-link]\n"})
            CHECK_HAS(text, part);
        CHECK_HAS(check("json"), "\"driver_diff\": null");
        CHECK_HAS(check("sarif"), "\"baselineState\": \"unchanged\"");
        CHECK_HAS(kshelfIn(fork.folder(), {"explain", "restamp-without-record"}).out, "check --base");
        QCOMPARE(kshelfIn(fork.repository.path(), {"report", "--base", "main", "--to", "r.html"}).exit, 0);
        const std::string html = fork.repository.read("r.html");
        CHECK_HAS(html, "<ins>+TILE_ROWS = 8 if 1 &lt; 2");
        CHECK_HAS(html, "the link to <code>gone.md</code>");
        CHECK_LACKS(html, "`");
        QVERIFY(Regex("(?s)check fails.*<nav>.*id=\"changes\".*id=\"samples\".*Covered.*id=\"findings\"").finds(html));
    }
};

QTEST_GUILESS_MAIN(ChangesTest)
#include "changes_test.moc"
