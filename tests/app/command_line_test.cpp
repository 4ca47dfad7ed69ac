#include "core/base/files.h"
#include "tests/support/check.h"
#include "tests/support/process.h"
#include "tests/support/shelf.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

using namespace kshelf;
using namespace kshelf::test;

namespace {

Strings fieldOf(const Json& list, const char* key) {
    Strings values;
    for (const Json& item : list)
        values.push_back(stringOf(item, key));
    return values;
}

} // namespace

class CommandLineTest final : public QObject {
    Q_OBJECT

    Run inKb(const Strings& arguments) const { return kshelfIn(m_shelf->path("kb"), arguments); }
    Run outside(const Strings& arguments, const Strings& variables = {}) const {
        return kshelfIn(m_shelf->path("work"), arguments, variables);
    }

    std::unique_ptr<Shelf> m_shelf;

private slots:
    void init() {
        m_shelf = std::make_unique<Shelf>();
        m_shelf->copyDemo("kb");
        m_shelf->write("work/notes.txt", "");
    }

    void helpsAndNamesItsVersion() {
        CHECK_HAS(outside({"--version"}).out, "kshelf 0.");
        for (const char* command : {"list", "show", "export"}) {
            CHECK_HAS(outside({"--help"}).out, command);
            const Run help = outside({command, "--help"});
            QCOMPARE(help.exit, 0);
            CHECK_HAS(help.out, "Examples:");
        }
    }

    void aWrongCallExitsWith2AndNamesTheCause() {
        const std::vector<std::pair<Strings, std::string>> calls{
            {{}, "name a command"},
            {{"lsit"}, "lsit"},
            {{"list", "--colour"}, "--colour"},
            {{"list", "--format", "xml"}, "xml"},
            {{"list", "--state", "good"}, "validated"},
            {{"list", "--topology", "scna"}, "scan"},
            {{"list", "calls:matmull"}, "matmul_acc"},
            {{"list", "--shape", "8x"}, "1000x512"},
            {{"route", "--topology", "scan", "--shape", "0"}, "1000x512"},
            {{"list", "--kb", "nowhere"}, "nowhere"},
            {{"show"}, "SAMPLE"},
            {{"show", "softmax"}, "row_softmax_impl.py"},
            {{"show", "row_softmax_impl::nope"}, "row_softmax_kernel"},
            {{"export", "row_softmax_impl"}, "--stdout"},
            {{"export", "row_softmax_impl", "--stdout", "--to", "a"}, "--stdout"},
            {{"export", "row_statistics_impl", "--stdout"}, "::row_mean_kernel"},
            {{"export", "./gone.py", "--stdout"}, "gone.py"}};
        for (const auto& [arguments, cause] : calls) {
            const Run call = inKb(arguments);
            QVERIFY2(call.exit == 2 && call.out.empty(), boost::join(arguments, " ").c_str());
            CHECK_HAS(call.err, cause);
        }
    }

    void findsTheKnowledgeBaseInOrder() {
        const std::string kb = m_shelf->path("kb");
        const Run demo = outside({"list", "--format", "json"});
        QVERIFY(isTrue(demo.json().at("demo")));
        CHECK_HAS(demo.err, "This is the demo");
        CHECK_HAS(demo.err, "--kb");
        for (const Run& call :
             {inKb({"list"}), outside({"list"}, {"KSHELF_KB=" + kb}),
              outside({"list", "--kb", kb}, {"KSHELF_KB=nowhere"}), kshelfIn(m_shelf->path(), {"list"})}) {
            QCOMPARE(call.exit, 0);
            CHECK_LACKS(call.err, "demo");
        }
        QCOMPARE(kshelfIn(kb, {"list"}, {"KSHELF_KB=nowhere"}).exit, 2);
    }

