#include "tests/support/check.h"
#include "tests/support/dry_kernel.h"

#include <boost/algorithm/string/replace.hpp>

using namespace kshelf;
using namespace kshelf::test;

namespace {

/// A vector kernel from `x` to `y`, with groups `a` and `b` and bare tiles `p` and `q`, all of 8x64.
std::string vectorKernel(const std::string& body, std::string_view options = "") {
    return fmt::format(R"(
T = pl.TileType(shape=[8, 64], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Vec)
P = pl.PipeType
def flag(source, target):
    pl.system.sync_src(set_pipe=source, wait_pipe=target, event_id=0)
    pl.system.sync_dst(set_pipe=source, wait_pipe=target, event_id=0)

@pl.jit({})
def k(x: pl.Tensor[[pl.DYNAMIC, 64], pl.DT_FP32], y: pl.Tensor[[pl.DYNAMIC, 64], pl.DT_FP32]):
    a = pl.make_tile_group(type=T, addrs=0x0, mutex_ids=[0, 1])
    b = pl.make_tile_group(type=T, addrs=0x1000, mutex_ids=[2, 3])
    p = pl.make_tile(T, addr=0x2000, size=2048)
    q = pl.make_tile(T, addr=0x2800, size=2048)
    with pl.section_vector():
        {}
)",
                       options, boost::replace_all_copy(body, "\n", "\n        "));
}

DryKernel vectorRun(const std::string& body, long long rows = 8, std::string_view options = "") {
    DryKernel kernel(vectorKernel(body, options));
    kernel.input("fp32", {rows, 64}, counting(rows * 64)).output("fp32", {rows, 64});
    return kernel;
}

/// The cube core multiplies 16x16 matrices into `acc`; `ub` is the vector cores' tile of half as many rows.
DryKernel mixedRun(const std::string& cube, const std::string& vector = {}) {
    const auto section = [](const char* kind, const std::string& body) {
        return body.empty() ? body
                            : fmt::format("    with pl.section_{}():\n        {}\n", kind,
                                          boost::replace_all_copy(body, "\n", "\n        "));
    };
    DryKernel kernel(R"(
P = pl.PipeType
S = pl.MemorySpace
def slot(space, dtype, address, mutex, rows=16):
    tile_type = pl.TileType(shape=[rows, 16], dtype=dtype, target_memory=space)
    return pl.make_tile_group(type=tile_type, addrs=address, mutex_ids=[mutex]).current()

@pl.jit(auto_mutex=True)
def k(x: pl.Tensor[[16, 16], pl.DT_FP16], y: pl.Tensor[[16, 16], pl.DT_FP32]):
    l1 = slot(S.Mat, pl.DT_FP16, 0, 0)
    left = slot(S.Left, pl.DT_FP16, 0, 1)
    right = slot(S.Right, pl.DT_FP16, 0, 2)
    acc = slot(S.Acc, pl.DT_FP32, 0, 3)
    ub = slot(S.Vec, pl.DT_FP32, 0, 4, rows=8)
)" + section("cube", "pl.load(l1, x, [0, 0])\npl.move(left, l1)\npl.move(right, l1)\n" + cube) +
                     section("vector", vector));
    kernel.input("fp16", {16, 16}, {0.5}).output("fp32", {16, 16});
    return kernel;
}

const std::string doubling = R"(for i in pl.range(pl.get_block_idx(), (x.shape[0] + 7) // 8, pl.get_block_num()):
    s, t = a.next(), b.next()
    pl.set_validshape(s, [pl.min(8, x.shape[0] - i * 8), 64])
    pl.set_validshape(t, [pl.min(8, x.shape[0] - i * 8), 64])
    pl.load(s, x, [i * 8, 0])
    pl.add(t, s, s)
    pl.store(y, t, [i * 8, 0]))";

const std::string handOver = R"(pl.matmul(acc, left, right)
pl.move(ub, acc, acc_to_vec_mode=pl.AccToVecMode.DualModeSplitM)
pl.system.set_cross_core(pipe=P.FIX, event_id=0))";
const std::string takeOver = R"(pl.system.wait_cross_core(pipe=P.MTE3, event_id=0)
pl.store(y, ub, [pl.get_subblock_idx() * 8, 0]))";

