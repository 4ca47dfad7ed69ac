#include "core/base/files.h"
#include "core/evidence/coverage.h"
#include "core/review/matrix.h"
#include "core/review/stamping.h"
#include "core/select/selection.h"
#include "tests/support/check.h"
#include "tests/support/shelf.h"

#include <boost/algorithm/string/join.hpp>

using namespace kshelf;
using namespace kshelf::test;

namespace {

constexpr const char* ascendKernel = "__global__ __aicore__ void k(GM_ADDR x) {}\n";
constexpr const char* ascendIndex = "| implementation | state |\n|-|-|\n| `samples/a.asc` | validated |\n";

std::string verdictOf(const Shelf& shelf, std::size_t row = 0) {
    const Catalogue catalogue = shelf.catalogue();
    const Evidence& evidence = catalogue.samples.at(row).evidence;
    return std::string(stateName(evidence.state)) + ' ' + hashStateName(evidence.hash) + ": " + evidence.why +
           boost::join(evidence.cautions, "");
}

void restamp(const Shelf& shelf, const std::string& path) {
    shelf.write(path, planStamp(Snapshot(shelf.path()), path).value().after);
}

/// The facts and cautions of a kernel of 16-row tiles, under the given tests.
std::string coverageWith(const std::string& tests) {
    const Shelf shelf;
    shelf.copyDemo();
    const std::string sample = shelf.read(demo::softmax);
    shelf.write(
        demo::softmax,
        sample.substr(0, sample.find("\ndef ", sample.find("def row_softmax_kernel"))) +
            "\ndef launch(rows):\n    assert rows > 0\n    x = torch.zeros(rows, 512, dtype=torch.float32)\n    y = torch.empty_like(x)\n"
            "    row_softmax_kernel[None, 4](x, y)\n    return y\n" +
            tests);
    const Catalogue catalogue = shelf.catalogue();
    const CoverageRow row = coverageRows(catalogue.find(demo::softmax)->evidence).at(0);
    std::string text = boost::join(row.cautions, " ");
    for (const CoverageRow::Fact& fact : row.facts)
        text += ' ' + boost::join(fact.lines, " ");
    return text;
}

/// "state hash: why" of the softmax row, after a change to a copy of the demo.
std::string verdictAfter(const std::function<void(const Shelf&)>& change) {
    const Shelf shelf;
    shelf.copyDemo();
    change(shelf);
    return verdictOf(shelf, 2);
}

} // namespace

class EvidenceTest final : public QObject {
    Q_OBJECT

private slots:
    void staysValidatedWhileTheCodeIsTheSame() {
        CHECK_HAS(verdictAfter([](const Shelf&) {}), "validated match");
        CHECK_HAS(verdictAfter([](const Shelf& shelf) { shelf.append(demo::softmax, "\n\n  # a remark\n"); }),
                  "validated match");
        const std::string windows = verdictAfter(
            [](const Shelf& shelf) { shelf.write(demo::softmax, withLineEnds(shelf.read(demo::softmax), "\r\n")); });
        CHECK_HAS(windows, "validated match");
        CHECK_LACKS(windows, "disagree");
    }

    void isStaleWhenAnyCitedFileChanges() {
        CHECK_HAS(verdictAfter([](const Shelf& shelf) { shelf.append(demo::softmax, "x = 1\n"); }), "stale mismatch");
        const std::string golden =
            verdictAfter([](const Shelf& shelf) { shelf.append(demo::softmaxGolden, "x = 1\n"); });
        CHECK_HAS(golden, "stale mismatch");
        CHECK_HAS(golden, "row_softmax_golden.py has changed");
    }

