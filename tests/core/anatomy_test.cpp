#include "core/anatomy/dataflow.h"
#include "core/anatomy/describe.h"
#include "core/anatomy/flow_paths.h"
#include "core/anatomy/memory_map.h"
#include "core/anatomy/memory_table.h"
#include "core/ir/lower.h"
#include "core/review/comparison.h"
#include "tests/support/check.h"
#include "tests/support/shelf.h"
#include "tests/support/staged_kernel.h"
#include "tests/support/tiles.h"

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>

using namespace kshelf;
using namespace kshelf::test;

namespace {

MemoryMap memoryIn(const std::string& text) {
    return memoryOf(*anatomyOf(text).function, ir::builtInTargets().front());
}

std::string addressOf(const std::string& expression, const std::string& before = {}) {
    const auto address = anatomyOf(tileKernel("a = pl.make_tile(T, addr=" + expression + ')', before))
                             .function->tiles.at(0)
                             .slotList.at(0)
                             .address;
    return address ? std::to_string(*address) : "unknown";
}

Strings flowsIn(const Anatomy& anatomy) {
    Strings flows;
    for (const auto& [from, to] : flowsOf(*anatomy.function))
        flows.push_back(std::string(ir::spaceName(from)) + '>' + ir::spaceName(to));
    std::sort(flows.begin(), flows.end());
    return flows;
}

Strings directionsIn(const Anatomy& anatomy) {
    Strings directions;
    for (const ParameterUse& use : anatomy.uses)
        directions.emplace_back(directionName(use.direction));
    return directions;
}

Strings stepsIn(const Anatomy& anatomy) {
    Strings steps;
    for (const FlowStep& step : stepsOf(*anatomy.function))
        steps.push_back(std::string(step.name) + ": " + describeOperands(*anatomy.function, step));
    return steps;
}

Sample demoSample(const std::string& stem) {
    static const auto snapshot = std::make_shared<const Snapshot>(":/demo-kb");
    return findSample(snapshot, stem).value();
}

/// "name@stage", or the name alone outside a named stage.
std::string boxName(const ir::Function& function, const FlowGraph& graph, std::size_t index) {
    const FlowBox& box = graph.boxes[index];
    const std::string name(box.kind == FlowBox::Kind::Buffer   ? ir::nameOf(function, graph.nodes[box.node].members[0])
                           : box.kind == FlowBox::Kind::Helper ? graph.steps[graph.helpers[box.helper].steps[0]].name
                                                               : function.operations[box.operation].name);
    const std::string stage(box.stage ? graph.stages.list[*box.stage].name : "");
    return stage.empty() ? name : name + '@' + stage;
}

std::string wiresIn(const std::string& text, const std::set<std::size_t>& open = {}) {
    const Anatomy anatomy = anatomyOf(text);
    const FlowGraph graph = flowGraphOf(*anatomy.function, open);
    constexpr std::array signs{" > ", " view ", " scratch ", " overlap "};
    Strings wires;
    for (const FlowWire& wire : graph.wires)
        wires.push_back(boxName(*anatomy.function, graph, wire.from) + signs.at(static_cast<std::size_t>(wire.kind)) +
                        boxName(*anatomy.function, graph, wire.to) + (wire.returns ? " (returns)" : "") +
                        (wire.handoff ? " (handoff)" : ""));
    return boost::join(wires, " | ");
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
        QVERIFY(!hasCompleteMemory(*endless.function));
        CHECK_HAS(gapsOf(*endless.function).at(0).reason, "recursive");
        const Anatomy anatomy = anatomyOf(tileKernel("a = pl.make_tile(T, addr=x.shape[0])"));
        QVERIFY(!hasCompleteMemory(*anatomy.function));
        QCOMPARE(anatomy.function->lineOf(gapsOf(*anatomy.function).at(0).span), 6);
    }

    void aTensorMayBeAnnotatedByACall() {
        const Anatomy anatomy = anatomyOf(
            importLine + std::string("@pl.jit\ndef k(x: pl.Tensor([pl.DYNAMIC, 4], pl.DT_FP32)):\n    pass\n"));
        CHECK_TEXT(describeType(anatomy.function->parameters.at(0)), "fp32 [dynamic, 4]");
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
        const Anatomy anatomy = anatomyOf(text);
        const Dataflow flow = dataflowOf(*anatomy.function);
        const auto shared =
            std::ranges::find_if(flow.nodes, [](const FlowNode& node) { return node.members.size() == 2; });
        QVERIFY(shared != flow.nodes.end());
        QCOMPARE(shared->mutexIds, (std::vector<long long>{3, 4}));
    }

