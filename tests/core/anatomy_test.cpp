#include "core/kernel/anatomy/dataflow.h"
#include "core/kernel/anatomy/describe.h"
#include "core/kernel/anatomy/dissector.h"
#include "core/kernel/anatomy/memory_map.h"
#include "core/kernel/anatomy/memory_table.h"
#include "core/kernel/anatomy/platform.h"
#include "core/review/comparison.h"
#include "tests/support/check.h"
#include "tests/support/shelf.h"
#include "tests/support/tiles.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

using namespace kshelf;
using namespace kshelf::test;

namespace {

MemoryMap memoryIn(const std::string& text) {
    return memoryOf(anatomyOf(text), builtInPlatforms().front());
}

std::string addressOf(const std::string& expression, const std::string& before = {}) {
    const auto address = anatomyOf(tileKernel("a = pl.make_tile(T, addr=" + expression + ')', before))
                             .tiles.at(0)
                             .slotList.at(0)
                             .address;
    return address ? std::to_string(*address) : "unknown";
}

Strings flowsIn(const Anatomy& anatomy) {
    Strings flows;
    for (const auto& [from, to] : flowsOf(anatomy))
        flows.push_back(std::string(spaceName(from)) + '>' + spaceName(to));
    std::sort(flows.begin(), flows.end());
    return flows;
}

Strings directionsIn(const Anatomy& anatomy) {
    Strings directions;
    for (const Port& port : anatomy.ports)
        directions.emplace_back(directionName(port.direction));
    return directions;
}

Strings limitsIn(const std::string& body) {
    const Anatomy anatomy = anatomyOf(tileKernel("a = pl.make_tile(T, addr=0)\n" + body));
    Strings limits;
    for (const Limit& limit : anatomy.limits)
        limits.push_back(describeLimit(anatomy, limit));
    return limits;
}

Sample demoSample(const std::string& stem) {
    static const auto snapshot = std::make_shared<const Snapshot>(":/demo-kb");
    return findSample(snapshot, stem).value();
}

} // namespace

class AnatomyTest final : public QObject {
    Q_OBJECT

private slots:
    void constantsFoldAsPythonDoes() {
        CHECK_TEXT(addressOf("-7 // 2 + 100"), "96");
        CHECK_TEXT(addressOf("-7 % 5"), "3");
        CHECK_TEXT(addressOf("(1 << 10 | 0x20) + 2 ** 3 + 1_000"), "2064");
        CHECK_TEXT(addressOf("B", "A, C = 64, 2\nB = A * C if C > 1 else 0"), "128");
        CHECK_TEXT(addressOf("up(33)", "def up(n, to=32):\n    return (n + to - 1) // to * to"), "64");
    }

    void whatDoesNotFoldIsUnknownAndNamesItsLine() {
        for (const char* expression : {"9**9**9", "1 // 0", "x.shape[0]", "missing", "1 << 400"})
            CHECK_TEXT(addressOf(expression), "unknown");
        CHECK_TEXT(addressOf("A", "A = B\nB = A"), "unknown");
        const Anatomy endless =
            anatomyOf(tileKernel("a = pl.make_tile(T, addr=f(1))", "def f(n):\n    return f(n + 1) + f(n + 2)"));
        QVERIFY(!hasCompleteMemory(endless));
        CHECK_HAS(endless.unresolved.at(0).what, "recursive");
        const Anatomy anatomy = anatomyOf(tileKernel("a = pl.make_tile(T, addr=x.shape[0])"));
        QVERIFY(!hasCompleteMemory(anatomy));
        QCOMPARE(anatomy.unresolved.at(0).line, 6);
    }

    void slotsLieWhereTheyAreDeclared() {
        const MemoryMap map = memoryIn(tileKernel("a = pl.make_tile_group(type=T, addrs=0, mutex_ids=[0, [1, 2]])\n"
                                                  "b = pl.make_tile_group(type=T, addrs=[0x4000, 0x2000], depth=2)\n"
                                                  "c = pl.make_tile(T, addr=0x8000, size=4096)"));
        Strings regions;
        for (const Region& region : map.at(0).regions)
            regions.push_back(fmt::format("{}+{}", region.address, region.bytes));
        CHECK_TEXT(regions, "0+2048 | 2048+2048 | 8192+2048 | 16384+2048 | 32768+4096");
        QCOMPARE(map[0].end, 36864);
        QCOMPARE(map[0].gaps.size(), 3U);
        QVERIFY(map[0].complete);
    }

