#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/deliver/scaffold/scaffold.h"
#include "core/deliver/selection_file.h"
#include "core/deliver/workspace/standing.h"
#include "core/deliver/workspace/test_report.h"
#include "core/select/sample_ref.h"
#include "tests/support/check.h"
#include "tests/support/shelf.h"

#include <nlohmann/json.hpp>

using namespace kshelf;
using namespace kshelf::test;

namespace {

constexpr const char* sample = "kb/examples/samples/norms/rms_norm_impl.py";
constexpr const char* deliverable = "ws/custom/norm/test_norm.py";
constexpr const char* golden = "ws/custom/norm/norm_golden.py";
constexpr const char* selection = "ws/custom/norm/KB_SELECTION.json";
constexpr const char* usage = "ws/custom/norm/KB_USAGE.json";

/// One operator with a scaffold, a selection and a usage file, in which no rule finds anything.
class Workspace final : public Shelf {
public:
    Workspace() {
        copyDemo("kb");
        const Sample source = findSample(snapshot(), "rms_norm_impl").value();
        auto writes = planWrites(planScaffold(source, *source.kernels.at(0), {"norm"}).value(), path("ws")).value();
        writes.push_back(
            planSelection(*snapshot(), {"norm", ".", {.topologies = {"row-reduction"}}}, path("ws")).value());
        for (const ExportWrite& planned : writes)
            write(pathBelow(path(), planned.path).value_or(""), planned.text);
        edit(golden, "    # TODO", "    return x\n    # TODO");
        Json invariants = Json::array();
        for (const std::string page : {"vec", "arch-a5", "wrapper-boundary"})
            invariants.push_back(Json{
                {"reference", "constraints/" + page + ".md"},
                {"invariant", "It holds."},
                {"implementation", {{"file", "test_norm.py"}, {"symbol", "norm_kernel"}, {"status", "implemented"}}}});
        write(usage,
              formatJson(Json{{"schema_version", 3}, {"op", "norm"}, {"class_id", "."}, {"invariants", invariants}}));
    }

    SnapshotPtr snapshot() const { return std::make_shared<const Snapshot>(path("kb")); }
    OperatorStatus status() const { return statusOf(path("ws"), shelvesOf({snapshot()}), {}).value().operators.at(0); }

    void scaffoldAgain() const {
        const Sample source = findSample(snapshot(), "rms_norm_impl").value();
        const auto made = planScaffold(source, *source.kernels.at(0), {.op = "norm", .workspace = path("ws")});
        CHECK_OK(applyWrites(planWrites(made.value(), path("ws")).value(), Overwrite::Confirmed));
    }

    Strings rules() const {
        Strings names;
        for (const Finding& finding : status().findings)
            appendOnce(names, finding.rule);
        std::sort(names.begin(), names.end());
        return names;
    }
};

} // namespace

class StatusTest final : public QObject {
    Q_OBJECT

private slots:
    void aSoundWorkspaceHasNoFinding() {
        const Workspace workspace;
        const OperatorStatus op = workspace.status();
        CHECK_TEXT(messagesOf(op.findings), "");
        CHECK_TEXT(
            (Strings{op.exports.at(0).describe(), op.selections.at(0).describe(), op.selections[0].describeUsage(),
                     op.describeAudit()}),
            "unchanged | valid, complete, fresh | covers every selected page | `norm_wrapper` keeps to the boundary");
        workspace.remove(usage);
        CHECK_TEXT(workspace.rules(), "");
    }

