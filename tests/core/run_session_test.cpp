#include "core/base/files.h"
#include "core/kernel/kernel_file.h"
#include "core/run/session/comparison.h"
#include "core/run/session/npy.h"
#include "core/run/session/random_values.h"
#include "core/run/specialise.h"
#include "tests/support/check.h"
#include "tests/support/process.h"
#include "tests/support/shelf.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <numeric>

using namespace kshelf;
using namespace kshelf::test;
using run::Dtype;
using run::HostTensor;

namespace {

using Values = std::vector<double>;

std::string fixture(const std::string& name) {
    return readBytes(KSHELF_SOURCE_DIR "/tests/fixtures/" + name, name).value();
}

HostTensor tensorOf(Dtype dtype, const run::Shape& shape, const std::function<double(long long)>& valueAt) {
    HostTensor tensor(Dtype::Fp32, shape);
    for (long long first = 0; first < tensor.size(); first += HostTensor::piece) {
        run::Array piece = tensor.pieceAt(first);
        for (long long at = 0; at < piece.size(); ++at)
            piece.reals[at] = static_cast<float>(valueAt(first + at));
        tensor.setPiece(first, piece);
    }
    return tensor.as(dtype);
}

Values valuesOf(const HostTensor& tensor) {
    Values values;
    for (long long first = 0; first < tensor.size(); first += HostTensor::piece)
        std::ranges::copy(run::converted(tensor.pieceAt(first), Dtype::Fp32).reals, std::back_inserter(values));
    return values;
}

Values counted(std::size_t count) {
    Values values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
}

/// A 200x10 output that should be all ones. Two cores take turns at ten rows each.
std::string mismatchOf(const std::function<double(long long row, long long column)>& actual) {
    run::Output output;
    for (long long begin = 0; begin < 2000; begin += 100)
        output.parts.push_back({begin, begin + 100, static_cast<std::size_t>(begin / 100 % 2)});
    return run::compare("y", tensorOf(Dtype::Fp32, {200, 10}, [&](long long at) { return actual(at / 10, at % 10); }),
                        tensorOf(Dtype::Fp32, {200, 10}, [](long long) { return 1; }), run::toleranceOf(Dtype::Fp32),
                        output, {"core 0", "core 1"})
        .mismatch;
}

run::Comparison compared(Dtype dtype, const Values& actual, const Values& expected) {
    const run::Shape shape{std::ssize(actual)};
    return run::compare(
        "y", tensorOf(dtype, shape, [&](long long at) { return actual[at]; }),
        tensorOf(run::isFloat(dtype) ? Dtype::Fp32 : Dtype::Int64, shape, [&](long long at) { return expected[at]; }),
        run::toleranceOf(dtype), {}, {});
}

/// A folder with the kernels, 20 rows of x, and twice those.
class Bench final : public Shelf {
public:
    Bench() {
        write("k.py", fixture("run/kernels.txt"));
        save("x.npy", Dtype::Fp32, 1);
        save("twice.npy", Dtype::Fp32, 2);
    }

    void save(const std::string& name, Dtype dtype, double factor) const {
        write(name, run::formatNpy(tensorOf(dtype, {20, 64}, [&](long long at) { return factor * double(at % 97); })));
    }
    /// The words of `line` are the arguments.
    Run kshelf(std::string_view line) const {
        const auto words = split(line, ' ');
        return kshelfIn(path(), Strings(words.begin(), words.end()));
    }
    Json json(const std::string& line) const { return kshelf(line + " --format json").json(); }
};

} // namespace

