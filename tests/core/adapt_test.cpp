#include "core/base/files.h"
#include "core/deliver/adapt/adapt.h"
#include "core/deliver/origin_line.h"
#include "core/deliver/scaffold/scaffold.h"
#include "core/deliver/workspace/status.h"
#include "tests/support/check.h"
#include "tests/support/process.h"
#include "tests/support/shelf.h"
#include "tests/support/tiles.h"

#include <nlohmann/json.hpp>

using namespace kshelf;
using namespace kshelf::test;

namespace {

/// From flags such as "--set N=1 --repack".
Adaptation adaptationOf(std::string_view flags) {
    std::map<std::string_view, Strings> given;
    std::string_view flag;
    for (const std::string_view word : split(flags, ' ')) {
        if (word.starts_with("--"))
            given[flag = word];
        else
            given[flag].emplace_back(word);
    }
    return parseAdaptation(given["--set"], given["--retype"], given.contains("--cast"), given.contains("--repack"))
        .value();
}

/// The export of the last kernel, or why it is refused.
std::string adapted(const std::string& text, std::string_view flags) {
    const Sample sample = sampleWith(text);
    const Kernel& kernel = *sample.kernels.back();
    return codeOf(
        adaptKernel(sample.source, kernel, adaptationOf(flags), nullptr).and_then([&](const AdaptedPtr& made) {
            return planExport(sample, kernel, {}, made);
        }));
}

std::string demoText(const std::string& path) {
    return readText(KSHELF_SOURCE_DIR "/resources/demo-kb/examples/samples/" + path, path).value().text;
}

/// Loads `a`, does `work`, and stores `b`. `R` is a type of `ROWS` by 64 floats.
std::string copier(const std::string& tiles, const std::string& before = "ROWS = 8\n",
                   const std::string& work = "pl.exp(b, a)") {
    return tileKernel("R = pl.TileType(shape=[ROWS, 64], dtype=pl.DT_FP32)\n" + tiles +
                          "\nwith pl.section_vector():\n    a = ins.next()\n    b = outs.next()\n"
                          "    pl.load(a, x, [0, 0])\n    " +
                          work + "\n    pl.store(y, b, [0, 0])",
                      before);
}

std::string groupsAt(const std::string& ins, const std::string& outs) {
    return "ins = pl.make_tile_group(type=R, addrs=" + ins + ", mutex_ids=[0, 1])\n" +
           "outs = pl.make_tile_group(type=R, addrs=" + outs + ", mutex_ids=[2])";
}

const std::string literal = groupsAt("[0x0000, 0x0800]", "4096");

/// The lines that `repackEdits` would write for the first kernel.
std::string repackedLines(const std::string& text) {
    const Sample sample = sampleWith(text);
    const auto edits = repackEdits(sample.source, *sample.kernels.front(), nullptr);
    std::string lines = edits ? "" : edits.error().cause;
    for (const TextEdit& edit : edits.value_or(std::vector<TextEdit>()))
        lines += fmt::format("{}: {}\n", edit.range.begin.line, trim(edit.text));
    return lines;
}

} // namespace

class AdaptTest final : public QObject {
    Q_OBJECT

private slots:
    void setsEachSortOfConstant() {
        const std::string text = copier(literal, "ROWS, GAIN = 8, 0.5  # kept\nWIDE = False\nUNUSED = 1\n",
                                        "pl.mul(b, a, GAIN if WIDE else -GAIN)");
        CHECK_HAS(adapted(text, "--set ROWS=0x4 --set GAIN=2 --set WIDE=True"),
                  "ROWS, GAIN = 0x4, 2.0  # kept\nWIDE = True\n");
        CHECK_HAS(adapted(text, "--set ROWS=1.5"), "must be an integer");
        CHECK_HAS(adapted(text, "--set ROWS=08"), "must be an integer");
        CHECK_HAS(adapted(text, "--set GAIN=print(1)"), "must be a number");
        CHECK_HAS(adapted(text, "--set UNUSED=2"), "`k` reads: ROWS, GAIN, WIDE");
        CHECK_HAS(adapted(copier(literal, "import os\nROWS = int(os.getenv('R', 8))\n"), "--set ROWS=4"),
                  "pl\nROWS = 4\n");
        QVERIFY(!parseAdaptation({"ROWS"}, {}, false, false) && !parseAdaptation({}, {"fp32=fp31"}, false, false) &&
                !parseAdaptation({}, {"fp32=float"}, false, false) && !parseAdaptation({}, {}, true, false));
    }

