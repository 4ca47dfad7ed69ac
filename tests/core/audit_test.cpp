#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/regex.h"
#include "core/deliver/audit/audit.h"
#include "tests/support/check.h"
#include "tests/support/process.h"
#include "tests/support/shelf.h"

#include <QTest>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <random>

using namespace kshelf;
using namespace kshelf::test;

namespace {

const std::string head = "import functools, logging, math, torch, torch_npu\n"
                         "import pypto_pro.language as pl\n"
                         "@pl.jit\n"
                         "def op_kernel(x: pl.Tensor[[8], pl.DT_FP16], y: pl.Ptr[pl.DT_FP16]):\n"
                         "    pl.printf('%d', x[0].to(1) * 2)\n";
const std::string opening = "def op_wrapper(x):\n    y = torch.empty(x.shape, dtype=x.dtype, device=x.device)\n";
const std::string legal = head + opening + "    op_kernel(x, y)\n    return y\n";

struct Case {
    std::string name;
    std::string expected;
    std::string code;
};

std::vector<Case> cases() {
    const std::string text = readText(KSHELF_SOURCE_DIR "/tests/fixtures/audit/wrappers.txt", "cases").value().text;
    std::vector<Case> found;
    for (const Strings& match : Regex(R"((?ms)^== ([^:\n]+): ?([^\n]*)\n(.*?)(?=^== |\z))").all(text)) {
        const std::string& body = match[3];
        found.push_back(
            {match[1], match[2],
             boost::join(Strings{body.starts_with("import") ? "" : head, body.starts_with(' ') ? opening : "", body},
                         "")});
    }
    return found;
}

Findings findingsIn(const std::string& code, Profile profile = Profile::Strict) {
    return findingsOf(auditWrappers(code, "a.py", profile).value().outcomes);
}

std::string rulesIn(const Findings& findings) {
    Strings rules;
    for (const Finding& finding : findings)
        rules.push_back(finding.rule);
    return boost::join(rules, " ");
}

} // namespace

class AuditTest final : public QObject {
    Q_OBJECT

private slots:
    /// A rule's name with `?` stands for a finding that is only a warning.
    void aWrapperIsComparedWithItsKernel() {
        const std::string kernel =
            "import torch\nimport pypto_pro.language as pl\nROWS = pl.Tensor[[pl.DYNAMIC, 64], pl.DT_FP16]\n@pl.jit\n"
            "def op_kernel(x: ROWS, w: pl.Tensor[[64], pl.DT_FP32], y: ROWS):\n"
            "    t = pl.make_tile(pl.TileType(shape=[8, 64], dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Vec), addr=0)\n"
            "    pl.load(t, x, [0, 0])\n    pl.printf('%f', w[0])\n    pl.store(y, t, [0, 0])\n"
            "def op_wrapper(x, w):\n";
        const std::string text =
            readText(KSHELF_SOURCE_DIR "/tests/fixtures/audit/agreement.txt", "cases").value().text;
        const auto matches = Regex(R"((?ms)^== ([^:\n]+): ?([^\n]*)\n(.*?)(?=^== |\z))").all(text);
        QVERIFY(matches.size() > 20);
        Strings wrong;
        for (const Strings& match : matches) {
            Strings rules;
            for (const Finding& finding : findingsIn(kernel + match[3]))
                rules.push_back(finding.rule + (finding.severity == Severity::Warning ? "?" : ""));
            if (boost::join(rules, " ") != match[2])
                wrong.push_back(match[1] + ": " + boost::join(rules, " "));
        }
        CHECK_TEXT(boost::join(wrong, "\n"), "");
    }

    void aTodoIsOpenUntilItsValueIsThere() {
        const auto todosIn = [](const std::string& code, const char* path = "custom/op/a.py") {
            Findings found = auditSource(std::make_shared<const SourceFile>(path, decode(code, path)), {});
            std::erase_if(found, [](const Finding& finding) { return finding.rule != "open-todo"; });
            return messagesOf(found);
        };
        const std::string raises = "raise NotImplementedError('TODO in f: the size')\n";
        const std::string guard = "    if n is ...:\n        " + raises;
        const std::string helper = "def _todo(what):\n    raise NotImplementedError(f'TODO: {what}')\n";
        CHECK_TEXT(todosIn("def f():\n    " + raises), "custom/op/a.py:2: still a TODO: the size");
        CHECK_TEXT(todosIn("def f():\n    n = ...\n" + guard), "custom/op/a.py:2: still a TODO: the size");
        CHECK_TEXT(todosIn(helper + "def f():\n    return _todo('a'), _todo('b')\n"),
                   "custom/op/a.py:4: still a TODO: a | custom/op/a.py:4: still a TODO: b");
        CHECK_TEXT(
            todosIn("int main() {\n    int n = verify::todo<int>(\"n\"); // verify::todo<int>(\"m\")\n}\n", "a.asc"),
            "a.asc:2: still a TODO: n");
        for (const std::string& closed :
             {"def f():\n    return 1\n    " + raises, "def f():\n    n = 8  # TODO: the size.\n" + guard,
              "def f():\n    n = ...\n    n = 8\n" + guard, "def f(x):\n    if x:\n        " + raises, helper,
              std::string("def f():\n    raise NotImplementedError('abstract')\n")})
            CHECK_TEXT(todosIn(closed), "");
    }

