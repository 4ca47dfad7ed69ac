#include "core/base/files.h"
#include "core/checks/integrity/rules.h"
#include "core/kb/locate.h"
#include "core/kb/stamp.h"
#include "core/review/check.h"
#include "core/review/rule_catalogue.h"
#include "tests/support/check.h"
#include "tests/support/repository.h"

#include <QFile>
#include <QScopeGuard>

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

using namespace kshelf;
using namespace kshelf::test;

namespace {

std::string kb(const std::string& relative = {}) {
    return Repository::kb(relative);
}

Outcomes checked(const Repository& repository, const Strings& rules = {}) {
    return checkKnowledgeBase(Snapshot(repository.path(kb())), {.rules = rules}).value();
}

/// The kernel rules about operations that the demo does not use.
const std::string unusedByDemo =
    "scale-address | mrgsort2-order | inert-event-ids | mix-barrier | event-across-barrier | "
    "cast-mask-width | short-unalign";

Strings namesWith(const Outcomes& outcomes, Verdict verdict) {
    Strings names;
    for (const Outcome& outcome : outcomes) {
        if (outcome.verdict() == verdict)
            names.push_back(outcome.rule.name);
    }
    return names;
}

using Defect = std::function<void(const Repository&)>;

Defect appending(const std::string& path, const std::string& text) {
    return [=](const Repository& repository) { repository.append(path, text); };
}

Defect editing(const std::string& path, const std::string& from, const std::string& to) {
    return [=](const Repository& repository) { repository.edit(kb(path), from, to); };
}

Defect linking(const std::string& name) {
    return [=](const Repository& repository) {
        repository.write(kb(name), "# Notes\n");
        repository.append(kb("README.md"), "\n[notes](" + name + ")\n");
    };
}

void dropAssertions(const Repository& repository) {
    std::string text = repository.read(kb(demo::softmax));
    const std::string stamp = recordedHash(text);
    text = text.substr(0, text.find("\ndef test")) + "\ndef test_prints():\n    print('assert')  # assert\n";
    repository.write(kb(demo::softmax), text);
    repository.edit(kb(demo::softmax), stamp, codeHash(text));
}

/// Each is one defect, and the one rule that it must turn red.
std::vector<std::pair<std::string, Defect>> defects() {
    const std::string study = kb("examples/samples/indexing/table_gather_impl.py");
    const std::string page = kb("constraints/vec.md");
    const std::string skill = "cannbot-skills/ops/pypto-pro-op-plan/SKILL.md";
    const std::string report = "docs/pypto-pro-dsl-limitations.md";
    const std::string map = "topology-map.json";
    return {
        {"broken-link", appending(page, "\n[gone](gone.md)\n")},
        {"unreachable-file", [](const Repository& it) { it.write(kb("references/lost.md"), "# Lost\n"); }},
        {"topology-map", editing(map, "\"note\": \"An output", "\"remark\": \"An output")},
        {"topology-map", editing(map, "\"patterns\": []", "\"patterns\": [\"patterns/gone.md\"]")},
        {"topology-map", editing(map, "\"patterns\": []", "\"patterns\": [\"constraints/vec.md\"]")},
        {"topology-map", editing(map, "\"patterns\": []", "\"patterns\": [\"/patterns/a.md\"]")},
        {"topology-map", editing(map, "\"applies_to\"", "\"for\"")},
        {"topology-map", editing(map, "{", "{,")},
        {"contract", editing(map, "\"contract_version\": 3", "\"contract_version\": 2")},
        {"contract", editing(map, "\"consumer\"", "\"reader\"")},
        {"contract", editing(map, "\"tail_blocks\",", "")},
        {"contract", [](const Repository& it) { it.write(kb("CONTRACT.md"), "# Contract\n\nFor fp32.\n"); }},
        {"transient-filename", linking("references/notes-final.md")},
        {"transient-filename", linking("references/Notes_V12.md")},
        {"transient-filename", linking("references/20260101.md")},
        {"absolute-path", appending(page, "\nLook in `/home/someone`.\n")},
        {"absolute-path", appending(page, "\n/tmp/x kb-integrity: allow-path ()\n")},
        {"destructive-sample", appending(study, "# rm  -rf build\n")},
        {"unscoped-claim", editing(demo::softmax, "SAMPLE PROVENANCE", "Sample provenance")},
        {"missing-record", editing(demo::softmax, "STATUS: VALIDATED", "STATUS: DRAFT")},
        {"missing-record",
         appending(
             kb(demo::index),
             "\n| technique | dtype | implementation | state | evidence |\n|-|-|-|-|-|\n| x | fp32 | | validated | y |\n")},
        {"missing-record", editing(demo::softmax, "large logits.", "large logits. Not run yet.")},
        {"stale-stamp", appending(kb(demo::softmax), "EDITED = 1\n")},
        {"stale-stamp", editing(demo::softmaxGolden, "VALIDATED-CODE-SHA256", "OLD")},
        {"pattern-evidence",
         [](const Repository& it) { it.write(kb("patterns/row-reduce-broadcast.md"), "# Rows\n"); }},
        {"pattern-evidence", editing("patterns/pattern-index.md", "[row-reduce-broadcast.md](row-reduce-broadcast.md)",
                                     "row-reduce-broadcast.md")},
        {"unroutable-page", linking("constraints/spare.md")},
        {"skill-path", appending(skill, "cd /workspace/x\n")},
        {"tool-path", appending("tools/probe.py", "OUT = '/dev/shm/x'\n")},
        {"cross-package-link", appending(skill, "[deep](../../pypto-pro-op-kb/ROUTER.md)\n")},
        {"report-drift", [=](const Repository& it) { it.edit(report, "Masks are lost", "Masks are kept"); }},
        {"artifact-citation", appending(page, "\nSee `tools/{probe,gone}.py`.\n")},
        {"artifact-citation", appending(report, "\nSee `custom/gone`.\n")},
        {"section-citation", appending(page, "\n[Sync](sync.md) §1, §99\n")},
        {"section-citation", appending(report, "\n[Sync §99](../" + kb("constraints/sync.md") + ")\n")},
        {"entry-citation", appending(report, "\nAs entry 2 says.\n")},
        {"entry-citation", appending(report, "\nAs II-14 says.\n")},
        {"unrendered-link", appending(page, "\n[Sync]（sync.md）\n")},
        {"broken-anchor", appending(page, "\n[Sync](sync.md#nowhere)\n")},
        {"link-case", appending(page, "\n[Sync](Sync.md)\n")},
        {"table-shape", editing(demo::index, "that was never run |", "that was `a|b` run |")},
        {"table-shape", editing("ROUTER.md", "| Look up a term", "\n| Look up a term")},
        {"excluded-row", editing(demo::index, "| study |", "| in progress |")},
        {"dtype-mismatch", editing(demo::index, "| row softmax | fp32", "| row softmax | bf16")},
        {"assertless-test", dropAssertions},
        {"record-without-result",
         editing(demo::softmax, "_kernel matches row_softmax_golden.py", "_kernel ran in 9 us")},
        {"orphan-record", editing("examples/validation-records.md", "| Row-reduce", "| Column-reduce")},
        {"encoding", [=](const Repository& it) { it.write(page, "\xEF\xBB\xBF" + it.read(page)); }},
        {"unreadable-file", appending(study, "broken = (\n")},
    };
}

} // namespace