    void aHelperIsOneBoxInItsStage() {
        CHECK_TEXT(wiresIn(stagedKernel()),
                   "x@first > start@first | start@first > grow@first | grow@first > middle@first | "
                   "x@first > bias@second | middle@first > end@second | bias@second > end@second | "
                   "end@second > y@second");
    }

    void anL0TileThatEachStageRefillsIsDrawnInEach() {
        const auto wiresWith = [](const std::string& space, const std::string& refill) {
            return wiresIn(tileKernel("t = pl.make_tile(pl.TileType(shape=[16, 16], dtype=pl.DT_FP32, "
                                      "target_memory=pl.MemorySpace." +
                                          space + "), addr=0)\none(t, x, y)\ntwo(t, x, y)",
                                      "def one(t, x, y):\n    pl.load(t, x, [0, 0])\n    pl.store(y, t, [0, 0])\n"
                                      "def two(t, x, y):\n    " +
                                          refill + "\n    pl.store(y, t, [0, 0])"));
        };
        CHECK_TEXT(wiresWith("Acc", "pl.load(t, x, [0, 0])"),
                   "x@one > t@one | t@one > y@one | x@one > t@two | t@two > y@one");
        CHECK_LACKS(wiresWith("Acc", "pl.exp(t, t)"), "t@two");
        CHECK_LACKS(wiresWith("Vec", "pl.load(t, x, [0, 0])"), "t@two");
    }

    void aHelperAroundStagesIsNoStage() {
        const std::string text =
            boost::replace_first_copy(boost::replace_first_copy(stagedKernel(), "    first(x, start, middle)\n",
                                                                "    both(x, y, start, middle, bias, end)\n"),
                                      "def first",
                                      "def both(x, y, start, middle, bias, end):\n    first(x, start, middle)\n"
                                      "    second(x, y, end, middle, bias)\ndef first");
        CHECK_TEXT(wiresIn(text), wiresIn(stagedKernel()));
    }

    void onlyAPartOfASectionIsAStage() {
        const std::string body = "a = pl.make_tile(T, addr=0)\nwith pl.section_vector():\n    whole(a, x, y)";
        const std::string fetch = "def fetch(a, x):\n    pl.load(a, x, [0, 0])\n";
        const std::string whole = "def whole(a, x, y):\n    fetch(a, x)\n    pl.store(y, a, [0, 0])";
        CHECK_TEXT(wiresIn(tileKernel(body, fetch + whole)), "x > a | a > y");
        CHECK_TEXT(wiresIn(tileKernel(body, "@pl.pipeline.stage\n" + fetch + whole)),
                   "x@fetch > a@fetch | a@fetch > y");
    }

    void anOpenHelperShowsItsOperationsWithoutMasksAndConstants() {
        const std::string wires = boost::erase_all_copy(wiresIn(stagedKernel(), {0}), "@first");
        CHECK_HAS(wires, "start > vf.load_align | vf.load_align > vf.exp | vf.exp > vf.add | "
                         "vf.add > vf.store_align | vf.store_align > middle");
        for (const char* absent : {"grow", "mask", "full"})
            CHECK_LACKS(wires, absent);
    }

    void tilesThatTakeTurnsAreOneBox() {
        const std::string tiles = "a = pl.make_tile(T, addr=0)\nb = pl.make_tile(T, addr=2048)\n";
        const std::string turns = tiles + "for i in pl.range(0, x.shape[0]):\n    t = (a, b)[i % 2]\n"
                                          "    pl.load(t, x, [i, 0])\n    pl.store(y, t, [i, 0])\n";
        CHECK_TEXT(wiresIn(tileKernel(turns)), "x > a | a > y");
        CHECK_TEXT(wiresIn(tileKernel(tiles + "pl.load(a, x, [0, 0])\npl.load(b, x, [8, 0])")), "x > a | x > b");
    }

