// The dry run of vector functions: what each operation computes, and the mistakes that it finds in them.
#include "tests/support/check.h"
#include "tests/support/dry_kernel.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>

#include <cmath>
#include <random>

using namespace kshelf;
using namespace kshelf::test;

namespace {

using Values = std::vector<double>;

struct Row {
    std::string dtype = "fp32";
    long long columns = 64;
};

/// A kernel that loads `a` and `b`, runs the statements as a vector function, and stores `y`. `t` is a spare tile.
/// The masks `m8`, `m16` and `m` have every lane of 8, 16 and 32 bits.
std::string kernelAround(std::string statements, const Row& in, const Row& out) {
    boost::replace_all(statements, "\n", "\n    ");
    boost::replace_all(statements, "; ", "\n    ");
    return fmt::format(R"(
@pl.vector_function
def work(a, b, t, y):
    m8 = vf.create_mask(dtype=pl.DT_UINT8)
    m16 = vf.create_mask(dtype=pl.DT_FP16)
    m = vf.create_mask()
    {0}

@pl.jit()
def kernel(first: pl.Tensor[[1, {2}], pl.DT_{1}], second: pl.Tensor[[1, {2}], pl.DT_{1}],
           out: pl.Tensor[[1, {4}], pl.DT_{3}]):
    source = pl.TileType(shape=[1, {2}], dtype=pl.DT_{1}, target_memory=pl.MemorySpace.Vec)
    result = pl.TileType(shape=[1, {4}], dtype=pl.DT_{3}, target_memory=pl.MemorySpace.Vec)
    a_group = pl.make_tile_group(type=source, addrs=[0], mutex_ids=[0])
    b_group = pl.make_tile_group(type=source, addrs=[4096], mutex_ids=[1])
    t_group = pl.make_tile_group(type=source, addrs=[8192], mutex_ids=[2])
    y_group = pl.make_tile_group(type=result, addrs=[12288], mutex_ids=[3])
    with pl.section_vector():
        a = a_group.next()
        b = b_group.next()
        t = t_group.next()
        y = y_group.next()
        pl.load(a, first, [0, 0])
        pl.load(b, second, [0, 0])
        pl.set_vec_mask(0, 6)
        work(a, b, t, y)
        pl.store(out, y, [0, 0])
)",
                       statements, boost::to_upper_copy(in.dtype), in.columns, boost::to_upper_copy(out.dtype),
                       out.columns);
}

struct Computed {
    std::string rules;
    std::string messages;
    Values values;
};

Computed outcomeOf(const std::string& statements, const Values& a = counting(256), const Values& b = {1},
                   const Row& in = {}, const Row& out = {}) {
    DryKernel kernel(kernelAround(statements, in, out));
    kernel.input(in.dtype, {1, in.columns}, a).input(in.dtype, {1, in.columns}, b).output(out.dtype, {1, out.columns});
    std::string rules = kernel.rules();
    return {std::move(rules), kernel.messages(), kernel.valuesOf(2)};
}

/// The lanes at the given places, as text, or else the findings.
std::string lanes(const Computed& outcome, const std::vector<int>& places = {0, 1, 2, 3}) {
    if (!outcome.rules.empty())
        return outcome.messages;
    Values chosen;
    for (const int place : places)
        chosen.push_back(outcome.values.at(place));
    return fmt::format("{}", fmt::join(chosen, " "));
}

/// Stores `r`, which the statements compute from the registers `p` and `q`.
Computed computed(const std::string& statements, const Values& a = counting(256), const Values& b = {1},
                  const Row& in = {}, const Row& out = {}) {
    const char* const mask = out.columns == 256 ? "m8" : out.columns == 128 ? "m16" : "m";
    return outcomeOf(
        fmt::format("p = vf.load_align(a, 0); q = vf.load_align(b, 0); {}; vf.store_align(y, r, {})", statements, mask),
        a, b, in, out);
}

std::string rulesOf(const std::string& statements, const Row& in = {}, const Row& out = {}) {
    return outcomeOf(statements, counting(256), {1}, in, out).rules;
}

const Row half{"fp16", 128};
const Row words{"int32", 64};
const Row shorts{"int16", 128};
const Row bytes{"uint8", 256};
const Row wide{"fp32", 128};

} // namespace