class IntegrityTest final : public QObject {
    Q_OBJECT
private slots:
    void aCleanRepositoryPassesEveryRule() {
        const Outcomes outcomes = checked(Repository());
        CHECK_TEXT(messagesOf(findingsOf(outcomes)), "");
        CHECK_TEXT(namesWith(outcomes, Verdict::Skip), unusedByDemo);
    }

    void theDemoIsCleanAndSkipsWhatItLacks() {
        const Outcomes outcomes = checkKnowledgeBase(Snapshot(demoFolder)).value();
        CHECK_TEXT(messagesOf(findingsOf(outcomes)), "");
        CHECK_TEXT(
            namesWith(outcomes, Verdict::Skip),
            "skill-path | tool-path | cross-package-link | report-drift | artifact-citation | entry-citation | " +
                unusedByDemo);
    }

    void oneDefectTurnsExactlyItsRuleRed_data() {
        QTest::addColumn<std::size_t>("number");
        const auto all = defects();
        for (std::size_t i = 0; i < all.size(); ++i)
            QTest::addRow("%s %zu", all[i].first.c_str(), i) << i;
    }

    void oneDefectTurnsExactlyItsRuleRed() {
        QFETCH(std::size_t, number);
        const auto [rule, plant] = defects()[number];
        const Repository repository;
        plant(repository);
        const Outcomes outcomes = checked(repository);
        CHECK_TEXT(namesWith(outcomes, Verdict::Fail), rule);
        QVERIFY(!findingsOf(outcomes).front().remedy.empty());
    }

    void everyRuleHasADefectAndAnExplanation() {
        for (const Rule& rule : rulesOf(integrity::allChecks()))
            QVERIFY2(std::ranges::any_of(defects(), [&](const auto& defect) { return defect.first == rule.name; }),
                     rule.name.c_str());
        const std::string manual = readBytes(KSHELF_SOURCE_DIR "/docs/rules.md", "rules.md").value_or("");
        for (const CataloguedRule& each : allRules()) {
            QVERIFY(!each.rule.summary.empty() && !each.rule.reason.empty() && !each.rule.remedy.empty());
            QVERIFY2(boost::contains(manual, '`' + each.rule.name + '`'), each.rule.name.c_str());
        }
    }

