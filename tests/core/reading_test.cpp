#include "core/markdown/headings.h"
#include "core/read/page.h"
#include "core/read/search.h"
#include "core/read/tasks.h"
#include "tests/support/check.h"
#include "tests/support/shelf.h"

#include <algorithm>
#include <random>

using namespace kshelf;
using namespace kshelf::test;

namespace {

Corpus corpusOf(const Shelf& shelf) {
    return Corpus(std::make_shared<const Catalogue>(shelf.catalogue()));
}

/// "kind path" for each result, best first.
Strings found(const Corpus& corpus, std::string_view words) {
    Strings places;
    for (const SearchResult& result : search(corpus, SearchQuery(words, corpus.terms()), usualResultCount))
        places.push_back(resultKindName(result.kind) + (' ' + result.path));
    return places;
}

std::string htmlOf(const std::string& markdown) {
    const Shelf shelf;
    shelf.write("topology-map.json", "{}");
    shelf.write("page.md", markdown);
    return pageAt(corpusOf(shelf), "page.md").html;
}

} // namespace

class ReadingTest final : public QObject {
    Q_OBJECT
private slots:
    void renders_data() {
        QTest::addColumn<QString>("markdown");
        QTest::addColumn<QString>("html");
        QTest::newRow("table") << "| a |\n|---|\n| b |\n"
                               << ">b</td>";
        QTest::newRow("task") << "- [x] done\n"
                              << "box done";
        QTest::newRow("footnote") << "a[^n]\n\n[^n]: note\n"
                                  << "id=\"fn-1\"";
        QTest::newRow("alert") << "> [!WARNING]\n> careful\n"
                               << "alert warning";
        QTest::newRow("highlight") << "```python\ndef f(): pass\n```\n"
                                   << ">def</span>";
        QTest::newRow("anchor") << "## 2. 尾块, `x_y`!\n"
                                << "id=\"2-尾块-x_y\"";
        QTest::newRow("repeated heading") << "# A\n# A\n"
                                          << "id=\"a-1\"";
        QTest::newRow("template") << "a Tensor<half> b\n"
                                  << "Tensor&lt;half&gt;";
        QTest::newRow("html anchor") << "<a id=\"spot\"></a>x\n"
                                     << "id=\"spot\"";
        QTest::newRow("script") << "<script>x</script>\n"
                                << "&lt;script&gt;x";
        QTest::newRow("pipe in code") << "| a | b |\n|---|---|\n| `x|y` | last |\n"
                                      << "last";
        QTest::newRow("empty") << ""
                               << "This page is empty.";
    }

    void renders() {
        QFETCH(QString, markdown);
        QFETCH(QString, html);
        CHECK_HAS(htmlOf(markdown.toStdString()), html);
    }

    void frontMatterIsTextAndNoHeading() {
        const std::string html = htmlOf("---\nname: skill\n---\n# Title\n");
        CHECK_HAS(html, "skill");
        CHECK_LACKS(html, "<h2");
    }

    void aPatternPageHasItsBannerRoutesAndBacklinks() {
        const Shelf shelf;
        shelf.copyDemo();
        const Corpus corpus = corpusOf(shelf);
        const Page page = pageAt(corpus, "patterns/row-reduce-broadcast.md");
        const auto records = corpus.snapshot().recordsOf(*std::ranges::find_if(
            corpus.snapshot().patterns(), [&](const Pattern& each) { return each.path == page.path; }));
        CHECK_HAS(page.html, escapedHtml(records.at(0)->scope));
        CHECK_HAS(page.html, escapedHtml(records.at(0)->exclusions));
        CHECK_TEXT(page.routes.at(0).name, "row-reduction");
        QVERIFY(std::ranges::any_of(page.backlinks, [](const Backlink& each) {
            return each.from.path == "patterns/pattern-index.md" && !each.context.empty();
        }));
        CHECK_LACKS(pageAt(corpus, "constraints/vec.md").html, "class=\"banner");
    }

    void titlesRankAboveText() {
        const Shelf shelf;
        shelf.write("topology-map.json", "{}");
        shelf.write("a.md", "# First\n\nAbout the bank conflict here.\n");
        shelf.write("b.md", "# Avoiding a bank conflict\n");
        shelf.write("c.md", "# Bank conflict\n");
        shelf.write("d.md", "# Last\n\nA conflict with the bank.\n\n## 3. Masks\n");
        const Corpus corpus = corpusOf(shelf);
        CHECK_TEXT(found(corpus, "bank conflict"), "page c.md | page b.md | text a.md | text d.md");
        CHECK_TEXT(found(corpus, "bank conflcit"), "page b.md | page c.md");
        CHECK_TEXT(found(corpus, "masks"), "heading d.md");
        CHECK_TEXT(found(corpus, "zebra"), "");
    }