    void setsAFactorysParameter() {
        const std::string factory = importLine +
                                    "def make(cols, rows=8):\n    @pl.jit\n    def inner(x: pl.DT_INT32):\n"
                                    "        pl.make_tile(pl.TileType(shape=[rows, cols], dtype=pl.DT_FP32), addr=0)\n"
                                    "    return inner\n";
        CHECK_HAS(adapted(factory + "k = make(64)\n", "--set cols=128 --set rows=2"), "k = make(128, rows=2)");
        CHECK_HAS(adapted(factory + "k = make(rows=4, cols=64)\n", "--set rows=2"), "k = make(rows=2, cols=64)");
        CHECK_HAS(adapted(factory, "--set cols=128 --set rows=2"), "def make(cols=128, rows=2):");
        std::string bare = factory;
        bare.erase(bare.find("=8"), 2);
        CHECK_HAS(adapted(bare, "--set cols=128"), "only if `rows` has one");
    }

    void leavesToALaunchWhatItChooses() {
        const std::string text =
            tileKernel("pl.make_tile(pl.TileType(shape=[8, 64], dtype=D), addr=0)", "", "datatype={'x': 'D'}");
        CHECK_HAS(adapted(text, "--set D=fp16"), "chosen at each launch");
        const Sample sample = sampleWith(text);
        const auto tried = tryAdaptation(sample.source, *sample.kernels[0], adaptationOf("--set D=fp16"), nullptr);
        CHECK_TEXT(tried.value()->anatomy->function->tiles.at(0).dtype, "fp16");
    }

    void aValueThatTheTextCannotHoldIsTriedButNotExported() {
        const std::string text = copier(literal, "from sizes import ROWS\n");
        const Sample sample = sampleWith(text);
        const auto tried = tryAdaptation(sample.source, *sample.kernels[0], adaptationOf("--set ROWS=4"), nullptr);
        QCOMPARE(tried.value()->anatomy->function->tiles.at(0).bytes, 1024);
        CHECK_HAS(adapted(text, "--set ROWS=4"), "cannot be rewritten");
    }

    void aFlagMayDecideTheSizeOfATile() {
        const std::string text = copier(literal, "SMALL = False\nROWS = 8 - 4 * SMALL\n");
        CHECK_HAS(adapted(text, "--set SMALL=True"), "SMALL = True\n");
        CHECK_HAS(adapted(text, "--set SMALL=1"), "SMALL = True\n");
    }

    void saysWhereAnOldValueIsSpeltOut() {
        const auto remarksOn = [](const char* work) {
            const Sample sample = sampleWith(copier(literal, "ROWS = 8\nN = 512\n", work));
            return tryAdaptation(sample.source, *sample.kernels[0], adaptationOf("--set N=256"), nullptr)
                .value()
                ->remarks;
        };
        CHECK_HAS(remarksOn("pl.mul(b, a, N / 512.0)"), "spells out 512.0, the old value of `N`");
        CHECK_TEXT(remarksOn("pl.mul(b, a, 1.0 / N)"), "");
    }

