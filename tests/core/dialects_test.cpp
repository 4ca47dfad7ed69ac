#include "tests/support/check.h"
#include "tests/support/dialect_shelf.h"
#include "tests/support/exporting.h"
#include "tests/support/process.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

using namespace kshelf;
using namespace kshelf::test;

class DialectsTest final : public QObject {
    Q_OBJECT

private slots:

    void aPlainFolderListsEveryDialectAsUnindexed() {
        const DialectShelf shelf;
        Strings lines;
        for (const Sample& sample : shelf.catalogue("src").samples)
            lines.push_back(fmt::format("{} {} {}", stateName(sample.evidence.state),
                                        boost::join(sample.dialects(), ","), boost::join(sample.kernelNames(), ",")));
        CHECK_TEXT(
            lines,
            "unindexed pyasc queued_copy,plain_copy | unindexed triton doubling,clearing | unindexed ascendc shift,legacy");
        QCOMPARE(kshelfIn(shelf.path(), {"list", "--kb", "src", "dialect:triton", "--format", "json"})
                     .json()
                     .at("samples")
                     .size(),
                 1U);
        const Run check = kshelfIn(shelf.path(), {"check", "--kb", "src"});
        QCOMPARE(check.exit, 2);
        CHECK_HAS(check.err, "is no knowledge base");
    }

    void anIndexRowMayCiteAnyDialect() {
        const DialectShelf shelf;
        shelf.write(
            "src/examples/kernel-index.md",
            "| technique | dtype | implementation | state |\n|---|---|---|---|\n| shifting | fp32 | [shift](../shift.asc) | validated |\n");
        const Catalogue catalogue = shelf.catalogue("src");
        CHECK_TEXT(catalogue.samples.at(0).kernelNames(), "shift | legacy");
        QCOMPARE(catalogue.samples[0].evidence.state, State::Unproven);
    }

    void lookAlikesAreNoKernels() {
        CHECK_TEXT(
            sampleWith(
                "from triton.experimental import gluon\nimport triton.profiler.language as pl\n@gluon.jit\ndef a(x): pass\n" +
                kernelDoing("pass"))
                .kernelNames(),
            "");
    }

    void aDialectsOwnAddChangesNothing() {
        const std::string other = kernelDoing("pl.add(x, x, x)", "other") + kernelDoing("pl.exp(SEEN)");
        CHECK_TEXT(cautionsOf(exportOf(importLine + "SEEN = 1\n" + other, "k")), "");
        CHECK_HAS(
            cautionsOf(exportOf(importLine + "from os import SEEN\ndef test_a():\n    SEEN.add(1)\n" + other, "k")),
            "changes `SEEN`");
    }

    void pyascTakesItsHelpersAndNoDriver() {
        const DialectShelf shelf;
        const std::string code = codeOf(shelf.exported("copies.py", "queued_copy"));
        for (const char* part : {"def bring_in", "DEPTH = 2", "LENGTH = 256"})
            CHECK_HAS(code, part);
        for (const char* part : {"torch", "CORES", "plain_copy", " rt"})
            CHECK_LACKS(code, part);
        CHECK_LACKS(codeOf(shelf.exported("copies.py", "bring_in")), "queued_copy");
        CHECK_HAS(shelf.sample("copies.py").kernels.at(0)->launchForm, "queued_copy[cores, stream](");
    }

    void tritonKeepsItsDecoratorsAndTheirTable() {
        const DialectShelf shelf;
        const std::string code = codeOf(shelf.exported("doubling.py", "doubling"));
        for (const char* part : {"CHOICES = [", "@triton.autotune", "def twice"})
            CHECK_HAS(code, part);
        CHECK_LACKS(code, "torch");
        CHECK_HAS(codeOf(shelf.exported("doubling.py", "clearing")),
                  "\n@triton.jit\ndef clearing(target):\n    tl.store");
        const Sample sample = shelf.sample("doubling.py");
        const Kernel& kernel = *sample.kernels.at(0);
        QCOMPARE(kernel.tuning.size(), 2U);
        QVERIFY(kernel.parameters.at(3).isConstant && kernel.parameters[3].isTuned);
        QVERIFY(kernel.parameters[0].isRead && kernel.parameters[1].isWritten);
    }

    void ascendCTakesTheDeviceSideAlone() {
        const DialectShelf shelf;
        const auto plan = shelf.exported("shift.asc", "shift");
        CHECK_OK(plan);
        for (const char* part : {"#define LANES", "using Count", "struct ShiftTiling", "class Shifter", "Shifter::Run",
                                 "STEP = 1.5f", "kernel_operator.h", "extern \"C\" __global__ __vector__"})
            CHECK_HAS(plan->code, part);
        for (const char* part : {"main", "puts", "MakeTiling", "HOST_ROUNDS", "data_utils", "acl", "legacy", "<<<"})
            CHECK_LACKS(plan->code, part);
        CHECK_TEXT(plan->fileName, "shift.asc");
        CHECK_LACKS(cautionsOf(plan), "__aicore__");
    }

    void anUntypedEntryIsExportedUnchangedWithAWarning() {
        const auto plan = DialectShelf().exported("shift.asc", "legacy");
        CHECK_HAS(codeOf(plan), "template <typename T>\n__global__ __aicore__ void legacy");
        CHECK_HAS(codeOf(plan), "#else");
        CHECK_HAS(cautionsOf(plan), "__aicore__");
    }

    void brokenAscendCNamesItsLine() {
        const DialectShelf shelf;
        shelf.write("src/open.asc", "\n__global__ __vector__ void k() {\n");
        const Sample sample = shelf.sample("open.asc");
        QVERIFY(sample.problem() != nullptr);
        QCOMPARE(sample.problem()->line, 2);
    }
};

QTEST_GUILESS_MAIN(DialectsTest)
#include "dialects_test.moc"