    void chineseMatchesInsideASentenceAndThroughTerms() {
        const Shelf shelf;
        shelf.write("topology-map.json", "{}");
        shelf.write("zh.md", "# 说明\n\n最后一个尾块需要设置有效形状。\n");
        shelf.write("en.md", "# Notes\n\nThe tail is short.\n");
        shelf.write("other.md", "# Other\n\nA detail.\n");
        CHECK_TEXT(found(corpusOf(shelf), "尾块"), "text zh.md");
        shelf.write("references/terminology.md", "| Term | Meaning | Chinese |\n|---|---|---|\n| tail | x | 尾块 |\n");
        const Corpus corpus = corpusOf(shelf);
        CHECK_HAS(found(corpus, "尾块"), "text en.md");
        CHECK_LACKS(found(corpus, "尾块"), "other.md");
        CHECK_HAS(found(corpus, "tail"), "text zh.md");
    }

    void aCallFindsTheCodeThatMakesIt() {
        const Shelf shelf;
        shelf.copyDemo();
        shelf.append("constraints/vec.md", "\nPrefer pl.row_max here.\n");
        shelf.edit(demo::softmax, "pl.maximum(", "pl.row_max(");
        const Corpus corpus = corpusOf(shelf);
        const SearchResult best = search(corpus, SearchQuery("pl.row_max", corpus.terms()), 1).at(0);
        CHECK_HAS(LineIndex(shelf.read(best.path)).text(best.line), "pl.row_max(");
        CHECK_HAS(best.snippet.marks.at(0).in(best.snippet.text), "pl.row_max");
    }

    void aSingleSearchAndAShortListGiveTheSameResults() {
        const Shelf shelf;
        shelf.copyDemo();
        for (int i = 0; i < 300; ++i)
            shelf.write(fmt::format("notes/{}.md", i),
                        fmt::format("# Note {}\n\n## {}\n\n{} rows\n", i, i % 70 == 69 ? "Tial masks" : "More",
                                    i % 9 == 8 ? "tails of" : "detailed"));
        const Corpus corpus = corpusOf(shelf);
        const auto listed = [](const std::vector<SearchResult>& results, std::size_t most) {
            Strings lines;
            for (std::size_t i = 0; i < results.size() && i < most; ++i)
                lines.push_back(fmt::format("{}:{} {} {}", results[i].path, results[i].line, results[i].title.text,
                                            results[i].snippet.text));
            return lines;
        };
        for (const char* words :
             {"tail", "t", "kernel", "rows detailed", "maskz", "尾块", "pl.load", "silu", "note 29"}) {
            const SearchQuery query(words, corpus.terms());
            const Strings best = listed(search(corpus, query, 100'000), 7);
            QVERIFY2(!best.empty(), words);
            std::vector<Error> unreadable;
            CHECK_TEXT(listed(search(corpus, query, 7), 7), best);
            CHECK_TEXT(listed(searchOnce(corpus.snapshot(), words, 7, unreadable), 7), best);
        }
        CHECK_HAS(found(corpus, "silu_kernel").at(0), "kernel examples/samples/activations");
    }

    void skimmedHeadingsAreThoseOfAFullParse() {
        const Strings lines{
            "",         "",           "",          "text",      "text",  "# One",   "## Two *it* `a_b` ##",
            "#no",      "####### no", "#",         "```",       "```py", "~~~",     "````",
            "  ```",    "- item",     "  # in",    "---",       "===",   "> quote", "> # in",
            "    code", "<div>",      "| a | b |", "|---|---|", "1. x",  "[a]: b",  "# [a]",
            "\t```",    "尾块",       "  "};
        std::mt19937 chance(7);
        int skimmed = 0;
        for (int round = 0; round < 4000; ++round) {
            std::string text;
            for (int line = 0; line < 7; ++line)
                text += lines[chance() % lines.size()] + '\n';
            const auto quick = markdown::skimHeadings(text);
            if (!quick)
                continue;
            ++skimmed;
            Strings skim{text};
            Strings full{text};
            for (const markdown::HeadingLine& heading : *quick)
                skim.push_back(placeOf(heading.text, heading.line));
            for (const markdown::Heading& heading : markdown::parse(text).headings)
                full.push_back(placeOf(heading.text, heading.line));
            CHECK_TEXT(skim, full);
        }
        QVERIFY(skimmed > 500);
    }

    void tasksAreFilteredAndLeadToTheirSection() {
        const Shelf shelf;
        shelf.copyDemo();
        const Corpus corpus = corpusOf(shelf);
        QCOMPARE(tasksFor(corpus, "").size(), corpus.snapshot().tasks().size());
        const auto tasks = tasksFor(corpus, "hangs");
        QCOMPARE(tasks.size(), 1U);
        QVERIFY(tasks[0].references.at(0).place.anchor.starts_with("2-"));
    }
};

QTEST_GUILESS_MAIN(ReadingTest)
#include "reading_test.moc"