    void padsAColumnThatBecomesTooShort() {
        const std::string softmax = demoText("softmax/row_softmax_impl.py");
        const std::string longer = adapted(softmax, "--set TILE_ROWS=4 --set MAX_COLS=2048 --repack");
        CHECK_HAS(longer, "shape=[(TILE_ROWS + 7) // 8 * 8, 1], dtype=pl.DT_FP32, layout=pl.DN, valid_shape=[-1, -1])");
        CHECK_HAS(adapted(softmax, "--set MAX_COLS=2048"), "--set MAX_COLS=2048 --set TILE_ROWS=4 --repack");
        CHECK_LACKS(adapted(softmax, "--set TILE_ROWS=8 --repack"), "+ 7");

        const std::string sums =
            "\ns = pl.make_tile(pl.TileType(shape=[1, ROWS], dtype=pl.DT_FP32), addr=8192, size=32)";
        const auto with = [&](const std::string& work) {
            return adapted(copier(literal + sums, "ROWS = 8\n", "pl.exp(b, a); " + work), "--set ROWS=4 --repack");
        };
        CHECK_HAS(with("pl.expands(s, 1.0)"),
                  "shape=[1, (ROWS + 7) // 8 * 8], dtype=pl.DT_FP32, valid_shape=[1, ROWS])");
        CHECK_HAS(with("pl.expands(s, 1.0 / s.shape[1])"), "must be a multiple of 8");
        CHECK_HAS(with("pl.load_tile(s, x, [0, 1])"), "must be a multiple of 8");
    }

    void aCastKeepsTheValidShapeAsItWasWritten() {
        std::string softmax = demoText("softmax/row_softmax_impl.py");
        const std::string cast = adapted(softmax, "--retype fp32=bf16 --cast");
        CHECK_HAS(cast, "pl.set_validshape(logits_bf16, [live_rows, cols])");
        CHECK_HAS(cast, "pl.set_validshape(probs_bf16, [live_rows, cols])");
        softmax.insert(softmax.find("pl.exp(result"), "live_rows = 1; ");
        CHECK_HAS(adapted(softmax, "--retype fp32=bf16 --cast"),
                  "(probs_bf16, [result.valid_shape[0], result.valid_shape[1]])");
    }

    void refusesTilesThatWouldMeetOrOverflow() {
        CHECK_HAS(adapted(copier(literal), "--set ROWS=16"),
                  "`ins[0]` and `ins[1]` would share bytes of UB.\nWhat would work:\n  --set ROWS=16 --repack");
        const std::string tooLarge = adapted(copier(literal), "--set ROWS=512 --repack");
        CHECK_HAS(tooLarge, "need 393216 bytes of UB, which holds 253952");
        CHECK_HAS(tooLarge, "--set ROWS=320 --repack");
        CHECK_HAS(adapted(copier(literal), "--set ROWS=0"), "does not fold to positive integers");
        CHECK_HAS(adapted(copier(literal), "--set ROWS=4"), "addrs=[0x0000, 0x0800]");
    }

    void repackKeepsTheStyleOfAddresses() {
        const std::string literals = adapted(copier(literal), "--set ROWS=20 --repack");
        CHECK_HAS(literals, "addrs=[0x0000, 0x1400]");
        CHECK_HAS(literals, "addrs=10240");
        CHECK_HAS(
            adapted(copier(groupsAt("IN", "OUT"), "ROWS = 8\nIN, OUT = 0x100, 0x1a00\n"), "--set ROWS=20 --repack"),
            "IN, OUT = 0x000, 0x2800\n");
        const std::string formula = copier(groupsAt("0", "2 * SLOT"), "ROWS = 8\nSLOT = ROWS * 64 * 4\n");
        CHECK_HAS(adapted(formula, "--retype fp32=fp16 --repack"), "SLOT = ROWS * 64 * 2\n");
        CHECK_HAS(adapted(formula, "--set ROWS=16 --repack"), "SLOT = ROWS * 64 * 4\n");
        CHECK_HAS(adapted(copier(groupsAt("0", "2 * SLOT"), "ROWS = 8\nSLOT = 2048\n"), "--set ROWS=16 --repack"),
                  "SLOT = 4096\n");
        const std::string helper =
            "ROWS = 8\ndef group(kind, at, ids):\n    return pl.make_tile_group(type=kind, addrs=at, mutex_ids=ids)\n";
        CHECK_HAS(adapted(copier("ins = group(R, 0, [0, 1])\nouts = group(R, 0x1000, [2])", helper),
                          "--set ROWS=16 --repack"),
                  "group(R, 0x2000, [2])");
        // The number also means something else here, so only the address may change.
        const std::string shared =
            adapted(copier(groupsAt("0", "N"), "ROWS = 8\nN = 4096\n", "pl.mul(b, a, N)"), "--set ROWS=16 --repack");
        CHECK_HAS(shared, "N = 4096\n");
        CHECK_HAS(shared, "addrs=0x2000");
        CHECK_HAS(adapted(copier(groupsAt("0", "base()")), "--repack"), "not all of them are known");
    }

