#include "core/evidence/evidence.h"
#include "core/kb/claims.h"
#include "tests/support/check.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <random>

using namespace kshelf;
using namespace kshelf::test;

namespace {

const std::string status = "STATUS: VALIDATED on Ascend a5 NPU (2031-01-02)";

/// Model-labelled wordings that leave a record a pass.
const Strings passing{
    "Gate A PASS, maxdiff = 2e-6.",
    "max_abs_diff = 0.0 (bit-exact vs golden); PASS.",
    "All 12 cases passed, 0 failed.",
    "12/12 shapes match the torch reference within tolerance.",
    "bf16 maxdiff 0.25 (atol 0.5).",
    "maxdiff 1e-6 on fp32, 2e-3 on bf16, 41.5 us per launch.",
    "The output agrees with numpy to 4e-07 maximum absolute error.",
    "Gate A failed before the fix (maxdiff 7); now maxdiff 0.",
    "The first version was off by a row, fixed by the barrier.",
    "KEY FIX: the bias tile was read too early, so the sums were wrong (maxdiff~9).",
    "KEY FIX: an earlier version failed with maxdiff 4.",
    "It matches the CPU reference, validated only on a5.",
    "The host packs the lanes (`strided_copy` did not, maxdiff 6).",
    "DIAG: the output differs from the plain product, proving that the bias was applied.",
    "RE-STAMP BASIS (a comment): it was not re-run. Re-run on your target before use.",
    "FINDING: triple buffering exhausts UB, and pl has no gather op.",
    "NOT A DELIVERY SHAPE: the driver pads the input on the host.",
    "The loop zigzags over the tile, which is prefetched and then stores the result.",
    "A clarifying comment, reviewed by Wei.",
    "Vector utilisation 0.9, 41 us per launch.",
    "精度验证通过，最大误差 1e-6。",
    "与标杆逐位一致。",
    "修复前精度失败；修复后全部用例通过。",
};

/// Model-labelled wordings that withdraw a record, or leave doubt.
const Strings withdrawing{
    "Gate A FAILED, maxdiff 3.2.",
    "Not run yet.",
    "Gate A maxdiff=3.2.",
    "maxdiff = 0.02 (tol 1e-3).",
    "maxdiff = nan.",
    "maxdiff > 1e-3.",
    "max_abs_diff = ???",
    "Gate A: N/A.",
    "Gate A: not_run.",
    "Gate A ❌",
    "Gate A PASS?",
    "~~PASS~~",
    "11/12 cases passed.",
    "0 passed.",
    "3 passed, 1 xfailed.",
    "97% of the elements match.",
    "Withdrawn.",
    "RETRACTED: see the tracker.",
    "TODO",
    "Do not use.",
    "Superseded by a newer sample.",
    "Numbers below are placeholders.",
    "Run Gate A on the board.",
    "Tails are left to test.",
    "Should pass once the driver lands.",
    "Expected maxdiff = 1e-6.",
    "Gate A almost passed.",
    "The result was copied from the softmax sample.",
    "Checked on the CPU only.",
    "Waiting for a board.",
    "It hangs on 32 cores.",
    "The kernel gives garbage.",
    "Produces wrong values on the last tile.",
    "The tail tile is broken.",
    "The cube path was never tested.",
    "Gate A: cube hung.",
    "Regressed on 2031-03-04.",
    "The output differs from the golden.",
    "Needs a re-run.",
    "Blocked.",
    "Gate A: 0/12.",
    "2 of 3 shapes pass.",
    "Compiles only.",
    "Tail tiles give wrong results.",
    "Double buffering corrupts the output.",
    "The previous version passed, not this one.",
    "The figures are from an earlier version.",
    "Uses double buffering (abandoned).",
    "Numbers for the cube path were invented.",
    "Failed before the fix, and still fails.",
    "Not run until the driver fix is released.",
    "Gate A FAILED, maxdiff 3.2; fixed in a branch.",
    "Gate A FAILED, maxdiff 3.2 (needs the pre-fix compiler).",
    "Gate A FAILED before the fix, which is not merged.",
    "KEY FIX: pl.load is wrong and the test FAILED, maxdiff 3.2.",
    "maxdiff: 1e-6 on fp32, 3.2 on tails.",
    "maxdiff 0.0 (fp32), 3.2 (bf16).",
    "maxdiff 1e-6 -> 3.2.",
    "KEY FIX: none found.",
    "KEY FIX: a barrier on the tile, but Gate A is still red.",
    "RE-STAMP BASIS (a rewrite): Gate A went red.",
    "STATUS: FAILED",
    "STATUS: VALIDATED: pending",
    "尚未运行。",
    "精度不通过。",
    "结果作废。",
    "待验证。",
    "已撤回。",
    "误差 3.2。",
    "计划下周上板。",
    "向量路径未测试。",
    "修复前失败，修复后仍失败。",
};

std::string commented(const Strings& lines) {
    return "# " + boost::replace_all_copy(boost::join(lines, "\n"), "\n", "\n# ") + '\n';
}

/// The doubts about a header; empty for a pass.
std::string doubtsIn(const Strings& lines) {
    Strings reasons;
    for (const Doubt& doubt : readRecord(readHeader(commented(lines)), "a.py", {"k"}).doubts)
        reasons.push_back(doubt.reason);
    return boost::join(reasons, "; ");
}

/// The coverage of `sum_k` and `cumsum_k`.
Strings coverageUnder(const std::string& words) {
    const std::string code =
        "import pypto_pro.language as pl\n@pl.jit\ndef sum_k(x: int): pass\n@pl.jit\ndef cumsum_k(x: int): pass\n";
    Strings coverage;
    const auto file = std::make_shared<const SourceFile>("a.py", DecodedText{commented({status, words}) + code});
    for (const KernelEvidence& kernel : evidenceWithoutRow(file).kernels)
        coverage.emplace_back(coverageName(kernel.coverage));
    return coverage;
}

Reported reportedIn(const std::string& words) {
    return readRecord(readHeader(commented({status, words})), "a.py", {"k"}).reported;
}

} // namespace

