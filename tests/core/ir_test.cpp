#include "core/ir/arithmetic.h"
#include "core/ir/host/tested_launches.h"
#include "core/ir/lower.h"
#include "core/ir/print.h"
#include "core/kernel/kernel_file.h"
#include "tests/support/check.h"
#include "tests/support/process.h"
#include "tests/support/shelf.h"

#include <fmt/ranges.h>

#include <random>

using namespace kshelf;
using namespace kshelf::test;

namespace {

const std::string head = "import pypto_pro.language as pl\nT = pl.TileType(shape=[8, 64], dtype=pl.DT_FP32)\n";
const std::string signature = "@pl.jit\ndef k(x: pl.Tensor[[pl.DYNAMIC, 64], pl.DT_FP32], n: pl.DT_INT32):\n";

std::string indented(const std::string& body) {
    std::string text;
    for (const std::string_view line : splitLines(body))
        text.append("    ").append(line) += '\n';
    return text;
}

std::shared_ptr<const ir::Function> lowerLast(const std::string& text, const ir::Overrides& overrides = {}) {
    return ir::lowerKernels(readKernelFile(text, "a.py").value(), overrides).back();
}

std::shared_ptr<const ir::Function> lowerBody(const std::string& body, const std::string& before = {}) {
    return lowerLast(head + before + '\n' + signature + indented(body));
}

/// Without the signature's line.
std::string printed(const std::string& body, const std::string& before = {}) {
    const std::string text = ir::print(*lowerBody(body, before));
    return text.substr(text.find('\n') + 1);
}

/// What an expression comes to, as the operand of the kernel's last operation.
std::string valueOf(const std::string& expression, const std::string& before = {}, const std::string& body = {}) {
    const auto kernel = lowerBody(body + "\nx[0] = " + expression, before);
    return ir::print(*kernel, kernel->operations.back().arguments.back().value);
}

std::string addressesOf(const ir::Function& kernel) {
    Strings addresses;
    for (const ir::Tile& tile : kernel.tiles) {
        const auto address = tile.slotList.at(0).address;
        addresses.push_back(tile.name + '@' + (address ? std::to_string(*address) : "?"));
    }
    return fmt::to_string(fmt::join(addresses, " "));
}

std::string launchesIn(const std::string& tests) {
    Strings launches;
    const KernelFile file =
        readKernelFile("import pytest, torch\n" + head + signature + "    pass\n" + tests, "a.py").value();
    for (const ir::TestedLaunch& launch : ir::testedLaunchesOf(file).launches) {
        const ir::TestedLaunch::Tensor& tensor = launch.tensors.at(0);
        launches.push_back(fmt::format("{} {} {} on {}", launch.test, tensor.dtype.empty() ? "?" : tensor.dtype,
                                       tensor.shape ? fmt::to_string(fmt::join(*tensor.shape, "x")) : "?",
                                       launch.cores ? std::to_string(*launch.cores) : "?"));
    }
    return fmt::to_string(fmt::join(launches, "; "));
}

/// A random program over integers, and what Python makes of it.
class RandomProgram final {
public:
    explicit RandomProgram(unsigned seed) : m_random(seed) {}

    std::string block(int depth) {
        std::string text;
        for (auto count = 1 + m_random() % 3; count > 0; --count) {
            const auto shape = depth < 3 ? m_random() % 8 : m_random() % 3;
            if (shape < 2)
                text += fmt::format("{} = ({} + {} * 2) % 7\n", variable(), operand(), operand());
            else if (shape == 2)
                text += fmt::format("x[0] = {}\n", variable());
            else if (shape < 5)
                text += fmt::format("if {} < {}:\n{}else:\n{}", operand(), operand(), indented(block(depth + 1)),
                                    indented(block(depth + 1)));
            else if (shape == 5)
                text += fmt::format("{} = pick({}, {})\n", variable(), operand(), operand());
            else
                text += fmt::format("for {} in {}range({}):\n{}    if {} == {}:\n        {}\n{}", variable(),
                                    shape == 6 ? "pl." : "", operand(), indented(block(depth + 1)), operand(),
                                    operand(), m_random() % 2 == 0 ? "break" : "continue", indented(block(depth + 1)));
        }
        return text;
    }

private:
    std::string variable() { return std::array{"a", "b", "c"}.at(m_random() % 3); }
    std::string operand() { return std::array{"a", "b", "c", "n", "1", "3"}.at(m_random() % 6); }

    std::mt19937 m_random;
};

/// Executes the IR of such a program, and gives what it stores.
class Execution final {
public:
    Execution(const ir::Function& kernel, long long argument) : m_kernel(kernel), m_argument(argument) {
        run(kernel.body);
    }

