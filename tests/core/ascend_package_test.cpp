#include "core/base/regex.h"
#include "tests/support/check.h"
#include "tests/support/dialect_shelf.h"
#include "tests/support/process.h"

#include <boost/algorithm/string/predicate.hpp>

using namespace kshelf;
using namespace kshelf::test;

namespace {

constexpr const char* program = "ws/mine_verify/mine.asc";
constexpr const char* build = "ws/mine_verify/CMakeLists.txt";

/// Plain C++ once its attributes are defined away, so it can stand in for a kernel on the CPU.
constexpr const char* cpuKernel = R"(#include <cmath>
__global__ __vector__ void twice(__gm__ float* x, __gm__ float* y)
{
    for (int i = 0; i < 200; ++i) {
        y[i] = std::getenv("WRONG") ? x[i] : std::getenv("ONE_NAN") && i == 7 ? NAN : 2 * x[i];
    }
}
)";

/// Fills in the sizes, and turns the launch into a call. The reference is filled in too, unless $UNFILLED is set.
Run compileForCpu(const DialectShelf& shelf) {
    std::string code = shelf.read(program);
    code = Regex(R"(verify::todo<size_t>\(".*?"\))").replaced(code, "200");
    code = Regex(R"(verify::todo<uint32_t>\(".*?"\))").replaced(code, "1");
    shelf.write("cpu/main.cpp", Regex("<<<.*?>>>").replaced(code, ""));
    shelf.edit(
        "cpu/main.cpp", "todo<void>(\"the reference\");",
        "if (std::getenv(\"UNFILLED\")) todo<void>(\"the reference\");\nfor (size_t i = 0; i < x.size(); ++i) y[i] = 2 * x[i];");
    shelf.write("cpu/acl/acl.h", dialectFixture("acl-stand-in"));
    return run(KSHELF_COMPILER,
               {"-std=c++17", "-Wall", "-Werror", "-D__global__=", "-D__vector__=", "-D__gm__=", "-includecstdlib",
                "-Icpu", "-Iws/mine_verify", "cpu/main.cpp", "-o", "cpu/main"},
               shelf.path());
}

} // namespace

class AscendPackageTest final : public QObject {
    Q_OBJECT

private slots:
    void theHostCodePassesOnlyARightResult() {
        const DialectShelf shelf;
        shelf.write("src/twice.asc", cpuKernel);
        CHECK_OK(shelf.scaffold("twice.asc", "twice", {"mine"}));
        const Run compiled = compileForCpu(shelf);
        QVERIFY2(compiled.exit == 0, compiled.err.c_str());
        const auto outcomeWith = [&](const std::string& variable) {
            const Run ran = run(shelf.path("cpu/main"), {}, shelf.path(), {variable});
            return fmt::format("{}: {}{}", ran.exit, ran.out, ran.err);
        };
        CHECK_TEXT(
            outcomeWith("RIGHT=1"),
            "0: [PRECISION PASS] 200/200 elements passed (max_diff=0)\nSample run successfully with kernel call!\n");
        CHECK_HAS(outcomeWith("WRONG=1"), "1: [PRECISION FAIL] 200/200 elements failed");
        CHECK_HAS(outcomeWith("ONE_NAN=1"), "1: [PRECISION FAIL] 1/200 elements failed");
        CHECK_HAS(outcomeWith("UNFILLED=1"), "1: [TODO] fill in the reference");
        for (const std::string call :
             {"aclInit", "aclrtSetDevice", "aclrtCreateStream", "aclrtMalloc", "aclrtMemcpy", "aclrtSynchronizeStream",
              "aclrtFree", "aclrtDestroyStream", "aclrtResetDeviceForce", "aclFinalize"}) {
            const std::string outcome = outcomeWith("FAILING_CALL=" + call);
            QVERIFY2(outcome.starts_with("1: ") && boost::contains(outcome, "[ACL ERROR] " + call) &&
                         !boost::contains(outcome, "successfully"),
                     outcome.c_str());
        }
    }