    void lists() {
        m_shelf->append(std::string("kb/") + demo::softmaxGolden, "x = 1\n");
        const Json stale = inKb({"list", "--state", "stale", "--format", "json"}).json().at("samples");
        QCOMPARE(stale.size(), 1U);
        const Json& row = stale.front();
        CHECK_TEXT((Strings{stringOf(row, "path"), stringOf(row, "technique"), stringOf(row, "claimed_state"),
                            stringOf(row, "state"), stringOf(row, "hash")}),
                   std::string(demo::softmax) + " | row softmax | validated | stale | mismatch");
        CHECK_TEXT(stringsOf(row.at("dtypes")), "fp32");
        CHECK_TEXT(stringsOf(row.at("kernels")), "row_softmax_kernel");
        CHECK_TEXT(stringsOf(row.at("topologies").at(0).at("basis")), "cited | inferred");
        const Run both = inKb(
            {"list", "--dtype", "bf16", "--dtype", "half", "matmul", "-bias", "--state", "study", "--format", "json"});
        CHECK_TEXT(fieldOf(both.json().at("samples"), "technique"), "K-loop matmul | quantized matmul");
        const Run none = inKb({"list", "nothing-like-this"});
        QVERIFY(none.exit == 0 && none.out.empty());
    }

    void listsAndRoutesKernelsWithTheirFit() {
        const Json plain = inKb({"list", "row max", "--format", "json"}).json().at("kernels").at(0);
        CHECK_TEXT(stringOf(plain, "name"), "row_max_kernel");
        QVERIFY(!plain.contains("fit"));
        for (Strings call : {Strings{"list", "topology:row-reduction shape:70x200"},
                             {"list", "--topology", "row-reduction", "--shape", "70x200"},
                             {"route", "--topology", "row-reduction", "--shape", "70x200"}}) {
            CHECK_HAS(inKb(call).out, "fails: ");
            call.insert(call.end(), {"--format", "json"});
            const Json kernels = inKb(call).json().at("kernels");
            QCOMPARE(kernels.size(), 6U);
            CHECK_TEXT(stringOf(kernels.front(), "fit") + ' ' + stringOf(kernels.back(), "fit"), "fits fails");
            QVERIFY(!stringOf(kernels.back(), "reason").empty());
        }
    }

    void shows() {
        const Json shown = outside({"show", m_shelf->path("kb/") + '/' + demo::softmax, "--format", "json"}).json();
        CHECK_TEXT(stringOf(shown, "path"), demo::softmax);
        CHECK_TEXT(stringOf(shown, "state"), "validated");
        CHECK_TEXT(fieldOf(shown.at("files"), "hash"), "match | match");
        CHECK_TEXT(fieldOf(shown.at("files"), "recorded"), fieldOf(shown.at("files"), "actual"));
        CHECK_TEXT(stringOf(shown, "provenance", "date"), "2026-12-25");
        CHECK_TEXT(fieldOf(shown.at("kernels"), "dialect"), "pypto");
        CHECK_TEXT(fieldOf(shown.at("kernels").at(0).at("parameters"), "dtype"), "fp32 | fp32");
        QCOMPARE(inKb({"show", "int8_matmul_impl", "--format", "json"}).json().at("provenance").type(),
                 Json::value_t::null);
        const std::string text = inKb({"show", "row_statistics_impl::row_mean_kernel"}).out;
        CHECK_HAS(text, "unproven");
        CHECK_HAS(text, "Re-run it on your own target");
    }

    void aCopyOutsideTheKnowledgeBaseIsNotValidated() {
        m_shelf->write("work/copy.py", m_shelf->read(std::string("kb/") + demo::softmax));
        const Run copy = outside({"show", "copy.py", "--format", "json"});
        CHECK_TEXT(stringOf(copy.json(), "state"), "unindexed");
        CHECK_TEXT(copy.err, "");
    }

