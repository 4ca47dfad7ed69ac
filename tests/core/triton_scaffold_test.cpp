#include "core/base/regex.h"
#include "tests/support/check.h"
#include "tests/support/dialect_shelf.h"
#include "tests/support/process.h"

#include <boost/algorithm/string/replace.hpp>

using namespace kshelf;
using namespace kshelf::test;

namespace {

constexpr const char* imports = "import triton\nimport triton.language as tl\n";
constexpr const char* offsets = "at = tl.program_id(0) * B + tl.arange(0, B)\n";
constexpr const char* guardedStore = "tl.store(dst + at, tl.load(src + at, mask=at < n), mask=at < n)\n";
constexpr const char* overN = R"(lambda meta: (triton.cdiv(n, meta["B"]),))";
constexpr const char* notShown = R"(lambda meta: (_todo("the number of programs along grid axis 0"),))";

/// `above` stands between the imports and the kernel, and may end in decorators.
std::string kernelWith(const std::string& above, const std::string& body,
                       const std::string& parameters = "src, dst, n, m, B: tl.constexpr, C: tl.constexpr") {
    return fmt::format("{}{}\n@triton.jit\ndef bump({}):\n    {}\n", imports, above, parameters,
                       boost::replace_all_copy(body, "\n", "\n    "));
}

std::string plainKernel(const std::string& above) {
    return kernelWith(above, std::string(offsets) + guardedStore);
}

/// The generated program, or why there is none.
std::string programOf(const DialectShelf& shelf, const std::string& source, const std::string& name = "bump",
                      const std::string& file = "kernel.py") {
    shelf.write("src/" + file, source);
    const auto made = shelf.scaffold(file, "bump", {"mine", name});
    return made ? made->files.at(0).text : made.error().cause;
}

std::string lineAfter(const std::string& start, const std::string& program) {
    return Regex("(?m)^ +" + start + "(.*)$").first(program).value_or(Strings{"", program}).at(1);
}

} // namespace

