#include "tests/support/check.h"
#include "tests/support/exporting.h"
#include "tests/support/shelf.h"

#include <QRegularExpression>

#include <boost/algorithm/string/predicate.hpp>

#include <random>

using namespace kshelf;
using namespace kshelf::test;

class ClosureTest final : public QObject {
    Q_OBJECT

private slots:
    /// In each source, exactly the lines that start with "-" are left out.
    void takesExactlyWhatTheKernelNeeds_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("caution");
        const auto add = [](const char* name, const std::string& source, const char* caution = "") {
            QTest::newRow(name) << shown(importLine + source) << caution;
        };
        add("constants through constants", "A = 1\n-UNUSED = A\nB, C = A + 1, 2\n" + kernelDoing("B"));
        add("annotation, default, decorator",
            "W = 1\nD = 2\nM = True\n-Z = 3\n@pl.jit(auto_mutex=M)\ndef k(x: pl.Tensor[[W], pl.DT_FP32], n=D): pass\n");
        add("helpers, and definitions after the kernel",
            kernelDoing("first()") + "def first(): second()\n@pl.vector_function\ndef second(): vf.add(N)\nN = 1\n"
                                     "-@pl.vector_function\n-def dead(): vf.store(N)\n");
        add("struct",
            "import struct\n-import os\nBITS = struct.unpack('I', struct.pack('f', 2.0))[0]\n" + kernelDoing("BITS"));
        add("if and try",
            "try:\n    from math import tau\nexcept ImportError:\n    tau = 6\nif tau:\n    N = 1\nelse:\n    N = 2\n" +
                kernelDoing("N"));
        add("shared names",
            "-x = 1\n-i = 2\n-size = 3\n-rows = 4\n-n = 5\n" + kernelDoing("n = [i for i in pl.f(size=x.rows)]; n"));
        add("tiling class, not the driver's",
            "from dataclasses import dataclass\n@dataclass\nclass Tiling:\n    n: int\n-@dataclass\n-class Case:\n-    n: int\n"
            "@pl.jit\ndef k(t: Tiling): pass\n");
        add("injected names",
            "class Key:\n    Mode = pl.field()\n@pl.jit(tiling_key=Key, datatype={'x': 'io'})\ndef k(x: pl.Ptr[pl.DT_UINT8]): Mode, io, vf\n");
        add("driver", "-import torch\n" + kernelDoing("pass") +
                          "-def run(x): k[None, 2](x)\n-def test_k(): run(torch.ones(1))\n-torch.manual_seed(0)\n"
                          "-k(1)\n-if __name__ == '__main__':\n-    test_k()\n");
        QTest::newRow("future") << shown("from __future__ import annotations\n" + importLine + kernelDoing("pass"))
                                << "";
        add("environment",
            "import os\nos.environ['N'] = '2'\n-os.chdir('.')\nN = int(os.environ['N'])\n" + kernelDoing("N"),
            "reads the environment");
        add("torch constant",
            "import torch\n-torch.manual_seed(0)\nEPS = torch.finfo(torch.half).eps\n" + kernelDoing("EPS"),
            "uses torch");
        add("reassigned", "N = 1\nN += 1\n" + kernelDoing("N"), "`N` is set 2 times");
        add("mutated",
            "T = {}\n-U = []\nV = 2\nT['a'] = V\nT.update(b=1)\n-U.append(1)\nfor i in (1, 2):\n    T[i] = i\n" +
                kernelDoing("T"),
            "may change a value");
        add("mutated by a call", "N = 0\ndef setup():\n    global N\n    N = 4\nsetup()\n" + kernelDoing("N"),
            "`setup()` may change a value");
        add("filled by a call", "T = []\ndef fill(t): t.append(1)\nfill(T)\n-print(T)\n" + kernelDoing("T"),
            "`fill(T)` may change a value");
        add("changed by the driver", "N = 1\n" + kernelDoing("N") + "-if __name__ == '__main__':\n-    N = 2\n",
            "is left out, but it changes `N`");
        add("star import", "from sizes import *\n" + kernelDoing("ROWS"), "star import from `sizes`");
        add("star import for the driver", "-from checks import *\n" + kernelDoing("range(2)"));
        add("filled in a loop",
            "T = []\n-U = []\ndef fill(t, n): t.append(n)\nfor n in (1, 2):\n    fill(T, n)\n-fill(U, 3)\n" +
                kernelDoing("T"),
            "may change a value");
        add("filled two calls down",
            "T = []\ndef fill(t): t.append(1)\ndef setup(): fill(t=T)\nsetup()\n" + kernelDoing("T"),
            "`setup()` may change");
        add("filled by an assigned call",
            "T = []\ndef fill(t): t.append(1)\ncount = fill(T)\n-print(count)\n" + kernelDoing("T"),
            "`count` may change");
        add("filled through a local", "T = []\ndef fill():\n    t = T\n    t.append(1)\nfill()\n" + kernelDoing("T"),
            "`fill()` may change");
        add("filled through an alias", "T = []\nALL = {'t': T}\n-OTHER = [T]\nALL['t'].append(1)\n" + kernelDoing("T"),
            "may change a value");
        add("filled through a result",
            "T = []\ndef table(): return T\ntable().append(1)\n-SIZE = len(table())\n" + kernelDoing("T"),
            "may change a value");
        add("filled by a decorator",
            "T = []\ndef listed(f):\n    T.append(f)\n@listed\ndef one(): pass\n" + kernelDoing("T"),
            "`one` may change");
        add("filled by a constructor",
            "T = []\nclass Entry:\n    def __init__(self): T.append(self)\nEntry()\n" + kernelDoing("T"),
            "`Entry()` may change");
        add("filled from a table of functions",
            "T = []\ndef fill(): T.append(1)\nSTEPS = [fill]\nfor step in STEPS:\n    step()\n" + kernelDoing("T"),
            "may change a value");
        add("handed to code that cannot be seen",
            "import heapq\nT = []\nN = 2\nheapq.heappush(T, 1)\n-heapq.heappush([], N)\n" + kernelDoing("T, N"),
            "may change a value");
        add("filled by a method", "T = []\nclass C:\n    def fill(self): T.append(1)\nC().fill()\n" + kernelDoing("T"),
            "may change a value");
        add("filled by a decorator's object",
            "from a import Table\nT = Table()\n@T.enter(1)\ndef one(): pass\n" + kernelDoing("T"), "`one` may change");
        add("not by what decorates another kernel",
            "import os\nclass Tuner:\n    def __init__(self, f): self.f = f\n    def run(self): os.environ['A'] = '1'\n@Tuner\n" +
                kernelDoing("pass") + "-@Tuner\n-@pl.jit\n-def other(x: int): pass\n",
            "reads the environment");
        add("submodule for its effects",
            "import triton\nimport triton.backends.tuning\n-import triton.testing\nN = triton.cdiv(1, 2)\n-T = triton.testing\n" +
                kernelDoing("N"));
        add("filled by a partial",
            "import functools\nT = []\ndef fill(t): t.append(1)\nf = functools.partial(fill, T)\nf()\n" +
                kernelDoing("T"),
            "`f()` may change");
        add("counted by a closure",
            "def counter():\n    n = 0\n    def step():\n        nonlocal n\n        n += 1\n        return n\n    return step\nstep = counter()\nA = step()\nN = step()\n" +
                kernelDoing("N"),
            "`A` may change");
        add("counted in a default",
            "def step(n=[0]):\n    n[0] += 1\n    return n[0]\nA = step()\nN = step()\n" + kernelDoing("N"),
            "`A` may change");
        add("taken from an iterator", "ids = iter(range(8))\nfor a in ids: break\nN = next(ids)\n" + kernelDoing("N"),
            "may change a value");
        add("filled by a subclass",
            "class Base:\n    def __init_subclass__(cls): cls.__base__.last = cls\nclass One(Base): pass\n" +
                kernelDoing("Base.last"),
            "`One` may change");
        add("filled by an instance",
            "class C:\n    made = []\n    def __init__(self): self.made.append(1)\nC()\n" + kernelDoing("C.made"),
            "`C()` may change");
        add("set up by its own method",
            "import enum\nclass Mode(enum.Enum):\n    FAST = 1\n" + kernelDoing("pass") +
                "k.register(Mode.FAST)\n-k.warmup(1)\n-@pl.jit\n-def other(x: int): pass\n-other.register(Mode.FAST, k)\n",
            "`k.register(Mode.FAST)` may change");
        add("looked up in a defaultdict",
            "import collections\nD = collections.defaultdict(lambda: len(D))\nB = D['x']\nA = D['y']\n" +
                kernelDoing("A"),
            "may change a value");
        add("looked up by a helper in an object of unknown class",
            "from a import Slots\nD = Slots()\ndef at(d): return d['x']\nB = at(D)\nA = D['y']\n" + kernelDoing("A"),
            "may change a value");
        add("looked up in a plain table", "D = dict(x=1, y=2)\n-B = D['x']\nA = D['y']\n" + kernelDoing("A"));
        add("changed through its class",
            "T = {}\nU = []\ndict.update(T, a=1)\ntype(U).append(U, 1)\n-dict.get(T, 'a')\n" + kernelDoing("T, U"),
            "may change a value");
        add("read late by a generator", "X = 1\ng = (X for i in (1, 2))\nX = 2\nA = sum(g)\n" + kernelDoing("A"),
            "`X` is set 2 times");
        add("read at once by a generator", "X = 1\nA = sum(X for i in (1, 2))\n-X = 2\n" + kernelDoing("A"));
        add("only looked at",
            "T = [1]\n-def size(t): return len(t)\n-N = size(T) + max(T) + T.count(1)\n-assert 1 in T\n" +
                kernelDoing("T"));
        add("class attribute", "class C:\n    n = 1\nsetattr(C, 'n', 2)\n-c = C()\n-c.n = 3\n" + kernelDoing("C.n"),
            "may change a value");
        add("set through globals", "N = 1\nglobals()['N'] = 2\n-globals()['M'] = 2\n" + kernelDoing("N"),
            "may change a value");
        add("filled by a function that is never called", "T = []\n-def fill(): T.append(1)\n" + kernelDoing("T"),
            "`fill` is left out, but it changes `T`");
        add("seeded", "import random\nrandom.seed(1)\nN = random.randint(1, 8)\n" + kernelDoing("N"),
            "`random.seed(1)` may change");
        add("set up by its own module", "from a.sizes import choose, ROWS\nchoose(2)\n" + kernelDoing("ROWS"),
            "`choose(2)` may change");
        add("environment for the compiler", "-import os\n-os.environ['FAST'] = '1'\n" + kernelDoing("pass"),
            "which the compiler may read");
        add("name reused by the script", "n = 2\nN = n * 2\n" + kernelDoing("N") + "-for n in (1, 2):\n-    k(n)\n");
        add("torch_npu", "import torch\nimport torch_npu\nN = torch.npu.device_count()\n" + kernelDoing("N"),
            "uses torch_npu");
        add("torch without its npu",
            "import torch\n-import torch_npu\nN = torch.finfo(torch.half).bits\n" + kernelDoing("N"), "uses torch");
        add("import for its effects", "from a import N\n-import plugin\n" + kernelDoing("N"),
            "The import of `plugin` is left out");
        add("string annotation",
            "W = 1\n-note = 2\n@pl.jit\ndef k(x: 'pl.Tensor[[W], pl.DT_FP32]', n: 'size' = 'note'): pass\n");
        add("type parameters",
            "from numbers import Real\n-T = 0\ntype Pair[T] = tuple[T, T]\ndef first[T: Real](p: Pair[T]): return p[0]\nN = first((1, 2))\n" +
                kernelDoing("N"));
        add("helper under try",
            "try:\n    from math import tanh\nexcept ImportError:\n    @pl.jit\n    def tanh(x): pass\n" +
                kernelDoing("tanh(x)"));
        add("helper under if",
            "if pl:\n    @pl.jit\n    def f(x): pass\nelse:\n    @pl.jit\n    def f(x): x\n" + kernelDoing("f(x)"));
        add("wrapped under a condition", "def wrap(f): return f\n" + kernelDoing("pass") + "if pl:\n    k = wrap(k)\n");
        add("a syntax error elsewhere", "N = 1\n-M = = N\n" + kernelDoing("N") + "-def test_k(:\n-    k(N)\n",
            "syntax error in `M = = N`");
        add("submodule import", "import os\n-import os.path\nN = os.cpu_count()\n" + kernelDoing("N"));
        add("doubled decorator", "@pl.jit()\n" + kernelDoing("pass"), "more than once");
        add("attached comments", "-# adrift\n\n# above\nN = 1  # beside\n-# for the test\n-M = 2\n" +
                                     kernelDoing("N\n    # under") + "-# after\n");
    }

    void takesExactlyWhatTheKernelNeeds() {
        QFETCH(QString, source);
        QFETCH(QString, caution);
        QString expected;
        for (const QString& line : source.split('\n', Qt::SkipEmptyParts))
            expected += line.startsWith('-') ? "" : line + '\n';
        const auto plan = exportOf(source.replace("\n-", "\n").toStdString(), "k");
        CHECK_TEXT(codeOf(plan), expected);
        if (caution.isEmpty())
            CHECK_TEXT(cautionsOf(plan), "");
        else
            CHECK_HAS(cautionsOf(plan), caution);
    }

    void resolvesImportsRatherThanSpelling() {
        const std::string function = "\ndef k(x: int): pass\n";
        for (const std::string opening :
             {"import pypto_pro.language as L\n@L.jit()", "from pypto_pro.language import jit as compiled\n@compiled",
              "import pypto_pro\n@pypto_pro.language.jit", "from pypto_pro import language\n@language.jit",
              "from pypto_pro.language import *\n@jit",
              "import pypto_pro.language as pl\nfast = pl.jit(arch='a5')\n@fast"})
            CHECK_TEXT(sampleWith(opening + function).kernelNames(), "k");
        for (const std::string opening :
             {"import pypto\n@pypto.frontend.jit", "import triton.profiler.language as pl\n@pl.jit", "@pl.jit"})
            CHECK_TEXT(codeOf(exportOf(opening + function)),
                       "refused: a.py: holds no kernel of PyPTO-Pro, pyasc, Triton-Ascend or Ascend C");
    }

    void narrowsImportsAndSplitsSharedLines() {
        CHECK_TEXT(
            codeOf(exportOf(
                "import os, pypto_pro.language as pl\nfrom math import (\n  e,  # c\n  pi as PI,\n)\nA = PI; B = 2\n" +
                kernelDoing("A"))),
            importLine + "from math import pi as PI\nA = PI\n" + kernelDoing("A"));
    }

    void choosesAmongSeveralKernels() {
        const std::string source =
            importLine + "A = 1\nB = 2\n" + kernelDoing("A") + kernelDoing("A", "other") + kernelDoing("B");
        CHECK_TEXT(codeOf(exportOf(source)),
                   "refused: a.py: holds several kernels; name one of them:\n  a.py::k@5\n  a.py::other\n  a.py::k@11");
        CHECK_TEXT(codeOf(exportOf(source, "k")), importLine + "B = 2\n" + kernelDoing("B"));
        CHECK_TEXT(codeOf(exportOf(source, "k@5")), importLine + "A = 1\n" + kernelDoing("A"));
        CHECK_HAS(codeOf(exportOf(source, "k@2")), "no kernel named k@2");
    }

    void eachProductOfAFactoryIsAKernel() {
        const std::string helper = "@pl.vector_function\ndef b_vf(t): vf.abs(t)\n";
        const std::string factory = "def make(fn):\n    @pl.jit\n    def k(x: pl.DT_FP32): fn(x)\n    return k\n";
        const std::string source = importLine + "@pl.vector_function\ndef a_vf(t): vf.neg(t)\n" + helper + factory +
                                   "a_k = make(a_vf)\nb_k = make(b_vf)\n";
        CHECK_TEXT(sampleWith(source).kernelNames(), "a_k | b_k");
        CHECK_TEXT(codeOf(exportOf(source, "b_k", "mine")), importLine + helper + factory + "mine = make(b_vf)\n");
        CHECK_TEXT(codeOf(exportOf(source, "b_vf")), importLine + helper);
        CHECK_TEXT(sampleWith(importLine + "def body(x: int): pass\nk = pl.jit(arch='a5')(body)\n").kernelNames(), "k");
    }

    void liftsANestedKernelThatUsesNoLocal() {
        const std::string nested =
            "def test_it(n):\n    import pypto_pro.language as pl\n    # why\n    @pl.jit\n    def k(x: int):\n        '''a\n    b'''\n        N\n    k(n)\n";
        CHECK_TEXT(codeOf(exportOf("N = 1\n" + nested)),
                   "N = 1\n" + importLine + "# why\n@pl.jit\ndef k(x: int):\n    '''a\n    b'''\n    N\n");
        CHECK_TEXT(codeOf(exportOf("N = 1\n" + nested + "    N = 2\n")),
                   "refused: a.py:9: `k` cannot stand alone: it uses `N`, a local of `test_it`");
        CHECK_TEXT(
            codeOf(exportOf(importLine + "if pl:\n    N = 1\n    @pl.jit\n    def k(x: int): N\nelse:\n    N = 2\n")),
            importLine + "N = 1\n@pl.jit\ndef k(x: int): N\n");
    }

    void refusesWhatCannotStandAlone() {
        const std::string start = importLine + "import torch\n";
        CHECK_HAS(codeOf(exportOf(start + kernelDoing("MISSING"))),
                  "a.py:5: `k` cannot stand alone: it uses `MISSING`");
        CHECK_HAS(codeOf(exportOf(start + "def k_golden(): return 1\nN = k_golden()\n" + kernelDoing("N"))),
                  "`k_golden`, from a golden reference at line 3");
        CHECK_HAS(
            codeOf(exportOf(
                start + kernelDoing("pass", "first") + "def probe(): first(1)\nN = probe()\n" + kernelDoing("N"), "k")),
            "`N`, from a launch");
        CHECK_HAS(codeOf(exportOf(start + "def inputs(): return torch.ones(1)\n" + kernelDoing("inputs()"))),
                  "a host function that uses torch");
        CHECK_HAS(codeOf(exportOf(start + kernelDoing("N") + "if __name__ == '__main__':\n    N = 1\n")),
                  "from the `__main__` block");
    }

    void aRewrappedKernelKeepsItsWrapper() {
        const std::string inner = "import triton\n@triton.jit\ndef k(x, B: triton.language.constexpr): pass\n";
        const std::string wrapper = " = triton.autotune(configs=[triton.Config({'B': 2})], key=[])(k)\n";
        CHECK_TEXT(sampleWith(inner + "k" + wrapper).kernelNames(), "k");
        CHECK_TEXT(codeOf(exportOf(inner + "k" + wrapper)), inner + "k" + wrapper);
        QVERIFY(sampleWith(inner + "k" + wrapper).kernels.at(0)->parameters.at(1).isTuned);
        CHECK_LACKS(codeOf(exportOf(inner + "k" + wrapper, "k", "mine")), "(k)");
        CHECK_TEXT(codeOf(exportOf(inner + "tuned" + wrapper, "tuned")), inner + "tuned" + wrapper);
        CHECK_TEXT(codeOf(exportOf(inner + "tuned" + wrapper, "k")), inner);
        CHECK_TEXT(sampleWith(inner + "text = str(k)\n").kernelNames(), "k");
    }

    void findsTritonThroughAModuleThatPassesItOn() {
        const std::string source = "from pkg.compat import tl, triton\n@triton.jit\ndef k(x): tl.store(x, 0)\n";
        CHECK_TEXT(codeOf(exportOf(source)), source);
        CHECK_HAS(cautionsOf(exportOf(source)), "imported from `pkg.compat`, which is not exported");
        QVERIFY(sampleWith(source).kernels.at(0)->parameters.at(0).isWritten);
    }

    void aFactoryGoesWholeWithAKernelThatUsesItsValues() {
        for (const std::string result : {"k", "k, None", "wrap(k)"}) {
            const std::string factory = fmt::format(
                "{}def make(n, wrap):\n    @pl.jit\n    def k(x: int): n\n    return {}\n", importLine, result);
            const std::string source = factory + "def test_k(): make(2, 3)(1)\n";
            CHECK_TEXT(sampleWith(source).kernelNames(), "k");
            CHECK_TEXT(codeOf(exportOf(source, "k")), factory);
            CHECK_TEXT(exportOf(source, "k").value().factory, "make");
            CHECK_TEXT(codeOf(exportOf(source, "make")), factory);
            CHECK_HAS(codeOf(exportOf(source, "k", "n")), "already names something");
        }
    }

    void refusesANameThatALocalWouldHide() {
        const std::string source = importLine + kernelDoing("step = 1; k(step)");
        CHECK_HAS(codeOf(exportOf(source, "k", "step")), "a.py:4: \"step\" is a local where `k` is used");
        CHECK_OK(exportOf(importLine + kernelDoing("step = 1"), "k", "step"));
        CHECK_HAS(codeOf(exportOf(importLine + kernelDoing("min(x, 1)"), "k", "min")), "already names something");
    }

    void refusesAChangeThatCannotBeTakenAlong() {
        const std::string start = importLine + "T = []\n" + kernelDoing("T");
        CHECK_HAS(codeOf(exportOf(start + "for n in (1, 2):\n    T.append(n)\n    k(n)\n")),
                  "a.py:7: `k` cannot stand alone: `T.append(n)` may change `T`");
        CHECK_HAS(codeOf(exportOf(start + "for T in (1, 2):\n    k(1)\n")), "`T`, from a launch");
        CHECK_HAS(codeOf(exportOf(start + "globals().update(T=1)\n")), "may set any name");
        CHECK_HAS(codeOf(exportOf(start + "exec('T = 1')\n")), "may set any name");
        CHECK_HAS(codeOf(exportOf(start + "if __name__ == '__main__':\n    pass\nelse:\n    T.append(1)\n")),
                  "may change `T`");
    }

    void refusesASyntaxErrorThatMayMatter() {
        const std::string start = importLine + "T = []\n";
        for (const std::string& rest :
             {kernelDoing("T +"), kernelDoing("N") + "N = = 1\n", kernelDoing("T") + "T.append(\n",
              kernelDoing("T") + "<<<<<<< ours\n    pl.f(x)\n", kernelDoing("T") + "x\n    pl.f(x)\n",
              std::string("@pl.jit\ndef k(x: int:\n    pass\n")})
            CHECK_HAS(codeOf(exportOf(start + rest, "k")), "syntax error");
        const Sample sample = sampleWith(start + "def broken(:\n    pass\n" + kernelDoing("T"));
        CHECK_TEXT(sample.kernelNames(), "k");
        QCOMPARE(sample.problem()->line, 3);
    }

    void copiesInWhatComesFromBesideTheFile_data() {
        QTest::addColumn<QStringList>("files");
        QTest::addColumn<QString>("code");
        // The kernel's own file is `p/k.py`: these statements, and then a kernel with that body.
        const auto add = [](const char* name, const std::string& statements, const std::string& body, QStringList files,
                            const std::string& code, const std::string& newBody = {}) {
            files << "p/k.py" << shown(importLine + statements + kernelDoing(body));
            QTest::newRow(name) << files
                                << shown(code.starts_with("refused")
                                             ? code
                                             : importLine + code + kernelDoing(newBody.empty() ? body : newBody));
        };
        add("relative", "from .m import N, UNUSED\n", "N", {"p/m.py", "import os\nA = 1\nN = A + 1\nUNUSED = os.sep\n"},
            "A = 1\nN = A + 1\n");
        add("beside", "from m import N as ROWS\n", "ROWS", {"p/m.py", "N = 1\n"}, "N = 1\nROWS = N\n");
        add("through a package", "from ..q import f\n", "f(x)",
            {"q/__init__.py", "from .inner import *\n", "q/inner.py", shown(importLine + "def f(x): pl.abs(x)\n")},
            "def f(x): pl.abs(x)\n");
        add("star", "from .m import *\n", "N", {"p/m.py", "N = 1\nM = 2\n"}, "N = 1\n");
        add("attribute", "from . import m\n", "m.N.real", {"p/m.py", "N = 1\n"}, "N = 1\n", "N.real");
        add("attribute that a local would hide", "import m\n", "N = m.N", {"p/m.py", "N = 1\n"}, "N_m = 1\n",
            "N = N_m");
        add("clash", "from .m import f\nA = 2\n", "f(A)", {"p/m.py", "A = 1\ndef f(x): return A\n"},
            "A_m = 1\ndef f(x): return A_m\nA = 2\n");
        add("clash with a builtin", "from .m import N\n", "max(N, 1)",
            {"p/m.py", "from math import e as max\nN = max\n"}, "from math import e as max_m\nN = max_m\n");
        add("set again", "from .m import N, f\nN += 1\n", "f(N)", {"p/m.py", "N = 1\ndef f(x): return N\n"},
            "N_m = 1\ndef f(x): return N_m\nN = N_m\nN += 1\n");
        add("either way", "try:\n    from .m import N\nexcept ImportError:\n    from m import N\n", "N",
            {"p/m.py", "N = 1\n"}, "N = 1\ntry:\n    pass\nexcept ImportError:\n    pass\n");
        add("in a function", "def f():\n    from .m import N\n    return N\n", "f()", {"p/m.py", "N = 1\n"},
            "N = 1\ndef f():\n    pass\n    return N\n");
        add("filled by the importer", "from .m import T, fill\nn = fill()\n", "T",
            {"p/m.py", "T = []\ndef fill(): T.append(1)\n"}, "T = []\ndef fill(): T.append(1)\nn = fill()\n");
        add("filled by a third module", "from .m import T\nfrom . import more\n", "T",
            {"p/m.py", "T = []\n", "p/more.py", "from .m import T\nT.append(1)\n"}, "T = []\nT.append(1)\n");
        add("cycle", "A = 1\nfrom .m import N\n", "N", {"p/m.py", "from .k import A\nN = A\n"}, "A = 1\nN = A\n");
        add("cycle through a function", "def f():\n    from .m import N\n    return N\nA = 1\n", "f()",
            {"p/m.py", "def g():\n    from .k import A\nN = g\n"},
            "def g():\n    pass\nN = g\ndef f():\n    pass\n    return N\n");
        add("broken cycle", "from .m import N\nA = 1\n", "N", {"p/m.py", "from .k import A\nN = A\n"},
            "refused: in a cycle");
        add("namesake of a library", "import math\n", "math.e", {"p/math.py", "e = 3\n"}, "import math\n");
        add("missing module", "from .m import N\n", "N", {}, "refused: the module `.m` was not found");
        add("missing name", "from .m import N\n", "N", {"p/m.py", "M = 1\n"}, "refused: does not define `N`");
        add("broken module", "from .m import N\n", "N", {"p/m.py", "N = = 1\n"}, "refused: m.py:1: syntax error");
        add("module as a value", "import m\nN = getattr(m, 'N')\n", "N", {"p/m.py", "N = 1\n"},
            "refused: the module `m` as a value");
        add("set from outside", "import m\nm.N = 2\n", "m.f()", {"p/m.py", "N = 1\ndef f(): return N\n"},
            "refused: `m.N = 2` may change `N`");
        add("guarded", "try:\n    from .m import N\nexcept ImportError:\n    N = 1\n", "N",
            {"p/m.py", "import rare\nN = rare.N\n"}, "refused: would always import `rare`");
    }

    void copiesInWhatComesFromBesideTheFile() {
        QFETCH(QStringList, files);
        QFETCH(QString, code);
        const Shelf shelf;
        for (qsizetype index = 0; index < files.size(); index += 2)
            shelf.write(files[index].toStdString(), files[index + 1].toStdString());
        const Sample sample = openSample(shelf.path("p/k.py")).value();
        const QString exported = shown(codeOf(planExport(sample, *sample.kernels.at(0))));
        if (code.startsWith("refused: "))
            CHECK_HAS(exported, code.mid(9));
        else
            CHECK_TEXT(QString(exported).remove(QRegularExpression("# From .*\n")), code);
    }

    void aCopyKeepsItsLicenceAndLosesItsClaims() {
        const Shelf shelf;
        shelf.write("k.py", "# Copyright (c) one\n\n" + importLine + "from m import M\nfrom n import N\n" +
                                kernelDoing("M, N"));
        shelf.write("m.py", "'''Copyright (c) another'''\nM = 1  # STATUS: VALIDATED\n");
        shelf.write("n.py", "# Copyright (c) one\n\nN = 1\n");
        const Sample sample = openSample(shelf.path("k.py")).value();
        const auto plan = planExport(sample, *sample.kernels.at(0));
        CHECK_TEXT(codeOf(plan),
                   importLine + "# From m.py\n# '''Copyright (c) another'''\nM = 1\n# From n.py\nN = 1\n# From k.py\n" +
                       kernelDoing("M, N"));
        CHECK_HAS(cautionsOf(plan), "What the kernel needs of `m.py` is copied");
    }

    void aHalfTypedFileIsExportedWholeOrRefused() {
        const std::string source =
            importLine +
            "import os\nT = {}\nclass C:\n    n = [i for i in T]\n    def f(self): T.update(a=os.sep)\n"
            "def make(n):\n    @pl.jit\n    def inner(x: 'C'): n, T\n    return inner\n"
            "try:\n    C().f()\nexcept OSError as e:\n    del T\nmade = make(2)\n" +
            kernelDoing("T, C.n") + "if __name__ == '__main__':\n    k[1](made)\n";
        const std::string_view typed = "()[]'\":,=*@\n #.x";
        std::mt19937 random(13);
        int exported = 0;
        for (int round = 0; round < 150; ++round) {
            std::string text = source;
            const std::size_t at = random() % text.size();
            text.replace(at, round % 3, round % 2, typed[random() % typed.size()]);
            const Sample sample = sampleWith(text);
            for (const Kernel& kernel : sample.source->code()->definitions) {
                const auto plan = planExport(sample, kernel);
                QVERIFY2(plan || !boost::contains(plan.error().cause, "valid Python"), text.c_str());
                exported += plan ? 1 : 0;
            }
        }
        QVERIFY(exported > 100);
    }

    void aDecoratedHostTestIsNoKernel() {
        const std::string source =
            importLine + "import torch\n" + kernelDoing("pass") + "@pl.jit()\ndef test_k():\n    k(torch.ones(1))\n";
        CHECK_TEXT(sampleWith(source).kernelNames(), "k");
        CHECK_HAS(codeOf(exportOf(source, "test_k")), "`test_k` is a host test");
    }
};

QTEST_GUILESS_MAIN(ClosureTest)
#include "closure_test.moc"
