// Transfers and matrix products in a dry run.
#include "core/base/files.h"
#include "tests/support/check.h"
#include "tests/support/dry_kernel.h"
#include "tests/support/process.h"
#include "tests/support/shelf.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <bit>
#include <functional>
#include <random>

using namespace kshelf;
using namespace kshelf::test;

namespace {

using Values = std::vector<double>;

constexpr const char* helpers = R"(
def tile(space, shape, dtype, address, mutex, layout=None, compact=None):
    kind = pl.TileType(shape=shape, dtype=dtype, target_memory=space, valid_shape=[-1, -1], layout=layout,
                       compact=compact)
    return pl.make_tile_group(type=kind, addrs=address, mutex_ids=[mutex]).current()

S = pl.MemorySpace
D = pl.DYNAMIC
)";

/// `lines` inside a section, with an indent of their own.
std::string section(std::string_view name, std::string lines) {
    boost::replace_all(lines, "\n", "\n        ");
    return fmt::format("    with pl.section_{}():\n        {}\n", name, lines);
}

/// `tensors` are like "x FP32 2": a name, a dtype and a rank, and perhaps a layout.
std::string kernel(std::initializer_list<std::string_view> tensors, const std::string& body) {
    Strings parameters;
    for (const std::string_view tensor : tensors) {
        const auto words = split(tensor, ' ');
        const Strings shape(words[2][0] - '0', "D");
        parameters.push_back(words[2] == "0"
                                 ? fmt::format("{}: pl.DT_{}", words[0], words[1])
                                 : fmt::format("{}: pl.Tensor[[{}], pl.DT_{}{}]", words[0], fmt::join(shape, ", "),
                                               words[1], words.size() > 3 ? ", pl.NZ" : ""));
    }
    return fmt::format("{}\n@pl.jit()\ndef k({}):\n{}", helpers, fmt::join(parameters, ", "), body);
}

DryKernel vectorKernel(const std::string& lines) {
    return DryKernel(
        kernel({"x FP32 2", "y FP32 2"}, section("vector", "t = tile(S.Vec, [4, 8], pl.DT_FP32, 0, 0)\n" + lines)));
}

Values table(long long rows, long long columns, const std::function<double(long long, long long)>& valueAt) {
    Values values;
    for (long long row = 0; row < rows; ++row) {
        for (long long column = 0; column < columns; ++column)
            values.push_back(valueAt(row, column));
    }
    return values;
}

/// Small whole numbers, so that every sum is exact in every dtype.
struct Product {
    long long m;
    long long k;
    long long n;
    std::mt19937 random{static_cast<unsigned>(m * 7 + k * 3 + n)};
    Values a = table(m, k, [this](auto...) { return static_cast<double>(random() % 7) - 3; });
    Values b = table(k, n, [this](auto...) { return static_cast<double>(random() % 7) - 3; });

    double at(long long row, long long column) const {
        double sum = 0;
        for (long long index = 0; index < k; ++index)
            sum += a[row * k + index] * b[index * n + column];
        return sum;
    }
    Values values(const std::function<double(double, long long)>& after = [](double sum, long long) {
        return sum;
    }) const {
        return table(m, n, [&](long long row, long long column) { return after(at(row, column), column); });
    }
};

/// Tiles of 64 by 64, narrowed to the tensors `a` and `b`, which end up in `left` and `right`.
std::string operands(std::string_view dtype = "FP16", int compact = 1) {
    return fmt::format(R"(a1 = tile(S.Mat, [64, 64], pl.DT_{0}, 0, 0)
b1 = tile(S.Mat, [64, 64], pl.DT_{0}, 0x4000, 1)
left = tile(S.Left, [64, 64], pl.DT_{0}, 0, 2, compact={2})
right = tile(S.Right, [64, 64], pl.DT_{0}, 0, 3, compact={2})
acc = tile(S.Acc, [64, 64], pl.DT_{1}, 0, 4, compact={2})
pl.set_validshape(a1, [a.shape[0], a.shape[1]])
pl.set_validshape(left, [a.shape[0], a.shape[1]])
pl.set_validshape(b1, [b.shape[0], b.shape[1]])
pl.set_validshape(right, [b.shape[0], b.shape[1]])
pl.set_validshape(acc, [a.shape[0], b.shape[1]])
pl.load(a1, a, [0, 0])
pl.load(b1, b, [0, 0])
pl.move(left, a1)
pl.move(right, b1)
)",
                       dtype, dtype == "INT8" ? "INT32" : "FP32", compact);
}

DryKernel& give(DryKernel& run, const Product& product, std::string_view dtype = "fp16") {
    return run.input(dtype, {product.m, product.k}, product.a).input(dtype, {product.k, product.n}, product.b);
}

std::string cubeKernel(const std::string& lines, std::string_view output = "c FP32 2") {
    return kernel({"a FP16 2", "b FP16 2", output}, section("cube", operands() + lines));
}