    std::string stored;

private:
    using Kind = ir::Statement::Kind;

    long long valueOf(ir::Value value) {
        switch (value->kind) {
        case ir::Kind::Parameter:
            return m_argument;
        case ir::Kind::Variable:
            return m_variables[value->integer];
        case ir::Kind::Choice:
            return valueOf(value->alternatives()[valueOf(value->items[0])]);
        case ir::Kind::Operator:
            return ir::foldIntegers(value->op, valueOf(value->items.front()), valueOf(value->items.back()))
                .value_or(-1);
        default:
            return value->asInteger().value_or(-1);
        }
    }

    /// Gives the jump that ended the block, or `Operation`.
    Kind runLoop(const ir::Statement& loop) {
        const long long stop = valueOf(m_kernel.variables[loop.index].sources[1]);
        Kind jump = Kind::Operation;
        for (long long round = 0; round < stop && jump != Kind::Break && jump != Kind::Return; ++round) {
            m_variables[loop.index] = round;
            jump = run(loop.body);
        }
        return jump == Kind::Return ? jump : Kind::Operation;
    }

    Kind run(const ir::Block& block) {
        for (const ir::Statement& statement : block) {
            auto assigned = m_variables;
            for (const ir::Assignment& assignment : statement.assignments)
                assigned[assignment.variable] = valueOf(assignment.value);
            m_variables = assigned;
            Kind jump = statement.kind >= Kind::Break ? statement.kind : Kind::Operation;
            if (statement.kind == Kind::Operation)
                stored += std::to_string(valueOf(m_kernel.operations[statement.index].arguments.back().value));
            else if (statement.kind == Kind::If)
                jump = run(valueOf(statement.condition) != 0 ? statement.body : statement.orElse);
            else if (statement.kind == Kind::For)
                jump = runLoop(statement);
            else if (statement.kind == Kind::Call)
                run(statement.body);
            if (jump != Kind::Operation)
                return jump;
        }
        return Kind::Operation;
    }

    const ir::Function& m_kernel;
    long long m_argument;
    std::map<std::size_t, long long> m_variables;
};

} // namespace

class IrTest final : public QObject {
    Q_OBJECT

private slots:
    void printsAKernel() {
        CHECK_TEXT(
            ir::print(*lowerBody("g = pl.make_tile_group(type=T, addrs=0, mutex_ids=[0, 1])\n"
                                 "with pl.section_vector():\n"
                                 "    for i in pl.range(pl.get_block_idx(), x.shape[0] // 8, 4):\n"
                                 "        fetch(g.next(), x, i * 8)",
                                 "def fetch(tile, source, row):\n    pl.load(tile, source, [row, 0])")),
            "kernel k(x: fp32[?, 64], n: int32):\n"
            "  g = make_tile_group(type=TileType(shape=[8, 64], dtype=DT_FP32, target_memory=MemorySpace.Vec), addrs=0, mutex_ids=[0, 1])\n"
            "  section vector:\n"
            "    %1 = get_block_idx()\n"
            "    cursor.1 = 1\n"
            "    for i.0 in range(%1, (x.shape[0] // 8), 4):\n"
            "      helper fetch:\n"
            "        load(g[((cursor.1 + 1) % 2)], x, [(i.0 * 8), 0]) on MTE2\n"
            "      cursor.1 = ((cursor.1 + 1) % 2)\n");
    }

    void constantsFoldAsPythonDoes() {
        CHECK_TEXT(valueOf("[-7 // 2, -7 % 5, 7 / 2, 2 ** 10, 1 << 4 | 1, min(3, 1, 2), round(2.5)]"),
                   "[-4, 3, 3.5, 1024, 17, 1, 2]");
        CHECK_TEXT(valueOf("[i * i for i in range(5) if i % 2]"), "[1, 9]");
        CHECK_TEXT(valueOf("D['b'] + len(D) + sum(L[1:])", "D = {'a': 1}\nD['b'] = 10\nL = [1]\nL.append(2)\nL += [3]"),
                   "17");
        CHECK_TEXT(valueOf("C(2).twice",
                           "import dataclasses\n@dataclasses.dataclass\nclass C:\n    a: int\n    b: int = 5\n"
                           "    @property\n    def twice(self): return 2 * (self.a + self.b)"),
                   "14");
        CHECK_TEXT(valueOf("f(4) + g(100)", "def f(n): return 1 if n < 2 else n * f(n - 1)\n"
                                            "def g(n):\n    p = 1\n    while p < n:\n        p *= 2\n    return p"),
                   "152");
        for (const char* refused : {"9**9**9", "1 // 0", "1 << 400"})
            CHECK_TEXT(valueOf(refused), "?");
    }