    void thePackageHasItsTilingAndNoOtherHostCode() {
        const DialectShelf shelf;
        CHECK_OK(shelf.scaffold("shift.asc", "shift", {.op = "mine", .npuArch = "dav-3510"}));
        CHECK_HAS(shelf.read(program), "ShiftTiling MakeTiling()");
        CHECK_LACKS(shelf.read(program), "HOST_ROUNDS");
        CHECK_HAS(shelf.read(build), "$<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-3510>");
        CHECK_HAS(shelf.read(build), "tiling_api register platform m dl");
        const auto scriptSays = [&](const std::string& toolkit) {
            return run(shelf.path("ws/mine_verify/run.sh"), {}, shelf.path(),
                       {"ASCEND_HOME_PATH=", "ASCEND_INSTALL_PATH=" + toolkit})
                .err;
        };
        CHECK_HAS(scriptSays(""), "Set ASCEND_INSTALL_PATH");
        CHECK_HAS(scriptSays(shelf.path("src")), "neither bin/setenv.bash nor set_env.sh");
    }

    void theArchitectureFollowsTheCode_data() {
        for (const char* name : {"code", "cmake", "flags"})
            QTest::addColumn<QString>(name);
        const auto add = [](const char* name, const QString& code, const char* cmake, const char* flags) {
            QTest::newRow(name) << code << cmake << flags;
        };
        const QString vector = "__global__ __vector__ void k(GM_ADDR y) { %1 }\n";
        const char* older = "set(CMAKE_ASC_ARCHITECTURES \"dav-2002\" CACHE STRING \"or dav-3510\")";
        add("nothing shows it", vector.arg(""), "# --npu-arch=dav-3510", "dav-2201");
        add("the sample's build", vector.arg(""), older, "dav-2002");
        add("registers", vector.arg("AscendC::Reg::MaskReg m;"), older, "dav-3510");
        add("a header", "#include \"tensor_api/tensor.h\"\n" + vector.arg(""), "", "dav-3510");
        add("a comment", vector.arg("/* RegTensor */"), "", "dav-2201");
        add("one branch", vector.arg("\n#if __NPU_ARCH__ == 3510\nAscendC::Reg::MaskReg m;\n#endif\n"), "", "dav-2201");
        add("the whole kernel", "#if __NPU_ARCH__ == 3510\n" + vector.arg("") + "#endif\n", "", "dav-3510");
        add("pure SIMT", "__global__ void k(float* y) {}", "", "dav-3510 --enable-simt");
        add("SIMT inside SIMD", "__simt_vf__ void f() {}\n" + vector.arg("asc_vf_call<f>(1);"), "", "dav-3510");
    }

    void theArchitectureFollowsTheCode() {
        QFETCH(QString, code);
        QFETCH(QString, cmake);
        QFETCH(QString, flags);
        const DialectShelf shelf;
        shelf.write("src/k.asc", code.toStdString());
        shelf.write("src/CMakeLists.txt", cmake.toStdString());
        const auto made = shelf.scaffold("k.asc", "k", {"mine"});
        CHECK_OK(made);
        CHECK_HAS(shelf.read(build), "--npu-arch=" + flags + '>');
        const auto isAboutDefault = [](const Caution& caution) {
            return shown(caution.message).contains("the default");
        };
        QCOMPARE(std::ranges::any_of(made->kernel.cautions, isAboutDefault), flags == "dav-2201");
    }

    void anArchitectureThatLacksWhatTheCodeUsesIsWarnedOf() {
        const DialectShelf shelf;
        shelf.write("src/simt.asc", "__global__ void k(float* y) { y[0] = 1; }\n");
        QCOMPARE(shelf.scaffold("simt.asc", "k", {.op = "older", .npuArch = "dav-2201"}).value().kernel.cautions.size(),
                 1U);
        QVERIFY(
            shelf.scaffold("simt.asc", "k", {.op = "newer", .npuArch = "dav-3510"}).value().kernel.cautions.empty());
    }

    void theDynamicUbIsKeptOrAskedFor_data() {
        for (const char* name : {"code", "expected"})
            QTest::addColumn<QString>(name);
        const auto add = [](const char* name, const QString& host, const char* expected,
                            const QString& kernel = "__global__ __vector__ void k() {}") {
            QTest::newRow(name) << kernel + "\nconstexpr int TILE = 8 + 8;\n#define KB 1024\nvoid run(int n) { " +
                                       host + " }"
                                << expected;
        };
        const char* todo = "todo<uint32_t>(\"the size of the dynamic UB in bytes";
        add("none", "k<<<1, nullptr, s>>>();", "k<<<cores, 0, stream>>>");
        add("a literal", "k<<<1, 2048, s>>>();", "dynamic_ub_bytes = 2048;");
        add("constants", "uint32_t ub = TILE * KB * sizeof(float); k<<<1, ub, s>>>();",
            "= (8 + 8) * 1024 * sizeof(float);");
        add("a local that hides a constant", "int TILE = 4; k<<<1, TILE, s>>>();", "dynamic_ub_bytes = 4;");
        add("SIMT", "k<<<1, 32, 512, s>>>();", "dynamic_ub_bytes = 512;", "__global__ void k() {}");
        add("an argument", "k<<<1, n * 4, s>>>();", "in bytes; the sample gives n * 4\")");
        add("a changed variable", "int ub = 0; Grow(ub); k<<<1, ub, s>>>();", todo);
        add("two sizes", "k<<<1, 0, s>>>(); k<<<1, 64, s>>>();", todo);
        add("no launch", "", todo, "__global__ __vector__ void k() { extern __ubuf__ char ub[]; }");
    }