class RunVfTest final : public QObject {
    Q_OBJECT

private slots:
    void floatArithmetic_data() {
        QTest::addColumn<QString>("statements");
        QTest::addColumn<QString>("expected");
        const std::pair<const char*, const char*> rows[] = {
            {"r = vf.add(p, q, m)", "-2 0.25 6.5 8"},
            {"r = vf.sub(p, q, m)", "-6 -0.25 -1.5 10"},
            {"r = vf.mul(p, q, m)", "-8 0 10 -9"},
            {"r = vf.div(p, q, m)", "-2 0 0.625 -9"},
            {"r = vf.max(p, q, m)", "2 0.25 4 9"},
            {"r = vf.min(p, q, m)", "-4 0 2.5 -1"},
            {"r = vf.abs_sub(p, q, m)", "6 0.25 1.5 10"},
            {"r = vf.prelu(p, q, m)", "-8 0 2.5 9"},
            {"r = vf.full(3.0); r = vf.mul_add_dst(p, q, m)", "-5 3 13 -6"},
            {"r = vf.full(3.0); r = vf.mul_dst_add(p, q, m)", "-10 0.25 11.5 26"},
            {"r = vf.full(3.0); r = vf.axpy(p, 2.0, m)", "-5 3 8 21"},
            {"r = vf.adds(p, 1, m)", "-3 1 3.5 10"},
            {"r = vf.subs(p, 1.0, m)", "-5 -1 1.5 8"},
            {"r = vf.muls(p, 0.5, m)", "-2 0 1.25 4.5"},
            {"r = vf.maxs(p, 1.0, m)", "1 1 2.5 9"},
            {"r = vf.mins(p, 1.0, m)", "-4 0 1 1"},
            {"r = vf.leaky_relu(p, 0.25, m)", "-1 0 2.5 9"},
            {"r = vf.relu(p, m)", "0 0 2.5 9"},
            {"r = vf.neg(q, m)", "-2 -0.25 -4 1"},
            {"r = vf.truncate(p, m)", "-4 0 2 9"},
            {"r = vf.abs(q, m); r = vf.log2(r, m)", "1 -2 2 0"},
            {"r = vf.mul(p, p, m); r = vf.sqrt(r, m)", "4 0 2.5 9"},
            {"c = vf.lt(p, q, m); r = vf.select(p, q, c)", "-4 0 2.5 -1"},
            {"c = vf.ge(p, 2.5, m); r = vf.add(p, q, c)", "0 0 6.5 8"},
            {"c = vf.eq(p, 0, m); r = vf.full(7.0); r = vf.add(p, q, c, mode=pl.MergeMode.MERGING)", "7 0.25 7 7"},
            {"c = vf.gt(p, 0, m); d = vf.gt(q, 0, m); e = vf.xor(c, d, m); r = vf.full(1.0, e)", "1 1 0 1"},
            {"c = vf.ne(p, 0, m); d = vf.not_(c, m); r = vf.full(7.0); r = vf.move(q, d)", "7 0.25 7 7"},
            {"r = vf.full(p, m, pos=pl.DuplicatePos.HIGHEST)", "9 9 9 9"},
            {"r, s = vf.interleave(p, q)", "-4 2 0 0.25"},
            {"s, r = vf.de_interleave(p, q)", "0 9 0 9"},
            {"r = vf.pair_reduce_sum(p, m)", "-4 11.5 -4 11.5"},
            {"c = vf.gt(p, 0, m); r = vf.squeeze(p, c)", "2.5 9 2.5 9"},
        };
        for (const auto& [statements, expected] : rows)
            QTest::newRow(statements) << statements << expected;
    }

    void floatArithmetic() {
        QFETCH(QString, statements);
        QFETCH(QString, expected);
        CHECK_TEXT(lanes(computed(statements.toStdString(), {-4, 0, 2.5, 9}, {2, 0.25, 4, -1})), expected);
    }

    void integersWrap() {
        const auto result = [](const char* statements) {
            return lanes(computed(statements, {32767, -7, 12, -32768}, {1, 2, 20, 3}, shorts, shorts));
        };
        CHECK_TEXT(result("r = vf.add(p, q, m16)"), "-32768 -5 32 -32765");
        CHECK_TEXT(result("r = vf.div(p, q, m16)"), "32767 -3 0 -10922");
        CHECK_TEXT(result("r = vf.abs(p, m16)"), "32767 7 12 -32768");
        CHECK_TEXT(result("r = vf.shift_left(p, q, m16)"), "-2 -28 0 0");
        CHECK_TEXT(result("r = vf.shift_right(p, 20, m16)"), "0 -1 0 -1");
        CHECK_TEXT(result("r = vf.and_(p, q, m16)"), "1 0 4 0");
        CHECK_TEXT(computed("r = vf.div(p, q, m)", {1}, {0}, words, words).rules, "undefined-result");
    }

