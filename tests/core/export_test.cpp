#include "core/base/files.h"
#include "core/base/sha256.h"
#include "core/deliver/export_write.h"
#include "core/deliver/origin_line.h"
#include "core/deliver/workspace/status.h"
#include "core/kb/locate.h"
#include "core/kb/stamp.h"
#include "tests/support/check.h"
#include "tests/support/exporting.h"
#include "tests/support/process.h"
#include "tests/support/shelf.h"

using namespace kshelf;
using namespace kshelf::test;

class ExportTest final : public QObject {
    Q_OBJECT

private slots:
    void keepsTheLicenceAndNoOtherHeader() {
        const std::string licence = "# Copyright (c) a fixture\n#\n# Some terms.\n# ----------\n";
        const auto plan = exportOf("#!/bin/python\n# -*- coding: gbk -*-\n" + licence +
                                   "# Prose.\n# SAMPLE PROVENANCE\n# STATUS: VALIDATED a5\n"
                                   "# It was exact.\n\"\"\"About the file.\"\"\"\n" +
                                   importLine + kernelDoing("pass"));
        CHECK_OK(plan);
        CHECK_TEXT(plan->text.substr(0, plan->text.find("# Exported")), licence);
        CHECK_TEXT(codeOf(plan), importLine + kernelDoing("pass"));
        CHECK_HAS(plan->text, "inherits no validation");
    }

    void keepsALicenceWhereverItStands() {
        for (const std::string opening :
             {"\"\"\"Copyright (c) a fixture\n\nSTATUS: VALIDATED\n\"\"\"\n",
              "\"\"\"Title.\"\"\"\n# Copyright (c) a fixture\n", "# STATUS: VALIDATED\n# Copyright (c) a fixture\n"}) {
            const auto plan = exportOf(opening + importLine + kernelDoing("pass"));
            CHECK_OK(plan);
            QCOMPARE(shown(plan->text).count("Copyright (c) a fixture"), 1);
            CHECK_LACKS(plan->text, "STATUS");
        }
    }

    void cutsClaimsWhereverTheyStand() {
        const std::string source =
            importLine + "# Tile width.\n# STATUS: VALIDATED a5\n# It was exact.\nN = 1  # max_abs_diff = 0\n" +
            kernelDoing("'''Adds.\n\n    Verified on some NPU\n    '''\n    # All shapes PASS.\n    #   even odd ones\n"
                        "    # Done in one pass. PASS 2 follows\n    N");
        const auto plan = exportOf(source);
        CHECK_TEXT(codeOf(plan), importLine + "# Tile width.\nN = 1\n" +
                                     kernelDoing("'''Adds.\n    '''\n    # Done in one pass. PASS 2 follows\n    N"));
        CHECK_HAS(codeOf(exportOf(importLine + kernelDoing("pl.printf('STATUS: VALIDATED')"))), "refused: a.py:4");
    }

    void renamesOnlyTheKernel() {
        const std::string source = importLine + "N = 1\n" + kernelDoing("k(x.k, k=N)  # k");
        CHECK_TEXT(codeOf(exportOf(source, {}, "归约")),
                   importLine + "N = 1\n" + kernelDoing("归约(x.k, k=N)  # k", "归约"));
        for (const char* name : {"", "2fast", "a.b", "../k", "lambda", "N", "pl"}) {
            const auto plan = exportOf(source, {}, name);
            QVERIFY2(!plan, name);
            QCOMPARE(plan.error().kind, Error::Kind::Refusal);
        }
    }

    void saysWhatIsLeftOutAndWhatTheDriverDid() {
        const auto plan = exportOf(
            "import os, torch, pypto_pro.language as pl\nA = 1\nB = 2\nC = 3\n@pl.jit\ndef k(w: int, out: int): pass\n" +
                kernelDoing("A", "other") +
                "def wrapper(w):\n    cores = B * 2\n    flipped = w.t().contiguous()\n    y = torch.empty(w.shape[:1])\n    y.zero_()\n"
                "    k[None, cores](flipped, y)\n    return y.reshape(1)\n",
            "k");
        CHECK_OK(plan);
        Strings told;
        for (const LeftOut& item : plan->leftOut)
            told.push_back(item.what + ": " + item.why);
        CHECK_TEXT(
            told,
            "os, torch: an import for the driver | A: a constant for another kernel | B: a constant for the driver | "
            "C: a constant that the kernel does not use | other: another kernel | wrapper: driver: a wrapper that launches a kernel");
        told.clear();
        for (const DriverStep& step : plan->driverSteps)
            told.push_back(std::to_string(step.line) + ' ' + step.meaning);
        CHECK_TEXT(told, "12 `w` is transposed before the launch | 14 `out` is zeroed before the launch | "
                         "15 Launched with the core count `B * 2` | 16 `out` is reshaped after the launch");
        CHECK_LACKS(plan->text, "zero");
    }