    void anAliasIsOneNodeAndAViewIsNot() {
        const std::string text = tileKernel(
            "a = pl.make_tile_group(type=T, addrs=0, mutex_ids=[3])\n"
            "b = pl.make_tile_group(type=pl.TileType(shape=[64, 8], dtype=pl.DT_FP32), addrs=0, mutex_ids=[4])\n"
            "c = pl.make_tile(pl.TileType(shape=[1, 8], dtype=pl.DT_FP32), addr=64)");
        const MemoryMap map = memoryIn(text);
        CHECK_TEXT(relationName(map[0].regions.at(1).relation), "alias");
        CHECK_TEXT(relationName(map[0].regions.at(2).relation), "view");
        const Dataflow flow = dataflowOf(anatomyOf(text));
        const auto shared =
            std::ranges::find_if(flow.nodes, [](const FlowNode& node) { return node.members.size() == 2; });
        QVERIFY(shared != flow.nodes.end());
        CHECK_TEXT(joinNumbers(shared->mutexIds), "3, 4");
    }

    void tilesAndMovesAreFollowedThroughHandlesAndHelpers() {
        const Anatomy anatomy = anatomyOf(
            tileKernel("g = make(T)\nt = g.next()\nfetch(t, x)\npl.store(y, g.current(), [0, 0])",
                       "def make(kind):\n    return pl.make_tile_group(type=kind, addrs=0, mutex_ids=[0, 1])\n"
                       "def fetch(tile, source):\n    pl.load(tile, source, [0, 0])"));
        CHECK_TEXT(flowsIn(anatomy), "GM>UB | UB>GM");
        CHECK_TEXT(directionsIn(anatomy), "in | out");
        QVERIFY(hasCompleteMemory(anatomy));
    }

    void anOperationsRolesComeFromItsTable() {
        const Anatomy anatomy = anatomyOf(
            tileKernel("a = pl.make_tile(T, addr=0)\nb = pl.make_tile(T, addr=2048)\nc = pl.make_tile(T, addr=4096)\n"
                       "pl.set_validshape(a, [1, 1])\npl.axpy(a, b, 2.0)\npl.sum(a, b, c, dim=1)"));
        QCOMPARE(anatomy.operations.size(), 2U);
        QCOMPARE(anatomy.operations[0].reads.size(), 2U);
        CHECK_TEXT(anatomy.nameOf(anatomy.operations[1].scratch.at(0)), "c");
    }

    void aMixedKernelShowsItsRouteAndItsHandoff() {
        const Sample sample = demoSample("matmul_bias_relu_impl");
        const Anatomy& anatomy = *sample.kernels.at(0)->anatomy;
        CHECK_TEXT(coreKindName(anatomy.kind), "mixed");
        CHECK_TEXT(directionsIn(anatomy), "in | in | in | out");
        CHECK_TEXT(flowsIn(anatomy), "GM>L1 | GM>UB | L0A>L0C | L0B>L0C | L0C>UB | L1>L0A | L1>L0B | UB>GM | UB>UB");
        CHECK_TEXT(syncName(anatomy), "both");
        QVERIFY(anatomy.multiCore);
        const Dataflow flow = dataflowOf(anatomy);
        QCOMPARE(std::count_if(flow.nodes.begin(), flow.nodes.end(), [](const FlowNode& node) { return node.handoff; }),
                 1);
    }

    void aVectorFunctionsDirectionComesFromItsLoadsAndStores() {
        const Sample sample = demoSample("vf_activations_impl");
        const Anatomy& anatomy = *sample.kernels.at(0)->anatomy;
        const auto helper =
            std::ranges::find_if(anatomy.operations, [](const Operation& each) { return !each.steps.empty(); });
        QVERIFY(helper != anatomy.operations.end());
        QCOMPARE(helper->reads.size(), 1U);
        QCOMPARE(helper->writes.size(), 1U);
        QVERIFY(helper->reads != helper->writes);
    }