    void oneEditFiresItsRule_data() {
        for (const char* name : {"file", "from", "to", "rules"})
            QTest::addColumn<QString>(name);
        const auto add = [](const char* name, const char* file, const char* from, const char* to, const char* rules) {
            QTest::newRow(name) << file << from << to << rules;
        };
        add("a repeated key", selection, "{", R"({"op": "norm",)", "selection-shape");
        add("schema 2's key", selection, "{", R"({"topology": "row-reduction",)", "selection-shape");
        add("a wrong flag", selection, R"("no_matching_pattern": true)", R"("no_matching_pattern": false)",
            "selection-shape");
        add("an unknown property", selection, R"("properties": {)", R"("properties": {"fast": true)",
            "selection-shape");
        add("an unrouted property", selection, R"("properties": {)", R"("properties": {"tail_blocks": true)",
            "selection-incomplete");
        add("a changed page", "kb/constraints/vec.md", "#", "# New", "selection-stale");
        add("another page", "kb/constraints/sync.md", "#", "# New", "");
        add("verified", usage, R"("implemented")", R"("verified")", "usage-shape");
        add("no justification", usage, R"("implemented")", R"("deviated")", "usage-shape");
        add("no such symbol", usage, "norm_kernel", "other_kernel", "usage-shape");
        add("no such file", usage, "test_norm.py", "other.py", "usage-shape");
        add("a page left out", usage, "constraints/vec.md", "constraints/arch-a5.md", "usage-incomplete");
        add("the kernel edited", deliverable, "import pypto_pro.language as pl\n",
            "import pypto_pro.language as pl\nMINE = 1\n", "export-edited");
        add("the wrapper edited", deliverable, "x must be contiguous", "x is not contiguous", "");
        add("the source's kernel", sample, "auto_mutex=True", "auto_mutex=1", "export-outdated");
        add("the source's driver", sample, "npu:0", "npu:1", "");
        add("the source renamed", sample, "def rms_norm_kernel", "def other_kernel", "export-source-missing");
        add("an unwritten golden", golden, "    return x\n", "", "open-todo");
        add("a drifted check", deliverable, "x.dtype != torch.", "x.dtype != torch.int8 or x.dtype != torch.",
            "wrapper-dtype");
        add("a host cast", deliverable, "    y = torch.empty", "    x = x.half()\n    y = torch.empty", "host-cast");
    }