    void aClosureKeepsItsState() {
        const std::string allocator =
            "def allocator():\n    top = 0\n    def take(size):\n        nonlocal top\n"
            "        top += size\n        return top - size\n    return take\ntake = allocator()\n";
        const std::string tiles = "a = pl.make_tile(T, addr={})\nb = pl.make_tile(T, addr={})";
        CHECK_TEXT(addressesOf(*lowerBody(fmt::format(fmt::runtime(tiles), "A", "B"),
                                          allocator + "A = take(2048)\nB = take(2048)")),
                   "a@0 b@2048");
        CHECK_TEXT(addressesOf(*lowerBody(fmt::format(fmt::runtime(tiles), "take(2048)", "take(64)"), allocator)),
                   "a@0 b@2048");
    }

    void whatMayChangeIsUnknown() {
        for (const char* before :
             {"A = 0\ndef grow():\n    global A\n    A = 64", "import os\nA = 64 if os.getenv('X') else 0",
              "L = [0]\nimport other\nother.fill(L)\nA = L[0]", "from sizes import A", "A = 0\nA = 1 +",
              "A = 0\nwhile True:\n    A += 1", "try:\n    A = risky()\nexcept OSError:\n    A = 0"})
            CHECK_TEXT(addressesOf(*lowerBody("a = pl.make_tile(T, addr=A)", before)), "a@?");
        CHECK_TEXT(
            addressesOf(*lowerBody("a = pl.make_tile(T, addr=D['a'])", "D = {'a': 0}\ndef test():\n    D['a'] = 64")),
            "a@?");
    }

    void whatIsNotModelledIsNeverGuessed() {
        for (
            const char* before :
            {"class B:\n    def __init__(s): s.p = 64\nclass C(B):\n    p = 0\n    def __init__(s): super().__init__()\nA = C().p",
             "class C: a = 0\nc = C()\nc.__dict__.update(a=64)\nA = c.a",
             "class C:\n    def __setattr__(s, k, v): object.__setattr__(s, k, 2 * v)\nc = C()\nc.a = 32\nA = c.a",
             "T0 = [0]\nclass C:\n    def __add__(s, o): T0.append(64)\nC() + 1\nA = T0[-1]",
             "import functools\nP = [0]\n@functools.cache\ndef f(n):\n    P[0] += n\n    return P[0]\nf(64)\nA = f(64)",
             "A = 0\nfrom sizes import *", "A = 0\nexec('A = 64')", "import sys\nA = 0\nsys.modules[__name__].A = 64",
             "g = (32 * i for i in range(4))\nsum(g)\nA = sum(g)",
             "D = {1: 1}\nv = D.values()\nD[2] = 2\nA = 32 * len(v)",
             "L = [32]\nfor v in L:\n    if len(L) < 4: L.append(2 * v)\nA = L[-1]",
             "L = [0]\nlist.append(L, 64)\nA = L[-1]",
             "import contextlib\nA = 0\nwith contextlib.suppress(Exception):\n    risky()\n    A = 64"})
            CHECK_TEXT(before + addressesOf(*lowerBody("a = pl.make_tile(T, addr=A)", before)),
                       before + std::string("a@?"));
        CHECK_TEXT(valueOf("f(3)", "import functools\n@functools.lru_cache(None)\ndef f(n): return 2 * n"), "6");
    }

    void aRunTimeBranchGivesAChoice() {
        CHECK_TEXT(valueOf("rows", {}, "rows = 8\nif n < 8:\n    rows = n"), "choose((n < 8), 8, n)");
        CHECK_TEXT(valueOf("s[0].v", {}, "s = pl.struct_array(2, 'S', v=7)\ns[n].v = 1"), "choose(n, 1, 7)");
        CHECK_TEXT(printed("if pl.constexpr(False):\n    pl.system.bar_all()"), "");
    }

    void eachKindOfCoreHasItsOwnCursor() {
        CHECK_HAS(printed("g = pl.make_tile_group(type=T, addrs=0, depth=2)\nwith pl.section_cube():\n    g.next()\n"
                          "with pl.section_vector():\n    pl.store(x, g.next(), [0, 0])"),
                  "store(x, g[0], [0, 0])");
    }

    void aFactoryIsAppliedToEachProduct() {
        const std::string factory =
            head + "def make(at=32):\n" + indented(signature + "    a = pl.make_tile(T, addr=at)\nreturn k");
        CHECK_TEXT(addressesOf(*lowerLast(factory + "first = make(64)\nsecond = make(128)\n")), "a@128");
        CHECK_TEXT(addressesOf(*lowerLast(factory)), "a@32");
        CHECK_TEXT(addressesOf(*lowerLast(factory, {{"at", "0x100"}})), "a@256");
    }