    void isUnprovenWhenAnythingIsMissing() {
        CHECK_HAS(verdictAfter([](const Shelf& shelf) { shelf.remove(demo::softmax); }), "unproven unreadable");
        CHECK_HAS(verdictAfter([](const Shelf& shelf) { shelf.remove(demo::softmaxGolden); }), "unproven unreadable");
        CHECK_HAS(verdictAfter([](const Shelf& shelf) { shelf.edit(demo::softmaxGolden, "VALIDATED-CODE", "CODE"); }),
                  "unproven absent");
        CHECK_HAS(verdictAfter([](const Shelf& shelf) { shelf.edit(demo::softmax, "STATUS: VALIDATED", "Tried"); }),
                  "unproven match");
        CHECK_HAS(verdictAfter(
                      [](const Shelf& shelf) { shelf.edit(demo::index, "header, and a [golden]", "`a|b` [golden]"); }),
                  "unproven match");
        CHECK_HAS(verdictAfter([](const Shelf& shelf) {
                      shelf.edit(demo::index, "](samples/softmax/row_softmax_impl.py)", "] elsewhere");
                  }),
                  "cites no sample");
    }

    void aStampNeverRaisesWhatTheRowSays() {
        const auto saying = [](const std::string& state) {
            return verdictAfter([&](const Shelf& shelf) {
                shelf.edit(demo::index, "row_softmax_impl.py) | validated", "row_softmax_impl.py) | " + state);
            });
        };
        CHECK_HAS(saying("study"), "study match");
        CHECK_HAS(saying("failed"), "excluded match");
    }

    void aFileWithoutARowIsUnindexed() {
        const Shelf shelf;
        shelf.copyDemo();
        shelf.write("examples/samples/stray.py", shelf.read(demo::softmax));
        const Catalogue catalogue = shelf.catalogue();
        QCOMPARE(catalogue.samples.size(), 15U);
        QCOMPARE(catalogue.samples.back().evidence.state, State::Unindexed);
        CHECK_TEXT(catalogue.samples.back().dtypes, "fp32");
    }

    void otherEncodingsMatchWithAWarning() {
        for (const char* encoding : {"UTF-16", "GB18030"}) {
            const std::string verdict = verdictAfter([&](const Shelf& shelf) {
                shelf.write(demo::softmax,
                            encoded(shelf.read(demo::softmax) + "# 这是一条注释，不影响校验戳。\n", encoding));
            });
            CHECK_HAS(verdict, "validated match");
            CHECK_HAS(verdict, encoding);
            CHECK_HAS(verdict, "upstream's checker will disagree");
        }
    }

    void aRestampedGoldenIsACaution() {
        CHECK_HAS(verdictAfter([](const Shelf& shelf) {
                      shelf.edit(demo::softmaxGolden, "# VALIDATED-CODE",
                                 "# RE-STAMP BASIS (text): no run\n# VALIDATED-CODE");
                  }),
                  "row_softmax_golden.py was moved without a new run");
    }

    void isUnprovenWhenAStampedFileDoesNotParse() {
        const std::string verdict = verdictAfter([](const Shelf& shelf) {
            shelf.append(demo::softmax, "def broken(:\n");
            restamp(shelf, demo::softmax);
        });
        CHECK_HAS(verdict, "unproven match");
        CHECK_HAS(verdict, "does not parse");
    }

    void quotesTheWordsThatLeaveDoubt() {
        const std::string verdict = verdictAfter([](const Shelf& shelf) {
            shelf.edit(demo::softmax, "# VALIDATED-CODE", "#   Gate A FAILED, maxdiff 3.2.\n# VALIDATED-CODE");
        });
        CHECK_HAS(verdict, "unproven match");
        CHECK_HAS(verdict, "\"Gate A FAILED, maxdiff 3.2.\"");
    }