    void longArithmetic() {
        const auto result = [](const char* statements) {
            return lanes(computed(statements, {-1, 65536, 5, 2}, {1, 65536, -2, 3}, words, words));
        };
        CHECK_TEXT(result("r, s = vf.mull(p, q, m)"), "-1 0 -10 6");
        CHECK_TEXT(result("s, r = vf.mull(p, q, m)"), "-1 1 -1 0");
        CHECK_TEXT(result("c = vf.create_mask(); c, r = vf.addc(p, q, m, m)"), "1 131073 4 6");
        CHECK_TEXT(result("c = vf.create_mask(); c, s = vf.addc(p, q, m, m); r = vf.full(1, c, dtype=pl.DT_INT32)"),
                   "1 0 1 0");
        CHECK_TEXT(result("c = vf.create_mask(); c, r = vf.subc(p, q, m, m)"), "-2 0 7 -1");
    }

    void halvesRoundAfterEachOperation() {
        CHECK_TEXT(lanes(computed("r = vf.add(p, q, m16)", {2048, 2050, 65504, 1}, {1, 1, 64, 1}, half, half)),
                   "2048 2052 inf 2");
        // A sum is kept in 32 bits until its end: 2048 + 127.
        Values ones(128, 1);
        ones[0] = 2048;
        CHECK_TEXT(lanes(computed("r = vf.reduce_sum(p, m16)", ones, {1}, half, half)), "2176 0 0 0");
    }

    void masks() {
        const auto under = [](const std::string& mask, const std::vector<int>& places) {
            return lanes(computed("c = " + mask + "; r = vf.full(1.0, c)"), places);
        };
        CHECK_TEXT(under("vf.update_mask(3)", {0, 2, 3, 63}), "1 1 0 0");
        CHECK_TEXT(under("vf.update_mask(-1)", {0, 63}), "1 1");
        CHECK_TEXT(under("vf.update_mask(3, dtype=pl.DT_FP16)", {0, 1, 2}), "1 1 0");
        CHECK_TEXT(under("vf.create_mask(pattern=pl.MaskPattern.Q)", {15, 16}), "1 0");
        CHECK_TEXT(under("vf.create_mask(pattern=pl.MaskPattern.M3)", {0, 1, 2, 3}), "1 0 0 1");
        CHECK_TEXT(under("vf.create_mask(pattern=pl.MaskPattern.VL8)", {7, 8}), "1 0");
        CHECK_TEXT(under("vf.get_mask_spr()", {0, 1, 2, 3}), "0 1 1 0");
        CHECK_TEXT(lanes(computed("c = vf.mask_gen_with_reg_tensor(p, offset=1); r = vf.adds(q, 0, c)", {0, 0, 5, 0},
                                  {1}, words, words)),
                   "1 0 1 0");
        CHECK_TEXT(lanes(computed("c = vf.gt(p, 1.0, m); vf.store_align(t, c, dist=pl.StoreDist.PACK); vf.mem_bar(); "
                                  "d = vf.create_mask(); d = vf.load_align(t, dist=pl.LoadDist.US); r = vf.abs(p, d)")),
                   "0 0 2 3");
    }

    void reductions() {
        CHECK_TEXT(lanes(computed("c = vf.update_mask(10); r = vf.reduce_sum(p, c)")), "45 0 0 0");
        CHECK_TEXT(lanes(computed("r = vf.reduce_sum(p, m, datablock=True)"), {0, 1, 7, 8}), "28 92 476 0");
        CHECK_TEXT(lanes(computed("r = vf.reduce_max(p, m)", {3, 1, 8, 8}, {1}, words, words)), "8 2 0 0");
        CHECK_TEXT(lanes(computed("c = vf.gt(p, 1, m); r = vf.reduce_min(p, c)", {9, 1, 8, 3}, {1}, words, words)),
                   "3 3 0 0");
        const std::string histogram =
            "r = vf.full(10, dtype=pl.DT_UINT16); r = vf.histograms(p, m8, bin_type=pl.BinType.";
        const Row bins{"uint16", 128};
        CHECK_TEXT(lanes(computed(histogram + "BIN1)", {1, 1, 3, 129}, {1}, bytes, bins)), "202 266 266 266");
        CHECK_TEXT(
            lanes(computed(histogram + "BIN0, hist_type=pl.HistType.FREQUENCY)", {1, 1, 3, 129}, {1}, bytes, bins)),
            "10 138 10 74");
    }

