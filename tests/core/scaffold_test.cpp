#include "core/anatomy/anatomy.h"
#include "core/base/regex.h"
#include "tests/support/check.h"
#include "tests/support/dialect_shelf.h"
#include "tests/support/process.h"
#include "tests/support/tiles.h"

using namespace kshelf;
using namespace kshelf::test;

namespace {

/// What CPython says of the files below a folder. They are compiled, and never run.
std::string compileErrors(const std::string& folder) {
    const Run compiled = run(KSHELF_PYTHON, {"-m", "compileall", "-q", "."}, folder);
    return compiled.exit == 0 ? "" : "failed: " + compiled.out + compiled.err;
}

Scaffold demoScaffold(const std::string& stem) {
    const Sample sample = findSample(std::make_shared<const Snapshot>(":/demo-kb"), stem).value();
    return planScaffold(sample, *sample.kernels.at(0), {"mine"}).value();
}

/// Those of the signature, of each axis, and of the axes that go in step with it.
bool meetsConditions(const Anatomy& anatomy, std::size_t parameter, const std::vector<long long>& shape) {
    const auto& declared = anatomy.function->parameters.at(parameter).shape;
    const auto& axes = anatomy.shapes.axes;
    bool meets = shape.size() == declared.size();
    for (std::size_t axis = 0; meets && axis < shape.size(); ++axis) {
        meets = declared[axis].kind != ir::Dimension::Kind::Fixed || declared[axis].size == shape[axis];
        const auto group = axes[parameter][axis].group;
        for (const ShapeCondition& condition : anatomy.shapes.conditions) {
            if ((condition.parameter == parameter && condition.axis == axis) ||
                (group != 0 && axes[condition.parameter][condition.axis].group == group))
                meets = meets && condition.holdsFor(shape[axis]);
        }
    }
    return meets;
}

} // namespace

class ScaffoldTest final : public QObject {
    Q_OBJECT

private slots:
    void everyDemoScaffoldCompilesAndPassesTheStrictAudit() {
        const Shelf shelf;
        std::size_t count = 0;
        std::size_t gaps = 0;
        for (const Sample& sample : analysed(catalogueOf(std::make_shared<const Snapshot>(":/demo-kb"))).samples) {
            for (const Kernel* kernel : sample.kernels) {
                const auto made = planScaffold(sample, *kernel, {"op" + std::to_string(++count)});
                CHECK_OK(made);
                gaps += made->gaps.size();
                for (const Scaffold::File& file : made->files) {
                    CHECK_LACKS(file.text, "VALIDATED");
                    shelf.write(file.path, file.text);
                }
            }
        }
        CHECK_TEXT(compileErrors(shelf.path()), "");
        const Audit audit = auditPaths({"custom"}, shelf.path(), {});
        Findings findings = findingsOf(audit.outcomes);
        const auto todos = std::erase_if(findings, [](const Finding& each) { return each.rule == "open-todo"; });
        CHECK_TEXT(messagesOf(findings), "");
        QVERIFY(todos >= gaps);
        QCOMPARE(std::ranges::count_if(audit.files, [](const AuditedFile& file) { return file.wrappers.size() == 1; }),
                 std::ptrdiff_t(count));
        QVERIFY(count >= 12);
    }

    void theWrapperComesFromTheSignature() {
        const Scaffold made = demoScaffold("matrix_add_impl");
        CHECK_TEXT(made.files.at(0).path + ' ' + made.files.at(1).path,
                   "custom/mine/test_mine.py custom/mine/mine_golden.py");
        for (const char* part : {"def mine_kernel(", "def mine_wrapper(first, second):",
                                 "total = torch.empty((first.shape[0], first.shape[1])",
                                 "if second.shape[1] != first.shape[1]:", "def test_mine_aligned",
                                 "def test_mine_tail(", "def test_mine_tail2d", "def test_mine_multitile"})
            CHECK_HAS(made.files[0].text, part);
        CHECK_LACKS(made.files[0].text, "the operands must have the same shape");
        CHECK_HAS(made.files[1].text, "raise NotImplementedError");
        CHECK_HAS(demoScaffold("int8_matmul_impl").files.at(1).text, "torch.int32");
    }

    void theWrapperRefusesShapesOutsideTheConditions() {
        const std::string text = demoScaffold("k_loop_matmul_impl").files.at(0).text;
        for (const std::string check :
             {"a.shape[0] % 128 != 0", "a.shape[1] < 256", "b.shape[0] != a.shape[1]", "b.shape[1] % 128 != 0"})
            CHECK_HAS(text, "    if " + check + ":\n        raise ValueError(");
        CHECK_HAS(text, "_random((256, 256), torch.bfloat16),  # a");
        CHECK_LACKS(text, "def test_mine_tail");
        CHECK_LACKS(demoScaffold("matrix_add_impl").files.at(0).text, "must be a multiple");
    }