    void dependsOnWhatItImportsAtAnyDepth() {
        const Shelf shelf;
        shelf.copyDemo();
        const std::string folder = "examples/samples/softmax/";
        shelf.append(demo::softmax, "def later():\n    from tiling import ROWS\n");
        shelf.write(folder + "tiling.py", "import os\nfrom .sizes import ROWS\n");
        shelf.write(folder + "sizes/__init__.py", "ROWS = 8\n");
        restamp(shelf, demo::softmax);
        CHECK_HAS(verdictOf(shelf, 2),
                  "unproven absent: The index claims validation, but there is no stamp in tiling.py");
        restamp(shelf, folder + "tiling.py");
        restamp(shelf, folder + "sizes/__init__.py");
        CHECK_HAS(verdictOf(shelf, 2), "validated match");
        shelf.edit(folder + "sizes/__init__.py", "ROWS = 8", "ROWS = 9");
        CHECK_HAS(verdictOf(shelf, 2), "stale mismatch");
        shelf.remove(folder + "sizes/__init__.py");
        CHECK_HAS(verdictOf(shelf, 2), "sizes.py cannot be checked");
    }

    void aDeletedModuleThatTheKernelNeedsIsMissing() {
        const Shelf shelf;
        shelf.copyDemo();
        shelf.append(demo::softmax, "import einops\nfrom limits import ROWS\nTWICE = 2 * ROWS\n");
        shelf.write("examples/samples/softmax/limits.py", "ROWS = 8\n");
        restamp(shelf, demo::softmax);
        restamp(shelf, "examples/samples/softmax/limits.py");
        CHECK_HAS(verdictOf(shelf, 2), "validated match");
        shelf.remove("examples/samples/softmax/limits.py");
        CHECK_HAS(verdictOf(shelf, 2), "limits.py cannot be checked");
    }

    void aStateThatIsStruckOutIsNoClaim() {
        const Shelf shelf;
        shelf.copyDemo();
        shelf.edit(demo::index, "row_softmax_impl.py) | validated", "row_softmax_impl.py) | <del>validated</del>");
        CHECK_HAS(verdictOf(shelf, 2), "excluded");
    }

    void dependsOnAGoldenThatItsRowDoesNotLink() {
        const Shelf shelf;
        shelf.copyDemo();
        shelf.edit(demo::index, ", and a [golden](samples/softmax/row_softmax_golden.py)", "");
        CHECK_HAS(verdictOf(shelf, 2), "validated match");
        shelf.append(demo::softmaxGolden, "x = 1\n");
        CHECK_HAS(verdictOf(shelf, 2), "stale mismatch");
        shelf.remove(demo::softmaxGolden);
        CHECK_HAS(verdictOf(shelf, 2), "unproven unreadable");
    }

    void saysWhatTheTestsLaunchAndWhetherTheyCanFail() {
        CHECK_HAS(coverageWith(""), "This file has no test of this kernel.");
        const std::string whole = coverageWith("def test_a():\n    assert launch(64).sum() == 64\n");
        for (const char* words : {"test_a can fail", "64×512 fp32; cores: 4", "No tested shape has a tail."})
            CHECK_HAS(whole, words);
        CHECK_HAS(coverageWith("def test_a():\n    launch(65)\n"), "A tested shape has a tail.");
        CHECK_HAS(coverageWith("def test_a(rows):\n    launch(rows)\n"), "It is unknown whether");
        CHECK_HAS(
            coverageWith("def same(y):\n    torch.testing.assert_close(y, y)\ndef test_a():\n    same(launch(64))\n"),
            "test_a can fail");
        for (const char* body :
             {"assert torch.npu.is_available()\n    launch(64)\n    launch(32)", "torch.allclose(launch(64), 0)",
              "launch(64)\n    assert True", "assert launch(64).shape == (64, 512)",
              "y = launch(64)\n    return\n    assert y.sum() == 64",
              "try:\n        assert launch(64)\n    except Exception:\n        pass"})
            CHECK_HAS(coverageWith(std::string("def test_a():\n    ") + body + '\n'), "None of its tests can fail");
    }