    void series() {
        const auto result = [](const char* statements) {
            return lanes(computed(statements, {0, 1, 1}, {1}, words, words));
        };
        CHECK_TEXT(result("r = vf.arange(5, dtype=pl.DT_INT32)"), "5 6 7 8");
        CHECK_TEXT(result("r = vf.arange(5, dtype=pl.DT_INT32, index_order=pl.IndexOrder.DECREASE_ORDER)"),
                   "68 67 66 65");
        CHECK_TEXT(result("c = vf.gt(p, 0, m); r = vf.unsqueeze(c, dtype=pl.DT_INT32)"), "0 0 1 2");
    }

    void castsUseEvenAndOddLanes() {
        const std::string odd = "r = vf.astype(p, {}, dtype=pl.DT_{}, layout=pl.CastLayout.ONE)";
        CHECK_TEXT(lanes(computed(fmt::format(fmt::runtime(odd), "m16", "FP32"), counting(128), {1}, half)), "1 3 5 7");
        // A mask is read at the source's width, so one for 32 bits has no odd lanes.
        CHECK_TEXT(lanes(computed(fmt::format(fmt::runtime(odd), "m", "FP32"), counting(128), {1}, half)), "0 0 0 0");
        CHECK_TEXT(lanes(computed(fmt::format(fmt::runtime(odd), "m", "FP16"), {5, 6}, {1}, {}, half)), "0 5 0 6");
        CHECK_TEXT(lanes(computed("r = vf.muls_cast(p, 0.5, m, dtype=pl.DT_FP16)", {4098, 6}, {1}, {}, half)),
                   "2050 0 3 0");
        CHECK_TEXT(lanes(computed("s = vf.astype(p, m16, dtype=pl.DT_INT4); r = vf.astype(s, m16, dtype=pl.DT_FP16)",
                                  {-3, 7, 1.5, 9}, {1}, half, half)),
                   "-3 7 2 -7");
        CHECK_TEXT(lanes(computed("r = vf.unpack(p, part=pl.PackPart.UPPER, dtype=pl.DT_INT32)", {1, -2, 3}, {1},
                                  shorts, words)),
                   "-2 3 1 -2");
        CHECK_TEXT(lanes(computed("r = vf.pack(p, dtype=pl.DT_UINT8)", {1, 258}, {1}, shorts, bytes), {0, 1, 127, 128}),
                   "1 2 2 0");
    }

    void castsWrapUnlessTheySaturate() {
        const auto toBytes = [](const std::string& options) {
            return lanes(computed("r = vf.astype(p, m16, dtype=pl.DT_UINT8" + options + ")", {257, 2.5, -1, INFINITY},
                                  {1}, half, bytes),
                         {0, 2, 4, 6});
        };
        CHECK_TEXT(toBytes(""), "1 2 255 255");
        CHECK_TEXT(toBytes(", saturate=pl.SaturateMode.ON, round_mode=pl.VFRoundMode.CAST_ROUND"), "255 3 0 255");
    }