    void everyDemoTestKeepsWithinTheConditions() {
        const Regex input(R"(\(\(([\d, ]+)\), .*\),  # (\w+))");
        int count = 0;
        for (const Sample& sample : analysed(catalogueOf(std::make_shared<const Snapshot>(":/demo-kb"))).samples) {
            for (const Kernel* kernel : sample.kernels) {
                const Anatomy& anatomy = *sample.source->anatomyOf(*kernel);
                const auto& parameters = anatomy.function->parameters;
                for (const Strings& found : input.all(planScaffold(sample, *kernel, {"mine"})->files.at(0).text)) {
                    std::vector<long long> shape;
                    for (const std::string& size : wordsOf(found[1]))
                        shape.push_back(std::stoll(size));
                    const auto parameter = std::ranges::find(parameters, found[2], &ir::Parameter::name);
                    QVERIFY2(meetsConditions(anatomy, parameter - parameters.begin(), shape), found[0].c_str());
                    ++count;
                }
            }
        }
        QVERIFY(count >= 40);
    }

    void allCoresAreUsedOnlyByAKernelThatStridesOverThem() {
        const auto scaffoldOf = [](const std::string& loop) {
            const Sample sample = sampleWith(
                tileKernel("a = pl.make_tile_group(type=T, addrs=0, mutex_ids=[0]).next()\nwith pl.section_vector():\n"
                           "    id, count = pl.get_block_idx(), pl.get_block_num()\n    for i in pl.range(" +
                           loop + "):\n        pl.load(a, x, [i * 8, 0])\n        pl.store(y, a, [i * 8, 0])"));
            return planScaffold(sample, *sample.kernels.at(0), {"mine"}).value();
        };
        CHECK_HAS(scaffoldOf("id, x.shape[0] // 8, count").files.at(0).text, "get_platform_info().vector_core_num");
        CHECK_HAS(scaffoldOf("id * (64 // count), (id + 1) * (64 // count)").gaps, "the core count");
    }

    void aParameterYieldsToTheWrappersNames() {
        const Sample sample = sampleWith(
            Regex(R"(\bx\b)")
                .replaced(
                    tileKernel("a = pl.make_tile_group(type=T, addrs=0, mutex_ids=[0]).next()\npl.load(a, x, [0, 0])\n"
                               "pl.store(y, a, [0, 0])"),
                    "torch"));
        const std::string text = planScaffold(sample, *sample.kernels.at(0), {"mine"}).value().files.at(0).text;
        CHECK_HAS(text, "if torch_.dtype != torch.float32:");
        CHECK_TEXT(messagesOf(findingsOf(auditWrappers(text, "test_mine.py").value().outcomes)), "");
    }

    void aKernelInsideAFactoryIsRefused() {
        const DialectShelf shelf;
        shelf.write("src/made.py",
                    "import triton\nimport triton.language as tl\n\n\ndef make(value):\n"
                    "    @triton.jit\n    def fill(dst):\n        tl.store(dst, value)\n\n    return fill\n");
        CHECK_HAS(shelf.scaffold("made.py", "fill", {"mine"}).error().cause, "once its factory is called");
    }

    void theTestsFollowUpstreamsStandard() {
        const Scaffold made = demoScaffold("matrix_add_impl");
        for (const char* part : {"torch.float16: (2**-9, 2**-9, 0.1),", "torch.bfloat16: (2**-6, 2**-6, 1.0),",
                                 "torch.float32: (2**-10, 2**-16, 0.01),", "ratio >= 0.99 and worst <= largest",
                                 "\n    from mine_golden_cpu import mine_golden_cpu\n", "[{label}] PASS ({figures})",
                                 R"(label="mine aligned")", "All tests passed!"})
            CHECK_HAS(made.files.at(0).text, part);
        CHECK_HAS(made.files.at(1).text, R"(os.environ.get("TILE_FWK_DEVICE_ID", "0"))");
        CHECK_TEXT(made.files.at(2).path, "custom/mine/mine_golden_cpu.py");
        CHECK_HAS(made.files[2].text, "return mine_golden(_widened(first), _widened(second))");
    }

    void pyascRunsOnOneCoreOnlyIfNothingCanAskForMore() {
        const DialectShelf shelf;
        const Scaffold alone = shelf.scaffold("copies.py", "plain_copy", {"alone"}).value();
        CHECK_HAS(alone.files.at(0).text, "cores = 1 ");
        shelf.edit("src/copies.py", "import torch\n", "import torch\nfrom shop import share\n");
        shelf.edit("src/copies.py", "x_gm, LENGTH)", "x_gm[share():], LENGTH)");
        const Scaffold shared = shelf.scaffold("copies.py", "plain_copy", {"shared"}).value();
        CHECK_HAS(shared.gaps, "the core count");
    }

