#include "tests/support/check.h"
#include "tests/support/exporting.h"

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
            "changes a value");
        add("mutated by a call", "N = 0\ndef setup():\n    global N\n    N = 4\nsetup()\n" + kernelDoing("N"),
            "`setup()` changes a value");
        add("filled by a call", "T = []\ndef fill(t): t.append(1)\nfill(T)\n-print(T)\n" + kernelDoing("T"),
            "`fill(T)` changes a value");
        add("changed by the driver", "N = 1\n" + kernelDoing("N") + "-if __name__ == '__main__':\n-    N = 2\n",
            "is left out, but it changes `N`");
        add("star import", "from sizes import *\n" + kernelDoing("ROWS"), "star import from `sizes`");
        add("star import for the driver", "-from checks import *\n" + kernelDoing("range(2)"));
        add("sibling module", "from .sizes import ROWS\n" + kernelDoing("ROWS"), "imported from `.sizes`");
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
        const auto plan = exportOf(source.replace("\n-", "\n").toStdString());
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

    void aDecoratedHostTestIsNoKernel() {
        const std::string source =
            importLine + "import torch\n" + kernelDoing("pass") + "@pl.jit()\ndef test_k():\n    k(torch.ones(1))\n";
        CHECK_TEXT(sampleWith(source).kernelNames(), "k");
        CHECK_HAS(codeOf(exportOf(source, "test_k")), "`test_k` is a host test");
    }
};

QTEST_GUILESS_MAIN(ClosureTest)
#include "closure_test.moc"