    void wiresTellViewsCyclesAndHandoffs() {
        const std::string tiles = "a = pl.make_tile(T, addr=0)\n"
                                  "b = pl.make_tile(pl.TileType(shape=[1, 64], dtype=pl.DT_FP32), addr=0)\n"
                                  "c = pl.make_tile(T, addr=4096)\npl.load(a, x, [0, 0])\n";
        CHECK_HAS(wiresIn(tileKernel(tiles + "pl.store(y, b, [0, 0])")), "a view b");
        CHECK_TEXT(
            wiresIn(tileKernel(tiles + "pl.exp(c, a)\npl.exp(a, c)\npl.load(b, x, [0, 0])\npl.store(y, b, [0, 0])")),
            "x > a | a > c | c > a (returns) | x > b | b > y | a overlap b");
        const std::string mixed = wiresIn(std::string(demoSample("matmul_bias_relu_impl").source->text()));
        CHECK_HAS(mixed, "(handoff)");
    }

    void pathsFollowDataBothWaysAndNoFurther() {
        const Anatomy anatomy = anatomyOf(stagedKernel());
        const FlowGraph graph = flowGraphOf(*anatomy.function);
        const auto partsFrom = [&](const std::string& name) {
            constexpr std::array parts{"apart", "chosen", "up", "down", "beside"};
            std::size_t chosen = 0;
            while (boxName(*anatomy.function, graph, chosen) != name)
                ++chosen;
            const FlowPaths paths = pathsThrough(graph, chosen);
            Strings words;
            for (std::size_t box = 0; box < graph.boxes.size(); ++box)
                words.push_back(boxName(*anatomy.function, graph, box) + ' ' +
                                parts.at(static_cast<std::size_t>(paths.boxes[box])));
            return boost::join(words, ", ");
        };
        CHECK_TEXT(partsFrom("bias@second"), "x@first up, start@first apart, grow@first apart, middle@first apart, "
                                             "bias@second chosen, end@second down, y@second down");
        CHECK_HAS(partsFrom("end@second"), "start@first up, grow@first up");
    }

    void tilesAndMovesAreFollowedThroughHandlesAndHelpers() {
        const Anatomy anatomy = anatomyOf(
            tileKernel("g = make(T)\nt = g.next()\nfetch(t, x)\npl.store(y, g.current(), [0, 0])",
                       "def make(kind):\n    return pl.make_tile_group(type=kind, addrs=0, mutex_ids=[0, 1])\n"
                       "def fetch(tile, source):\n    pl.load(tile, source, [0, 0])"));
        CHECK_TEXT(flowsIn(anatomy), "GM>UB | UB>GM");
        CHECK_TEXT(directionsIn(anatomy), "in | out");
        QVERIFY(hasCompleteMemory(*anatomy.function));
    }

    void anOperationsRolesComeFromItsTable() {
        const Anatomy anatomy = anatomyOf(
            tileKernel("a = pl.make_tile(T, addr=0)\nb = pl.make_tile(T, addr=2048)\nc = pl.make_tile(T, addr=4096)\n"
                       "pl.set_validshape(a, [1, 1])\npl.axpy(a, b, 2.0)\npl.sum(a, b, c, dim=1)"));
        CHECK_TEXT(stepsIn(anatomy), "axpy: a, b → a | sum: b → a (scratch: c)");
        CHECK_HAS(anatomy.operations, "sum(dim=1)");
    }

    void aGemmGoesThroughL0() {
        const Anatomy anatomy = anatomyOf(
            tileKernel("a = at(pl.MemorySpace.Mat)\nc = at(pl.MemorySpace.Acc)\n"
                       "pl.gemm(c, a, a, l0a=at(pl.MemorySpace.Left), l0b=at(pl.MemorySpace.Right))",
                       "def at(space):\n    kind = pl.TileType(shape=[16, 16], dtype=pl.DT_FP16, target_memory=space)\n"
                       "    return pl.make_tile_group(type=kind, addrs=0, depth=1).current()"));
        CHECK_TEXT(flowsIn(anatomy), "L0A>L0C | L0B>L0C | L1>L0A | L1>L0B");
        CHECK_TEXT(anatomy.function->tiles.at(1).name, "c");
        QVERIFY(contains(anatomy.operations, "gemm") && contains(anatomy.operations, "matmul"));
    }

    void anOperationThatTheTableLacksIsGivenNoRole() {
        const Anatomy anatomy =
            anatomyOf(tileKernel("a = pl.make_tile(T, addr=0)\npl.load(a, x, [0, 0])\npl.stoer(y, a, [0, 0])"));
        CHECK_TEXT(directionsIn(anatomy), "in | unknown");
        CHECK_TEXT(flowsIn(anatomy), "GM>UB | unknown>unknown");
        CHECK_TEXT(stepsIn(anatomy), "load: x → a | stoer: (read or written: y, a)");
        CHECK_HAS(gapsOf(*anatomy.function).at(0).reason, "stoer");
        CHECK_TEXT(syncName(anatomy), "unknown");
    }