    void theSettingsAreWhatTheTilesDependOn() {
        const auto kernel = lowerBody(
            "a = pl.make_tile(T, addr=pick())\nx[0] = OTHER",
            "BASE = 64\nWIDE = True\nOTHER = 1\nTWICE = 2 * BASE\ndef pick():\n    if WIDE:\n        return TWICE\n    return 0");
        Strings names;
        std::ranges::transform(kernel->settings, std::back_inserter(names), &ir::Setting::name);
        CHECK_TEXT(names, "BASE | WIDE");
        QVERIFY(ir::faultOfOverride(kernel->settings[0], "0x80").empty());
        CHECK_HAS(ir::faultOfOverride(kernel->settings[0], "many"), "must be an integer");
    }

    void anOperationThatTheTableLacksHasNoRoles() {
        const auto kernel = lowerBody("a = pl.make_tile(T, addr=0)\npl.exxp(a, a)");
        QVERIFY(kernel->operations.back().info == nullptr);
        QVERIFY(kernel->operations.back().arguments[0].role == ir::Role::Unknown);
    }

    void aSyntaxErrorCostsOnlyItsStatement() {
        const auto kernel =
            lowerBody("a = pl.make_tile(T, addr=0)\npl.load(a, x, [0, +])\nb = pl.make_tile(T, addr=2048)");
        CHECK_TEXT(addressesOf(*kernel), "a@0 b@2048");
        QVERIFY(!kernel->isComplete());
    }

    void itsWorkIsBounded() {
        CHECK_HAS(printed("x[0] = f(1)", "def f(n): return f(n + 1) + f(n + 2)"), "recursive");
        CHECK_HAS(printed("for i in range(999):\n    for j in range(999):\n        n = n + 1"), "work limit");
        CHECK_TEXT(valueOf("t", {}, "t = 0\nfor i in range(60):\n    t = (t, t)").substr(0, 1), "[");
        CHECK_HAS(valueOf("l", {}, "l = []\nl.append(l)"), "?");
    }

    void theIrComputesWhatPythonDoes() {
        const std::string helper =
            "def pick(p, q):\n    for i in pl.range(p):\n        if i == q:\n            return i + 1\n    return q\n";
        std::string script =
            "class pl: range = range\nclass X:\n    def __setitem__(self, at, value): print(value, end='')\n" + helper;
        Strings ours;
        for (unsigned seed = 0; seed < 60; ++seed) {
            const std::string body =
                "a, b, c = 0, 1, 2\n" + RandomProgram(seed).block(0) + "x[0] = a\nx[0] = b\nx[0] = c\n";
            script += "def k(x, n):\n" + indented(body) + "for n in range(4): k(X(), n); print()\n";
            const auto kernel = lowerBody(body, helper);
            for (long long argument = 0; argument < 4; ++argument)
                ours.push_back(Execution(*kernel, argument).stored);
        }
        const Shelf shelf;
        shelf.write("oracle.py", script);
        const Run python = run(KSHELF_PYTHON, {"oracle.py"}, shelf.path());
        const auto theirs = splitLines(python.out);
        QCOMPARE(theirs.size(), ours.size());
        for (std::size_t index = 0; index < ours.size(); ++index)
            QVERIFY2(ours[index] == theirs[index],
                     fmt::format("seed {}: {}, not {}", index / 4, ours[index], theirs[index]).c_str());
    }

    void findsWhatTheTestsLaunch() {
        CHECK_TEXT(launchesIn("def run(x):\n    k[None, min(32, x.shape[0] // 8)](x, 1)\n"
                              "@pytest.mark.parametrize('rows, dtype', [(64, torch.half), (1000, torch.float32)])\n"
                              "def test_a(rows, dtype):\n    run(torch.randn(rows, 64, dtype=dtype).npu() * 2)\n"),
                   "test_a fp16 64x64 on 8; test_a fp32 1000x64 on 32");
        CHECK_TEXT(launchesIn("if __name__ == '__main__':\n    k(torch.arange(128).reshape(-1, 64).float(), 1)\n"),
                   "__main__ fp32 2x64 on 1");
        CHECK_TEXT(
            launchesIn("def test_b(given):\n    k[None, given](torch.load('x'), 1)\ndef unused():\n    k(0, 1)\n"),
            "test_b ? ? on ?");
    }
};

QTEST_GUILESS_MAIN(IrTest)
#include "ir_test.moc"