    void limitsAreToldWhereTheCodeHasThem() {
        CHECK_HAS(limitsIn("pl.set_validshape(a, [x.shape[0], x.shape[1]])\npl.load(a, x, [0, 0])"),
                  "columns up to 64");
        CHECK_HAS(limitsIn("for i in pl.range(x.shape[0] // 8):\n    pl.load(a, x, [i * 8, 0])"),
                  "rows in multiples of 8");
        const Sample tails = demoSample("matrix_add_impl");
        QVERIFY(tails.kernels.at(0)->anatomy->handlesTails);
        QVERIFY(tails.kernels.at(0)->anatomy->limits.empty());
    }

    void otherValuesChangeTheMap() {
        const std::string text = tileKernel("a = pl.make_tile(pl.TileType(shape=[ROWS, 64], dtype=pl.DT_FP32), addr=0)",
                                            "ROWS = 8\nUNUSED = 1");
        const Sample sample = sampleWith(text);
        const Kernel& kernel = *sample.kernels.at(0);
        QCOMPARE(kernel.anatomy->knobs.size(), 1U);
        const auto tried = anatomyWith({{"ROWS", "0x10"}}, kernel, text, "a.py");
        CHECK_OK(tried);
        QCOMPARE(memoryOf(**tried, builtInPlatforms().front()).at(0).end, 4096);
        QVERIFY(!faultOfSetting(kernel.anatomy->knobs[0], "many").empty());
    }

    void capacitiesFollowTheArchOrThePlatformFile() {
        const Anatomy older = anatomyOf(tileKernel("pass", {}, "arch=\"a3\""));
        QCOMPARE(platformFor(older, nullptr).capacityOf(Space::Ub), 196608);
        CHECK_HAS(platformFor(older, nullptr).describe(), "unconfirmed");
        const auto given =
            parsePlatform("[SoCInfo]\nub_size=1\n[AICoreSpec]\nub_size = 4096\nl0_a_size=512\n", "chip.ini");
        CHECK_OK(given);
        QCOMPARE(platformFor(older, &*given).capacityOf(Space::Ub), 4096);
        QVERIFY(!given->capacityOf(Space::L1));
        CHECK_HAS(parsePlatform("[AICoreSpec]\nub_size=big\n", "chip.ini").error().message(), "chip.ini:2");
        CHECK_HAS(parsePlatform("nothing", "chip.ini").error().message(), "AICoreSpec");
    }

    void theMarkdownTableHasEverySlot() {
        const std::string table =
            memoryMarkdown(anatomyOf(tileKernel("a = pl.make_tile_group(type=T, addrs=0, mutex_ids=[5, 6])")),
                           builtInPlatforms().front());
        for (const char* part : {"unconfirmed", "a[0]", "a[1]", "4096 of 253952"})
            CHECK_HAS(table, part);
    }

    void aComparisonMarksOnlyWhatDiffers() {
        const Sample norm = demoSample("rms_norm_impl");
        const Sample softmax = demoSample("row_softmax_impl");
        const auto differing = [](const Comparison& comparison) {
            Strings keys;
            for (const Comparison::Part& part : comparison.parts) {
                if (std::ranges::any_of(part.rows, [](const Comparison::Row& each) { return each.differs(); }))
                    keys.push_back(part.key);
            }
            return keys;
        };
        const ComparedKernel left{norm, *norm.kernels.at(0)};
        const Comparison two = compareKernels(left, {softmax, *softmax.kernels.at(0)}, nullptr);
        CHECK_TEXT(differing(two), "signature | memory | operations");
        CHECK_HAS(two.diff, "+def row_softmax_kernel");
        const Comparison same = compareKernels(left, left, nullptr);
        CHECK_TEXT(boost::join(differing(same), "") + same.diff, "");
    }
};

QTEST_GUILESS_MAIN(AnatomyTest)
#include "anatomy_test.moc"
