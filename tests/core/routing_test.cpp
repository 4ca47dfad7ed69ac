#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/sha256.h"
#include "core/deliver/selection_file.h"
#include "core/select/routing.h"
#include "core/select/shortfall.h"
#include "tests/support/check.h"
#include "tests/support/shelf.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

using namespace kshelf;
using namespace kshelf::test;

namespace {

constexpr const char* selectionFile = "ws/custom/norm/KB_SELECTION.json";
constexpr const char* pattern = "patterns/row-reduce-broadcast.md";

Strings pathsOf(const std::vector<RoutedReference>& pages) {
    Strings paths;
    for (const RoutedReference& page : pages)
        paths.push_back(fs::path(page.path).stem().string());
    return paths;
}

class Project final : public Shelf {
public:
    Project() { copyDemo("kb"); }

    Snapshot snapshot() const { return Snapshot(path("kb")); }
    Json written() const { return parseJson(read(selectionFile), selectionFile).value(); }

    Result<void> select(const Selection& selection) const {
        return planSelection(snapshot(), selection, path("ws")).and_then([](const ExportWrite& write) {
            return applyWrite(write, Overwrite::Confirmed);
        });
    }
};

Request rowRequest() {
    return {.topologies = {"row-reduction"},
            .properties = {{"tail_blocks", {true}}, {"dynamic_dims", {true}}, {"long_axis", {false}}}};
}

} // namespace

class RoutingTest final : public QObject {
    Q_OBJECT

private slots:
    void constraintsAreTheUnionWithEveryReason() {
        const Snapshot demo(":/demo-kb");
        const Routing routing = routeOf(demo, rowRequest());
        CHECK_TEXT(pathsOf(routing.constraints), "vec | tail-validshape | arch-a5 | wrapper-boundary");
        CHECK_TEXT(routing.constraints[1].reason(), "property tail_blocks; property dynamic_dims");
        CHECK_TEXT(pathsOf(routing.patterns), "row-reduce-broadcast");
        CHECK_TEXT(routing.warnings, "");
    }

    void aGateDropsAPatternButNeverAddsOne() {
        const Snapshot demo(":/demo-kb");
        Request request{.topologies = {"quantized-matmul"}};
        CHECK_HAS(pathsOf(routeOf(demo, request).patterns), "quantized-matmul-epilogue");
        CHECK_LACKS(pathsOf(routeOf(demo, request).constraints), "epilogue");
        request.target = "a3";
        CHECK_TEXT(pathsOf(routeOf(demo, request).patterns), "cube-block-matmul");
        CHECK_LACKS(pathsOf(routeOf(demo, request).constraints), "arch-a5");
        request.gates["constraints/arch-a5.md"] = true;
        CHECK_HAS(pathsOf(routeOf(demo, request).constraints), "arch-a5");
        QVERIFY(!namesTarget("arch-a55.md", "a5"));
    }

    void aNarrowDtypePromptsForMixedPrecision() {
        const Snapshot demo(":/demo-kb");
        Request request = rowRequest();
        request.properties["dtypes"].items = Strings{"float16"};
        CHECK_HAS(routeOf(demo, request).warnings, "mixed_precision");
        request.properties["mixed_precision"].flag = true;
        CHECK_TEXT(routeOf(demo, request).warnings, "");
    }

    void whatTheMapLacksIsRefusedWithWhatItHas() {
        const Snapshot demo(":/demo-kb");
        const Request stray{.topologies = {"softmax", "scan"}, .properties = {{"fast", {true}}}};
        CHECK_HAS(checkRequest(demo.map(), stray).error().cause, "row-reduction");
        CHECK_OK(checkRequest(demo.map(), knownPartOf(demo.map(), stray)));
        CHECK_HAS(propertyValue(demo.map(), "fast", "true").error().cause, "tail_blocks");
        CHECK_HAS(propertyValue(demo.map(), "ranks", "2,x").error().cause, "whole numbers");
        CHECK_HAS(checkRequest(demo.map(), {}).error().cause, "none fits");
        CHECK_OK(checkRequest(demo.map(), {.noTopology = true}));
    }

    void samplesAreRankedByHowFarTheyFallShort() {
        const Project project;
        const Catalogue catalogue = project.catalogue("kb");
        Request request = rowRequest();
        request.properties["dtypes"].items = Strings{"float16"};
        const auto samples = kernelsFor(catalogue, request);
        CHECK_TEXT(samples.at(0).kernel->name, "rms_norm_kernel");
        CHECK_HAS(samples[0].gaps, "another target");
        CHECK_HAS(samples.at(1).gaps, "another dtype");
        CHECK_HAS(samples.at(samples.size() - 2).gaps, "study only");
        CHECK_HAS(samples.back().gaps, "unproven");
        CHECK_TEXT(describeCoverage(samples), "No validated sample covers this request.");
        project.edit("kb/examples/samples/norms/rms_norm_impl.py", "on DemoChip1", "on a5");
        QVERIFY(isCovered(kernelsFor(project.catalogue("kb"), request)));
    }