    void repackKeepsAliasesViewsAndSizes() {
        const auto withView = [](const std::string& shape, const std::string& place) {
            return copier(literal + "\nview = pl.make_tile(pl.TileType(shape=" + shape + ", dtype=pl.DT_FP32), " +
                              place + ')',
                          "ROWS = 8\n", "pl.exp(b, a); pl.exp(view, view)");
        };
        CHECK_HAS(adapted(withView("[1, ROWS * 64]", "addr=4096, size=2048"), "--set ROWS=16 --repack"),
                  "addr=8192, size=4096");
        CHECK_HAS(adapted(withView("[ROWS // 2, 64]", "addr=5120"), "--set ROWS=16 --repack"), "addr=10240");
        CHECK_HAS(adapted(withView("[ROWS // 2, 64]", "addr=5120"), "--set ROWS=4"), "no longer lie on the same part");
        CHECK_HAS(adapted(withView("[1, 64]", "addr=5120"), "--set ROWS=16 --repack"), "place it by hand");
        CHECK_HAS(adapted(withView("[1, 8]", "addr=9000, size=512"), "--repack"), "addr=6144, size=512");
    }

    void repackPartsTilesThatGrewIntoEachOther() {
        CHECK_TEXT(repackedLines(copier(literal)), "");
        CHECK_TEXT(repackedLines(copier(literal, "ROWS = 12\n")),
                   "8: ins = pl.make_tile_group(type=R, addrs=[0x0000, 0x0C00], mutex_ids=[0, 1])\n"
                   "9: outs = pl.make_tile_group(type=R, addrs=6144, mutex_ids=[2])\n");
        const std::string text = copier(groupsAt("0", "OUT"), "ROWS = 12\nOUT = 4096\n");
        CHECK_TEXT(repackedLines(text), "3: OUT = 6144\n");
        CHECK_HAS(
            repackedLines(text +
                          kernelDoing("pl.make_tile(pl.TileType(shape=[8, 8], dtype=pl.DT_FP32), addr=OUT)", "other")),
            "10: outs = pl.make_tile_group(type=R, addrs=0x1800");
    }

    void retypesTensorsAndTilesButNoAccumulator() {
        CHECK_LACKS(adapted(copier(literal), "--retype fp32=fp16"), "FP32");
        const std::string scan = adapted(demoText("scan/cumulative_sum_impl.py"), "--retype fp32=fp16 --repack");
        CHECK_HAS(scan, "dtype=pl.DT_FP16, target_memory=pl.MemorySpace.Left");
        CHECK_HAS(scan, "dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Acc");
        const std::string named =
            adapted(importLine + "D = pl.DT_FP32\n@pl.jit\ndef k(x: pl.Tensor[[16, 16], D], gain: pl.DT_FP32):\n"
                                 "    pl.make_tile(pl.TileType([16, 16], D, pl.MemorySpace.Acc), addr=0)\n",
                    "--retype fp32=bf16");
        CHECK_HAS(named, "D = pl.DT_BF16\n@pl.jit\ndef k(x: pl.Tensor[[16, 16], D], gain: pl.DT_FP32)");
        CHECK_HAS(named, "TileType([16, 16], pl.DT_FP32, ");
        const std::string widened =
            adapted(demoText("norms/rms_norm_impl.py"), "--retype fp16=fp32 --set HIDDEN=512 --repack");
        CHECK_HAS(widened, "pl.move(result, wide)");
        CHECK_HAS(widened, "HALF_BYTES = TILE_ROWS * HIDDEN * 4");
    }