    void theMatrixCountsWhatTheListShows() {
        const Shelf shelf;
        shelf.copyDemo();
        shelf.edit(demo::statistics, "row_sum_kernel and row_max_kernel agree", "It agrees");
        shelf.append(demo::softmax, "x = 1\n");
        const Catalogue catalogue = shelf.catalogue();
        int unproven = 0;
        for (const EvidenceMatrix::Row& row : evidenceMatrix(catalogue).rows) {
            for (const MatrixCell& cell : row.cells) {
                unproven += cell.count(State::Unproven);
                for (const State state : allStates)
                    QCOMPARE(cell.count(state),
                             std::ssize(select(catalogue, Query(cell.query + " state:" + stateName(state)))));
            }
        }
        QCOMPARE(unproven, 1);
    }

    void anAscendStampCoversDirectivesAndHeaders() {
        const Shelf shelf;
        const auto write = [&](const std::string& directives) {
            shelf.write("examples/samples/a.asc",
                        "// STATUS: VALIDATED on a5 (2031-01-02). PASS.\n" + directives + ascendKernel);
        };
        shelf.write(demo::index, ascendIndex);
        shelf.write("examples/samples/sizes.h", "#define WIDTH 8\n");
        write("#include \"sizes.h\"\n#define DEPTH 2\n");
        restamp(shelf, "examples/samples/a.asc");
        CHECK_HAS(verdictOf(shelf), "unproven absent: The index claims validation, but there is no stamp in sizes.h");
        restamp(shelf, "examples/samples/sizes.h");
        shelf.edit("examples/samples/a.asc", "DEPTH 2", "DEPTH 2 // a remark\n/* another */");
        CHECK_HAS(verdictOf(shelf), "validated match");
        shelf.edit("examples/samples/sizes.h", "WIDTH 8", "WIDTH 9");
        CHECK_HAS(verdictOf(shelf), "stale mismatch");
        restamp(shelf, "examples/samples/sizes.h");
        shelf.edit("examples/samples/a.asc", "DEPTH 2", "DEPTH 3");
        CHECK_HAS(verdictOf(shelf), "stale mismatch");
    }

    void anOlderAscendStampSaysWhatItCannotShow() {
        const Shelf shelf;
        shelf.write(demo::index, ascendIndex);
        const std::string stored =
            readText(KSHELF_SOURCE_DIR "/tests/fixtures/formats/ascend-stamp-v1.txt", "").value().text;
        shelf.write("examples/samples/a.asc", stored);
        CHECK_HAS(verdictOf(shelf), "validated match");
        CHECK_HAS(verdictOf(shelf), "It cannot show that an #include is unchanged");
        shelf.append("examples/samples/a.asc", "#define DEPTH 3\n");
        CHECK_HAS(verdictOf(shelf), "unproven match");
        CHECK_HAS(verdictOf(shelf), "skips preprocessor lines");
        restamp(shelf, "examples/samples/a.asc");
        CHECK_HAS(verdictOf(shelf), "validated match");
        CHECK_LACKS(verdictOf(shelf), "older kind");
    }

    void aKernelThatTheRecordLeavesOutIsUnprovenInEveryView() {
        const Shelf shelf;
        shelf.copyDemo();
        const Catalogue catalogue = shelf.catalogue();
        const Sample& sample = *catalogue.find(demo::statistics);
        QCOMPARE(standingOf(sample.evidence, sample.kernels.at(0)).state, State::Validated);
        QCOMPARE(standingOf(sample.evidence, sample.kernels.at(2)).state, State::Unproven);
        const auto matches = select(catalogue, Query("state:unproven"));
        QCOMPARE(matches.size(), 1U);
        CHECK_TEXT(matches.front().notes(), "row_mean_kernel, in a validated file");
        CHECK_TEXT(summarise(catalogue),
                   "14 of 14 samples: 7 validated, 7 study; unproven kernels in validated samples: 1");
    }
};

QTEST_GUILESS_MAIN(EvidenceTest)
#include "evidence_test.moc"
