#include "core/python/highlight.h"
#include "core/python/semantic/model.h"
#include "core/python/words.h"
#include "tests/support/check.h"
#include "tests/support/syntax_text.h"

#include <boost/algorithm/string/join.hpp>

#include <random>
#include <set>

using namespace kshelf;
using namespace kshelf::test;

namespace {

std::shared_ptr<const python::Module> parsed(const std::string& text) {
    return python::parseModule(text, "a.py").value();
}

std::string treeOf(const std::string& text) {
    const auto module = parsed(text);
    Strings statements;
    for (const python::Stmt* statement : module->body)
        statements.push_back(syntaxText(*statement));
    return boost::join(statements, " ");
}

/// The argument of the last `probe(...)`.
const python::Expr& probed(const python::SemanticModel& model) {
    const python::Stmt& statement = *model.moduleScope().find("probe")->references.back().statement;
    return *statement.as<python::ExprStmt>()->value->as<python::Call>()->arguments[0];
}

} // namespace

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
        QTest::newRow("long elif chain") << "if a: pass\n" + QString("elif a: pass\n").repeated(700) << 600;
    }

    void aSyntaxErrorNamesItsLine() {
        QFETCH(QString, code);
        const auto module = parsed(code.toStdString());
        QVERIFY(!module->syntaxErrors.empty());
        QTEST(module->syntaxErrors.front().line, "line");
        CHECK_TEXT(module->syntaxErrors.front().path, "a.py");
    }

    void buildsPythonsOwnTree_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("tree");
        const auto add = [](const char* code, const char* tree) { QTest::newRow(code) << code << tree; };
        add("a = b = (c), *d.e(), *f", "(= a b (tuple c (star (call (.e d))) (star f)))");
        add("x = a & b ^ c & d | -e ** 2", "(= x (| (^ (& a b) (& c d)) (- (** e 2))))");
        add("x //= a < b not in c is not d", "(//= x (<,not in,is not a b c d))");
        add("(x := a if b else c)", "(expr (:= x (ifexp a b c)))");
        add("x[1:2, ::3], x[a,]", "(expr (tuple (index x (tuple (slice 1 2) (slice 3))) (index x (tuple a))))");
        add("x = 0x1_0, 0b11, 1e3, 2j, 99999999999999999999", "(= x (tuple 16 3 1000f 2j huge))");
        add("x = 'a\\x41\\u4e2d' r'\\n' '\\101', b'\\x41'", "(= x (tuple 'aA中\\nA' b'A'))");
        add("x = f'a{{{b}' 'c' f'{d!r:{w}}'", "(= x (fstring 'a{' b 'c' d w))");
        add("x: 'T[N]' = 'U'", "(annot x ('T[N]' (index T N)) 'U')");
        add("x: Literal['a'] | T['no code']", "(annot x (| (index Literal 'a') (index T 'no code')))");
        add("type(x).a = print", "(= (.a (call type x)) print)");
        add("type P[T: B, *S] = T", "(type P T B S T)");
        add("with a or b as c, d: pass", "(with (or a b) c d pass)");
        add("with (a as b, c as (d, e)): pass", "(with a b c (tuple d e) pass)");
        add("if a: b\nelif c: d\nelse: e", "(if a (expr b) (if c (expr d) (expr e)))");
        add("try: a\nexcept E as e: b\nfinally: c", "(try (expr a) E e (expr b) (expr c))");
        add("match a:\n case P(x=b) | -1 if g: pass", "(match a P (- 1) b g pass)");
        add("{k: v for k, v in a if b for c in d}", "(expr (comp k v (tuple k v) a b c d))");
    }

    void buildsPythonsOwnTree() {
        QFETCH(QString, code);
        QTEST(shown(treeOf(code.toStdString())), "tree");
    }

    void keepsTheKindsOfParametersAndImports() {
        const auto module = parsed("def f(a, /, b, *c, d, **e): pass\nfrom ..m . n import x as y, z\n");
        std::string kinds;
        for (const python::Parameter& parameter : module->body[0]->as<python::FunctionDef>()->parameters)
            kinds += std::to_string(static_cast<int>(parameter.kind));
        CHECK_TEXT(kinds, "01234");
        const auto& import = *module->body[1]->as<python::Import>();
        CHECK_TEXT(
            fmt::format("{} {} {} {}", import.level, import.module, import.names[0].path, import.names[0].bound->id),
            "2 m.n x y");
    }

    void aSyntaxErrorCostsOnlyItsStatement_data() {
        QTest::addColumn<QString>("broken");
        QTest::addColumn<QString>("tree");
        const auto add = [](const char* code, const char* tree) { QTest::newRow(code) << code << tree; };
        add("x = = 2", "(invalid x)");
        add("x = g(1,", "(invalid x)");
        add("x, y = g(1,\n        [2\n    )", "(invalid x y)");
        add("x = 'open", "(invalid x)");
        add("'''Half a docstring", "invalid");
        add("pl.", "invalid");
        add("x = 1 +", "(invalid x)");
        add("x = g(1))", "(invalid x)");
        add("g(k=1, 2)", "invalid");
        add("g(k=*a)", "invalid");
        add("x = *a", "(invalid x)");
        add("return *a.b", "invalid");
        add("x = [*a for a in b]", "(invalid x)");
        add("  x = 1\n      y = 2", "(invalid x y)");
        add("if x\n        y = 1\n    else:\n        z = 1", "(invalid y z)");
        add("if x:\n        y = 1\n    elif ==:\n        pass", "(invalid y)");
        add("if x:\n        y = +", "(if x (invalid y))");
        add("if x:\n        y\n      z\n        y", "(if x (expr y) invalid (expr y))");
        add("for i in x:", "(invalid i)");
        add("else:\n        pass", "invalid");
        add("try:\n        pass", "invalid");
        add("@d\n    def g(p,:\n        y = 1", "(invalid g)");
        add("@d", "invalid");
        add("from m import (p, q as r", "(invalid p r)");
    }

    void aSyntaxErrorCostsOnlyItsStatement() {
        QFETCH(QString, broken);
        QFETCH(QString, tree);
        const std::string text = "def f():\n    a\n    " + broken.toStdString() + "\n    b\ndef h():\n    '''Doc.'''\n";
        CHECK_TEXT(treeOf(text), "(def f (expr a) " + tree + " (expr b)) (def h (expr 'Doc.'))");
        QCOMPARE(parsed(text)->syntaxErrors.size(), 1U);
    }

    void aStrayLineLeavesTheRestOfABodyInItsFunction() {
        CHECK_TEXT(treeOf("def f():\n    a\n====\n    b\nc = = 1\n"), "(def f (expr a) invalid invalid) (invalid c)");
        CHECK_TEXT(treeOf("def f():\n    a\n====\nb\n"), "(def f (expr a)) invalid (expr b)");
    }

    void aBlockEndsWithItsLastStatement() {
        const auto module = parsed("@d\ndef f():\n    if a:\n        b(  # c\n\n# d\ndef g():\n    pass  # e\n\n");
        CHECK_TEXT(module->textOf(*module->body[0]), "@d\ndef f():\n    if a:\n        b(");
        CHECK_TEXT(module->textOf(*module->body[1]), "def g():\n    pass");
    }

    void anyEditLeavesAWholeTree() {
        const std::string source =
            "import a.b as c\n@c.d(e=1)\ndef f[T](x: 'T', *y):\n    '''Doc.'''\n    for i in [j for j in y]:\n"
            "        with g(f'{i:{x}}') as h: del h\n    match x:\n        case [1, z]: pass\n"
            "    try:\n        return lambda: x[1:]\n    except E as e:\n        raise\nlast = 1\n";
        const std::string_view typed = "()[]{}'\":,=*@\\\n #.x";
        std::mt19937 random(12);
        for (int round = 0; round < 500; ++round) {
            std::string text = source;
            const std::size_t at = random() % (text.size() - 14);
            const std::size_t erased = random() % 3;
            text.replace(at, erased, round % 2, typed[random() % typed.size()]);
            const python::SemanticModel model(parsed(text));
            std::size_t invalid = 0;
            for (const python::Stmt* statement : model.module().body) {
                python::walk(*statement, [&](const python::Node& node) {
                    invalid += node.is<python::InvalidStmt>() ? 1 : 0;
                    QVERIFY2(node.span.begin >= statement->span.begin && node.span.end <= statement->span.end,
                             text.c_str());
                    if (const auto* name = node.as<python::Name>())
                        CHECK_TEXT(model.symbolOf(*name).name, name->id);
                });
            }
            QCOMPARE(invalid, model.module().syntaxErrors.size());
            QVERIFY2(model.moduleScope().find("last") != nullptr, text.c_str());
        }
    }

    void validLayoutParses() {
        const Strings texts{"",
                            "def f():\n    return (1 +\n2)\n",
                            "a = 1 + \\\n  2\n",
                            "if a:\n\tb = '#(' # )\n",
                            "x = f\"{d[\"k\"]:'>{w}} {{\"\n",
                            "a = {1:\n  2}\nif a: pass\n",
                            "s = r'\\''",
                            "*a, b = *c,\nf(*a or b, k=[*c], *d if e else g)\nx[*a]\ndef f(*a: *T): return *a, 1\n",
                            "a = 1e-3 if b else 0x1e+2\n",
                            QString("# c\n").repeated(50'000).toStdString()};
        for (const std::string& text : texts)
            QVERIFY2(parsed(text)->syntaxErrors.empty(), shorten(text, 40).c_str());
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
        QTest::newRow("type parameters") << "def f[T: Real](x: T = T) -> T: return T\ntype P[U] = list[U]"
                                         << "Real T list";
        QTest::newRow("string annotation") << "def f(x: 'T[N]', y: Literal['z']): 'M'"
                                           << "Literal N T";
        QTest::newRow("nonlocal") << "def f():\n    n = 0\n    def g():\n        nonlocal n\n        n += K"
                                  << "K";
        QTest::newRow("comprehension in a class") << "class C:\n    A = B = 1\n    X = [B for _ in A]"
                                                  << "B";
    }

    void readsFollowPythonsScopes() {
        QFETCH(QString, code);
        const python::SemanticModel model(parsed(code.toStdString()));
        std::set<std::string> names;
        for (const python::Symbol* symbol : model.moduleScope().symbols) {
            if (!symbol->references.empty())
                names.emplace(symbol->name);
        }
        QTEST(shown(boost::join(names, " ")), "reads");
    }

    void aDeclaredNameIsBoundWhereItLives() {
        const python::SemanticModel model(
            parsed("def f():\n    global G\n    G = n = 0\n    def g():\n        nonlocal n\n        if G: n = 1\n"));
        const python::Scope& outer = model.scopeOf(*model.module().body[0]);
        QVERIFY(outer.find("G") == nullptr);
        QCOMPARE(model.moduleScope().find("G")->bindings.at(0).scope, &outer);
        const auto& bindings = outer.find("n")->bindings;
        QCOMPARE(bindings.size(), 2U);
        QVERIFY(!bindings[0].isConditional && bindings[1].isConditional && bindings[1].scope->parent == &outer);
    }

    void qualifiesNames_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("name");
        const auto add = [](const char* code, const char* name) { QTest::newRow(code) << code << name; };
        add("import a.b as c\nprobe(c.d)", "a.b.d");
        add("import a.b\nprobe(a.b.c)", "a.b.c");
        add("from ..a import b\nc = b.d\nprobe(c.e)", "..a.b.d.e");
        add("from . import a\nprobe(a)", ".a");
        add("probe(len)", "builtins.len");
        add("from a import *\nprobe(b.c)", "a.b.c");
        add("from a import *\nfrom b import *\nprobe(c)", "");
        add("try: import a\nexcept E: a = None\nprobe(a.b)", "a.b");
        add("try: import a\nexcept E: import b as a\nprobe(a.b)", "");
        add("import a\ndef f(a): probe(a.b)", "");
        add("a = b\nb = a\nprobe(a)", "");
    }

    void qualifiesNames() {
        QFETCH(QString, code);
        const python::SemanticModel model(parsed(code.toStdString()));
        QTEST(shown(model.qualifiedName(probed(model))), "name");
    }

    void followsOnlyAValueThatIsCertain_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("value");
        const auto add = [](const char* code, const char* value) { QTest::newRow(code) << code << value; };
        add("a = 1\nb = a\na = 2\nprobe(b)", "1");
        add("a = 1\ndef f(): probe(a)\na = 2", "2");
        add("a = 1\nif c: a = 2\nprobe(a)", "a");
        add("a = 1\nif c:\n a = 2\n probe(a)", "2");
        add("a = 1\nwhile c:\n probe(a)\n a = 2", "a");
        add("def f():\n global a\n a = 2\na = 1\nprobe(a)", "a");
    }

    void followsOnlyAValueThatIsCertain() {
        QFETCH(QString, code);
        const python::SemanticModel model(parsed(code.toStdString()));
        QTEST(shown(model.module().textOf(model.valueOf(probed(model)))), "value");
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