class TritonScaffoldTest final : public QObject {
    Q_OBJECT

private slots:
    void theGridIsProvedOrIsAGap_data() {
        for (const char* name : {"above", "body", "grid"})
            QTest::addColumn<QString>(name);
        const auto add = [](const char* name, const char* above, const std::string& body, const char* grid) {
            QTest::newRow(name) << above << QString::fromStdString(body) << grid;
        };
        const std::string at = offsets;
        const std::string store = guardedStore;
        add("the usual form", "", at + store, overN);
        add("the id from a helper", "@triton.jit\ndef wide_id():\n    return tl.program_id(0).to(tl.int64)\n",
            "pid = wide_id()\nat = pid * B + tl.arange(0, B)\n" + store, overN);
        add("a named axis", "AXIS = tl.constexpr(0)", "at = tl.program_id(AXIS) * B + tl.arange(0, B)\n" + store,
            overN);
        add("two axes from one helper",
            "@triton.jit\ndef span(AXIS: tl.constexpr, B: tl.constexpr):\n"
            "    return tl.program_id(AXIS) * B + tl.arange(0, B)\n",
            "r = span(0, B)[:, None]\nc = span(1, C)[None, :]\ntl.store(dst + r * m + c, 1, (r < n) & (m > c))",
            R"(lambda meta: (triton.cdiv(n, meta["B"]), triton.cdiv(m, meta["C"])))");
        add("an axis that is skipped", "", "at = tl.program_id(axis=1) * B + tl.arange(0, B)\n" + store,
            R"(lambda meta: (1, triton.cdiv(n, meta["B"])))");
        add("a product as the extent", "", at + "tl.store(dst + at, 1, mask=at + 2 <= n * m)",
            R"(lambda meta: (triton.cdiv(m * n - 1, meta["B"]),))");
        add("a loop within the block", "",
            "for i in range(C):\n    at = (tl.program_id(0) * C + i) * B + tl.arange(0, B)\n    " + store,
            R"(lambda meta: (triton.cdiv(n, meta["B"] * meta["C"]),))");
        add("an early return", "", "row = tl.program_id(0)\nif row >= n:\n    return\ntl.store(dst + row, 1)",
            "lambda meta: (n,)");
        add("one id for two axes", "",
            "across = tl.cdiv(m, C)\nat = tl.program_id(0) // across * B + tl.arange(0, B)\n" + store,
            R"(lambda meta: (triton.cdiv(m, meta["C"]) * triton.cdiv(n, meta["B"]),))");
        const std::string block = "p = tl.make_block_ptr(dst, (n,), (1,), (tl.program_id(0) * B,), (B,), (0,))\n";
        add("a block pointer", "", block + "tl.store(p, 1, boundary_check=(0,))", overN);
        add("no id", "", "tl.store(dst, tl.sum(tl.load(src + tl.arange(0, B))))",
            "(1,)  # The kernel never reads its program id.");

        add("an unchecked block pointer", "", block + "tl.store(p, 1)", notShown);
        add("a row for each program", "", "tl.store(dst + tl.program_id(0), 1)", notShown);
        add("only the load is masked", "", at + "tl.store(dst + at, tl.load(src + at, mask=at < n))", notShown);
        add("stores with two extents", "", at + store + "tl.store(src + at, 0, mask=at < m)", notShown);
        add("either of two masks", "", at + "tl.store(dst + at, 0, mask=(at < n) | (at < m))", notShown);
        add("an unmasked atomic", "", at + store + "tl.atomic_add(src, 1)", notShown);
        add("blocks that overlap", "", "at = tl.program_id(0) * C + tl.arange(0, B)\n" + store, notShown);
        add("an extent from memory", "", at + "n = tl.load(src)\n" + store, notShown);
        add("an extent that a branch changes", "", at + "if C > 1:\n    n = m\n" + store, notShown);
        add("offsets that a loop moves", "", at + "while m > 0:\n    " + store + "    at += m\n    m -= 1", notShown);
        add("the count of programs is read", "", at + "m = tl.num_programs(0)\n" + store, notShown);
        add("a stride that is a parameter", "",
            "id = tl.program_id(0)\nif id < n:\n    for i in range(id, n, m):\n        tl.store(dst + i, 1)", notShown);
        add("a helper from a package", "from elsewhere import ids", "at = ids.first() * B + tl.arange(0, B)\n" + store,
            R"(_todo("the grid, since ids.first may read the program id"))");
        add("an axis that is a parameter", "", "at = tl.program_id(C) * B + tl.arange(0, B)\n" + store,
            R"(_todo("the grid, since tl.program_id(C) may read the program id"))");
        add("a function that is a parameter", "", "tl.store(dst, C())",
            R"(_todo("the grid, since C may read the program id"))");
        add("endless recursion", "@triton.jit\ndef again():\n    return again() + again()\n", "tl.store(dst, again())",
            R"(_todo("the grid, since again may read the program id"))");
    }

    void theGridIsProvedOrIsAGap() {
        QFETCH(QString, above);
        QFETCH(QString, body);
        QFETCH(QString, grid);
        const std::string source = kernelWith(above.toStdString(), body.toStdString());
        CHECK_TEXT(lineAfter("grid = ", programOf(DialectShelf(), source)), grid);
    }

    void whatADecoratorSuppliesIsLeftOut_data() {
        QTest::addColumn<QString>("above");
        QTest::addColumn<QString>("constants");
        QTest::addColumn<bool>("isInDoubt");
        const auto add = [](const char* name, const char* above, const char* constants, bool isInDoubt) {
            QTest::newRow(name) << above << constants << isInDoubt;
        };
        add("nothing", "", "B=B, C=C", false);
        add("configs from a module beside it", "from tuning import CONFIGS\n@triton.autotune(CONFIGS, key=['n'])",
            "C=C", false);
        add("a call of dict", "@triton.autotune([triton.Config(dict(B=b)) for b in (8, 16)], ['n'])", "C=C", false);
        add("heuristics", "@triton.heuristics({'C': lambda args: 4})", "B=B", false);
        add("configs from a package", "import shop\n@triton.autotune(shop.configs('bump'), ['n'])", "B=B, C=C", true);
        add("configs that differ", "@triton.autotune([triton.Config({'B': 8}), triton.Config({'B': 8, 'C': 1})], [])",
            "C=C", true);
        add("a decorator from a package", "from shop import tuner\n@tuner()", "B=B, C=C", true);
    }