    void whatCannotBeDerivedIsAGap() {
        const Scaffold made = demoScaffold("matmul_atomic_sum_impl");
        CHECK_HAS(made.gaps, "the core count");
        CHECK_HAS(made.files.at(0).text, "if cores is ...:\n        raise NotImplementedError");
    }

    void aTensorThatIsReadBackIsNotTakenForAResult() {
        const Sample sample = sampleWith(tileKernel(
            "a = pl.make_tile_group(type=T, addrs=0, mutex_ids=[0]).next()\npl.store(x, a, [0, 0])\npl.load(a, x, [0, 0])\npl.store(y, a, [0, 0])"));
        const Scaffold made = planScaffold(sample, *sample.kernels.at(0), {"mine"}).value();
        CHECK_HAS(made.gaps, "those among x that are results");
        CHECK_HAS(made.files.at(0).text, "return (y, *more_results)");
        CHECK_TEXT(messagesOf(findingsOf(auditWrappers(made.files[0].text, "test_mine.py").value().outcomes)), "");
    }

    void aPipelinedKernelsScaffoldPassesTheAudit() {
        const DialectShelf shelf;
        shelf.copyDemo("src/kb");
        const std::string file = "kb/examples/samples/norms/rms_norm_impl.py";
        shelf.edit("src/" + file, "auto_mutex=True", "auto_mutex=True, pipeline=pl.pipeline.PipelineConfig(preload=2)");
        const auto made = shelf.scaffold(file, "rms_norm_kernel", {"mine"});
        CHECK_OK(made);
        CHECK_HAS(made->files.at(0).text, "PipelineConfig(preload=2)");
        CHECK_TEXT(shelf.audited(), "");
    }

    void allFilesAreWrittenOrNone() {
        const Shelf shelf;
        shelf.write("custom/mine/mine_golden.py", "my own");
        const Strings call{"export", "rms_norm_impl", "--scaffold", "--op", "mine", "--to", "."};
        QCOMPARE(kshelfIn(shelf.path(), call).exit, 1);
        CHECK_TEXT(filesBelow(shelf.path()).paths, "custom/mine/mine_golden.py");
        CHECK_TEXT(shelf.read("custom/mine/mine_golden.py"), "my own");
    }

    void pyascGetsItsVerificationProgram() {
        const DialectShelf shelf;
        shelf.edit("src/copies.py", "set_global_buffer(x)", "set_global_buffer(x + asc.get_block_idx())");
        for (const std::string kernel : {"queued_copy", "plain_copy"}) {
            const auto made = shelf.scaffold("copies.py", kernel, {"my_" + kernel});
            CHECK_OK(made);
            for (const char* part :
                 {"[cores, rt.current_stream()]", "torch.allclose", "config.set_platform", "\"Model\", \"NPU\""})
                CHECK_HAS(made->files.at(0).text, part);
            CHECK_LACKS(made->files[0].text, "def drive");
        }
        CHECK_TEXT(compileErrors(shelf.path("ws")), "");
        CHECK_TEXT(shelf.audited(), "");
        shelf.edit("ws/" + filesBelow(shelf.path("ws")).paths.at(0), "[cores, rt.current_stream()]",
                   "[rt.current_stream(), cores]");
        CHECK_TEXT(shelf.audited(), "launch-form");
    }

    void tritonGetsAModelAndATest() {
        const DialectShelf shelf;
        const auto made = shelf.scaffold("doubling.py", "doubling", {"mine"});
        CHECK_OK(made);
        for (const char* part : {"class ModelNew(torch.nn.Module)", "def test_mine"})
            CHECK_HAS(made->files.at(0).text, part);
        CHECK_TEXT(compileErrors(shelf.path("ws")), "");
        CHECK_TEXT(shelf.audited(), "");
        shelf.append("ws/" + made->files[0].path, "# STATUS: VALIDATED on a5 (2026-01-01)\n");
        CHECK_TEXT(shelf.audited(), "inherited-claim");
    }

    void aHelperAndABadNameAreRefused() {
        const DialectShelf shelf;
        CHECK_HAS(shelf.scaffold("doubling.py", "twice", {"mine"}).error().cause, "no scaffold");
        CHECK_HAS(shelf.scaffold("doubling.py", "doubling", {"../up"}).error().cause, "cannot name an operator");
    }
};

QTEST_GUILESS_MAIN(ScaffoldTest)
#include "scaffold_test.moc"