std::string rulesOfCube(const std::string& source, const Product& product) {
    DryKernel run(source);
    return give(run, product).output("fp32", {product.m, product.n}).rules();
}

/// The accumulator goes to both vector cores, and each stores `share` of it at `place`.
std::string splitKernel(std::string_view mode, std::string_view half, std::string_view share, std::string_view place) {
    return kernel({"a FP16 2", "b FP16 2", "c FP32 2"},
                  "    u = tile(S.Vec, [64, 64], pl.DT_FP32, 0, 5)\n" +
                      section("cube", operands() + fmt::format(R"(pl.matmul(acc, left, right)
pl.move(u, acc, acc_to_vec_mode=pl.AccToVecMode.{})
pl.system.set_cross_core(pipe=pl.PipeType.FIX, event_id=0))",
                                                               mode)) +
                      section("vector", fmt::format(R"(m = c.shape[0]
n = c.shape[1]
i = pl.get_subblock_idx()
half = {}
pl.set_validshape(u, {})
pl.system.wait_cross_core(pipe=pl.PipeType.MTE3, event_id=0)
pl.store(c, u, {}))",
                                                    half, share, place)));
}

} // namespace

#define CHECK_CLEAN(run, parameter, expected)                                                                          \
    do {                                                                                                               \
        (run).rules();                                                                                                 \
        CHECK_TEXT((run).messages(), "");                                                                              \
        QCOMPARE((run).valuesOf(parameter), expected);                                                                 \
    } while (false)

class RunCubeTest final : public QObject {
    Q_OBJECT

private slots:
    void movesTheValidWindow() {
        DryKernel run = vectorKernel("pl.set_validshape(t, [2, 3])\npl.load(t, x, [1, 2])\npl.store(y, t, [0, 0])");
        run.input("fp32", {3, 5}, counting(15)).output("fp32", {2, 3});
        CHECK_CLEAN(run, 1, (Values{7, 8, 9, 12, 13, 14}));
    }

    void findsALateValidShape() {
        DryKernel run = vectorKernel("pl.load(t, x, [0, 0])\npl.set_validshape(t, [4, 5])\npl.store(y, t, [0, 0])");
        // The bytes stay inside the tensor.
        CHECK_TEXT(run.input("fp32", {16, 5}, {1}).output("fp32", {4, 5}).rules(), "out-of-bounds");
        CHECK_HAS(run.messages(), "along axis 1");
        DryKernel mended = vectorKernel("pl.set_validshape(t, [4, 5])\npl.load(t, x, [0, 0])\npl.store(y, t, [0, 0])");
        CHECK_TEXT(mended.input("fp32", {16, 5}, {1}).output("fp32", {4, 5}).rules(), "");
    }

    void countsOffsetsInTiles() {
        DryKernel run = vectorKernel("pl.load_tile(t, x, [1, 1])\npl.store_tile(y, t, [0, 0])");
        run.input("fp32", {8, 16}, counting(128)).output("fp32", {4, 8});
        CHECK_CLEAN(run, 1, table(4, 8, [](auto row, auto column) { return 72 + row * 16 + column; }));

        DryKernel inElements = vectorKernel("pl.load_tile(t, x, [4, 8])\npl.store_tile(y, t, [0, 0])");
        CHECK_TEXT(inElements.input("fp32", {8, 16}, {1}).output("fp32", {4, 8}).rules(), "out-of-bounds");
    }