    void whatADecoratorSuppliesIsLeftOut() {
        QFETCH(QString, above);
        QFETCH(QString, constants);
        QFETCH(bool, isInDoubt);
        const DialectShelf shelf;
        shelf.write("src/tuning.py",
                    "import triton\n\nCONFIGS = [triton.Config({'B': 128}), triton.Config({'B': 256})]\n");
        const std::string program = programOf(shelf, plainKernel(above.toStdString()));
        CHECK_TEXT(lineAfter(R"(bump\[grid\])", program), "(src, dst, n, m, " + constants + ')');
        QCOMPARE(program.find("supplies it: then delete it") != std::string::npos, isInDoubt);
    }

    void aPointerMayFollowItsOffset() {
        const std::string program = programOf(
            DialectShelf(), kernelWith("", std::string(offsets) + "tl.store(at + dst, tl.load(at + src), at < n)"));
        CHECK_HAS(program, "def forward(self, src):\n        dst = torch.empty(");
    }

    void aDefaultIsLeftToTheKernel() {
        const std::string program = programOf(DialectShelf(), kernelWith("n = 64", std::string(offsets) + guardedStore,
                                                                         "src, dst, n=n, B: tl.constexpr = 8"));
        CHECK_TEXT(lineAfter(R"(bump\[grid\])", program), "(src, dst)");
        CHECK_TEXT(lineAfter("grid = ", program), R"(lambda meta: (triton.cdiv(meta["n"], meta["B"]),))");
    }

    void aConstantFromAnotherModuleIsCopiedIn() {
        for (const std::string module : {"limits", ".limits"}) {
            const DialectShelf shelf;
            shelf.write("src/pkg/limits.py", "import triton.language as tl\n\nGAIN = tl.constexpr(2)\n");
            if (module.starts_with('.'))
                shelf.write("src/pkg/__init__.py", "");
            const std::string program = programOf(
                shelf, kernelWith("from " + module + " import GAIN", "tl.store(dst, GAIN)"), "bump", "pkg/kernel.py");
            CHECK_HAS(program, "\nGAIN = tl.constexpr(2)\n");
            CHECK_LACKS(program, "limits import");
        }
    }

    void hostNamesAvoidTheKernels_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("expected");
        QTest::newRow("a local") << "grid"
                                 << "grid[grid_](src, dst, n, m, B=B, C=C)";
        QTest::newRow("a parameter") << "n"
                                     << "n[grid](src, dst, n_, m, B=B, C=C)";
        QTest::newRow("a constant") << "B"
                                    << "B[grid](src, dst, n, m, B=B_, C=C)";
        QTest::newRow("self") << "self"
                              << "def forward(self_, src):";
        QTest::newRow("an import") << "torch"
                                   << "import torch as torch_\n";
        QTest::newRow("its uses") << "torch"
                                  << "class ModelNew(torch_.nn.Module):";
        QTest::newRow("a helper") << "_check"
                                  << "    _check_(ModelNew()";
        QTest::newRow("a builtin") << "zip"
                                   << "from builtins import zip as zip_\n";
        QTest::newRow("the class") << "ModelNew"
                                   << "the host code must define `ModelNew`";
        QTest::newRow("a name that a class mangles") << "__bump"
                                                     << "cannot be called from inside a class";
    }

    void hostNamesAvoidTheKernels() {
        QFETCH(QString, name);
        QFETCH(QString, expected);
        CHECK_HAS(programOf(DialectShelf(), plainKernel(""), name.toStdString()), expected.toStdString());
    }

    void hostNamesAvoidParametersAndHelpers() {
        const DialectShelf shelf;
        const std::string program =
            programOf(shelf, kernelWith("@triton.jit\ndef _random(x):\n    return x\n",
                                        "at = tl.program_id(0) * 8 + tl.arange(0, 8)\n"
                                        "tl.store(grid + at, _random(tl.load(torch + at)), at < meta)",
                                        "torch, grid, meta"));
        for (const char* part :
             {"def _random_(shape, dtype):", "def forward(self, torch_):", "device=torch_.device)",
              "grid_ = lambda meta_: (triton.cdiv(meta, 8),)", "bump[grid_](torch_, grid, meta)", "import triton\n\n#"})
            CHECK_HAS(program, part);
        QCOMPARE(run(KSHELF_PYTHON, {"-m", "compileall", "-q", "."}, shelf.path("ws")).exit, 0);
        CHECK_TEXT(shelf.audited(), "");
    }
};

QTEST_GUILESS_MAIN(TritonScaffoldTest)
#include "triton_scaffold_test.moc"