std::string changed(const std::string& text, std::string_view from, std::string_view to) {
    if (text.find(from) == std::string::npos)
        throw std::invalid_argument(std::string(from));
    return boost::replace_first_copy(text, from, to);
}

} // namespace

#define QRULES(kernel, blocks, expected)                                                                               \
    do {                                                                                                               \
        DryKernel made = kernel;                                                                                       \
        const std::string found = made.rules(blocks);                                                                  \
        const std::string wanted = expected;                                                                           \
        QVERIFY2(found == wanted, (found + '\n' + made.messages()).c_str());                                           \
    } while (false)

class RunEngineTest final : public QObject {
    Q_OBJECT

private slots:
    void coresShareRowsWithATail() {
        DryKernel kernel = vectorRun(doubling, 45);
        const run::Report& report = kernel.run(4);
        QVERIFY2(report.verdict() == run::Verdict::Clean, kernel.messages().c_str());
        QCOMPARE(kernel.valuesOf(1).back(), 2.0 * (45 * 64 - 1));
        QCOMPARE(report.outputs.at(0).written, 45 * 64);
        QCOMPARE(report.outputs.at(0).parts.back().core, 1U);
        QCOMPARE(report.bytes.at(ir::Space::Gm).read, 45 * 64 * 4);
        QCOMPARE(report.operations.at(ir::Pipe::Vector), 6);
    }

    void scalarCodeComputesWhatPythonDoes() {
        DryKernel kernel(R"(
@pl.jit()
def k(y: pl.Tensor[[8], pl.DT_INT32]):
    cells = pl.struct_array(8, "Cell", mark=0)
    with pl.section_vector():
        for i in pl.range(8):
            cell = cells[i]
            if i in pl.range(1, 7, 2):
                cell.mark = 1
            elif i not in (0, 2):
                cell.mark = 2
        for i in pl.range(8):
            y[i] = cells[i].mark
)");
        CHECK_TEXT(kernel.output("int32", {8}).rules(), "");
        QCOMPARE(kernel.valuesOf(0), (std::vector<double>{0, 1, 0, 1, 2, 1, 2, 2}));
    }

    void aFlooredCountLeavesRowsUnwritten() {
        DryKernel kernel = vectorRun(changed(doubling, "(x.shape[0] + 7)", "x.shape[0]"), 45);
        QCOMPARE(kernel.rules(), "unwritten-output");
        QVERIFY(kernel.messages().find("Rows 40 to 44") != std::string::npos);
        kernel.launch.suppliesOutputs = true;
        QVERIFY(kernel.run().verdict() == run::Verdict::Clean);
    }

    void aFlooredCountOfPartsLeavesWorkSpaceUnwritten() {
        const std::string source = R"(
@pl.jit()
def k(work: pl.Tensor[[1, 64], pl.DT_FP32], y: pl.Tensor[[1, 64], pl.DT_FP32], depth: pl.DT_INT32):
    t = pl.make_tile_group(type=pl.TileType(shape=[1, 64], dtype=pl.DT_FP32), addrs=0, mutex_ids=[0, 1])
    with pl.section_vector():
        for part in pl.range(depth // 128):
            pl.expands(t[0], 1.0)
            pl.store(work, t[0], [part, 0])
        pl.system.bar_all()
        pl.load(t[1], work, [0, 0])
        pl.store(y, t[1], [0, 0])
)";
        const auto launched = [](const std::string& text) {
            DryKernel kernel(text);
            kernel.output("fp32", {1, 64}).output("fp32", {1, 64}).argument(run::Scalar::ofInteger(100));
            return kernel;
        };
        QRULES(launched(source), 1, "undefined-result");
        QRULES(launched(changed(source, "depth // 128", "(depth + 127) // 128")), 1, "");
    }

    void aResultThatIsNotNarrowedLeavesItsTensor() {
        QRULES(vectorRun(changed(doubling, "pl.set_validshape(t,", "pl.set_validshape(s,"), 45), 1, "out-of-bounds");
        QRULES(vectorRun(doubling, 45), 1, "");
    }