    void aSyntaxErrorCostsOnlyWhatDependsOnIt() {
        const auto rulesFor = [](const std::string& code) {
            return rulesIn(findingsOf(auditWrappers(code, "custom/op/test_op.py").value().outcomes));
        };
        const std::string twice = opening + "    op_kernel(x, y)\n    op_kernel(x, y)\n    return y\n";
        CHECK_TEXT(rulesFor(head + twice + "def other():\n    z =\n"), "launch-count");
        CHECK_TEXT(rulesFor(head + "    z =\n" + twice), "launch-count");
        CHECK_TEXT(rulesFor(head + opening + "    op_kernel(x, y\n    return y\n"), "");
        CHECK_TEXT(rulesFor(head + opening + "=======\n    op_kernel(x, y)\n    return y\n"), "");
        CHECK_TEXT(rulesFor(head + "def go(x, y):\n    op_kernel(x y)\n" + opening + "    go(x, y)\n    return y\n"),
                   "");
        CHECK_TEXT(rulesFor("import pypto_pro.language as pl\n@pl.jit\ndef op_kernel(x:\n    pass\n"), "");
    }

    void judgesWrappers_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("expected");
        for (const Case& each : cases())
            QTest::newRow(each.name.c_str()) << shown(each.code) << shown(each.expected);
    }

    void judgesWrappers() {
        QFETCH(QString, code);
        QFETCH(QString, expected);
        const Profile profile =
            boost::contains(QTest::currentDataTag(), "[relaxed]") ? Profile::Relaxed : Profile::Strict;
        const auto audit = auditWrappers(code.toStdString(), "a.py", profile);
        CHECK_OK(audit);
        const Findings findings = findingsOf(audit->outcomes);
        QVERIFY2(shown(rulesIn(findings)) == expected,
                 qPrintable(shown(rulesIn(findings)) + ": " + shown(messagesOf(findings))));
        // A legal case must have been looked at, not overlooked.
        QVERIFY(!findings.empty() || std::ranges::any_of(audit->outcomes, [](const Outcome& outcome) {
            return outcome.rule.name == "launch-form" && outcome.verdict() == Verdict::Ok;
        }));
    }

    void everyRuleHasACaseThatFiresIt() {
        for (const Rule& rule : wrapperRules())
            QVERIFY2(std::ranges::any_of(cases(),
                                         [&](const Case& each) { return boost::contains(each.expected, rule.name); }),
                     rule.name.c_str());
    }

    void givesThePlaceTheChainAndTheReplacement() {
        const Findings findings = findingsIn(head + "def _pad(t): 尾 = torch.nn.functional.pad(t, (0, 1)); return 尾\n"
                                                    "def _prepare(t): return _pad(t)\n"
                                                    "def op_wrapper(x, y): op_kernel(_prepare(x), y)\n");
        QCOMPARE(findings.size(), 1U);
        CHECK_HAS(findings[0].message, "op_wrapper → _prepare → _pad");
        CHECK_HAS(findings[0].remedy, "pl.set_validshape");
        QCOMPARE(findings[0].line, 6);
        QCOMPARE(findings[0].column, 18);
    }

    void blamesTheReturnThatSkips() {
        const Findings findings =
            findingsIn(head + "def run(x, y):\n    if x.ndim:\n        return\n    op_kernel(x, y)\n"
                              "def op_wrapper(x, y):\n    run(x, y)\n    return y\n");
        QCOMPARE(findings.size(), 1U);
        QCOMPARE(findings[0].line, 8);
    }

    void noWrapperIsNoPass() {
        const auto audit = auditWrappers(head, "a.py");
        QVERIFY(audit->lacksWrapper);
        for (const Outcome& outcome : audit->outcomes)
            QCOMPARE(outcome.verdict(), outcome.rule.name == "inherited-claim" ? Verdict::Ok : Verdict::Skip);
        CHECK_TEXT(rulesIn(findingsOf(auditWrappers(head, "custom/op/test_op.py")->outcomes)), "launch-count");
    }

    void boundsItsWork() {
        std::string doubling = head + "def f0(n): return n\n";
        std::string chain = doubling;
        for (int level = 1; level <= 400; ++level) {
            const std::string start = "def f" + std::to_string(level) + "(n): return ";
            const std::string inner = "f" + std::to_string(level - 1) + "(n)";
            doubling.append(level <= 40 ? fmt::format("{0}{1}+{1}\n", start, inner) : "");
            chain.append(start).append(inner).append("\n");
        }
        for (const std::string& code : {doubling + "def op_wrapper(x, y): op_kernel[f40(1)](x, y)\n",
                                        chain + "def op_wrapper(x, y): op_kernel[f400(1)](x, y)\n"})
            CHECK_HAS(messagesOf(findingsIn(code)), "work limit");
        CHECK_TEXT(rulesIn(findingsIn(head + "A = B\nB = A\ndef op_wrapper(x, y):\n    l = [A]\n    l.append(l)\n"
                                             "    op_kernel(x, y)\n    return l\n")),
                   "");
    }

    void survivesShuffledCode() {
        std::mt19937 random(6);
        const Regex word(R"(\b[a-z_]+\b)");
        int parsed = 0;
        for (const Case& each : cases()) {
            const auto words = word.all(each.code);
            for (int round = 0; round < 4; ++round) {
                std::string code = each.code;
                const std::string& old = words[random() % words.size()][0];
                code.replace(code.rfind(old), old.size(), words[random() % words.size()][0]);
                parsed += auditWrappers(code, "a.py") ? 1 : 0;
            }
        }
        QVERIFY(parsed > 100);
    }

    void reportsEachSyntaxErrorAndGoesOn() {
        const Shelf shelf;
        shelf.write("a.py", head + "    pl.expp(x, x)\ndef other():\n    z =\nw = = 1\n");
        for (const char* command : {"audit", "show"}) {
            const Run run = kshelfIn(shelf.path(), {command, "a.py"});
            QCOMPARE(run.exit, 2);
            CHECK_HAS(run.out, "unknown-operation");
            CHECK_HAS(run.err, "a.py:8: syntax error");
            CHECK_HAS(run.out + run.err, "syntax error in `w = = 1`");
        }
    }

    void auditsAWorkspace() {
        const Shelf shelf;
        shelf.write("custom/op/test_op.py", withLineEnds(legal, "\r\n"));
        shelf.write("tools/web.py", "def log_wrapper(f): return print(f)\n");
        shelf.write(".venv/bad.py", head + opening);
        shelf.copyDemo("kb");
        Run run = kshelfIn(shelf.path(), {"audit", "."});
        QCOMPARE(run.exit, 0);
        CHECK_HAS(run.err, "Audited the wrapper `op_wrapper`");
        CHECK_HAS(run.err, "kb is a knowledge base");

        shelf.write("custom/算 子/test_b.py",
                    encoded(head + opening + "    op_kernel(x.T, y)\n    return y\n", "UTF-16"));
        shelf.write("custom/c/test_c.py", "def (");
        run = kshelfIn(shelf.path(), {"audit", "custom", "--format", "json"});
        QCOMPARE(run.exit, 1);
        const Json findings = run.json().at("findings");
        QCOMPARE(findings.size(), 2U);
        CHECK_TEXT(stringOf(findings[0], "rule"), "unreadable-source");
        CHECK_TEXT(stringOf(findings[1], "path"), "custom/算 子/test_b.py");
        CHECK_HAS(kshelfIn(shelf.path(), {"audit", "custom", "--format", "sarif"}).out, "host-layout");
    }

    void refusesWrongCalls() {
        const Shelf shelf;
        shelf.write("a.py", head);
        QCOMPARE(kshelfIn(shelf.path(), {"audit", "a.py", "--profile", "lax"}).exit, 2);
        const Run missing = kshelfIn(shelf.path(), {"audit", "a.py", "gone.py"});
        QCOMPARE(missing.exit, 2);
        CHECK_HAS(missing.err, "gone.py");
        CHECK_HAS(missing.err, "a.py: no wrapper was found");
    }
};

QTEST_GUILESS_MAIN(AuditTest)
#include "audit_test.moc"
