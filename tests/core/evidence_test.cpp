#include "tests/support/check.h"
#include "tests/support/shelf.h"

#include <boost/algorithm/string/join.hpp>

using namespace kshelf;
using namespace kshelf::test;

namespace {

/// "state hash: why" of the softmax row, after a change to a copy of the demo.
std::string verdictAfter(const std::function<void(const Shelf&)>& change) {
    const Shelf shelf;
    shelf.copyDemo();
    change(shelf);
    const Catalogue catalogue = shelf.catalogue();
    const Evidence& evidence = catalogue.samples.at(2).evidence;
    return std::string(stateName(evidence.state)) + ' ' + hashStateName(evidence.hash) + ": " + evidence.why +
           boost::join(evidence.cautions, "");
}

Strings coverageUnder(const std::string& record) {
    const std::string code =
        "import pypto_pro.language as pl\n@pl.jit\ndef sum_k(x: int): pass\n@pl.jit\ndef cumsum_k(x: int): pass\n";
    const SourceFile file("a.py", DecodedText{"# STATUS: VALIDATED a5. " + record + '\n' + code});
    Strings coverage;
    for (const Kernel* kernel : file.code()->kernels())
        coverage.emplace_back(coverageName(coverageOf(file, *kernel)));
    return coverage;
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
            const std::string verdict = verdictAfter(
                [&](const Shelf& shelf) { shelf.write(demo::softmax, encoded(shelf.read(demo::softmax), encoding)); });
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

    void aRecordCoversOnlyTheKernelsItNames() {
        CHECK_TEXT(coverageUnder("sum and cumsum_k agree with the golden."), "named | named");
        CHECK_TEXT(coverageUnder("cumsum agrees."), "left-out | named");
        CHECK_TEXT(coverageUnder("sum agrees. Also contains cumsum_k (see cumsum.py)."), "named | left-out");
        CHECK_TEXT(coverageUnder("sum_k agrees; cumsum_k was not run."), "named | left-out");

        const Shelf shelf;
        shelf.copyDemo();
        const Catalogue catalogue = shelf.catalogue();
        const Sample& sample = *catalogue.find(demo::statistics);
        QCOMPARE(standingOf(sample.evidence, sample.kernels.at(0)).state, State::Validated);
        QCOMPARE(standingOf(sample.evidence, sample.kernels.at(2)).state, State::Unproven);
    }
};

QTEST_GUILESS_MAIN(EvidenceTest)
#include "evidence_test.moc"
