#include "core/base/files.h"
#include "core/base/regex.h"
#include "tests/support/check.h"
#include "tests/support/process.h"
#include "tests/support/shelf.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

using namespace kshelf;
using namespace kshelf::test;

class ReviewCommandsTest final : public QObject {
    Q_OBJECT

    Run inKb(const Strings& arguments) const { return kshelfIn(m_shelf->path("kb"), arguments); }
    static std::string softmax() { return std::string("kb/") + demo::softmax; }

    std::unique_ptr<Shelf> m_shelf;

private slots:
    void init() {
        m_shelf = std::make_unique<Shelf>();
        m_shelf->copyDemo("kb");
        m_shelf->write("work/notes.txt", "");
    }

    void checkPrintsLikeACompiler() {
        QCOMPARE(inKb({"check"}).exit, 0);
        CHECK_HAS(inKb({"check"}).out, "skip: ");
        m_shelf->write("kb/references/README.md", "尾块 [a](gone.md) \x1b[31m\n");
        const Run run = inKb({"check"});
        QCOMPARE(run.exit, 1);
        CHECK_HAS(run.out, "references/README.md:1:8: error: the link to `gone.md` leads to nothing [broken-link]\n");
        CHECK_HAS(run.out, "\n      |          ^\n      = help: ");
        CHECK_LACKS(run.out, "\x1b");
        QCOMPARE(inKb({"check", "--rule", "stale-stamp"}).exit, 0);
    }

    void checkGivesJsonAndSarif() {
        m_shelf->write("kb/references/空 格.md", "\n[a](gone.md)\n");
        const Json json = inKb({"check", "--rule", "broken-link", "--rule", "tool-path", "--format", "json"}).json();
        CHECK_TEXT(stringOf(json.at("findings").at(0), "path"), "references/空 格.md");
        CHECK_TEXT(stringOf(json.at("rules").at(0), "result"), "fail");
        CHECK_TEXT(stringOf(json.at("rules").at(1), "result"), "skip");
        const Json sarif = inKb({"check", "--rule", "broken-link", "--format", "sarif"}).json();
        CHECK_TEXT(stringOf(sarif, "version"), "2.1.0");
        const Json& place = sarif.at("runs").at(0).at("results").at(0).at("locations").at(0).at("physicalLocation");
        CHECK_TEXT(stringOf(place, "artifactLocation", "uri"), "references/%E7%A9%BA%20%E6%A0%BC.md");
        QCOMPARE(integerOf(place.at("region").at("startLine")), 2);
    }

    void sarifEscapesMessagesAndKnowsAFindingAgain() {
        const auto fingerprints = [&] {
            const std::string log = inKb({"check", "--rule", "broken-link", "--format", "sarif"}).out;
            Strings prints;
            for (const Strings& match : Regex(R"re("findingHash/v1": "(.*)")re").all(log))
                prints.push_back(match[1]);
            return prints;
        };
        const std::string line = "[a](a{0}.md) [a](a{0}.md) [b](b.md)\n";
        m_shelf->write("kb/references/README.md", line);
        CHECK_HAS(inKb({"check", "--format", "sarif"}).out, "`a{{0}}.md`");
        const Strings before = fingerprints();
        QCOMPARE(std::set(before.begin(), before.end()).size(), 3U);
        m_shelf->write("kb/references/README.md", "Moved down.\n\n" + line);
        CHECK_TEXT(fingerprints(), before);
    }

    void aBaselineInsideTheKnowledgeBaseIsNoFindingItself() {
        m_shelf->append("kb/README.md", "\nIn /home/someone\n");
        QCOMPARE(inKb({"check", "--write-baseline", "known.json"}).exit, 0);
        QCOMPARE(inKb({"check", "--baseline", "known.json"}).exit, 0);
        m_shelf->append("kb/README.md", "\nIn /home/other\n");
        QCOMPARE(inKb({"check", "--baseline", "known.json"}).exit, 1);
        QCOMPARE(inKb({"check", "--baseline", "gone.json"}).exit, 2);
    }

    void checkAndStampNeverUseTheDemo() {
        for (const Strings& call : {Strings{"check"}, Strings{"stamp", "row_softmax_impl", "--revalidated"}}) {
            const Run run = kshelfIn(m_shelf->path("work"), call);
            QCOMPARE(run.exit, 2);
            CHECK_HAS(run.err, "is no knowledge base");
        }
    }

    void stampNeedsFilesAndTheStatement() {
        m_shelf->append(softmax(), "A = 1\n");
        m_shelf->append(std::string("kb/") + demo::softmaxGolden, "A = 1\n");
        const std::string before = m_shelf->read(softmax());
        QCOMPARE(inKb({"stamp", "--revalidated"}).exit, 2);
        QCOMPARE(inKb({"stamp", demo::softmax}).exit, 1);
        QCOMPARE(inKb({"stamp", demo::softmax, "table_gather_impl", "--revalidated"}).exit, 1);
        QCOMPARE(m_shelf->read(softmax()), before);
        CHECK_HAS(inKb({"stamp", demo::softmax, "--revalidated"}).err, "is still stale");
        QCOMPARE(inKb({"stamp", "row_softmax_golden", "--revalidated"}).exit, 0);
        CHECK_TEXT(stringOf(inKb({"show", demo::softmax, "--format", "json"}).json(), "state"), "validated");
    }

    void explainKnowsTheRulesOfEveryCommand() {
        CHECK_HAS(inKb({"explain", "stale-stamp"}).out, "--revalidated");
        CHECK_HAS(inKb({"explain", "host-cast"}).out, "kshelf audit");
        CHECK_HAS(inKb({"explain"}).out, "orphan-record");
        QCOMPARE(inKb({"explain", "nonsense"}).exit, 2);
    }

    void reportReplacesAFileOnlyWhenAsked() {
        m_shelf->write("r.html", "mine");
        QCOMPARE(inKb({"report", "--to", "../r.html"}).exit, 1);
        CHECK_TEXT(m_shelf->read("r.html"), "mine");
        QCOMPARE(inKb({"report", "--to", "../r.html", "--force"}).exit, 0);
        CHECK_HAS(m_shelf->read("r.html"), "Evidence report: kb");
    }

    void searchFindsEnglishPagesByAChineseTerm() {
        const Json results = inKb({"search", "尾块", "--limit", "40", "--format", "json"}).json().at("results");
        QVERIFY(std::ranges::any_of(
            results, [](const Json& each) { return stringOf(each, "path") == "constraints/tail-validshape.md"; }));
        const Run few = inKb({"search", "tile", "--limit", "3", "--format", "json"});
        QCOMPARE(few.json().at("results").size(), 3U);
        QVERIFY(isTrue(few.json().at("truncated")));
        CHECK_HAS(inKb({"search", "tile", "--limit", "3"}).err, "more results than these 3");
        CHECK_LACKS(inKb({"search", "tile", "--limit", "9999"}).err, "more results");
        QCOMPARE(inKb({"search", "zebra"}).exit, 0);
        QCOMPARE(inKb({"search", "tile", "--limit", "0"}).exit, 2);
    }
};

QTEST_GUILESS_MAIN(ReviewCommandsTest)
#include "review_commands_test.moc"