    void theDynamicUbIsKeptOrAskedFor() {
        QFETCH(QString, code);
        QFETCH(QString, expected);
        const DialectShelf shelf;
        shelf.write("src/k.asc", code.toStdString());
        const auto made = shelf.scaffold("k.asc", "k", {"mine"});
        CHECK_OK(made);
        CHECK_HAS(shelf.read(program), expected);
        QCOMPARE(shown(shelf.read(program)).contains("dynamic_ub_bytes, stream>>>"), !expected.contains(", 0,"));
    }

    void aMacroOfTheBuildStopsThePackageUntilItIsSet() {
        const DialectShelf shelf;
        shelf.write("src/k.asc",
                    "#define MAKE(T) __global__ __aicore__ void k_##T() {}\n#if MODE == 1\nMAKE(half)\n#endif\n");
        const auto made = shelf.scaffold("k.asc", "k_half", {.op = "mine", .kernelType = "vector"});
        CHECK_OK(made);
        CHECK_HAS(shelf.read(program), "#define MAKE(T) __vector__ __global__");
        CHECK_HAS(shelf.read(build), "message(FATAL_ERROR \"TODO: the kernel depends on MODE.");
    }

    void anUntypedEntryNeedsItsType() {
        const DialectShelf shelf;
        CHECK_HAS(shelf.scaffold("shift.asc", "legacy", {"mine"}).error().cause, "--kernel-type");
        CHECK_HAS(shelf.scaffold("shift.asc", "shift", {.op = "mine", .npuArch = "x86"}).error().cause, "dav-2201");
        CHECK_OK(shelf.scaffold("shift.asc", "legacy", {.op = "mine", .kernelType = "cube"}));
        CHECK_HAS(shelf.read(program), "__cube__ __global__ __aicore__ void legacy");
        CHECK_TEXT(shelf.audited(), "");
    }

    void oneDefectFiresItsRule_data() {
        for (const char* name : {"file", "from", "to", "rules"})
            QTest::addColumn<QString>(name);
        const auto add = [](const char* name, const char* file, const char* from, const char* to, const char* rules) {
            QTest::newRow(name) << file << from << to << rules;
        };
        add("legacy build", build, "add_executable", "ascendc_library", "asc-legacy-build");
        add("a comment on it", build, "add_executable", "# ascendc_library(a)\nadd_executable", "");
        add("pointer type", program, "uint8_t\\* x_device", "float* x_device", "asc-pointer-type");
        add("no sync", program, "CHECK_ACL\\(aclrtSynchronizeStream.*", "", "asc-missing-sync");
        add("untyped", program, "__vector__", "__aicore__", "asc-untyped-entry");
        add("unchecked", program, "CHECK_ACL\\(aclFinalize\\(\\)\\)", "aclFinalize()", "asc-unchecked-result");
        add("no verdict", program, "\\[PRECISION ", "[", "asc-no-verdict");
        add("the plain reset", program, "aclrtResetDeviceForce", "aclrtResetDevice", "");
    }

    void oneDefectFiresItsRule() {
        QFETCH(QString, file);
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, rules);
        const DialectShelf shelf;
        CHECK_OK(shelf.scaffold("shift.asc", "shift", {"mine"}));
        CHECK_TEXT(shelf.audited(), "");
        const std::string before = shelf.read(file.toStdString());
        const std::string after = Regex(from.toStdString()).replaced(before, to.toStdString());
        QVERIFY(after != before);
        shelf.write(file.toStdString(), after);
        CHECK_TEXT(shelf.audited(), rules);
    }
};

QTEST_GUILESS_MAIN(AscendPackageTest)
#include "ascend_package_test.moc"
