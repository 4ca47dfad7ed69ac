#include "core/python/highlight.h"
#include "core/python/names.h"
#include "core/python/words.h"
#include "tests/support/check.h"

#include <boost/algorithm/string/join.hpp>

#include <set>

using namespace kshelf;
using namespace kshelf::test;

class PythonTest final : public QObject {
    Q_OBJECT

private slots:
    void aSyntaxErrorNamesItsLine_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<int>("line");
        QTest::newRow("operator") << "a = 1\nb = = 2\nc = 3\n" << 2;
        QTest::newRow("in a body") << "def f():\n    a = 1\n    b = 2 +\n    c = 3\n" << 3;
        QTest::newRow("no colon") << "a = 1\ndef f()\n    pass\n" << 2;
        QTest::newRow("no colon after if") << "def f():\n    a = 1\n    if a\n        pass\n" << 3;
        QTest::newRow("unclosed bracket") << "a = 1\nb = (2,\nc = 3\n" << 2;
        QTest::newRow("wrong bracket") << "a = 1\nb = (2]\n" << 2;
        QTest::newRow("unclosed string") << "a = 1\nb = 'x\nc = 3\n" << 2;
        QTest::newRow("missing body") << "def f():\n# nothing\nb = 2\n" << 3;
        QTest::newRow("missing last body") << "a = 1\ndef f():\n" << 2;
        QTest::newRow("unexpected indent") << "a = 1\n  b = 2\n" << 2;
        QTest::newRow("odd dedent") << "if a:\n    b = 1\n  c = 2\n" << 3;
        QTest::newRow("two statements") << "a = 1\nb = 2 c = 3\n" << 2;
        QTest::newRow("Python 2") << "a = 1\nprint 'x'\n" << 2;
        QTest::newRow("merge conflict") << "a = 1\n<<<<<<< ours\nb = 2\n" << 2;
        QTest::newRow("deep brackets") << "a = 1\nb = " + QString(50'000, '(') << 2;
        QTest::newRow("deep expression") << "a = 1\nb = " + QString("1 + ").repeated(20'000) + "1\n" << 2;
    }

    void aSyntaxErrorNamesItsLine() {
        QFETCH(QString, code);
        const std::string text = code.toStdString();
        const auto tree = python::parse(text, "a.py");
        QVERIFY(!tree);
        QTEST(tree.error().line, "line");
        CHECK_TEXT(tree.error().path, "a.py");
    }

    void validLayoutParses() {
        const Strings texts{"",
                            "def f():\n    return (1 +\n2)\n",
                            "a = 1 + \\\n  2\n",
                            "if a:\n\tb = '#(' # )\n",
                            "x = f\"{d[\"k\"]:'>{w}} {{\"\n",
                            "a = {1:\n  2}\nif a: pass\n",
                            "s = r'\\''",
                            "a = 1e-3 if b else 0x1e+2\n",
                            QString("# c\n").repeated(50'000).toStdString()};
        for (const std::string& text : texts)
            CHECK_OK(python::parse(text, shorten(text, 40)));
    }

    void readsFollowPythonsScopes_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("reads");
        QTest::newRow("parameter and local") << "def f(a, *b, **c):\n    d = a\n    return d, b, c, E"
                                             << "E";
        QTest::newRow("default and annotation") << "@D(o=O)\ndef f(a: A = a, *, b=B) -> R: pass"
                                                << "A B D O R a";
        QTest::newRow("keyword and attribute") << "x = f(N=1).M.K + g().L"
                                               << "f g";
        QTest::newRow("comprehension") << "x = [i + j for i in i for j in J if j > K]"
                                       << "J K i";
        QTest::newRow("lambda") << "x = lambda a, b=b: a + b + C"
                                << "C b";
        QTest::newRow("walrus") << "def f():\n    [(y := v) for v in V]\n    return y"
                                << "V";
        QTest::newRow("closure") << "def f(a):\n    def g():\n        return a + B\n    return g"
                                 << "B";
        QTest::newRow("global") << "def f(N):\n    def g():\n        global N\n        return N"
                                << "N";
        QTest::newRow("class body") << "class C(B):\n    N = N\n    M = 1\n    K = M\n    def f(self): return K"
                                    << "B K N";
        QTest::newRow("with, except, for")
            << "def f():\n    with A as (a, b): pass\n    try: pass\n    except E as e: e\n    for i, j in R: a, b, i, j"
            << "A E R";
        QTest::newRow("local import") << "def f():\n    import a.b\n    from c import d as e\n    a, e, d"
                                      << "d";
        QTest::newRow("match")
            << "def f(v):\n    match v:\n        case P(x=a) | M.K: return a\n        case [b, *c] if G: return b, c"
            << "G M P";
        QTest::newRow("f-string") << "x = f'{A:{B}} C'"
                                  << "A B";
        QTest::newRow("subscript target") << "T[K].v = V"
                                          << "K T V";
    }

    void readsFollowPythonsScopes() {
        QFETCH(QString, code);
        const std::string text = code.toStdString();
        const auto tree = python::parse(text, "a.py");
        CHECK_OK(tree);
        std::set<std::string> names;
        for (const python::Use& use : python::namesOf(tree->at(0)).reads)
            names.emplace(use.name());
        QTEST(shown(boost::join(Strings(names.begin(), names.end()), " ")), "reads");
    }

    void knowsIdentifiers() {
        for (const char* name : {"k", "_k2", "归约", "match"})
            QVERIFY2(python::isIdentifier(name), name);
        for (const char* name : {"", "2k", "a-b", "a b", "class", "None", "../k", "k\n"})
            QVERIFY2(!python::isIdentifier(name), name);
    }

    void highlightsEvenBrokenCode() {
        const std::string text = "@pl.jit\ndef k(): f(N, 1, a @ b) # c\n'open";
        Strings styled;
        for (const python::StyledSpan& part : python::highlight(text))
            styled.push_back(std::string(part.span.in(text)) + '=' + std::to_string(static_cast<int>(part.style)));
        CHECK_TEXT(styled, "@=7 | pl=7 | .=7 | jit=7 | def=0 | k=1 | f=2 | N=3 | 1=4 | # c=6 | 'open=5");
    }
};

QTEST_GUILESS_MAIN(PythonTest)
#include "python_test.moc"