    void oneEditFiresItsRule() {
        QFETCH(QString, file);
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, rules);
        const Workspace workspace;
        const std::string before = workspaceVersion(workspace.path("ws"));
        workspace.edit(file.toStdString(), from.toStdString(), to.toStdString());
        CHECK_TEXT(workspace.rules(), rules);
        QVERIFY(!file.startsWith("ws/") || workspaceVersion(workspace.path("ws")) != before);
    }

    void testsThatBrokeOffLeaveNoOperatorGreen() {
        const OperatorStatus op = Workspace().status();
        TestRun run{.state = TestRun::State::Broken, .version = op.version};
        QCOMPARE(standingOf(op, &run), OperatorStanding::NothingFound);
        run.report.tests.push_back({.id = "test_norm.py::test_tail"});
        QCOMPARE(standingOf(op, &run), OperatorStanding::TestsBrokeOff);
        run.version = "of an earlier save";
        QCOMPARE(standingOf(op, &run), OperatorStanding::NothingFound);
    }

    void aDtypeThatTheWrapperDoesNotShowIsNotGuessed() {
        const Workspace workspace;
        workspace.edit(deliverable, "dtype=torch.float16, device", "device");
        CHECK_TEXT(workspace.rules(), "wrapper-dtype");
        workspace.append(deliverable, "torch.set_default_dtype(torch.float16)\n");
        CHECK_LACKS(workspace.rules(), "wrapper-dtype");
    }

    void aPageThatDoesNotApplyNeedsNoFileOrSymbol() {
        const Workspace workspace;
        workspace.edit(usage, R"("file": "test_norm.py",)", "");
        workspace.edit(usage, R"("symbol": "norm_kernel",)", "");
        workspace.edit(usage, R"("implemented")", R"("not_applicable")");
        CHECK_HAS(messagesOf(workspace.status().findings), "has no \"justification\"");
        workspace.edit(usage, R"("invariant":)", R"("justification": "It has no tail.", "invariant":)");
        CHECK_TEXT(workspace.rules(), "");
        workspace.edit(usage, R"("not_applicable")", R"("deviated")");
        CHECK_TEXT(workspace.rules(), "usage-shape");
    }

    void aScaffoldDraftsTheUsageFileWhichFailsUntilItIsFilledIn() {
        const Workspace workspace;
        const std::string own = workspace.read(usage);
        workspace.scaffoldAgain();
        CHECK_TEXT(workspace.read(usage), own);

        workspace.remove(usage);
        workspace.scaffoldAgain();
        for (const char* page : {"vec", "arch-a5", "wrapper-boundary"}) {
            const std::string unfilled = fmt::format("\"constraints/{}.md\" is still a TODO", page);
            CHECK_TEXT(workspace.rules(), "usage-incomplete");
            workspace.edit(usage, "TODO: the function that meets it", "norm_kernel");
            workspace.edit(usage, "TODO: implemented; or deviated or not_applicable, with a justification",
                           "implemented");
            CHECK_HAS(messagesOf(workspace.status().findings), unfilled);
            workspace.edit(usage, "TODO: what this page requires of the code", "It holds.");
            CHECK_LACKS(messagesOf(workspace.status().findings), unfilled);
        }
        CHECK_TEXT(workspace.rules(), "");
    }

    void eachClassGetsItsOwnUsageFile() {
        const Workspace workspace;
        workspace.remove(usage);
        workspace.remove(selection);
        const Selection wide{"norm", "wide", {.topologies = {"row-reduction"}}};
        CHECK_OK(
            applyWrite(planSelection(*workspace.snapshot(), wide, workspace.path("ws")).value(), Overwrite::Refuse));
        workspace.scaffoldAgain();
        CHECK_HAS(workspace.read("ws/custom/norm/wide/KB_USAGE.json"), R"("class_id": "wide")");
        CHECK_TEXT(workspace.rules(), "usage-incomplete");
    }

    void aTestRunGoesStaleOnlyWithPythonThatItMayRead() {
        const Workspace workspace;
        CHECK_TEXT(workspace.status().testFiles(), "custom/norm/test_norm.py");
        std::string version = workspace.status().version;
        const auto changes = [&](const char* file, const char* added) {
            workspace.write(file, (isFile(workspace.path(file)) ? workspace.read(file) : "") + added);
            const std::string before = std::exchange(version, workspace.status().version);
            return version != before;
        };
        QVERIFY(!changes(golden, "") && !changes(usage, "\n") && !changes("ws/custom/other/a.py", "A = 1\n"));
        QVERIFY(changes(golden, "A = 1\n") && changes("ws/common.py", "A = 1\n"));
    }

    void testEventsAreReadAndOtherLinesAreNot() {
        const Workspace workspace;
        const Json finding{{"rule", "race"},
                           {"severity", "warning"},
                           {"path", workspace.path(deliverable)},
                           {"line", 7},
                           {"message", "m"}};
        const Json launch{{"findings", Json::array({finding})}};
        const Json ended{{"test", {{"id", "t.py::b"}, {"outcome", "failed"}, {"launches", Json::array({launch})}}}};
        TestReport report;
        for (const std::string& line :
             Strings{"hello", "7", R"({"collected": ["t.py::a", "t.py::b"]})", ended.dump(), R"({"test": {}})"})
            report.read(line, workspace.path("ws"));
        CHECK_TEXT(report.describe(), "1 failed, 1 not run");
        CHECK_TEXT(messagesOf(report.tests.at(1).findings), "custom/norm/test_norm.py:7: m");
        QVERIFY(report.tests[1].findings[0].severity == Severity::Warning);
    }

    void aChangeOfLineEndsIsCalledThat() {
        const Workspace workspace;
        workspace.write("kb/constraints/vec.md", withLineEnds(workspace.read("kb/constraints/vec.md"), "\r\n"));
        CHECK_HAS(messagesOf(workspace.status().findings), "only in its line ends");
    }

    void aChangeUpstreamHasItsDiff() {
        const Workspace workspace;
        workspace.edit(sample, "auto_mutex=True", "auto_mutex=1");
        CHECK_HAS(workspace.status().exports.at(0).diff, "-@pl.jit(auto_mutex=1)");
        workspace.remove(sample);
        CHECK_TEXT(workspace.status().exports.at(0).describe(), "gone upstream");
    }
};

QTEST_GUILESS_MAIN(StatusTest)
#include "status_test.moc"