    void anAmbiguousStemListsItsCandidates() {
        m_shelf->append(std::string("kb/") + demo::index,
                        "| other | fp32 | `samples/b/row_softmax_impl.py` | study | |\n");
        const Run call = inKb({"show", "row_softmax_impl"});
        QCOMPARE(call.exit, 2);
        CHECK_HAS(call.err, "examples/samples/b/row_softmax_impl.py");
    }

    void exportsAndNeverReplacesUnasked() {
        const Strings call{"export", "rms_norm_impl", "--to", "op/", "--name", "mine"};
        const auto with = [&](const char* flag) {
            Strings more = call;
            more.emplace_back(flag);
            return outside(more);
        };
        CHECK_HAS(with("--dry-run").out, "Left out:");
        QVERIFY(!pathExists(m_shelf->path("work/op")));
        QCOMPARE(outside(call).exit, 0);
        const std::string exported = m_shelf->read("work/op/mine.py");
        CHECK_TEXT(exported, outside({"export", "rms_norm_impl", "--stdout", "--name", "mine"}).out);
        m_shelf->append("work/op/mine.py", "edited = 1\n");
        const Run refused = outside(call);
        QCOMPARE(refused.exit, 1);
        CHECK_HAS(refused.err, "-edited = 1");
        CHECK_HAS(m_shelf->read("work/op/mine.py"), "edited");
        QCOMPARE(with("--force").exit, 0);
        CHECK_TEXT(m_shelf->read("work/op/mine.py"), exported);
        QCOMPARE(outside({"export", "rms_norm_impl", "--stdout", "--name", "a-b"}).exit, 1);
        QCOMPARE(inKb({"export", demo::softmax, "--to", demo::softmax, "--force"}).exit, 1);
    }

    void aFailedWriteLeavesTheOldFileWhole() {
        m_shelf->write("work/old.py", "mine = 1\n");
        for (const char* target : {"old.py", "new.py"}) {
            const Run full =
                run("sh",
                    {"-c", R"(ulimit -f 1; exec "$0" export rms_norm_impl --force --to "$1")", KSHELF_PROGRAM, target},
                    m_shelf->path("work"));
            QCOMPARE(full.exit, 2);
            CHECK_HAS(full.err, std::string(target) + ": cannot be written");
        }
        CHECK_TEXT(m_shelf->read("work/old.py"), "mine = 1\n");
        CHECK_TEXT(filesBelow(m_shelf->path("work")).paths, "notes.txt | old.py");
    }

    void aSyntaxErrorNamesItsLineAndTheRestWorks() {
        m_shelf->write(std::string("kb/") + demo::softmax, "a = 1\nb = = 2\n");
        const Run call = inKb({"export", "row_softmax_impl", "--stdout"});
        QCOMPARE(call.exit, 2);
        CHECK_HAS(call.err, "row_softmax_impl.py:2: syntax error");
        QCOMPARE(inKb({"list", "--format", "json"}).json().at("samples").size(), 14U);
    }

    void controlCharactersNeverReachTheTerminal() {
        m_shelf->edit(std::string("kb/") + demo::index, "| row softmax", "| row \x1b[2Jsoftmax");
        m_shelf->edit(std::string("kb/") + demo::softmax, "illustrative", "\x1b]0;title\x07");
        for (const Run& call : {inKb({"list"}), inKb({"show", "row_softmax_impl"})}) {
            CHECK_HAS(call.out, "\\u001b");
            CHECK_LACKS(call.out + call.err, "\x1b");
        }
    }

    void worksWithChinesePathsInTheCLocale() {
        m_shelf->copyDemo("知识 库");
        const Run call =
            outside({"export", "rms_norm_impl", "--kb", m_shelf->path("知识 库"), "--to", "算子"}, {"LC_ALL=C"});
        QCOMPARE(call.exit, 0);
        CHECK_HAS(m_shelf->read("work/算子/rms_norm_kernel.py"), "def rms_norm_kernel");
        CHECK_LACKS(call.err, "locale");
    }
};

QTEST_GUILESS_MAIN(CommandLineTest)
#include "command_line_test.moc"
