#include "core/run/session/form.h"
#include "core/run/session/session.h"
#include "core/select/fit.h"
#include "tests/support/check.h"
#include "tests/support/shelf.h"

#include <boost/algorithm/string/replace.hpp>

#include <random>

using namespace kshelf;
using namespace kshelf::test;

namespace {

const std::string rowMeans = R"(import pypto_pro.language as pl
from pypto_pro.language import Vf as vf

@pl.vector_function
def double_vf(source, target, count):
    for at in pl.range(0, count, 64):
        live = vf.update_mask(pl.min(64, count - at), dtype=pl.DT_FP32)
        value = vf.load_align(source, at)
        twice = vf.add(value, value, live)
        vf.store_align(target + at, twice, live)

@pl.jit(auto_mutex=True)
def means(x: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32], y: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32]):
    block = pl.TileType(shape=[8, 128], dtype=pl.DT_FP32, valid_shape=[-1, -1])
    column = pl.TileType(shape=[8, 1], dtype=pl.DT_FP32, layout=pl.DN, valid_shape=[-1, -1])
    inputs = pl.make_tile_group(type=block, addrs=0, mutex_ids=[0, 1])
    outputs = pl.make_tile_group(type=block, addrs=8192, mutex_ids=[2, 3])
    doubles = pl.make_tile_group(type=block, addrs=16384, mutex_ids=[4])
    sums = pl.make_tile_group(type=column, addrs=20480, mutex_ids=[5])
    with pl.section_vector():
        rows = x.shape[0]
        cols = x.shape[1]
        for i in pl.range((rows + 7) // 8):
            live = pl.min(8, rows - i * 8)
            a = inputs.next()
            b = outputs.next()
            twice = doubles.current()
            total = sums.current()
            pl.set_validshape(a, [live, cols])
            pl.set_validshape(b, [live, cols])
            pl.set_validshape(twice, [live, cols])
            pl.set_validshape(total, [live, 1])
            pl.load(a, x, [i * 8, 0])
            double_vf(a, twice, live * 128)
            pl.row_sum(total, twice, b)
            pl.div(total, total, cols)
            pl.row_expand_sub(b, twice, total)
            pl.store(y, b, [i * 8, 0])
)";

std::string edited(const std::string& from, const std::string& to, std::string source = rowMeans) {
    if (source.find(from) == std::string::npos)
        throw std::logic_error("no " + from);
    boost::replace_first(source, from, to);
    return source;
}

std::string fitText(const SourceFile& file, const run::Shape& shape) {
    const ShapeFit fit = fitOf(file, file.code()->definitions.back(), shape);
    return fmt::format("{}: {}", fitName(fit.fit), fit.reason);
}

std::string fitText(const std::string& source, const run::Shape& shape) {
    return fitText(SourceFile("means.py", DecodedText{source}), shape);
}

run::Report reportOf(const std::string& source, const run::Shape& shape, bool needsValues) {
    const SourceFile file("means.py", DecodedText{source});
    const Kernel& kernel = file.code()->definitions.back();
    run::Request request = run::fillForm(*file.code(), kernel, {}, {}, shape).value().request;
    request.needsValues = needsValues;
    return run::runSession(*file.code(), kernel, request).value().report;
}

} // namespace

class FitTest final : public QObject {
    Q_OBJECT

private slots:
    void aKernelWithTailsFits() {
        CHECK_TEXT(fitText(rowMeans, {1001, 100}), "fits: A dry run on one core finds no fault.");
    }

    void aFailureSaysItsConsequence() {
        const std::string floored = edited("(rows + 7) // 8", "rows // 8");
        CHECK_HAS(fitText(floored, {1003, 128}), "fails: Rows 1000 to 1002 of `y` are never written");
        CHECK_HAS(fitText(floored, {1000, 128}), "fits");
        CHECK_HAS(fitText(rowMeans, {16, 129}), "fails: A valid shape of 8x129 does not lie within");
    }

    void theSignatureComesFirst() {
        const std::string fixed = edited("pl.DYNAMIC, pl.DYNAMIC", "pl.DYNAMIC, 128");
        CHECK_TEXT(fitText(fixed, {16, 100}), "fails: Its signature fixes `x` as fp32 [dynamic, 128].");
        CHECK_HAS(fitText(rowMeans, {16}), "fails: Its signature fixes `x`");
    }

    void aConstantForAnExtentIsACaution() {
        const std::string constant = edited("pl.div(total, total, cols)", "pl.div(total, total, 128)",
                                            edited("double_vf(a, twice, live * 128)", "pl.add(twice, a, a)"));
        CHECK_HAS(fitText(constant, {16, 100}), "caution: `x`: only 128 columns");
        CHECK_HAS(fitText(constant, {16, 128}), "fits");
    }