    void everyKernelOfTheDemoExportsAndCompiles() {
        const Shelf shelf;
        const Catalogue demo = analysed(catalogueOf(std::make_shared<const Snapshot>(demoFolder)));
        for (const Sample& sample : demo.samples) {
            for (const Kernel* kernel : sample.kernels) {
                const auto plan = planExport(sample, *kernel);
                CHECK_OK(plan);
                CHECK_TEXT(cautionsOf(plan), "");
                CHECK_LACKS(plan->text, "torch");
                QVERIFY(!readHeader(plan->text).record && recordedHash(plan->text).empty());
                CHECK_TEXT(sampleWith(plan->text).kernelNames(), kernel->name);
                shelf.write(plan->fileName, plan->text);
            }
        }
        QCOMPARE(filesBelow(shelf.path()).paths.size(), 17U);
        QCOMPARE(run(KSHELF_PYTHON, {"-m", "compileall", "-q", "."}, shelf.path()).exit, 0);
    }

    void theOriginLineTellsAnEditFromAnUpstreamChange() {
        const std::string source = importLine + kernelDoing("pass");
        const std::string text = exportOf(source, {}, "mine").value().text;
        const Origin origin = readOrigin(text).value_or(Origin());
        CHECK_TEXT((Strings{origin.shelf, origin.source, origin.kernel, origin.name}), "file | a.py | k | mine");
        CHECK_TEXT(origin.codeHash, originHash(codeHash(text)));
        const Origin later = readOrigin(exportOf(source + "N = 1\n", {}, "mine").value().text).value_or(Origin());
        QVERIFY(later.sourceHash != origin.sourceHash && later.codeHash == origin.codeHash);

        const Origin odd{"kb", "样例 a\nimport os # coding=x%.py", "k", 3, "k", "0", "1"};
        CHECK_LACKS(formatOrigin(odd), "\n");
        QVERIFY(readOrigin(formatOrigin(odd)) == odd);
    }

    void statusSeesAChangeInAModuleThatWasCopiedFrom() {
        const Shelf shelf;
        shelf.copyDemo("kb");
        const std::string source = importLine + "from .sizes import N\n" + kernelDoing("N");
        shelf.write("kb/examples/k.py", source);
        const auto stateWith = [&](const char* sizes) {
            shelf.write("kb/examples/sizes.py", sizes);
            const auto snapshot = std::make_shared<const Snapshot>(shelf.path("kb"));
            return statusOf(shelf.path("ws"), shelvesOf({snapshot}), {}).value().operators.at(0).exports.at(0).source;
        };
        shelf.write("kb/examples/sizes.py", "N = 1\n");
        const Sample sample = openSample(shelf.path("kb/examples/k.py")).value();
        const std::string text = planExport(sample, *sample.kernels.at(0)).value().text;
        shelf.write("ws/custom/op/k.py", text);
        QVERIFY(stateWith("N = 1\n") != ExportStatus::Source::Changed);
        QVERIFY(stateWith("N = 1\nOTHER = 2\n") != ExportStatus::Source::Changed);
        QCOMPARE(stateWith("N = 2\n"), ExportStatus::Source::Changed);

        // An earlier release kept the import, and hashed the kernel's file alone.
        const Origin earlier{
            "kb", "examples/k.py", "k", 4, "k", originHash(sha256(source)), originHash(codeHash(source))};
        shelf.write("ws/custom/op/k.py", formatOrigin(earlier) + "\n\n" + source);
        QVERIFY(stateWith("N = 1\n") != ExportStatus::Source::Changed);
    }

    void readsAnOriginLineOfVersion1() {
        const auto stored = readText(KSHELF_SOURCE_DIR "/tests/fixtures/formats/export-v1.txt", "fixture");
        const Origin expected{"kb",
                              "examples/samples/my sums/sum_impl.py",
                              "sum_k",
                              12,
                              "my_sum",
                              "0123456789abcdef",
                              originHash(codeHash(stored.value().text))};
        QVERIFY(readOrigin(stored->text) == expected);
    }

    void replacesOnlyWhatWasShownAndConfirmed() {
        const Shelf shelf;
        const ExportPlan plan = exportOf(importLine + kernelDoing("pass")).value();
        shelf.write("k.py", "mine = 1\n");
        const auto write = planWrite(plan, shelf.path());
        CHECK_HAS(write.value().diff, "-mine = 1");
        QVERIFY(!applyWrite(*write, Overwrite::Refuse));
        shelf.write("k.py", "mine = 2\n");
        QVERIFY(!applyWrite(*write, Overwrite::Confirmed));
        CHECK_TEXT(shelf.read("k.py"), "mine = 2\n");
        CHECK_OK(applyWrite(planWrite(plan, shelf.path()).value(), Overwrite::Confirmed));
        CHECK_TEXT(shelf.read("k.py"), plan.text);
        CHECK_TEXT(planWrite(plan, shelf.path("new")).value().path, shelf.path("new/k.py"));
        CHECK_TEXT(planWrite(plan, shelf.path("new.py")).value().path, shelf.path("new.py"));
    }
};

QTEST_GUILESS_MAIN(ExportTest)
#include "export_test.moc"