    void refusesADtypeThatNeedsMoreThanItsName() {
        CHECK_HAS(adapted(copier(literal), "--retype fp32=bf16"),
                  "takes only fp16, fp32 there.\nWhat would work:\n  --retype fp32=bf16 --cast");
        CHECK_HAS(adapted(demoText("softmax/row_softmax_impl.py"), "--retype fp32=fp16"),
                  "is an accumulator, and keeps fp32");
        CHECK_HAS(adapted(demoText("rotary/rotary_embedding_impl.py"), "--retype fp32=fp16"),
                  "registers of 64 fp32 values");
        const auto narrowed = [](const char* work) {
            return adapted(copier(literal, "ROWS = 8\n", work), "--retype fp32=fp16");
        };
        CHECK_HAS(narrowed("for i in pl.range(0, 4): pl.add(b, b, a)"), "`b` is an accumulator");
        CHECK_LACKS(narrowed("for i in pl.range(0, 4): pl.exp(b, a); pl.add(b, b, a)"), "refused");
        CHECK_HAS(narrowed("pl.add(b, a, -1e30)"), "`-1e30` is outside the range of fp16");
        CHECK_HAS(adapted(copier(literal + "\nbits = pl.make_tile(pl.TileType([8, 64], pl.DT_INT32), addr=0)"),
                          "--retype fp32=fp16"),
                  "may read the bits");
        CHECK_HAS(adapted(copier(literal), "--retype fp32=int32"), "changes what the kernel computes");
        CHECK_HAS(adapted(copier(literal), "--retype fp16=bf16"), "Its dtypes are: fp32");
    }

    void castsAtEachLoadAndStore() {
        const std::string code = adapted(copier(literal), "--retype fp32=bf16 --cast");
        CHECK_HAS(code, "R = pl.TileType(shape=[ROWS, 64], dtype=pl.DT_FP32)");
        CHECK_HAS(code, "x_bf16_group = pl.make_tile_group(type=x_bf16_type, addrs=0x1800, mutex_ids=[3])");
        CHECK_HAS(code, "pl.load(x_bf16, x, [0, 0])\n        pl.cast(a, x_bf16, mode=pl.RoundMode.CAST_NONE)");
        CHECK_HAS(code, "pl.cast(y_bf16, b, mode=pl.RoundMode.CAST_RINT)\n        pl.store(y, y_bf16, [0, 0])");
        CHECK_LACKS(code, "set_validshape");
        CHECK_HAS(adapted(demoText("norms/row_statistics_impl.py"), "--retype fp32=bf16 --cast"), "it is a column");
    }

    void aScaffoldFollowsTheAdaptation() {
        const Shelf shelf;
        const Run run = kshelfIn(shelf.path(), {"export", "rms_norm_impl", "--scaffold", "--op", "norm", "--to", ".",
                                                "--retype", "fp16=bf16", "--set", "HIDDEN=512"});
        QVERIFY2(run.exit == 0, run.err.c_str());
        const std::string text = shelf.read("custom/norm/test_norm.py");
        CHECK_HAS(text, "torch.bfloat16");
        CHECK_LACKS(text, "torch.float16, device");
        CHECK_LACKS(text, "1024");
    }