    void distributedLoads() {
        const auto loaded = [](const std::string& load, const std::vector<int>& places = {0, 1, 2, 3}) {
            return lanes(outcomeOf(load + "; vf.store_align(y, r, m16)", counting(256), {1}, {"int16", 256}, shorts),
                         places);
        };
        CHECK_TEXT(loaded("r = vf.load_align(a, 5, dist=pl.LoadDist.BRC)"), "5 5 5 5");
        CHECK_TEXT(loaded("r = vf.load_align(a + 2, 2, dist=pl.LoadDist.BRC_B32)"), "4 5 4 5");
        CHECK_TEXT(loaded("r = vf.load_align(a, 16, dist=pl.LoadDist.US)"), "16 16 17 17");
        CHECK_TEXT(loaded("r = vf.load_align(a, 0, dist=pl.LoadDist.DS)", {1, 127}), "2 254");
        CHECK_TEXT(loaded("r = vf.load_align(a, [0, 16], dist=pl.LoadDist.UNPK)"), "16 0 17 0");
        CHECK_TEXT(loaded("r = vf.load_align(a, 16, dist=pl.LoadDist.BLK)", {0, 15, 16}), "16 31 16");
        CHECK_TEXT(loaded("r = vf.load_align(a, 8, dist=pl.LoadDist.E2B)", {0, 15, 16}), "8 8 9");
        CHECK_TEXT(loaded("s, r = vf.load_align(a, 0, dist=pl.LoadDist.DINTLV_B16)", {0, 127}), "1 255");
        CHECK_TEXT(loaded("r = vf.load_align(a, m16, data_copy_mode=pl.DataCopyMode.DATA_BLOCK_COPY, block_stride=2)",
                          {15, 16}),
                   "15 32");
        CHECK_TEXT(loaded("r = vf.load(a + 3)"), "3 4 5 6");
        CHECK_TEXT(rulesOf("r = vf.load_align(a, 3); vf.store_align(y, r, m)", wide), "out-of-bounds");
    }

    void distributedStores() {
        const auto stored = [](const std::string& store, const Row& out, const std::vector<int>& places) {
            return lanes(
                outcomeOf("p = vf.load_align(a, 0); q = vf.load_align(b, 0); " + store, counting(64), {-1}, words, out),
                places);
        };
        CHECK_TEXT(stored("vf.store_align(y, p, m, dist=pl.StoreDist.PACK)", {"int16", 64}, {1, 63}), "1 63");
        CHECK_TEXT(stored("vf.store_align(y, p, m, dist=pl.StoreDist.PACK4)", {"int8", 64}, {1, 63}), "1 63");
        CHECK_TEXT(stored("vf.store_align(y, p, q, m, dist=pl.StoreDist.INTLV)", {"int32", 128}, {2, 3, 126}),
                   "1 -1 63");
        CHECK_TEXT(stored("vf.store_align(y, p, m); vf.mem_bar(); "
                          "vf.store_align(y + 5, q, m, dist=pl.StoreDist.FIRST_ELEMENT)",
                          words, {4, 5, 6}),
                   "4 -1 6");
        CHECK_TEXT(stored("c = vf.lt(p, 3, m); d = vf.not_(c, m); vf.store_align(y, p, d); vf.store_align(y, q, c)",
                          words, {2, 3}),
                   "-1 3");
        CHECK_TEXT(stored("for i in pl.range(2):\n    vf.store_align(y, p, m, 2, 1, post_update=True, "
                          "data_copy_mode=pl.DataCopyMode.DATA_BLOCK_COPY)",
                          {"int32", 128}, {7, 8, 16, 127}),
                   "7 0 8 63");
    }

    void pointersMove() {
        for (const char* round : {"r = vf.load_align(a, 64, post_update=True)\n"
                                  "    vf.store_align(y, r, m, 64, post_update=True)",
                                  "at = vf.create_addr_reg(i, 64)\n    r = vf.load_align(a, at)\n"
                                  "    vf.store_align(y, r, m, at)",
                                  "r = vf.load(a, 64, post_update=True)\n    vf.store(y, r, 64, post_update=True)"})
            CHECK_TEXT(
                lanes(outcomeOf(std::string("for i in pl.range(2):\n    ") + round, counting(128), {1}, wide, wide),
                      {0, 63, 64, 127}),
                "0 63 64 127");
    }

    void unalignedRuns() {
        const std::string start = "u = vf.load_unalign_init(); w = vf.unalign_reg_for_store(); ";
        const std::string prepare = "vf.load_unalign_pre(u, a + 3); ";
        const std::string copy = "for n in pl.range(2):\n    r = vf.load_unalign(u, a + 3, 30)\n"
                                 "    vf.store_unalign(y, r, w, 30, post_update=True)\n"
                                 "r = vf.full(-1.0); vf.store_unalign(y, r, w, 3, post_update=True); ";
        const std::string finish = "vf.store_unalign_post(y, w, 0, post_update=True); ";
        const std::string last = "vf.store(y + 63, r, 1)";
        CHECK_TEXT(lanes(outcomeOf(start + prepare + copy + finish + last, counting(128), {1}, wide), {0, 30, 59, 62}),
                   "3 33 62 -1");
        CHECK_TEXT(rulesOf(start + prepare + copy + last, wide), "undefined-result");
        CHECK_TEXT(rulesOf(start + copy + finish + last, wide), "undefined-result");
    }