    void picksAxesByOrder() {
        DryKernel run(kernel({"x FP32 3", "y FP32 2"}, section("vector", R"(t = tile(S.Vec, [4, 8], pl.DT_FP32, 0, 0)
pl.load(t, x, [0, 2, 0], order=[0, 2])
pl.store(y, t, [0, 0]))")));
        run.input("fp32", {4, 3, 8}, counting(96)).output("fp32", {4, 8});
        CHECK_CLEAN(run, 1, table(4, 8, [](auto row, auto column) { return row * 24 + 16 + column; }));
    }

    void takesStepsButNotOffsetsFromSetStride() {
        DryKernel run = vectorKernel("pl.set_stride(x, [16, 1])\npl.load(t, x, [1, 0])\npl.store(y, t, [0, 0])");
        run.input("fp32", {8, 8}, counting(64)).output("fp32", {4, 8});
        CHECK_CLEAN(run, 1, table(4, 8, [](auto row, auto column) { return 8 + row * 16 + column; }));
    }

    void refusesWhatItCannotAddress() {
        const auto rulesOf = [](const std::string& lines) {
            return vectorKernel(lines).input("fp32", {8, 8}, {1}).output("fp32", {4, 8}).rules();
        };
        CHECK_TEXT(rulesOf("pl.set_stride(x, [8, 2])\npl.load(t, x, [0, 0])"), "not-modelled");
        CHECK_TEXT(rulesOf("pl.set_stride(x, [0x40000000, 1])\npl.load(t, x, [0, 0])"), "out-of-bounds");
        CHECK_TEXT(rulesOf("pl.load_tile(t, x, [x.shape[0] << 59, 0])"), "out-of-bounds");
        CHECK_TEXT(rulesOf("pl.store(y, t, [0, 0], order=[1, 0])"), "not-modelled");
        CHECK_TEXT(rulesOf("pl.load(t, x, [0, -1])"), "out-of-bounds");
        CHECK_TEXT(rulesOf("y[0, 0] = x[x.shape[0] << 59, 0]"), "out-of-bounds");
        CHECK_TEXT(rulesOf("y[0, 0] = t[4, 0]"), "out-of-bounds");
    }

    void keepsTheWindowThatASliceWasTakenWith() {
        DryKernel run = vectorKernel(
            "pl.load(t, x, [0, 0])\nlower = t[2:, :]\npl.set_validshape(t, [2, 8])\npl.store(y, lower, [0, 0])");
        run.input("fp32", {4, 8}, counting(32)).output("fp32", {2, 8});
        CHECK_CLEAN(run, 1, table(2, 8, [](auto row, auto column) { return 16 + row * 8 + column; }));
    }

    void addsAtomically() {
        const std::string lines = "pl.load(t, x, [0, 0])\npl.store(y, t, [0, 0], atomic=pl.AtomicType.AtomicAdd)";
        DryKernel zeroed = vectorKernel(lines);
        CHECK_TEXT(zeroed.input("fp32", {4, 8}, {2}).input("fp32", {4, 8}, {1}).rules(3), "");
        QCOMPARE(zeroed.valuesOf(1), Values(32, 7));
        CHECK_TEXT(vectorKernel(lines).input("fp32", {4, 8}, {2}).output("fp32", {4, 8}).rules(3), "undefined-result");
    }

    void readsAndWritesElements() {
        DryKernel run =
            vectorKernel("pl.load(t, x, [0, 0])\ny[0, 0] = t[2, 3]\npl.setval(y, 1, pl.getval(x, 30) + 0.5)");
        run.input("fp32", {4, 8}, counting(32)).output("fp32", {1, 2});
        CHECK_CLEAN(run, 1, (Values{19, 30.5}));
        CHECK_TEXT(vectorKernel("y[0, 0] = t[0, 0]").input("fp32", {4, 8}, {1}).output("fp32", {1, 1}).rules(),
                   "undefined-result");
    }

    void fillsAnOutput() {
        DryKernel run = vectorKernel("pl.init_output(y, size=2)\npl.init_output(y, offset=2, size=4998, value=3)");
        run.input("fp32", {4, 8}, {1}).output("fp32", {2, 2500});
        CHECK_CLEAN(run, 1, table(1, 5000, [](auto, auto column) { return column < 2 ? 0 : 3; }));
    }

    void knowsOnlyTheDefaultControlRegister() {
        DryKernel run = vectorKernel("pl.set_ctrl_spr(60, 60, 1)\ny[0, 0] = pl.get_ctrl_spr(2, 5)");
        run.input("fp32", {4, 8}, {1}).output("fp32", {1, 1});
        CHECK_CLEAN(run, 1, Values{2});
        CHECK_TEXT(vectorKernel("pl.set_ctrl_spr(48, 48, 1)").input("fp32", {4, 8}, {1}).output("fp32", {1, 1}).rules(),
                   "not-modelled");
    }

    void aSaturationFlagDecidesLaterCasts() {
        const auto narrowed = [](std::string_view before) {
            DryKernel run(R"(
@pl.vector_function
def narrow(t):
    m = vf.create_mask()
    r = vf.load_align(t, 0)
    s = vf.astype(r, m, dtype=pl.DT_INT16)
    w = vf.astype(s, m, dtype=pl.DT_FP32)
    vf.store_align(t, w, m)
)" + kernel({"x FP32 2"}, section("vector", fmt::format("t = tile(S.Vec, [1, 64], pl.DT_FP32, 0, 0)\n{}\n"
                                                        "pl.load(t, x, [0, 0])\nnarrow(t)\npl.store(x, t, [0, 0])",
                                                        before))));
            const std::string rules = run.input("fp32", {1, 64}, {65537}).rules();
            return rules.empty() ? fmt::to_string(run.valuesOf(0)[0]) + run.run().printed : rules;
        };
        const std::string cast = "(mode=pl.SaturationFlagMode.CAST";
        const std::string show = "; pl.printf(' %d', pl.get_saturation_flag" + cast + "))";
        CHECK_TEXT(narrowed("pl.set_saturation_flag" + cast + ", enable=True)" + show), "32767 1");
        CHECK_TEXT(narrowed("pl.set_saturation_flag" + cast + ", enable=False)" + show), "1 0");
        CHECK_TEXT(narrowed("pl.set_saturation_flag(mode=pl.SaturationFlagMode.INT, enable=True)"), "not-modelled");
    }

    void opaqueTilesMoveButHaveNoValues() {
        const auto source = [](std::string_view between) {
            return kernel(
                {"x HF4 2", "y HF4 2"},
                section("vector", fmt::format("t = tile(S.Vec, [1, 64], pl.DT_HF4, 0, 0)\npl.load(t, x, [0, 0])\n"
                                              "{}\npl.store(y, t, [0, 0])",
                                              between)));
        };
        DryKernel copy(source("pass"));
        copy.input("uint8", {1, 32}, counting(32)).output("uint8", {1, 32});
        CHECK_CLEAN(copy, 1, counting(32));
        CHECK_TEXT(DryKernel(source("pl.add(t, t, t)")).input("uint8", {1, 32}, {1}).output("uint8", {1, 32}).rules(),
                   "not-modelled");
    }

    void viewsShareBytes() {
        const auto stored = [](const std::string& lines, long long rows, long long columns) {
            DryKernel run = vectorKernel(lines);
            const std::string rules = run.input("fp32", {4, 8}, counting(32)).output("fp32", {rows, columns}).rules();
            return rules.empty() ? fmt::to_string(fmt::join(run.valuesOf(1), " ")) : rules;
        };
        const std::string load = "pl.load(t, x, [0, 0])\n";
        const std::string corner = "\npl.set_validshape(v, [2, 2])\npl.store(y, v, [0, 0])";
        CHECK_TEXT(stored(load + "v = pl.reinterpret(t, shape=[2, 16])" + corner, 2, 2), "0 1 16 17");
        CHECK_TEXT(stored(load + "v = pl.reinterpret(t, shape=[8, 16])" + corner, 2, 2), "out-of-bounds");
        CHECK_TEXT(
            stored(load + "v = tile(S.Vec, [2, 16], pl.DT_FP32, 4096, 1)\npl.reshape(v, t, [2, 16])" + corner, 2, 2),
            "0 1 16 17");
        CHECK_TEXT(stored(load + "v = pl.subview(t, [1, 3], [1, 2])\npl.store(y, v, [0, 0])", 1, 2), "11 12");
        CHECK_TEXT(stored("v = pl.subview(t, [0, 0], [1 << 40, 2])", 1, 2), "out-of-bounds");
        const std::string window =
            "v = t\npl.set_validshape(v, [2, 2])\npl.load(v, pl.tensor_view(x, {}), [0, 0])" + corner;
        CHECK_TEXT(stored(fmt::format(fmt::runtime(window), "[1, 2], [2, 4]"), 2, 2), "10 11 18 19");
        CHECK_TEXT(stored(fmt::format(fmt::runtime(window), "5, [2, 2]"), 2, 2), "5 6 13 14");
        CHECK_TEXT(stored(fmt::format(fmt::runtime(window), "[1, 2], [1, 4]"), 2, 2), "out-of-bounds");

        const std::string group =
            R"(g = pl.make_tile_group(type=pl.TileType(shape=[4, 8], dtype=pl.DT_FP32), addrs=256, mutex_ids=[1, 2])
flat = pl.reinterpret(g, shape=[2, 16])
pl.set_validshape(flat, [2, 1])
for i in pl.range(2):
    pl.load(g.next(), x, [0, 0])
    pl.store(y, flat.current(), [0, i]))";
        CHECK_TEXT(stored(group, 2, 2), "0 0 16 16");
        CHECK_TEXT(
            stored(boost::replace_first_copy(group, "flat.current()", "pl.reinterpret(g.current(), shape=[2, 1])"), 2,
                   2),
            "not-modelled");
    }

    void dumpsValues() {
        DryKernel run = vectorKernel("pl.dump_data(x, [1, 2], [2, 2])\npl.set_validshape(t, [1, 2])\nt[0, 0] = 0.5\n"
                                     "pl.dump_data(t)");
        CHECK_TEXT(run.input("fp32", {4, 8}, counting(32)).output("fp32", {1, 1}).rules(), "");
        CHECK_TEXT(run.run().printed,
                   "pl.dump_data(x, [1, 2], [2, 2]): [2, 2]\n10 11\n18 19\npl.dump_data(t): [1, 2]\n0.5 ?\n");
    }

    void keepsFractalsInRealBytes() {
        DryKernel run(kernel({"x FP16 2", "y FP16 2"}, section("vector", R"(t = tile(S.Vec, [16, 32], pl.DT_FP16, 0, 0)
fractals = tile(S.Vec, [16, 32], pl.DT_FP16, 0x1000, 1, layout=pl.NZ)
plain = tile(S.Vec, [32, 16], pl.DT_FP16, 0x1000, 1)
pl.load(t, x, [0, 0])
pl.move(fractals, t)
pl.store(y, plain, [0, 0]))")));
        run.input("fp16", {16, 32}, counting(512)).output("fp16", {32, 16});
        CHECK_CLEAN(run, 1,
                    table(32, 16, [](auto row, auto column) { return row % 16 * 32 + row / 16 * 16 + column; }));
    }

    void countsAPackedTensorInBytes() {
        const Shelf shelf;
        shelf.write("copy.py", "import pypto_pro.language as pl\n" +
                                   kernel({"x FP4E2M1 2", "y FP4E2M1 2"},
                                          section("vector", R"(t = tile(S.Vec, [2, 64], pl.DT_FP4E2M1, 0, 0)
pl.set_stride(x, [128, 1])
pl.set_stride(y, [64, 1])
pl.load(t, x, [0, 32])
pl.store(y, t, [0, 0]))")));
        const Run ran =
            kshelfIn(shelf.path(), {"run", shelf.path("copy.py"), "--shape", "x=2x64", "--shape", "y=2x32", "--output",
                                    "x=" + shelf.path("x.npy"), "--output", "y=" + shelf.path("y.npy")});
        CHECK_HAS(ran.out, "Verdict: clean");
        const auto lastBytes = [&](const char* name, std::size_t count) {
            const std::string bytes = readBytes(shelf.path(name), name).value();
            return bytes.substr(bytes.size() - count);
        };
        const std::string source = lastBytes("x.npy", 128);
        QCOMPARE(lastBytes("y.npy", 64), source.substr(32, 32) + source.substr(96));
    }

    void multipliesTailsInEveryDtype() {
        std::mt19937 random(5);
        for (const std::string dtype : {"FP16", "BF16", "FP32", "INT8", "HF8"}) {
            const std::string sum = dtype == "INT8" ? "INT32" : "FP32";
            const std::string source =
                kernel({"a " + dtype + " 2", "b " + dtype + " 2", "c " + sum + " 2"},
                       section("cube", operands(dtype) + "pl.matmul(acc, left, right)\npl.store(c, acc, [0, 0])"));
            for (int round = 0; round < 4; ++round) {
                const auto extent = [&] { return static_cast<long long>(random() % 64 + 1); };
                const Product product{extent(), extent(), extent()};
                DryKernel run(source);
                give(run, product, lower(dtype)).output(lower(sum), {product.m, product.n});
                CHECK_CLEAN(run, 2, product.values());
            }
        }
    }

    void loadsATransposeAndExtractsKBlocks() {
        const Product product{16, 64, 32};
        DryKernel run(
            kernel({"a FP16 2", "b FP16 2", "c FP32 2"}, section("cube", R"(a1 = tile(S.Mat, [16, 64], pl.DT_FP16, 0, 0)
b1 = tile(S.Mat, [64, 32], pl.DT_FP16, 0x4000, 1, layout=pl.ZN)
left = tile(S.Left, [16, 32], pl.DT_FP16, 0, 2)
right = tile(S.Right, [32, 32], pl.DT_FP16, 0, 3)
acc = tile(S.Acc, [16, 32], pl.DT_FP32, 0, 4)
pl.load(a1, a, [0, 0])
pl.load(b1, b, [0, 0], order=[1, 0])
for i in pl.range(0, 64, 32):
    pl.move(left, a1, offset=[0, i])
    pl.move(right, b1, offset=[i, 0])
    if i == 0:
        pl.matmul(acc, left, right)
    else:
        pl.matmul_acc(acc, acc, left, right)
pl.store(c, acc, [0, 0]))")));
        run.input("fp16", {16, 64}, product.a)
            .input("fp16", {32, 64}, table(32, 64, [&](auto row, auto column) { return product.b[column * 32 + row]; }))
            .output("fp32", {16, 32});
        CHECK_CLEAN(run, 2, product.values());
    }

    void findsAnAccumulatorThatWasNotStarted() {
        const std::string rest = "pl.matmul_acc(acc, acc, left, right)\npl.store(c, acc, [0, 0])";
        CHECK_TEXT(rulesOfCube(cubeKernel(rest), {16, 16, 16}), "undefined-result");
        CHECK_TEXT(rulesOfCube(cubeKernel("pl.matmul(acc, left, right)\n" + rest), {16, 16, 16}), "");
    }

    void findsAChangedCompactWindow() {
        const auto narrowedTo = [](int rows) {
            DryKernel run(cubeKernel(fmt::format(
                "pl.matmul(acc, left, right)\npl.set_validshape(acc, [{}, 64])\npl.store(c, acc, [0, 0])", rows)));
            return give(run, {64, 16, 64}).output("fp32", {rows, 64}).rules();
        };
        CHECK_TEXT(narrowedTo(20), "undefined-result");
        CHECK_TEXT(narrowedTo(50), "");
    }

    void findsATailThatIsNotCompact() {
        const std::string source =
            kernel({"a FP16 2", "b FP16 2", "c FP32 2"},
                   section("cube", operands("FP16", 0) + "pl.matmul(acc, left, right)\npl.store(c, acc, [0, 0])"));
        QVERIFY(rulesOfCube(source, {20, 64, 64}).starts_with("undefined-result"));
        CHECK_TEXT(rulesOfCube(source, {64, 20, 64}), "");
    }

    void addsBiasOnlyAtTheStart() {
        const auto chain = [](const std::string& products) {
            return kernel({"a FP16 2", "b FP16 2", "bias FP16 2", "c FP32 2"},
                          section("cube", operands() + R"(bias1 = tile(S.Mat, [1, 64], pl.DT_FP16, 0x8000, 5)
row = tile(S.Bias, [1, 64], pl.DT_FP32, 0, 6)
pl.load(bias1, bias, [0, 0])
pl.move(row, bias1)
)" + products + "\npl.store(c, acc, [0, 0])"));
        };
        const Product product{5, 9, 64};
        DryKernel early(chain("pl.matmul(acc, left, right, row)\npl.matmul_acc(acc, acc, left, right)"));
        give(early, product).input("fp16", {1, 64}, counting(64)).output("fp32", {5, 64});
        CHECK_CLEAN(early, 3, product.values([](double sum, long long column) { return 2 * sum + double(column); }));

        DryKernel late(chain("pl.matmul(acc, left, right)\npl.matmul(acc, left, right, row)"));
        CHECK_TEXT(give(late, product).input("fp16", {1, 64}, {1}).output("fp32", {5, 64}).rules(), "clobbered-tile");
    }

    void multipliesOneRow() {
        const Product product{1, 40, 24};
        DryKernel run(
            cubeKernel("pl.gemv(acc, left, right)\npl.gemv_acc(acc, acc, left, right)\npl.store(c, acc, [0, 0])"));
        give(run, product).output("fp32", {1, 24});
        CHECK_CLEAN(run, 2, product.values([](double sum, long long) { return 2 * sum; }));
    }

    void quantisesOnTheWayOut() {
        const Product product{16, 64, 32};
        DryKernel run(cubeKernel(
            "pl.matmul(acc, left, right)\npl.store(c, acc, [0, 0], scale=2.5, relu_pre_mode=pl.ReluPreMode.NormalRelu)",
            "c INT8 2"));
        give(run, product).output("int8", {16, 32});
        CHECK_CLEAN(run, 2,
                    product.values([](double sum, long long) { return std::clamp(std::rint(sum * 2.5), 0.0, 127.0); }));
    }

    void scalesEachColumn() {
        const Product product{16, 16, 64};
        DryKernel run(
            kernel({"a FP16 2", "b FP16 2", "s INT64 2", "c INT8 2"},
                   section("cube", operands() + R"(s1 = tile(S.Mat, [1, 64], pl.DT_INT64, 0x8000, 5, layout=pl.ND)
scales = tile(S.Scaling, [1, 64], pl.DT_INT64, 0, 6)
pl.load(s1, s, [0, 0])
pl.move(scales, s1)
pl.matmul(acc, left, right)
pl.store(c, acc, [0, 0], scale=scales))")));
        const auto word = [](float scale, long long offset) {
            return static_cast<double>(1LL << 46 | offset << 37 | std::bit_cast<std::uint32_t>(scale));
        };
        give(run, product).input("int64", {1, 64}, {word(1, 3), word(-8, 0)}).output("int8", {16, 64});
        CHECK_CLEAN(run, 3, product.values([](double sum, long long column) {
            return std::clamp(column % 2 == 0 ? sum + 3 : sum * -8, -128.0, 127.0);
        }));
    }

    void storesFractalsToGm() {
        const Product product{32, 16, 16};
        DryKernel run(cubeKernel("pl.matmul(acc, left, right)\npl.store(c, acc, [0, 0])", "c FP32 2 NZ"));
        give(run, product).output("fp32", {32, 16});
        CHECK_CLEAN(run, 2,
                    table(64, 8, [&](auto row, auto column) { return product.at(row % 32, row / 32 * 8 + column); }));
    }

    void splitsATailBetweenVectorCores() {
        const Product product{33, 16, 33};
        const auto byRows = [](std::string_view half) {
            return splitKernel("DualModeSplitM", half, "[half + i * (m - 2 * half), n]", "[i * half, 0]");
        };
        const auto byColumns = [](std::string_view half) {
            return splitKernel("DualModeSplitN", half, "[m, half + i * (n - 2 * half)]", "[0, i * half]");
        };
        for (const std::string& source : {byRows("(m + 1) // 2"), byColumns("(n + 31) // 32 * 16")}) {
            DryKernel run(source);
            give(run, product).output("fp32", {33, 33});
            CHECK_CLEAN(run, 2, product.values());
        }
        CHECK_TEXT(rulesOfCube(byRows("m // 2"), product), "undefined-result");
        CHECK_TEXT(rulesOfCube(byColumns("n // 2"), product), "undefined-result");
    }

    void warnsOfAWindowThatOnlyTheConsumerSets() {
        const std::string both = splitKernel("DualModeSplitM", "m // 2", "[half, n]", "[i * half, 0]");
        const std::string oneSided =
            boost::replace_first_copy(both, "pl.set_validshape(acc, [a.shape[0], b.shape[1]])", "pass");
        const Product product{64, 16, 64};
        DryKernel run(oneSided);
        CHECK_TEXT(give(run, product).output("fp32", {64, 64}).rules(), "out-of-bounds");
        CHECK_HAS(run.messages(), "`u` has a dynamic valid shape that only the cores which read it set");
        QVERIFY(run.run().verdict() == run::Verdict::Clean);
        CHECK_TEXT(
            rulesOfCube(boost::replace_first_copy(oneSided, "pl.move(u", "pl.set_validshape(u, [32, 64]); pl.move(u"),
                        product),
            "");
        CHECK_TEXT(rulesOfCube(both, product), "");
    }

    void findsAPartialTileAlongN() {
        const std::string loop = R"(for j in pl.range(0, c.shape[1], 64):
    width = 64
    pl.set_validshape(b1, [16, width])
    pl.set_validshape(right, [16, width])
    pl.set_validshape(acc, [16, width])
    pl.load(b1, b, [0, j])
    pl.move(right, b1)
    pl.matmul(acc, left, right)
    pl.store(c, acc, [0, j]))";
        const std::string source = boost::replace_all_copy(cubeKernel(loop), "b.shape[1]", "64");
        const Product product{16, 16, 80};
        CHECK_TEXT(rulesOfCube(source, product), "out-of-bounds");
        DryKernel mended(boost::replace_first_copy(source, "width = 64", "width = pl.min(64, c.shape[1] - j)"));
        give(mended, product).output("fp32", {16, 80});
        CHECK_CLEAN(mended, 2, product.values());
    }

    void gemmStagesSplitsAndTransposes() {
        const auto source = [](std::string_view leftShape, std::string_view rightShape, std::string_view call) {
            return kernel({"a FP16 2", "b FP16 2", "c FP32 2"},
                          section("cube", fmt::format(R"(a1 = tile(S.Mat, [64, 64], pl.DT_FP16, 0, 0)
b1 = tile(S.Mat, [64, 64], pl.DT_FP16, 0x4000, 1)
kind = pl.TileType(shape={}, dtype=pl.DT_FP16, target_memory=S.Left, compact=1)
left = pl.make_tile_group(type=kind, addrs=0, mutex_ids=[2, 3])
right = tile(S.Right, {}, pl.DT_FP16, 0, 4, compact=1)
acc = tile(S.Acc, [64, 64], pl.DT_FP32, 0, 5, compact=1)
pl.set_validshape(a1, [a.shape[0], a.shape[1]])
pl.set_validshape(b1, [b.shape[0], b.shape[1]])
pl.load(a1, a, [0, 0])
pl.load(b1, b, [0, 0])
pl.gemm(acc, a1, b1, l0a=left, l0b=right, {})
pl.store(c, acc, [0, 0]))",
                                                      leftShape, rightShape, call)));
        };
        const Product tail{20, 40, 24};
        const Product tall{64, 64, 48};
        const std::pair<std::string, const Product*> cases[]{
            {source("[64, 64]", "[64, 64]", "m=c.shape[0], n=c.shape[1], k=a.shape[1]"), &tail},
            {source("[64, 16]", "[16, 64]", "m=c.shape[0], n=c.shape[1], k=40, splitk=16"), &tail},
            {source("[64, 64]", "[64, 32]", "n=48, splitn=32"), &tall}};
        for (const auto& [text, product] : cases) {
            DryKernel run(text);
            give(run, *product).output("fp32", {product->m, product->n});
            CHECK_CLEAN(run, 2, product->values());
        }
        DryKernel turned(source("[64, 64]", "[64, 64]", "m=20, n=24, k=40, trans_b=True"));
        turned.input("fp16", {20, 40}, tail.a)
            .input("fp16", {24, 40}, table(24, 40, [&](auto row, auto column) { return tail.b[column * 24 + row]; }))
            .output("fp32", {20, 24});
        CHECK_CLEAN(turned, 2, tail.values());
        CHECK_TEXT(rulesOfCube(source("[64, 64]", "[64, 64]", "n=48, init=False"), tall), "undefined-result");
        CHECK_TEXT(rulesOfCube(source("[64, 16]", "[16, 64]", "k=a.shape[1], splitk=16"), tall), "not-modelled");
    }

    void insertsATransposeFromUb() {
        const auto source = [](std::string_view window) {
            return kernel({"a FP16 2", "b FP16 2", "c FP32 2"},
                          "    b1 = tile(S.Mat, [64, 32], pl.DT_FP16, 0x4000, 1, layout=pl.ZN)\n" +
                              section("vector", fmt::format(R"(t = tile(S.Vec, [16, 64], pl.DT_FP16, 0, 5)
fractals = tile(S.Vec, [16, 64], pl.DT_FP16, 0x1000, 6, layout=pl.NZ)
pl.load(t, b, [16 * pl.get_subblock_idx(), 0])
pl.move(fractals, t)
pl.insert(b1, fractals, [{} * pl.get_subblock_idx(), 0])
pl.system.set_cross_core(pipe=pl.PipeType.MTE3, event_id=0))",
                                                            window)) +
                              section("cube", R"(a1 = tile(S.Mat, [16, 64], pl.DT_FP16, 0, 0)
left = tile(S.Left, [16, 64], pl.DT_FP16, 0, 2)
right = tile(S.Right, [64, 32], pl.DT_FP16, 0, 3)
acc = tile(S.Acc, [16, 32], pl.DT_FP32, 0, 4)
pl.load(a1, a, [0, 0])
pl.move(left, a1)
pl.system.wait_cross_core(pipe=pl.PipeType.MTE1, event_id=0)
pl.move(right, b1)
pl.matmul(acc, left, right)
pl.store(c, acc, [0, 0]))"));
        };
        const Product product{16, 64, 32};
        const Values turned = table(32, 64, [&](auto row, auto column) { return product.b[column * 32 + row]; });
        DryKernel run(source("16"));
        run.input("fp16", {16, 64}, product.a).input("fp16", {32, 64}, turned).output("fp32", {16, 32});
        CHECK_CLEAN(run, 2, product.values());

        DryKernel beyond(source("17"));
        CHECK_TEXT(beyond.input("fp16", {16, 64}, {1}).input("fp16", {32, 64}, {1}).output("fp32", {16, 32}).rules(),
                   "out-of-bounds");
    }

    void scalesEachGroupAlongK_data() {
        QTest::addColumn<QString>("multiply");
        QTest::newRow("by hand") << "pl.move(sa0, sa1); pl.move(sb0, sb1); pl.matmul_mx(acc, left, right, sa0, sb0)";
        QTest::newRow("gemm_mx") << "pl.system.bar_all(); pl.gemm_mx(acc, a1, b1, sa1, sb1, l0a=left, l0b=right, "
                                    "scale_a=sa0, scale_b=sb0, m=20, n=40)";
    }

    void scalesEachGroupAlongK() {
        QFETCH(const QString, multiply);
        const Product product{20, 64, 40};
        DryKernel run(fmt::format(
            "{}{}{}", helpers, R"(
@pl.jit()
def k(a: pl.Tensor[[D, D], pl.DT_FP8E5M2], b: pl.Tensor[[D, D], pl.DT_FP8E5M2],
      sa: pl.Tensor[[D, D, 2], pl.DT_FP8E8M0], sb: pl.Tensor[[D, D, 2], pl.DT_FP8E8M0], c: pl.Tensor[[D, D], pl.DT_FP32]):
)",
            section("cube", operands("FP8E5M2") + R"(sa1 = tile(S.Mat, [64, 2], pl.DT_FP8E8M0, 0x8000, 5, layout=pl.ZZ)
sb1 = tile(S.Mat, [2, 64], pl.DT_FP8E8M0, 0x9000, 6, layout=pl.NN)
sa0 = tile(S.ScaleLeft, [64, 2], pl.DT_FP8E8M0, 0, 7)
sb0 = tile(S.ScaleRight, [2, 64], pl.DT_FP8E8M0, 0, 8)
pl.set_validshape(sa1, [20, 2])
pl.set_validshape(sb1, [2, 40])
pl.load(sa1, sa, [0, 0, 0])
pl.load(sb1, sb, [0, 0, 0])
)" + multiply.toStdString() + "\npl.store(c, acc, [0, 0])")));
        const Values ofRows{1, 2, 4};
        const Values ofColumns{0.5, 1, 2, 4, 8};
        give(run, product, "fp8e5m2")
            .input("fp8e8m0", {20, 1, 2}, ofRows)
            .input("fp8e8m0", {1, 40, 2}, ofColumns)
            .output("fp32", {20, 40});
        CHECK_CLEAN(run, 4, table(20, 40, [&](auto row, auto column) {
                        double sum = 0;
                        for (long long k = 0; k < 64; ++k)
                            sum += product.a[row * 64 + k] * ofRows[(row * 2 + k / 32) % 3] *
                                   product.b[k * 40 + column] * ofColumns[(column * 2 + k / 32) % 5];
                        return sum;
                    }));
    }
};

QTEST_GUILESS_MAIN(RunCubeTest)
#include "run_cube_test.moc"