    void aSlotKeepsItsEarlierWindow() {
        const std::string body =
            "pl.set_validshape(a[0], [4, 64])\npl.load(a[0], x, [0, 0])\npl.store(y, a[0], [0, 0])";
        QRULES(vectorRun(body), 1, "unwritten-output");
        QRULES(vectorRun(changed(body, "pl.load", "pl.set_validshape(a, [8, 64])\npl.load")), 1, "");
    }

    void aSliceHasAWindowOfItsOwn() {
        DryKernel kernel = vectorRun("pl.load(a[0], x, [0, 0])\npart = a[0][2:, :]\npl.set_validshape(part, [3, 64])\n"
                                     "pl.store(y, part, [0, 0])");
        QCOMPARE(kernel.run().outputs.at(0).written, 3 * 64);
        QCOMPARE(kernel.valuesOf(1).front(), 128.0);
    }

    void aWindowOrASlotOutsideItsTileIsRefused() {
        QRULES(vectorRun("pl.set_validshape(p, [x.shape[0] + 1, 64])"), 1, "out-of-bounds");
        QRULES(vectorRun("pl.load(a[x.shape[0]], x, [0, 0])"), 1, "out-of-bounds");
    }

    void paddingCountsOnlyWhereItIsStored() {
        const std::string body = "s, t = a[0], b[0]\npl.set_validshape(s, [4, 64])\npl.load(s, x, [0, 0])\n"
                                 "pl.set_validshape(s, [8, 64])\npl.add(t, s, s)\npl.store(y, t, [0, 0])";
        DryKernel kernel = vectorRun(body);
        QCOMPARE(kernel.rules(), "undefined-result");
        QVERIFY(kernel.messages().starts_with("256 elements of `y`, from [4, 0] on"));
        QRULES(vectorRun(changed(body, "pl.store", "pl.set_validshape(t, [4, 64])\npl.store"), 4), 1, "");
    }

    void aBranchOnUnwrittenBytesIsReported() {
        const std::string body = "if pl.getval(p, 0) > 0:\n    pl.printf('more')";
        QRULES(vectorRun(body), 1, "undefined-result");
        DryKernel kernel = vectorRun("pl.setval(p, 0, 2.0)\n" + body);
        QCOMPARE(kernel.rules(), "");
        QCOMPARE(kernel.run().printed, "more");
    }

    void bareTilesNeedFlags() {
        const std::string body = "pl.load(p, x, [0, 0])\nflag(P.MTE2, P.V)\npl.add(q, p, p)\nflag(P.V, P.MTE3)\n"
                                 "pl.store(y, q, [0, 0])";
        QRULES(vectorRun(body), 1, "");
        QRULES(vectorRun(changed(body, "flag(P.V, P.MTE3)", "pl.system.bar_all()")), 1, "");
        DryKernel kernel = vectorRun(changed(body, "flag(P.MTE2, P.V)", "pass"));
        QCOMPARE(kernel.rules(), "data-race");
        QCOMPARE(kernel.run().findings[0].related.at(0).range.begin.line + 2, kernel.run().findings[0].line);
    }

    void groupsNeedAutoMutex() { QVERIFY(vectorRun(doubling, 8, "auto_mutex=False").rules() == "data-race data-race"); }