    void theCommandsTakeTheFlags() {
        const Shelf shelf;
        shelf.write("k.py", copier(literal));
        const Run refused = kshelfIn(shelf.path(), {"export", "k.py", "--set", "ROWS=16", "--to", "out.py"});
        QVERIFY(refused.exit == 1 && !pathExists(shelf.path("out.py")));
        QCOMPARE(kshelfIn(shelf.path(), {"export", "k.py", "--retype", "fp32", "--stdout"}).exit, 2);
        const Run tried = kshelfIn(shelf.path(), {"show", "k.py", "--set", "ROWS=16"});
        QCOMPARE(tried.exit, 0);
        CHECK_HAS(tried.err, "An export would be refused");
        const Json shown =
            kshelfIn(shelf.path(), {"show", "k.py", "--retype", "fp32=fp16", "--repack", "--format", "json"}).json();
        QCOMPARE(integerOf(shown.at("kernels").at(0).at("memory").at(0).at("end")), 3072);
        CHECK_TEXT(stringOf(shown.at("kernels").at(0).at("parameters").at(0), "dtype"), "fp16");
        CHECK_HAS(kshelfIn(shelf.path(), {"export", "k.py", "--set", "ROWS=4", "--dry-run"}).out,
                  "-ROWS = 8\n+ROWS = 4");
    }

    void anAdaptedKernelComputesWhatItsSampleDoes() {
        const Shelf shelf;
        const auto run = [&](Strings arguments) {
            arguments.insert(arguments.begin(), {"run", "row_softmax_impl", "--shape", "logits=70x300"});
            return kshelfIn(shelf.path(), arguments);
        };
        QCOMPARE(run({"--output", "probs=own.npy"}).exit, 0);
        QCOMPARE(run({"--set", "TILE_ROWS=8", "--repack", "--expect", "probs=own.npy", "--atol", "0"}).exit, 0);
        const Run cast = run({"--retype", "fp32=bf16", "--cast", "--expect", "probs=own.npy", "--rtol", "0.05"});
        QVERIFY2(cast.exit == 0, (cast.out + cast.err).c_str());
        CHECK_HAS(cast.out, "probs   bf16");
        const Run narrow = run({"--retype", "fp32=bf16", "--cast", "--set", "MAX_COLS=256"});
        QCOMPARE(narrow.exit, 1);
        CHECK_HAS(narrow.out, "pl.set_validshape(block, "); // the casts have moved its line
    }

    void statusTakesNoAdaptationForAnEdit() {
        const Shelf shelf;
        shelf.copyDemo("kb");
        shelf.write("kb/examples/k.py", copier(literal));
        QCOMPARE(kshelfIn(shelf.path(), {"export", "kb/examples/k.py", "--set", "ROWS=16", "--retype", "fp32=bf16",
                                         "--cast", "--repack", "--to", "ws/custom/op/k.py"})
                     .exit,
                 0);
        const auto status = [&] {
            const auto snapshot = std::make_shared<const Snapshot>(shelf.path("kb"));
            return statusOf(shelf.path("ws"), shelvesOf({snapshot}), {}).value().operators.at(0).exports.at(0);
        };
        QVERIFY(!status().edited && status().source != ExportStatus::Source::Changed);
        shelf.append("kb/examples/k.py", "OTHER = 1\n");
        QVERIFY(!status().edited && status().source != ExportStatus::Source::Changed);
        shelf.edit("ws/custom/op/k.py", "pl.exp", "pl.sqrt");
        QVERIFY(status().edited);
        CHECK_LACKS(status().diff, "-ROWS");
        shelf.edit("kb/examples/k.py", "pl.exp", "pl.log");
        QCOMPARE(status().source, ExportStatus::Source::Changed);
    }

    void readsAnOriginLineOfVersion2() {
        const std::string stored =
            readText(KSHELF_SOURCE_DIR "/tests/fixtures/formats/export-v2.txt", "fixture").value().text;
        const Origin origin = readOrigin(stored).value_or(Origin());
        CHECK_TEXT(flagsOf(origin.adaptation), "--set GAIN=1e+3 --set ROWS=16 --retype fp32=bf16 --cast --repack");
        CHECK_TEXT(origin.codeHash, exportedCodeHash("a.py", stored));
        CHECK_HAS(stored, formatOrigin(origin) + '\n');
        CHECK_HAS(exportOf(copier(literal)).value().text, "kshelf-origin: v1 ");
    }
};

QTEST_GUILESS_MAIN(AdaptTest)
#include "adapt_test.moc"