    void squeezedLanesAreAppended() {
        CHECK_TEXT(lanes(outcomeOf("vf.clear_spr(); w = vf.unalign_reg_for_store(); p = vf.load_align(a, 0); "
                                   "c = vf.ge(p, 61.0, m); s = vf.squeeze(p, c, gather_mode=pl.SqueezeMode.STORE_REG); "
                                   "vf.store_unalign(y, s, w); "
                                   "c = vf.lt(p, 61.0, m); s = vf.squeeze(p, c, gather_mode=pl.SqueezeMode.STORE_REG); "
                                   "vf.store_unalign(y, s, w); vf.store_unalign_post(y, w)"),
                         {0, 2, 3, 63}),
                   "61 63 0 60");
    }

    void gathersAndScatters() {
        std::mt19937 random(7);
        Values order = counting(64);
        std::ranges::shuffle(order, random);
        Values inverse(64);
        for (int lane = 0; lane < 64; ++lane)
            inverse[static_cast<int>(order[lane])] = lane;
        QCOMPARE(computed("r = vf.gather(a, q, m)", counting(64), order, words, words).values, order);
        QCOMPARE(computed("r = vf.gather(p, q)", counting(64), order, words, words).values, order);
        QCOMPARE(outcomeOf("p = vf.load_align(a, 0); q = vf.load_align(b, 0); vf.scatter(y, p, q, m)", counting(64),
                           order, words, words)
                     .values,
                 inverse);
        CHECK_TEXT(lanes(computed("r = vf.gather(a, q, m, data_copy_mode=pl.DataCopyMode.DATA_BLOCK_LOAD)",
                                  counting(64), {64, 32}, words, words),
                         {0, 7, 8}),
                   "16 23 8");
    }

    void aReloadNeedsABarrier() {
        const std::string store = "p = vf.load_align(a, 0); vf.store_align(t, p, m); ";
        const std::string reload = "r = vf.load_align(t, 0); vf.store_align(y, r, m)";
        CHECK_TEXT(rulesOf(store + reload), "data-race");
        CHECK_HAS(outcomeOf(store + reload).messages, "vf.mem_bar()");
        CHECK_TEXT(rulesOf(store + "vf.mem_bar(mode=pl.MemBarMode.VLD_VST); " + reload), "data-race");
        CHECK_TEXT(rulesOf(store + "vf.mem_bar(); " + reload), "");
        CHECK_TEXT(rulesOf(store + "p = vf.load_align(t, 0); vf.store_align(y, p, m)"), "");
    }

    void twoStoresToOnePlaceNeedABarrier() {
        const std::string first = "p = vf.load_align(a, 0); q = vf.load_align(b, 0); vf.store_align(y, p, m); ";
        CHECK_TEXT(rulesOf(first + "vf.store_align(y, q, m)"), "data-race");
        CHECK_TEXT(rulesOf(first + "vf.mem_bar(mode=pl.MemBarMode.VST_VST); vf.store_align(y, q, m)"), "");
        CHECK_TEXT(rulesOf(first + "p = vf.add(p, q, m); vf.store_align(y, p, m)"), "");
        CHECK_TEXT(rulesOf(first + "p = vf.load_align(y, 0); q = vf.add(p, q, m); vf.store_align(y, q, m)"), "");
    }

    void scattersToOnePlaceNeedABarrier() {
        const std::string first =
            "p = vf.load_align(a, 0); i = vf.arange(0, dtype=pl.DT_UINT32); vf.scatter(y, p, i, m); ";
        const std::string second = "p = vf.adds(p, 1.0, m); vf.scatter(y, p, i, m)";
        CHECK_TEXT(rulesOf(first + second), "data-race");
        CHECK_TEXT(rulesOf(first + "vf.mem_bar(); " + second), "");
        CHECK_HAS(outcomeOf(first + "vf.mem_bar(); i = vf.mins(i, 62, m); " + second).messages, "Two lanes");
    }