    void whatTheShapeDoesNotGiveIsUnknown() {
        CHECK_TEXT(fitText(edited("pl.DT_FP32]):", "pl.DT_FP32], count: pl.DT_INT32):"), {16, 128}),
                   "unknown: It depends on `count`, which the shape does not give.");
        CHECK_HAS(fitText(edited("pl.DT_FP32]):", "pl.DT_FP32], scale: pl.DT_FP32):"), {16, 128}),
                  "fits: A dry run on one core finds no fault. It was given `scale` = 1.");
        CHECK_HAS(fitText(edited("pl.row_sum(", "pl.row_summ("), {16, 128}), "unknown: The model lacks `row_summ`");
        CHECK_HAS(fitText("import triton\n@triton.jit\ndef k(x):\n    pass\n", {16, 128}), "unknown: Only a PyPTO-Pro");
    }

    void aCoreCountThatIsNotKnownIsNotBlamedOnTheShape() {
        const std::string oneTileEach =
            edited("pl.range((rows + 7) // 8)", "pl.range(pl.get_block_idx(), pl.get_block_idx() + 1)");
        CHECK_HAS(fitText(oneTileEach, {8, 128}), "fits");
        CHECK_HAS(fitText(oneTileEach, {16, 128}), "unknown: It depends on the number of cores. On 1: Rows 8 to 15");
        CHECK_HAS(fitText(oneTileEach, {16, 129}), "fails: A valid shape of 8x129");
    }

    void aRandomDivisorOfZeroIsNotBlamedOnTheShape() {
        std::string divides = edited("vf.add(", "vf.div(");
        divides = edited("pl.row_expand_sub(b, twice, total)", "pl.add(b, twice, twice)", divides);
        divides = edited("pl.row_sum(total, twice, b)\n            pl.div(total, total, cols)", "pass", divides);
        CHECK_HAS(fitText(divides, {8, 128}), "fits");
        boost::replace_all(divides, "FP32", "INT32");
        CHECK_HAS(fitText(divides, {8, 128}), "unknown: It depends on the integers");
    }

    void thePlatformGivesTheCapacities() {
        const Shelf shelf;
        shelf.write("small.ini", "[AICoreSpec]\nub_size=16384\n");
        const ir::Target small = ir::readTarget(shelf.path("small.ini")).value();
        const SourceFile file("means.py", DecodedText{rowMeans});
        QCOMPARE(fitOf(file, file.code()->definitions.back(), {16, 128}, &small).fit, Fit::Fails);
    }

    /// Each dry run fills its tensors in a parallel loop of its own.
    void fitsAreWorkedOutOnEveryThreadAtOnce() {
        const SourceFile file("means.py", DecodedText{rowMeans});
        std::vector<Fit> fits(256, Fit::Unknown);
        forEachInParallel(fits.size(), [&](std::size_t at) {
            fits[at] = fitOf(file, file.code()->definitions.back(), {16, 128}).fit;
        });
        QCOMPARE(std::ranges::count(fits, Fit::Fits), 256);
    }

    void anOpenOperandIsChosenAndNamed() {
        const Shelf shelf;
        shelf.copyDemo();
        const SourceFile file("k.py", DecodedText{shelf.read("examples/samples/matmul/k_loop_matmul_impl.py")});
        CHECK_HAS(fitText(file, {256, 256}), "fits");
        CHECK_HAS(fitText(file, {256, 256}), "It was given `b` = 256x");
    }

    void repeatedWorkIsSpared() {
        const auto vectorWork = [](long long rows, bool needsValues) {
            return reportOf(rowMeans, {rows, 128}, needsValues).operations.at(ir::Pipe::Vector);
        };
        QCOMPARE(vectorWork(800, false), vectorWork(80, false));
        QCOMPARE(vectorWork(800, true), 10 * vectorWork(80, true));
    }

    /// Among the faults are some that begin only after the work has been replayed.
    void sparingTheArithmeticChangesNoFinding() {
        const std::string load = "pl.load(a, x, [i * 8, 0])";
        const Strings sources{
            rowMeans,
            edited("auto_mutex=True", "auto_mutex=False"),
            edited("addrs=16384", "addrs=12288"),
            edited("live * 128)", "live * 64)"),
            edited("live * 128)", "128 * (8 - i // 9))"),
            edited(load, load + "\n            if i == 11:\n                pl.store(y, twice, [0, 0])"),
            edited(load, "if i != 0:\n                " + load),
            edited(load,
                   load + "\n            if i == 10:\n                pl.move(a, pl.make_tile(block, addr=32768))"),
        };
        std::mt19937 random(7);
        std::size_t findings = 0;
        for (const std::string& source : sources) {
            for (int round = 0; round < 4; ++round) {
                const run::Shape shape{std::uniform_int_distribution(100, 200)(random),
                                       std::uniform_int_distribution(65, 128)(random)};
                const Strings whole = messagesOf(reportOf(source, shape, true).findings);
                CHECK_TEXT(messagesOf(reportOf(source, shape, false).findings), whole);
                findings += whole.size();
            }
        }
        QVERIFY(findings >= 20);
    }
};

QTEST_GUILESS_MAIN(FitTest)
#include "fit_test.moc"