    void ofEqualKernelsTheOneThatDoesNothingElseComesFirst() {
        const Project project;
        const auto kernel = [](const std::string& name, const std::string& more) {
            return "@pl.jit\ndef " + name + "(x: pl.Ptr[pl.DT_FP32]):\n    pl.row_sum(x, x, x)\n" + more;
        };
        project.write("kb/examples/samples/two.py", "import pypto_pro.language as pl\n" +
                                                        kernel("fused", "    pl.matmul(x, x, x)\n") +
                                                        kernel("plain", ""));
        Strings names;
        const Catalogue catalogue = project.catalogue("kb");
        for (const RoutedKernel& each : kernelsFor(catalogue, {.topologies = {"row-reduction"}})) {
            if (each.sample->path().ends_with("two.py"))
                names.push_back(each.kernel->name);
        }
        CHECK_TEXT(names, "plain | fused");
    }

    void aKernelThatFailsAtTheShapeComesLateAndCoversNothing() {
        const Project project;
        project.edit("kb/examples/samples/norms/rms_norm_impl.py", "on DemoChip1", "on a5");
        const Catalogue catalogue = project.catalogue("kb");
        Request request = rowRequest();
        request.properties["dtypes"].items = Strings{"float16"};
        const RoutedKernels nearest = kernelsFor(catalogue, request);
        QVERIFY(bySample(nearest).size() < nearest.size());
        const auto at = [&](const Extents& shape) { return ranked(nearest, fitsOf(fitSubjectsOf(nearest), shape)); };
        QVERIFY(isCovered(at({70, 1024}), {70, 1024}));
        QVERIFY(!isCovered(at({8, 8192}), {8, 8192}));
        CHECK_TEXT(at({8, 8192}).front().kernel->name, "long_row_l2_norm_kernel");
    }

    void aSelectionHasUpstreamsEightKeys() {
        const Project project;
        CHECK_OK(project.select({"norm", ".", rowRequest(), {{pattern, "one statistic a row"}}}));
        const Json json = project.written();
        CHECK_TEXT(
            keysOf(json),
            "schema_version | op | class_id | topologies | properties | optional_patterns | required_constraints | no_matching_pattern");
        CHECK_TEXT(stringOf(json.at("optional_patterns").at(0), "sha256"),
                   "sha256:" + sha256(project.read(std::string("kb/") + pattern)));
        QVERIFY(!isTrue(json.at("no_matching_pattern")));
        CHECK_HAS(project.select({"norm", "small", rowRequest()}).error().cause, "one for each class");
        CHECK_OK(project.select({"other", "small", rowRequest()}));
        CHECK_HAS(project.read("ws/custom/other/small/KB_SELECTION.json"), R"("class_id": "small")");
    }

    void schemaTwoTakesExactlyOneTopology() {
        const Project project;
        project.edit("kb/topology-map.json", R"("contract_version": 3)", R"("contract_version": 2)");
        CHECK_HAS(project.select({"norm", ".", {.topologies = {"scan", "elementwise"}}}).error().cause, "exactly one");
        CHECK_OK(project.select({"norm", ".", rowRequest()}));
        CHECK_TEXT(stringOf(project.written(), "topology"), "row-reduction");
        CHECK_LACKS(keysOf(project.written()), "topologies");
    }

    void revisingKeepsUnknownKeysAndWrittenReasons() {
        const Project project;
        CHECK_OK(project.select({"norm", ".", rowRequest()}));
        project.edit(selectionFile, "{", R"({"ticket": 7,)");
        project.edit(selectionFile, "topology row-reduction", "my own words");
        CHECK_OK(project.select({"norm", ".", rowRequest(), {{pattern, "why"}}}));
        QCOMPARE(integerOf(project.written().at("ticket")), 7);
        CHECK_HAS(project.read(selectionFile), "my own words");
        project.write(selectionFile, "{ half a file");
        CHECK_HAS(project.select({"norm", ".", rowRequest()}).error().cause, "not replaced");
    }

    void whatCannotBeWrittenIsRefused() {
        const Project project;
        CHECK_HAS(project.select({"norm", ".", rowRequest(), {{pattern, " "}}}).error().cause, "changes the design");
        CHECK_HAS(project.select({"norm", ".", rowRequest(), {{"patterns/cube-block-matmul.md", "why"}}}).error().cause,
                  "no candidate");
        CHECK_HAS(project.select({"../up", ".", rowRequest()}).error().cause, "cannot name");
        project.remove("kb/constraints/vec.md");
        QVERIFY(routeOf(project.snapshot(), rowRequest()).constraints.at(0).missing);
        CHECK_HAS(project.select({"norm", ".", rowRequest()}).error().message(), "constraints/vec.md");
        QVERIFY(!pathExists(project.path("ws")));
    }

    void aStoredSelectionOpensWhole() {
        const std::string path = KSHELF_SOURCE_DIR "/tests/fixtures/formats/selection-v1.json";
        const Selection stored = selectionIn(readJsonObject(path, path).value());
        for (const Selection& each : {stored, selectionIn(draftOf(stored))}) {
            CHECK_TEXT((Strings{each.op, each.classId, each.request.target, boost::join(each.request.topologies, ","),
                                each.keptPatterns.at(pattern)}),
                       "norm | small | a3 | row-reduction | one statistic for each row");
            QVERIFY(each.request.gates.at("constraints/arch-a5.md"));
            CHECK_TEXT(each.request.dtypes(), "fp16");
        }
        CHECK_TEXT(workspaceOfSelection("/a/custom/norm/small/KB_SELECTION.json", stored).value_or("none"), "/a");
        QVERIFY(!workspaceOfSelection("/a/norm/KB_SELECTION.json", stored));
        QVERIFY(!selectionIn(draftOf({})).request.noTopology);
    }
};

QTEST_GUILESS_MAIN(RoutingTest)
#include "routing_test.moc"