    void aWholeRegisterOverrunsANarrowTile() {
        const Row narrow{"fp32", 72};
        const std::string copy = "r = vf.load_align(a, 0); vf.store_align(y, r, m); r = vf.load_align(a, 64); ";
        CHECK_TEXT(rulesOf(copy + "vf.store_align(y, r, m, 64)", narrow, narrow), "out-of-bounds out-of-bounds");
        CHECK_TEXT(rulesOf(copy + "vf.store_align(y, r, m, 64)", wide, wide), "");
        CHECK_TEXT(rulesOf(copy + "r = vf.reduce_sum(r, m); vf.store(y + 64, r, 8)", narrow, narrow),
                   "out-of-bounds undefined-result");
    }

    void aLoadPastTheLastRowIsAWarning() {
        const std::string copy = "r = vf.load_align(a, 0); vf.store_align(y, r, m); r = vf.load_align(a, 64); "
                                 "tail = vf.update_mask(8); vf.store_align(y, r, tail, 64)";
        const Row narrow{"fp32", 72};
        DryKernel kernel(kernelAround(copy, narrow, narrow));
        kernel.input("fp32", {1, 72}, {1}).input("fp32", {1, 72}, {1}).output("fp32", {1, 72});
        CHECK_TEXT(kernel.rules(), "out-of-bounds");
        CHECK_HAS(kernel.messages(), "224 bytes past the end of `a_group`");
        QVERIFY(kernel.run().verdict() == run::Verdict::Clean);
        CHECK_TEXT(rulesOf(copy, wide, narrow), "");
        // The vendor's own tests do this.
        CHECK_TEXT(computed("c = vf.update_mask(8); r = vf.add(p, q, c)", {1}, {1}, {"fp32", 8}).rules, "");
    }

    void lanesOf64BitsWrap() {
        const Row longs{"int64", 32};
        const Row naturals{"uint64", 32};
        // Doubles carry the values in and out, so each has few bits.
        const Values a{0x1p40, -0x1p63, -6, 0x1p62};
        const Values b{0x1p33, -1, 4, 4};
        const auto of = [&](const std::string& statement, const Row& row) {
            const Computed outcome = computed(statement, a, b, row, row);
            return outcome.rules.empty() ? Values(outcome.values.begin(), outcome.values.begin() + 4) : Values();
        };
        QCOMPARE(of("r = vf.add(p, p, m)", longs), (Values{0x1p41, 0, -12, -0x1p63}));
        QCOMPARE(of("r = vf.mul(p, q, m)", longs), (Values{0, -0x1p63, -24, 0}));
        QCOMPARE(of("r = vf.div(p, q, m)", longs), (Values{128, -0x1p63, -1, 0x1p60}));
        QCOMPARE(of("r = vf.min(p, q, m)", longs), (Values{0x1p33, -0x1p63, -6, 4}));
        QCOMPARE(of("r = vf.min(p, q, m)", naturals), (Values{0x1p33, -0x1p63, 4, 4}));
        QCOMPARE(of("r = vf.abs(p, m)", longs), (Values{0x1p40, -0x1p63, 6, 0x1p62}));
        QCOMPARE(of("r = vf.shift_right(p, 40, m)", longs), (Values{1, -0x1p23, -1, 0x1p22}));
        QCOMPARE(of("r = vf.shift_right(p, 62, m)", naturals), (Values{0, 2, 3, 1}));
        QCOMPARE(of("r = vf.shift_left(q, 30, m)", longs), (Values{-0x1p63, -0x1p30, 0x1p32, 0x1p32}));
        QCOMPARE(of("r = vf.full(1, dtype=pl.DT_INT64); r = vf.axpy(q, 3, m)", longs),
                 (Values{0x3p33 + 1, -2, 13, 13}));
        QCOMPARE(of("r = vf.reduce_sum(q, m)", longs), (Values{0x1p36 + 56, 0, 0, 0}));
        QCOMPARE(of("r = vf.reduce_min(p, m)", longs), (Values{-0x1p63, 1, 0, 0}));
        QCOMPARE(of("r = vf.reduce_max(p, m)", naturals), (Values{-6, 2, 0, 0}));
        CHECK_TEXT(computed("r = vf.div(p, q, m)", {1}, {0}, longs, longs).rules, "undefined-result");
    }