    void anAliasUnderAnotherIdRacesFromTheSecondRound() {
        const std::string body = R"(c = pl.make_tile_group(type=T, addrs=0x0, mutex_ids=[9])
for i in pl.range(0, x.shape[0], 8):
    pl.load(a[0], x, [i, 0])
    flag(P.MTE2, P.MTE3)
    pl.store(y, c[0], [i, 0]))";
        QRULES(vectorRun(body, 8), 1, "");
        QRULES(vectorRun(body, 16), 1, "data-race data-race");
        QRULES(vectorRun(changed(body, "[9]", "[0]"), 16), 1, "");
    }

    void aRoundTripThroughGmNeedsAFlag() {
        const std::string body = "pl.load(a[0], x, [0, 0])\npl.store(y, a[0], [0, 0])\npl.load(b[0], y, [0, 0])";
        QRULES(vectorRun(body), 1, "data-race");
        QRULES(vectorRun(changed(body, "pl.load(b", "flag(P.MTE3, P.MTE2)\npl.load(b")), 1, "");
    }

    void loadsOvertakeOneAnother() {
        const std::string body = "pl.load(a[0], x, [0, 0])\npl.load(a[0], x, [0, 0])\npl.store(y, a[0], [0, 0])";
        QRULES(vectorRun(body), 1, "data-race");
        QRULES(vectorRun(changed(body, "\npl.load", "\npl.system.bar_mte2()\npl.load")), 1, "");
    }

    void overlappingLiveTilesAreClobbered() {
        const std::string body = R"(c = pl.make_tile_group(type=T, addrs=0x400, mutex_ids=[0])
pl.load(a[0], x, [0, 0])
pl.expands(c[0], 1.0)
pl.add(b[0], a[0], c[0])
pl.store(y, b[0], [0, 0]))";
        QRULES(vectorRun(body), 1, "clobbered-tile");
        QRULES(vectorRun(changed(body, "0x400", "0x800")), 1, "");
    }

    void twoCoresMustNotWriteTheSameRows() {
        QRULES(vectorRun(changed(doubling, "pl.get_block_idx()", "0")), 2, "data-race");
    }

    void scalarNeighboursShareALine() {
        const std::string body = "pl.setval(y, pl.get_block_idx() * 8, 1.0)";
        QRULES(vectorRun(body), 2, "data-race unwritten-output");
        QRULES(vectorRun(changed(body, "* 8", "* 16")), 2, "unwritten-output");
    }

    void aBarrierOrdersAllCores() {
        const std::string body = R"(pl.load(a[0], x, [pl.get_block_idx() * 8, 0])
pl.store(y, a[0], [pl.get_block_idx() * 8, 0])
pl.system.sync_all(core_type=pl.SyncCoreType.AIV_ONLY)
pl.load(b[0], y, [0, 0]))";
        QRULES(vectorRun(body, 24), 3, "");
        QRULES(vectorRun(changed(body, "sync_all(core_type=pl.SyncCoreType.AIV_ONLY)", "bar_all()"), 24), 3,
               "data-race");
        QRULES(vectorRun(changed(body, "core_type=pl.SyncCoreType.AIV_ONLY", ""), 24), 3, "deadlock");
    }

    void aSoftBarrierCountsFromZero() {
        const auto launched = [](std::string_view barrier, double count) {
            DryKernel kernel(fmt::format(R"(
@pl.jit()
def k(sync: pl.Tensor[[1, 8], pl.DT_INT32], y: pl.Tensor[[2, 64], pl.DT_INT32]):
    spare = pl.make_tile(pl.TileType(shape=[1, 8], dtype=pl.DT_INT32), addr=0)
    with pl.section_vector():
        y[pl.get_block_idx(), 0] = 1
        pl.system.{}
        y[pl.get_block_idx(), 32] = y[1 - pl.get_block_idx(), 0]
)",
                                         barrier));
            kernel.input("int32", {1, 8}, {count}).input("int32", {2, 64}, {0});
            return kernel;
        };
        const std::string soft =
            "sync_all([sync, spare], mode=pl.SyncAllMode.SOFT, core_type=pl.SyncCoreType.AIV_ONLY)";
        QRULES(launched(soft, 0), 2, "");
        QRULES(launched(soft, 1), 2, "not-modelled");
        QRULES(launched(changed(soft, "spare]", "spare, 3]"), 0), 2, "deadlock");
        for (const char* other : {"dsb(scope=pl.MemDsb.DDR)", "wait_pre_task_end()", "set_next_task_start()"})
            QRULES(launched(other, 0), 2, "data-race");
    }

    void aWaitMayComeBeforeItsSetOnAnotherPipe() {
        const std::string wait = "pl.system.sync_dst(set_pipe=P.MTE2, wait_pipe=P.MTE3, event_id=1)\n"
                                 "pl.store(y, p, [0, 0])\npl.load(p, x, [0, 0])\n";
        QRULES(vectorRun(wait), 1, "deadlock");
        DryKernel kernel = vectorRun(wait + "pl.system.sync_src(set_pipe=P.MTE2, wait_pipe=P.MTE3, event_id=1)");
        QCOMPARE(kernel.rules(), "");
        QCOMPARE(kernel.valuesOf(1), counting(8LL * 64));
    }

    void theCubeHandsOverThroughAnEvent() {
        DryKernel kernel = mixedRun(handOver, takeOver);
        QVERIFY2(kernel.rules().empty(), kernel.messages().c_str());
        QCOMPARE(kernel.valuesOf(1), std::vector<double>(256, 4));
        QRULES(mixedRun(handOver, changed(takeOver, "pl.system.wait_cross_core(pipe=P.MTE3, event_id=0)", "")), 1,
               "data-race");
    }

    void theCubeWaitsForBothVectorCores() {
        const std::string cube = handOver + "\npl.system.wait_cross_core(pipe=P.FIX, event_id=1)";
        const std::string set = "pl.system.set_cross_core(pipe=P.MTE3, event_id=1)";
        QRULES(mixedRun(cube, takeOver + '\n' + set), 1, "");
        QRULES(mixedRun(cube, takeOver + "\nif pl.get_subblock_idx() == 0:\n    " + set), 1, "deadlock");
    }

    void aMixedKernelHasTwoVectorCoresToABlock() {
        const std::string vector =
            "pl.expands(ub, 1.0)\nfor i in pl.range(pl.get_block_idx(), 2, pl.get_block_num()):\n"
            "    pl.store(y, ub, [i * 8, 0])";
        QRULES(mixedRun("", vector), 1, "data-race");
        QRULES(mixedRun("", changed(vector, "pl.get_block_num()", "pl.get_block_num() * pl.get_subblock_num()")), 1,
               "");
    }

    void aPipelineAddsEventsAroundItsStages() {
        const std::string source = R"(
S = pl.MemorySpace
def group(space, dtype, mutex, rows=16, **ids):
    tile_type = pl.TileType(shape=[rows, 16], dtype=dtype, target_memory=space)
    return pl.make_tile_group(type=tile_type, addrs=0, mutex_ids=[mutex, mutex + 1], **ids)

@pl.pipeline.stage
def produce(x, l1, left, right, acc, shared):
    pl.load(l1[0], x, [0, 0])
    pl.move(left[0], l1[0])
    pl.move(right[0], l1[0])
    pl.matmul(acc[0], left[0], right[0])
    pl.move(shared.next(), acc[0], acc_to_vec_mode=pl.AccToVecMode.DualModeSplitM)

@pl.pipeline.stage
def consume(y, shared, block):
    pl.store(y, shared.next(), [block * 16 + pl.get_subblock_idx() * 8, 0])

@pl.jit(pipeline=pl.pipeline.PipelineConfig(preload=1))
def k(x: pl.Tensor[[16, 16], pl.DT_FP16], y: pl.Tensor[[80, 16], pl.DT_FP32]):
    l1, left, right = group(S.Mat, pl.DT_FP16, 0), group(S.Left, pl.DT_FP16, 2), group(S.Right, pl.DT_FP16, 4)
    acc = group(S.Acc, pl.DT_FP32, 6)
    shared = group(S.Vec, pl.DT_FP32, 8, rows=8, fwd_ids=[0, 1], bwd_ids=[2, 3])
    for block in pl.range(5):
        with pl.section_cube():
            produce(x, l1, left, right, acc, shared)
        with pl.section_vector():
            consume(y, shared, block)
)";
        const auto launched = [](const std::string& text) {
            DryKernel kernel(text);
            kernel.input("fp16", {16, 16}, {0.5}).output("fp32", {80, 16});
            return kernel;
        };
        QRULES(launched(source), 1, "");
        DryKernel forwardOnly = launched(changed(source, ", bwd_ids=[2, 3]", ""));
        QCOMPARE(forwardOnly.rules(), "data-race");
        CHECK_HAS(forwardOnly.messages(), "vector core 0, block = 0");
        QRULES(launched(changed(source, "pipeline=pl.pipeline.PipelineConfig(preload=1)", "")), 1, "data-race");
    }

    void phasesMustEndOnFinal() {
        const std::string once = "pl.matmul(acc, left, right, phase=pl.AccPhase.Final)\n"
                                 "pl.store(y, acc, [0, 0], phase=pl.STPhase.Final)\n";
        QRULES(mixedRun(once + once), 1, "");
        QRULES(mixedRun(changed(once, "AccPhase.Final", "AccPhase.Partial")), 1, "deadlock");
        QRULES(mixedRun(changed(once, "STPhase.Final", "STPhase.Partial") + once), 1, "deadlock");
        QRULES(mixedRun(changed(once, ", phase=pl.STPhase.Final", "")), 1, "data-race");
    }

    void aTensorThatIsNotContiguousIsMisread() {
        DryKernel kernel = vectorRun(doubling);
        QCOMPARE(kernel.rules(), "");
        std::get<run::Tensor>(kernel.launch.arguments[0]).isContiguous = false;
        QCOMPARE(kernel.rules(), "out-of-bounds");
    }

    void divisionTruncatesAtRunTime() {
        DryKernel kernel = vectorRun("n = 1 - x.shape[0]\npl.printf('%d %d %d', n // 2, n % 2, -7 // 2)");
        QCOMPARE(kernel.run().printed, "-3 -1 -4");
    }

    void whatTheModelLacksIsUnknown() {
        for (const char* body : {"pl.get_cycle()", "pl.load(p, x, [0, 0], sideways=True)", "undefined_helper(p)",
                                 "pl.printf('%d', 1 // (x.shape[0] - 8))"}) {
            DryKernel kernel = vectorRun(body);
            QCOMPARE(kernel.rules(), "not-modelled");
            QVERIFY(kernel.run().verdict() == run::Verdict::Unknown);
        }
    }

    void anEndlessLoopEndsInAMessage() {
        DryKernel kernel = vectorRun("while x.shape[0] > 0:\n    pl.expands(p, 0.0)");
        kernel.launch.mostSteps = 10'000;
        QCOMPARE(kernel.rules(), "not-modelled");
        QVERIFY(kernel.messages().find("10000 steps") != std::string::npos);
    }

    void aTraceShowsWhoWaitsForWhom() {
        DryKernel kernel = vectorRun(doubling);
        kernel.launch.keepsTrace = true;
        std::string steps;
        for (const run::TraceEvent& event : kernel.run().trace) {
            if (event.pipe != ir::Pipe::Scalar)
                steps += fmt::format("{}{}:{} ", event.isWait ? "wait " : "", event.name, event.end - event.begin);
        }
        QCOMPARE(steps, "load:1 wait add:1 add:1 wait store:2 store:1 ");
    }

    void threadsMeetAtABarrier() {
        const std::string source = R"(
@pl.simt.function(max_threads=4)
def rotate(y):
    me = pl.simt.linear_thread_idx()
    for turn in pl.range(2):
        value = y[0, (me + 1) % 4]
        pl.simt.syncthreads()
        y[0, me] = value
        pl.simt.syncthreads()

@pl.jit()
def k(y: pl.Tensor[[1, 4], pl.DT_INT32]):
    with pl.section_vector():
        pl.simt.launch(rotate, threads=4, args=(y,))
)";
        DryKernel kernel(source);
        QCOMPARE(kernel.input("int32", {1, 4}, counting(4)).rules(), "");
        QCOMPARE(kernel.valuesOf(0), (std::vector<double>{2, 3, 0, 1}));
        DryKernel uneven(changed(source, "pl.range(2)", "pl.range(me)"));
        QCOMPARE(uneven.input("int32", {1, 4}, counting(4)).rules(), "not-modelled");
    }

    void threadsAddAtomically() {
        DryKernel kernel(R"(
@pl.simt.function(max_threads=64)
def count(y):
    pl.simt.atomic_add(y[0, pl.simt.thread_idx().y], pl.simt.linear_thread_idx())

@pl.jit()
def k(y: pl.Tensor[[1, 2], pl.DT_INT32]):
    with pl.section_vector():
        pl.simt.launch(count, threads=(4, 2), args=(y,))
)");
        kernel.input("int32", {1, 2}, {0});
        QVERIFY2(kernel.rules(3).empty(), kernel.messages().c_str());
        QCOMPARE(kernel.valuesOf(0), (std::vector<double>{18, 66}));
    }
};

QTEST_GUILESS_MAIN(RunEngineTest)
#include "run_engine_test.moc"