    void directionsAllowForWhatWasNotFollowed() {
        const auto directions = [](const std::string& rest) {
            return directionsIn(anatomyOf(
                tileKernel("a = pl.make_tile(T, addr=0)\npl.load(a, x, [0, 0])\n" + rest, "from elsewhere import f")));
        };
        CHECK_TEXT(directions("pl.store(y, a, [0, 0], atomic=pl.AtomicType.AtomicAdd)"), "in | inout");
        CHECK_TEXT(directions("pl.store(y, a, [0, 0], atomic=pl.AtomicType.AtomicNone)"), "in | out");
        CHECK_TEXT(directions("pl.store(y, a, [0, 0])\npl.dump_data(y)"), "in | out");
        CHECK_TEXT(directions("f(x)\npl.store(y, a, [0, 0])"), "unknown | out");
        CHECK_TEXT(directions("pl.store(f(), a, [0, 0])"), "unknown | unknown");
    }

    void aClosureThatBumpsANonlocalGivesTwoAddresses() {
        const MemoryMap map =
            memoryIn(tileKernel("a = pl.make_tile(T, addr=A)\nb = pl.make_tile(T, addr=B)",
                                "def allocator():\n    top = 0\n    def take(size):\n        nonlocal top\n"
                                "        top += size\n        return top - size\n    return take\n"
                                "take = allocator()\nA = take(2048)\nB = take(2048)"));
        QCOMPARE(map.at(0).regions.at(1).address, 2048);
        QVERIFY(map[0].complete && map[0].end == 4096);
    }

    void aMixedKernelShowsItsRouteAndItsHandoff() {
        const Sample sample = demoSample("matmul_bias_relu_impl");
        const Anatomy& anatomy = *sample.source->anatomyOf(*sample.kernels.at(0));
        CHECK_TEXT(coreKindName(anatomy.kind), "mixed");
        CHECK_TEXT(directionsIn(anatomy), "in | in | in | out");
        CHECK_TEXT(flowsIn(anatomy), "GM>L1 | GM>UB | L0A>L0C | L0B>L0C | L0C>UB | L1>L0A | L1>L0B | UB>GM | UB>UB");
        CHECK_TEXT(syncName(anatomy), "both");
        QVERIFY(anatomy.isMultiCore());
        const Dataflow flow = dataflowOf(*anatomy.function);
        QCOMPARE(std::count_if(flow.nodes.begin(), flow.nodes.end(), [](const FlowNode& node) { return node.handoff; }),
                 1);
    }

    void aVectorFunctionsDirectionComesFromItsLoadsAndStores() {
        const Sample sample = demoSample("vf_activations_impl");
        const Anatomy& anatomy = *sample.source->anatomyOf(*sample.kernels.at(0));
        CHECK_TEXT(stepsIn(anatomy), "load: x → inputs | silu_vf: inputs → outputs | store: outputs → y");
        CHECK_HAS(stepsOf(*anatomy.function).at(1).inner, "vf.exp");
        QVERIFY(!contains(anatomy.operations, "vf.leaky_relu"));
    }

    void otherValuesChangeTheMap() {
        const std::string text = tileKernel("a = pl.make_tile(pl.TileType(shape=[ROWS, 64], dtype=pl.DT_FP32), addr=0)",
                                            "ROWS = 8\nUNUSED = 1");
        const Sample sample = sampleWith(text);
        const auto& settings = sample.source->functions().at(0)->settings;
        QCOMPARE(settings.size(), 1U);
        const auto tried = ir::lowerKernels(*sample.source->code(), {{"ROWS", "0x10"}});
        QCOMPARE(memoryOf(*tried.at(0), {}).at(0).end, 4096);
        QVERIFY(!ir::faultOfOverride(settings[0], "many").empty());
    }

    void capacitiesFollowTheArch() {
        const Anatomy older = anatomyOf(tileKernel("a = pl.make_tile(T, addr=0)", {}, "arch=\"a3\""));
        QCOMPARE(memoryOf(*older.function, ir::targetFor(older.function->arch(), nullptr)).at(0).capacity, 196608);
    }

    void theMarkdownTableHasEverySlot() {
        const std::string table =
            memoryMarkdown(*anatomyOf(tileKernel("a = pl.make_tile_group(type=T, addrs=0, mutex_ids=[5, 6])")).function,
                           ir::builtInTargets().front());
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