    void opaqueDtypesMoveButHaveNoValues() {
        for (const char* name : {"DT_FP4", "DT_HF4"}) {
            const auto loaded = [&](const char* rest) {
                return computed(fmt::format("n = vf.load_align(a, 0, dtype=pl.{}); {}", name, rest), {0x21, 0x43}, {1},
                                bytes, bytes);
            };
            CHECK_TEXT(lanes(loaded("r = vf.full(n, m8)")), "33 33 33 33");
            CHECK_HAS(loaded("r = vf.astype(n, m8, dtype=pl.DT_BF16)").messages, "does not say which values");
        }
    }

    void aLoadMayStartInAnotherTile() {
        CHECK_TEXT(lanes(computed("r = vf.load_align(a, 1024)", {1}, {5, 6})), "5 6 5 6");
        CHECK_TEXT(computed("r = vf.load_align(a, 1 << 20)").rules, "out-of-bounds");
    }

    void junkIndicesInTailLanesAreFound() {
        const std::string indices =
            "tail = vf.update_mask(40); i = vf.arange(0, dtype=pl.DT_UINT32); "
            "vf.store_align(t, i, tail); vf.mem_bar(); j = vf.load_align(t, 0, dtype=pl.DT_UINT32); ";
        CHECK_TEXT(rulesOf(indices + "r = vf.gather(a, j, m); vf.store_align(y, r, m)"), "undefined-result");
        CHECK_TEXT(rulesOf(indices + "r = vf.gather(a, j, tail); vf.store_align(y, r, m)"), "");
        CHECK_TEXT(computed("r = vf.gather(a, q, m)", {1}, {0, 64}, words, words).rules, "out-of-bounds");
        CHECK_TEXT(computed("vf.scatter(t, p, q, m); r = p", {1}, {0, -1}, words, words).rules, "out-of-bounds");
    }

    void undefinedLanesAreHarmlessUntilUsed() {
        const std::string junk = "j = vf.load_align(t, 0); none = vf.update_mask(0); ";
        CHECK_TEXT(computed(junk + "r = vf.add(p, j, m)").rules, "undefined-result");
        CHECK_TEXT(computed(junk + "c = vf.gt(j, 0.0, m); r = vf.select(p, q, c)").rules, "undefined-result");
        CHECK_TEXT(computed("r = vf.mul_add_dst(p, q, m)").rules, "undefined-result");
        CHECK_TEXT(computed(junk + "r = vf.add(p, j, none)").rules, "");
        CHECK_TEXT(computed(junk + "r = vf.select(j, q, none)").rules, "");
        CHECK_TEXT(computed(junk + "r = vf.reduce_sum(j, none)").rules, "");
    }

    void whatTheManualLeavesOpenIsNotModelled() {
        CHECK_TEXT(computed("r = vf.sub(p, q, m, mode=pl.MergeMode.MERGING)").rules, "not-modelled");
        CHECK_TEXT(computed("r = vf.astype(p, m, dtype=pl.DT_HF8, round_mode=pl.VFRoundMode.CAST_HYBRID)").rules,
                   "not-modelled");
        CHECK_TEXT(computed("c = vf.update_mask(3); vf.store_align(t, p, q, c, dist=pl.StoreDist.INTLV); r = p").rules,
                   "not-modelled");
        CHECK_TEXT(computed("r = vf.load_align(a, 1 << 45)").rules, "out-of-bounds");
    }

    void softmaxMatchesAPlainOne() {
        std::mt19937 random(11);
        Values row(64);
        std::ranges::generate(row, [&] { return static_cast<float>(std::normal_distribution(0.0, 3.0)(random)); });
        const Computed outcome = computed("c = vf.update_mask(50); top = vf.reduce_max(p, c); top = vf.full(top, m); "
                                          "e = vf.exp_sub(p, top, c); s = vf.reduce_sum(e, m); s = vf.full(s, m); "
                                          "r = vf.div(e, s, m)",
                                          row);
        CHECK_TEXT(outcome.messages, "");
        double total = 0;
        for (int lane = 0; lane < 50; ++lane)
            total += std::exp(row[lane]);
        for (int lane = 0; lane < 64; ++lane)
            QVERIFY(std::abs(outcome.values[lane] - (lane < 50 ? std::exp(row[lane]) / total : 0)) < 1e-6);
    }
};

QTEST_GUILESS_MAIN(RunVfTest)
#include "run_vf_test.moc"