    void lookAlikesAreLeftAlone() {
        const Repository repository;
        linking("references/golden_runner_v.md")(repository);
        repository.write(kb("references/空 格.md"), "# 尾块 处理\n\n# Twice\n\n# Twice\n\n<a id=\"Spot\"></a>\n");
        repository.write(kb("references/cafe\xCC\x81.md"), "# x\n");
        repository.write(kb("check_kb_integrity.py"), "shutil.rmtree('/tmp/x')\n");
        repository.write(kb("examples/samples/softmax/__pycache__/old.pyc"), "x");
        repository.append(
            kb("README.md"),
            "\n[a](references/%E7%A9%BA%20%E6%A0%BC.md#%E5%B0%BE%E5%9D%97-%E5%A4%84%E7%90%86) [b](<references/空 格.md#twice-1>)\n"
            "[c][named] <a href=\"references/空 格.md#spot\">d</a> [e](references/caf\xC3\xA9.md) [f](constraints/) [g](#top)\n"
            "[h](https://example.org/home/x) `kernel[None, 4](x)` src/data/x ./tmp/y\n\n"
            "/tmp/lock kb-integrity: allow-path (one lock for all runs)\n\n"
            "```\n[i](gone.md) §99\n```\n\n[named]: ROUTER.md\n");
        repository.append("docs/pypto-pro-dsl-limitations.md",
                          "\nSee entry 7 of\n`other.md`, and II-1.\n\n```\nentry 3\n```\n");
        CHECK_TEXT(messagesOf(findingsOf(checked(repository))), "");
    }

    void everyFormOfLinkIsFoundAtItsPlace() {
        const Repository repository;
        repository.write(kb("references/README.md"),
                         "尾块 [a](one.md)\n\n[b][n]\n\n<img src=\"three.png\">\n\n[n]: two.md\n");
        Strings places;
        for (const Finding& finding : findingsOf(checked(repository)))
            places.push_back(std::to_string(finding.line) + ':' + std::to_string(finding.column));
        CHECK_TEXT(places, "1:8 | 3:2 | 5:11");
    }

    void aSkillInstalledAsALinkIsFollowedPhysically() {
        const Repository repository;
        repository.write("elsewhere/pypto-linked/SKILL.md",
                         "[near](../pypto-near/a.md) [kb](../pypto-pro-op-kb/ROUTER.md)\n");
        repository.write("elsewhere/pypto-near/a.md", "");
        QVERIFY(QFile::link(shown(repository.path("elsewhere/pypto-linked")),
                            shown(repository.path("cannbot-skills/ops/pypto-linked"))));
        const Findings findings = findingsOf(checked(repository));
        QCOMPARE(findings.size(), 1U);
        CHECK_HAS(findings[0].message, "ROUTER.md");
    }

    void branchCitationsAskGit() {
        const Repository repository;
        repository.commit("Start");
        repository.git({"switch", "--quiet", "--create", "kept"});
        repository.write("custom/op/test_op.py", "");
        repository.commit("Keep an operator");
        repository.git({"switch", "--quiet", "main"});
        const auto verdictOn = [&](const std::string& text) {
            repository.write(kb("references/README.md"), text);
            return verdictName(checked(repository, {"artifact-citation"}).front().verdict());
        };
        CHECK_TEXT(verdictOn("`custom/op/test_op.py` on branch `kept`\n"), "ok");
        CHECK_TEXT(verdictOn("`custom/op/{test_op.py,gone.py}` on branch `kept`\n"), "fail");
        CHECK_TEXT(verdictOn("`custom/op/test_op.py`\n\nAnother matter is on branch `kept`.\n"), "fail");
        CHECK_TEXT(verdictOn("`custom/op/test_op.py` on branch `unfetched`\n"), "skip");
        for (const char* name : {"--all", "--output=owned", ":/Keep", "kept; touch owned"})
            CHECK_TEXT(verdictOn(std::string("`custom/op/test_op.py` on branch `") + name + "`\n"), "skip");
        QVERIFY(!pathExists(repository.path("owned")));

        const QByteArray programs = qgetenv("PATH");
        const auto restore = qScopeGuard([&] { qputenv("PATH", programs); });
        qputenv("PATH", repository.path("docs").c_str());
        CHECK_TEXT(verdictOn("`custom/op/gone.py` on branch `kept`\n"), "skip");
    }

    void anUnknownRuleIsRefusedWithTheValidOnes() {
        CHECK_HAS(checkKnowledgeBase(Snapshot(demoFolder), {.rules = {"broken-lnik"}}).error().message(),
                  "broken-link");
    }
};

QTEST_GUILESS_MAIN(IntegrityTest)
#include "integrity_test.moc"