class RunSessionTest final : public QObject {
    Q_OBJECT

private slots:
    void aLaunchSettlesEverySetting() {
        const KernelFile file = readKernelFile(R"(
import pypto_pro.language as pl
from pypto_pro.runtime.tilingkey import TilingKeyField
class Key:
    Width = TilingKeyField(bits=1, values=[64, 128])
@pl.jit(tiling_key=Key, datatype={"x": "element", "y": "element"})
def k(x: pl.Tensor[[pl.STATIC, ...], pl.DT_FP16], y: pl.Ptr[pl.DT_UINT8]):
    pl.make_tile(pl.TileType(shape=[x.shape[0] * x.shape[-1], Width], dtype=element), addr=0)
)",
                                               "a.py")
                                    .value();
        const auto tileOf = [&](const ir::Overrides& overrides, std::vector<run::Argument> arguments) {
            const auto made = run::specialise(file, file.definitions.back(), overrides, arguments);
            const ir::Tile* const tile = made ? &(*made)->tiles.at(0) : nullptr;
            return made ? fmt::format("{} {}x{}", tile->dtype, tile->shape.at(0), tile->shape.at(1))
                        : made.error().cause;
        };
        const run::Tensor halves{.dtype = Dtype::Fp16, .shape = {2, 5, 3}};
        const run::Tensor bytes{.dtype = Dtype::Uint8, .shape = {60}};
        CHECK_TEXT(tileOf({{"Width", "128"}}, {halves, halves}), "fp16 6x128");
        CHECK_TEXT(tileOf({{"Width", "64"}, {"element", "bf16"}}, {halves, bytes}), "bf16 6x64");
        CHECK_HAS(tileOf({{"Width", "64"}}, {halves, bytes}), "`y` must be fp16, like the other tensors");
        CHECK_HAS(tileOf({{"Width", "64"}}, {run::Operand(), run::Operand()}), "`element` of `datatype=` needs");
        CHECK_HAS(tileOf({{"Width", "32"}}, {halves, halves}), "`Width` must be one of 64, 128");
        CHECK_HAS(tileOf({}, {halves, halves}), "`Width` of the tiling key needs a value");
        CHECK_HAS(tileOf({}, {halves}), "takes 2 arguments");
    }

    void readsWhatNumpyWrites() {
        const auto read = [](const char* name, Dtype dtype) {
            return valuesOf(run::parseNpy(fixture(std::string("npy/") + name)).value().referenceFor(dtype));
        };
        QCOMPARE(read("float32.npy", Dtype::Fp32), counted(6));
        QCOMPARE(read("version-3.npy", Dtype::Fp16), counted(6));
        QCOMPARE(read("big-endian-float64.npy", Dtype::Fp32), counted(6));
        QCOMPARE(read("bf16-bits.npy", Dtype::Bf16), counted(6));
        QCOMPARE(read("column-major.npy", Dtype::Int16), counted(12));
    }

    void writesWhatNumpyWrites() {
        for (const Dtype dtype : {Dtype::Fp32, Dtype::Bf16, Dtype::Fp8e4m3})
            QVERIFY(run::formatNpy(tensorOf(dtype, {2, 3}, [](long long at) { return double(at); })) ==
                    fixture("npy/float32.npy"));
    }

    void everyDtypeSurvivesAFile() {
        for (int number = 0; number <= static_cast<int>(Dtype::Fp32); ++number) {
            HostTensor tensor(static_cast<Dtype>(number), {HostTensor::piece + 3});
            run::fillRandomly(tensor, 1, 0);
            const std::string bytes = run::formatNpy(tensor);
            const auto file = run::parseNpy(bytes);
            CHECK_OK(file);
            QVERIFY(file->canHold(tensor.dtype()));
            QVERIFY2(valuesOf(file->valuesAs(tensor.dtype())) == valuesOf(tensor), run::nameOf(tensor.dtype()).data());
        }
    }

    void refusesBrokenFiles() {
        const std::string whole = fixture("npy/float32.npy");
        for (std::size_t size = 0; size < whole.size(); ++size)
            QVERIFY(!run::parseNpy(whole.substr(0, size)));
        const auto causeWith = [&](std::string_view from, std::string_view to) {
            return run::parseNpy(std::string(whole).replace(whole.find(from), to.size(), to)).error().cause;
        };
        CHECK_HAS(causeWith("<f4", "|O8"), "no plain integers or floats");
        CHECK_HAS(causeWith("(2, 3)", "(2, 4)"), "it has 24 bytes of data, but 2x4 of float32 takes 32");
        CHECK_HAS(causeWith("(2, 3)", "(2,-3)"), "its header");
        CHECK_HAS(causeWith("(2, 3)", "(4611686018427387910, 1)}"), "it has 24 bytes");
        CHECK_HAS(causeWith("PY\x01", "PY\x04"), "version 4");
        CHECK_HAS(run::parseNpy(fixture("npy/structured.npy")).error().cause, "no plain integers or floats");
    }

    void randomValuesAreSeededAndNormal() {
        const auto drawn = [](std::uint64_t seed, std::uint64_t stream) {
            HostTensor tensor(Dtype::Fp32, {100'001});
            run::fillRandomly(tensor, seed, stream);
            return valuesOf(tensor);
        };
        const Values values = drawn(0, 0);
        QVERIFY(values == drawn(0, 0) && values != drawn(1, 0) && values != drawn(0, 1));
        QVERIFY(std::abs(std::reduce(values.begin(), values.end())) < 1000);
        QVERIFY(std::abs(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) - 100'000) < 2000);
        QVERIFY(std::abs(std::ranges::count_if(values, [](double x) { return x > 1; }) - 15'866) < 400);
    }

    void saysWhereMismatchesCluster() {
        CHECK_TEXT(mismatchOf([](auto, auto) { return 1.0005; }), "");
        CHECK_TEXT(mismatchOf([](auto row, auto column) { return row == 199 ? 2.0 + double(column) : 1; }),
                   "`y` is not as expected in 10 of 2000 elements. The worst is [199, 9]: 11, not 1. "
                   "All lie in the tail: row 199. All were stored by core 1.");
        CHECK_HAS(mismatchOf([](auto, auto column) { return column >= 3 ? 0 : 1; }), "the tail: columns 3 to 9.");
        CHECK_HAS(mismatchOf([](auto row, auto) { return row / 10 % 2; }), "not 1. All were stored by core 0.");
        CHECK_HAS(mismatchOf([](auto, auto) { return 1.25; }), "the whole output. Each is about 1.25 times");
    }

    void tolerancesGoByDtype() {
        QCOMPARE(compared(Dtype::Fp32, {1}, {1.002}).outside, 1);
        QCOMPARE(compared(Dtype::Fp16, {1}, {1.002}).outside, 0);
        QCOMPARE(compared(Dtype::Fp16, {1}, {1.02}).outside, 1);
        QCOMPARE(compared(Dtype::Bf16, {1}, {1.02}).outside, 0);
        QCOMPARE(compared(Dtype::Fp8e4m3, {1, 1}, {1.02, 1.1}).outside, 1);
        QCOMPARE(compared(Dtype::Int32, {100'000, 7}, {100'001, 7}).outside, 1);
        QCOMPARE(compared(Dtype::Fp32, {NAN, INFINITY}, {NAN, INFINITY}).outside, 0);
        QCOMPARE(compared(Dtype::Fp32, {NAN, 1, 1, INFINITY}, {1, NAN, INFINITY, -INFINITY}).outside, 4);
    }

    void aFewSumsMayCancel() {
        Values expected(200, 100);
        expected[0] = expected[1] = expected[2] = 0;
        Values actual = expected;
        actual[0] = actual[1] = 0.001;
        CHECK_TEXT(compared(Dtype::Fp32, actual, expected).mismatch, "");
        actual[2] = 0.001;
        CHECK_HAS(compared(Dtype::Fp32, actual, expected).mismatch, "in 3 of 200");
        actual[2] = 0;
        actual[1] = 0.02;
        CHECK_HAS(compared(Dtype::Fp32, actual, expected).mismatch, "The worst is [1]");
    }

    void aCleanRunReportsItsWork() {
        const Bench bench;
        const Run text = bench.kshelf("run k.py::double --input x=x.npy --expect y=twice.npy");
        QVERIFY2(text.exit == 0, (text.out + text.err).c_str());
        CHECK_HAS(text.out, "1280 of 1280 elements written; largest error 0");
        CHECK_HAS(text.out, "Verdict: clean");
        const Json json = bench.json("run k.py::double --shape x=20x64");
        CHECK_TEXT(json["outputs"].dump(), R"([{"name":"y","elements":1280,"written":1280}])");
        CHECK_TEXT(json["bytes"][0].dump(), R"({"space":"GM","read":5120,"written":5120})");
        CHECK_HAS(json["operations"].dump(), R"({"pipe":"MTE2","count":3})");
    }

    void aFaultIsInEveryFormat() {
        const Bench bench;
        const std::string line = "run k.py::drops_tail --input x=x.npy --expect y=twice.npy";
        const Run text = bench.kshelf(line);
        QCOMPARE(text.exit, 1);
        CHECK_HAS(text.out, "All lie in the tail: rows 16 to 19. No core stored any of them. [result-mismatch]");
        const Json json = bench.json(line);
        CHECK_TEXT(stringOf(json, "verdict"), "faulty");
        QCOMPARE(json["outputs"][0]["written"].get<int>(), 1024);
        QCOMPARE(json["outputs"][0]["max_abs_error"].get<double>(), 192);
        CHECK_HAS(bench.kshelf(line + " --format sarif").json()["runs"][0]["results"].dump(), "unwritten-output");
        CHECK_HAS(bench.kshelf("explain result-mismatch").out, "kshelf run");
    }

    void whatIsNotModelledIsUnknown() {
        const Bench bench;
        for (const std::string line : {"run k.py::unheard_of --input x=x.npy --expect y=x.npy --output y=y.npy",
                                       "run k.py::double --shape x=800x64 --max-steps 100 --output y=y.npy",
                                       "run k.py::double --shape x=9223372036854775807x64 --output y=y.npy"}) {
            const Run run = bench.kshelf(line + " --format json");
            QCOMPARE(run.exit, 1);
            CHECK_TEXT(stringOf(run.json(), "verdict"), "unknown");
            CHECK_TEXT(stringOf(run.json()["findings"][0], "rule"), "not-modelled");
            CHECK_LACKS(run.json()["rules"].dump(), "\"ok\"");
            QVERIFY(!pathExists(bench.path("y.npy")));
        }
    }

    void takesScalarsTilingAndPointers() {
        const Bench bench;
        bench.save("half.npy", Dtype::Fp16, 1);
        bench.save("negated.npy", Dtype::Fp16, -2);
        for (const std::string line :
             {"run k.py::scale --input x=x.npy --arg factor=2 --expect y=twice.npy",
              "run k.py::scale --input x=x.npy --arg factor=2.1 --expect y=twice.npy --rtol 0.06",
              "run k.py::accumulate --shape x=8x64", "run k.py::scale_bits --input x=x.npy --expect y=twice.npy",
              ("run k.py::general --input x=half.npy --expect y=negated.npy --arg unused=None --arg Negates=1 "
               "--arg tiling.sizes=20,0x40 --arg tiling.factor=2")}) {
            const Run run = bench.kshelf(line);
            QVERIFY2(run.exit == 0, (line + run.out + run.err).c_str());
        }
    }

    void shapesFollowTheCode() {
        const Bench bench;
        const std::string line = "run k_loop_matmul_impl --shape a=128x256";
        CHECK_HAS(bench.kshelf(line).err, "pass --shape b=MxN");
        CHECK_TEXT(bench.json(line + " --shape b=256x384")["tensors"][2]["shape"].dump(), "[128,384]");
        CHECK_TEXT(bench.json("run k.py::first_column --shape x=5x40")["tensors"][1]["shape"].dump(), "[5,1]");
        CHECK_TEXT(bench.json("run matmul_bias_relu_impl --shape x=128x128")["tensors"][3]["shape"].dump(),
                   "[128,128]");
    }

    void coresFollowTheFilesOwnLaunch() {
        const Bench bench;
        const auto coresOf = [&](const std::string& line) { return bench.json("run k.py::" + line)["cores"].dump(); };
        CHECK_TEXT(coresOf("double --shape x=16x64"), "2");
        CHECK_TEXT(coresOf("double --shape x=99x64"), "3");
        CHECK_TEXT(coresOf("double --shape x=99x64 --cores 7"), "7");
        CHECK_TEXT(coresOf("scale --shape x=99x64 --arg factor=1"), "5");
        CHECK_TEXT(coresOf("accumulate"), "1");
    }

    void aWrongCallNamesTheParameter() {
        const Bench bench;
        bench.save("integers.npy", Dtype::Int32, 1);
        const std::map<std::string, std::string> messages{
            {"double", "The shape of `x` is open: pass --shape x=Mx64 or --input x=FILE.npy."},
            {"double --shape x=8x65", "Axis 1 of `x` must be 64"},
            {"double --shape x=8", "`x` must have a rank of 2"},
            {"double --shape x=0x64", "The shape of `x` must be whole numbers above 0"},
            {"double --shape z=8x64", "`double` has no tensor called `z`. It has: x, y."},
            {"double --shape x=8x64 --output z=z.npy", "no tensor called `z`"},
            {"double --shape 8x64", "--shape takes PARAM=MxN"},
            {"double --shape x=8x64 --cores 0", "--cores takes a whole number from 1 up"},
            {"double --input x=integers.npy",
             "integers.npy: `x` is fp32, so its file must hold float32, but it holds int32."},
            {"double --input x=k.py", "such as numpy.save writes. It is given for `x`, which is fp32 [dynamic, 64]."},
            {"double --input x=none.npy", "none.npy: no such file"},
            {"double --shape x=8x64 --expect y=x.npy", "x.npy: `y` has the shape 8x64, but its file has 20x64."},
            {"double --input x=x.npy --expect y=integers.npy", "`y` is fp32"},
            {"scale --shape x=8x64", "`factor` needs a value: pass --arg factor=VALUE."},
            {"scale --shape x=8x64 --arg factor=big", "`factor` must be a number, not `big`."},
            {"scale --shape x=8x64 --arg gain=1", "It takes: factor."},
            {"general", "pass --arg Negates=0|1."},
            {"general --arg Negates=2", "`Negates` must be one of 0, 1."},
            {"general --arg Negates=0 --shape x=64 --shape y=64 --arg unused=None", "pass --arg Item=fp16"},
            {"general --arg Negates=0 --input x=x.npy --shape y=64 --arg unused=None",
             "pass --arg tiling.sizes=VALUE,VALUE,... --arg tiling.factor=VALUE."},
            {"general --arg Negates=0 --input x=x.npy --shape y=64 --arg unused=None --arg tiling.sizes=1",
             "`tiling.sizes` takes 2 values"}};
        for (const auto& [line, message] : messages) {
            const Run run = bench.kshelf("run k.py::" + line);
            CHECK_HAS(run.err, message);
            QCOMPARE(run.exit, 2);
        }
    }

    void savesTensorsAndReplacesNothingUnasked() {
        const Bench bench;
        const std::string line = "run k.py::double --input x=x.npy --output y=y.npy";
        QCOMPARE(bench.kshelf(line).exit, 0);
        QVERIFY(bench.read("y.npy") == bench.read("twice.npy"));
        bench.write("y.npy", "mine");
        const Run refused = bench.kshelf(line + " --trace t.json");
        QCOMPARE(refused.exit, 1);
        CHECK_HAS(refused.err, "y.npy: already exists");
        QVERIFY(bench.read("y.npy") == "mine" && !pathExists(bench.path("t.json")));
        QCOMPARE(bench.kshelf(line + " --trace y.npy --force").exit, 2);
        QCOMPARE(bench.kshelf(line + " --force").exit, 0);
        QVERIFY(bench.read("y.npy") == bench.read("twice.npy"));
    }

    void aTraceKeepsTheOrderOfEachCore() {
        const Bench bench;
        QCOMPARE(bench.kshelf("run k.py::double --shape x=16x64 --trace t.json").exit, 0);
        const Json trace = Json::parse(bench.read("t.json"));
        std::map<std::string, Json> last;
        Strings pipes;
        for (const Json& event : trace["traceEvents"]) {
            if (event["name"] == "thread_name")
                pipes.push_back(event["pid"].dump() + stringOf(event, "args", "name"));
            else if (event["pid"] == 1 && stringOf(event, "cat") == "operation")
                last[stringOf(event, "name")] = event;
        }
        QVERIFY(contains(pipes, "0MTE2") && contains(pipes, "1V") && contains(pipes, "1MTE3"));
        QVERIFY(last.at("load")["ts"] < last.at("mul")["ts"] && last.at("mul")["ts"] < last.at("store")["ts"]);
        QCOMPARE(last.at("load")["args"]["line"].get<int>(), 24);
        CHECK_HAS(trace.dump(), R"("cat":"wait")");
    }
};

QTEST_GUILESS_MAIN(RunSessionTest)
#include "run_session_test.moc"