class RecordTest final : public QObject {
    Q_OBJECT

private slots:
    void understandsPassesAndRemarks() {
        Strings doubts;
        for (const std::string& words : passing) {
            for (const char* indent : {"", "  "})
                appendOnce(doubts, doubtsIn({status + '.', indent + words}));
        }
        QVERIFY2(doubts == Strings{""}, boost::join(doubts, "\n").c_str());
    }

    void doubtsEverythingElseWhereverItStands() {
        Strings passed;
        for (const std::string& words : withdrawing) {
            for (const Strings& lines :
                 {Strings{fmt::format("{} — {}", status, words)}, Strings{status + '.', "  " + words},
                  Strings{words, status}, Strings{status, passing[0], "FINDING: it is memory-bound.", words}}) {
                if (doubtsIn(lines).empty())
                    appendOnce(passed, words);
            }
        }
        CHECK_TEXT(passed, "");
    }

    void noAddedTextRaisesARecord() {
        std::mt19937 random(11);
        const auto pick = [&](const Strings& list) { return list[random() % list.size()]; };
        for (int round = 0; round < 1500; ++round) {
            const std::string doubted = pick(withdrawing);
            Strings lines{status + '.', doubted};
            for (auto count = 1 + random() % 4; count > 0; --count) {
                const std::string added = pick(random() % 4 == 0 ? withdrawing : passing);
                const auto at = lines.begin() + static_cast<std::ptrdiff_t>(random() % lines.size());
                if (random() % 3 == 0)
                    *at += ". " + added;
                else
                    lines.insert(at + static_cast<std::ptrdiff_t>(random() % 2),
                                 (random() % 2 == 0 ? "  " : "") + added);
            }
            QVERIFY2(!doubtsIn(lines).empty(), commented(lines).c_str());
        }
    }

    void noAddedTextRaisesACell() {
        const Strings cells{
            "validated",    "validated skeleton",    "validated for fp32", "almost validated", "validated?",
            "未 validated", "validated (withdrawn)", "validated soon",     "conceptual only",  "failed"};
        const Strings words{"validated", "skeleton", "✅",    "a5", "on", "2031-01-02", "for", "fp32",
                            "PASS",      "not",      "only", "(",  ")",  ";",          "已"};
        std::mt19937 random(11);
        for (int round = 0; round < 1500; ++round) {
            std::string cell = cells[random() % cells.size()];
            for (int step = 0; step < 4; ++step) {
                const std::string& word = words[random() % words.size()];
                const std::string longer =
                    boost::join(random() % 2 == 0 ? Strings{cell, word} : Strings{word, cell}, " ");
                QVERIFY2(claimOfCell(longer) >= claimOfCell(cell), longer.c_str());
                QVERIFY2(levelOfCell(longer) >= levelOfCell(cell) || !boost::contains(cell, "validated"),
                         longer.c_str());
                cell = longer;
            }
        }
    }

    void tellsAnAccuracyResultFromATiming() {
        for (const char* words :
             {"maxdiff 1e-6.", "3 passed in 2.1s.", "Gate A passes.", "It matches torch.", "精度通过。"})
            QVERIFY2(reportedIn(words) == Reported::Accuracy, words);
        QCOMPARE(reportedIn("Memory-bound, read 2.1 TB/s."), Reported::Run);
        for (const char* words : {"Gate A.", "The table is passed in.", "It takes two memory passes.", "tol 1e-3."})
            QVERIFY2(reportedIn(words) == Reported::Nothing, words);
    }

    void aKernelIsCoveredByAResultAndNeverByAMention() {
        for (const char* words :
             {"sum and cumsum_k agree with the golden.", "sum maxdiff=0\ncumsum maxdiff=1e-6", "Both kernels PASS.",
              "All 2 kernels are bit-exact.", "Gate A PASS for sum_k and cumsum_k.", "全部算子精度通过。"})
            CHECK_TEXT(words + boost::join(coverageUnder(words), " "), words + std::string("named named"));
        for (const char* words :
             {"sum agrees. Also contains cumsum_k (see cumsum.py).", "sum_k maxdiff=0 vs torch.cumsum.",
              "sum_k is bit-exact; cumsum_k is a helper.", "sum_k PASS. cumsum_k is built on the validated sum.",
              "sum_k PASS. cumsum_k uses a tile that matches the row width.",
              "sum_k PASS, modelled on cumsum_k, maxdiff 0."})
            CHECK_TEXT(words + boost::join(coverageUnder(words), " "), words + std::string("named left-out"));
        for (const char* words : {"Gate A PASS.", "Both outputs were bit-exact.", "All 3 kernels PASS.",
                                  "All kernels match the same layout.", "Holds sum_k and cumsum_k. PASS."})
            CHECK_TEXT(words + boost::join(coverageUnder(words), " "), words + std::string("left-out left-out"));
        CHECK_TEXT(coverageUnder("sum_k agrees; cumsum_k was not run."), "no-record | no-record");
    }
};

QTEST_GUILESS_MAIN(RecordTest)
#include "record_test.moc"
