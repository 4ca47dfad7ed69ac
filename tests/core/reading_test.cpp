#include "core/read/page.h"
#include "core/read/search.h"
#include "core/read/tasks.h"
#include "tests/support/check.h"
#include "tests/support/shelf.h"

#include <algorithm>

using namespace kshelf;
using namespace kshelf::test;

namespace {

Corpus corpusOf(const Shelf& shelf) {
    return Corpus(std::make_shared<const Catalogue>(shelf.catalogue()));
}

SearchResults searched(const Corpus& corpus, std::string_view words, std::size_t limit = usualResultCount) {
    return search(corpus.index(), SearchQuery(words, corpus.index().terms()), limit);
}

/// "line:column target" for each link that the page loses.
Strings lostLinksOf(std::string_view page) {
    Strings links;
    for (const markdown::LostLink& link : markdown::parse(page).lostLinks)
        links.push_back(fmt::format("{}:{} {}", link.position.line, link.position.column, link.target));
    return links;
}

/// "kind path" for each result, best first.
Strings found(const Corpus& corpus, std::string_view words) {
    Strings places;
    for (const SearchResult& result : searched(corpus, words).best)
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
        const SearchResult best = searched(corpus, "pl.row_max", 1).best.at(0);
        CHECK_HAS(LineIndex(shelf.read(best.path)).text(best.line), "pl.row_max(");
        CHECK_HAS(best.snippet.marks.at(0).in(best.snippet.text), "pl.row_max");
    }

    void aShortListIsTheStartOfALongOne() {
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
            const SearchResults all = searched(corpus, words, 100'000);
            const SearchResults few = searched(corpus, words, 7);
            QVERIFY2(!all.best.empty() && !all.isCutShort, words);
            CHECK_TEXT(listed(few.best, 100), listed(all.best, 7));
            QCOMPARE(few.isCutShort, all.best.size() > 7);
        }
        CHECK_HAS(found(corpus, "silu_kernel").at(0), "kernel examples/samples/activations");
    }

    void onlyTheLimitCutsResults() {
        const Shelf shelf;
        shelf.write("topology-map.json", "{}");
        for (int i = 0; i < 250; ++i)
            shelf.write("a.md", (i > 0 ? shelf.read("a.md") : "") + "- zebra\n");
        const Corpus corpus = corpusOf(shelf);
        QCOMPARE(searched(corpus, "zebra", 250).best.size(), 250U);
        QVERIFY(!searched(corpus, "zebra", 250).isCutShort);
        QVERIFY(searched(corpus, "zebra", 249).isCutShort);
    }

    void aKernelIsFoundHoweverItIsWritten() {
        const Shelf shelf;
        shelf.write(
            "a.py",
            "import triton\n@triton.jit\ndef \\\n  scale_rows(x):\n    pass\n@staticmethod\ndef scale_host(): pass\n");
        const Corpus corpus = corpusOf(shelf);
        CHECK_HAS(found(corpus, "scale_rows").at(0), "kernel a.py");
        CHECK_TEXT(found(corpus, "scale_rwos"), "kernel a.py");
        CHECK_TEXT(found(corpus, "scale_host"), "text a.py");
    }

    void markupHidesNoPhrase() {
        const Shelf shelf;
        shelf.write("topology-map.json", "{}");
        shelf.write("a.md", "# Notes\n\nKeep the **spare** buffer aligned.\n\n"
                            "Call `pl.load` early in a loop that wraps\nover two lines.\n\n"
                            "先**清零**输出。再 **搬运** 数据，**注意：**对齐\n方式。\n\n"
                            "> A [linked *word*](far-away.md) and<br>a <b>bold</b> tag &amp; more,\n> quoted.\n\n"
                            "| Head |\n|---|\n| one `two` three |\n\n```\nin a fence\n```\n\nThe __aicore__ mark.\n\n"
                            "<div>\nsome <i>slanted</i> words\n</div>\n\nheld&nbsp;together\n");
        const Corpus corpus = corpusOf(shelf);
        const std::vector<std::pair<std::string, int>> phrases{
            {"spare buffer", 3},       {"held together", 28},
            {"call pl.load early", 5}, {"wraps over", 5},
            {"two lines", 6},          {"清零输出", 8},
            {"再搬运数据", 8},         {"再 搬运 数据", 8},
            {"注意：对齐方式", 8},     {"a linked word and a bold tag & more, quoted", 11},
            {"far-away.md", 11},       {"one two three", 16},
            {"in a fence", 19},        {"__aicore__", 22},
            {"some slanted words", 25}};
        for (const auto& [words, line] : phrases) {
            Strings places;
            for (const SearchResult& result : searched(corpus, '"' + words + '"').best)
                places.push_back(placeOf(words, result.line));
            CHECK_TEXT(places, placeOf(words, line));
        }
        CHECK_TEXT(searched(corpus, "spare").best.at(0).snippet.text, "Keep the spare buffer aligned.");
        CHECK_TEXT(found(corpus, "\"aligned. call\""), "");
    }

    void findsLinksThatThePageLoses() {
        const std::vector<std::pair<const char*, const char*>> pages{
            {"See [the notes](my notes.md).", "1:17 my notes.md"},
            {"x\n![a `b`](my pictures/a b.png)", "2:10 my pictures/a b.png"},
            {"[a](b.md#two words)", "1:5 b.md#two words"},
            {"[a](b.md untitled)", "1:5 b.md untitled"},
            {"[a] (b.md)", "1:6 b.md"},
            {"[a]\n(b.md)", "2:2 b.md"},
            {"[a](b.md and more", "1:5 b.md"},
            {"a](b.md)", "1:4 b.md"},
            {"(a)[b.md]", "1:5 b.md"},
            {"见[说明]（说明.md）。", "1:7 说明.md"},
            {"见【说明】(a.md)。", "1:7 a.md"},
            {"[a](b.md）", "1:5 b.md"},
            {"[a]（https://example.org/a）", "1:5 https://example.org/a"},
            {"See [the guide][guide].", "1:17 guide"},
            {"See [guide][].", "1:6 guide"},
            {"A claim[^1].", "1:9 ^1"},
            {"Text.\n[guide]: guide.md", "2:10 guide.md"},
            {"<details>\n[a](b.md)\n</details>", "2:5 b.md"},
            {"Text.\n\n    - [a](b.md)", "3:11 b.md"},
            {"```\ncode\n\n[a](b.md)\n", "4:5 b.md"},
            {"| a |\n|---|\n| `x|y` | [a](b.md) |", "3:15 b.md"},
            {"| a | b |\n|---|---|\n| [x|y](b.md) |", "3:9 b.md"}};
        for (const auto& [page, lost] : pages)
            CHECK_TEXT(lostLinksOf(page), lost);
    }

    void takesNoCodeOrRemarkForALostLink() {
        for (const char* page :
             {"Launch k[None, 4](x, y) or k[grid](a, cfg.h) or k[1](n / 2, m / 2).", "<div>\nk[None, 4](x)\n</div>",
              "    k[None, 4](x)", "tile[row][column], a shape [M][N], [2][4], f(x)[0][1] and [^a-z]+", "`[a](b c.md)`",
              "```md\n[a](b.md)\n```", "\\[a\\](b.md) and \\[c](d.md)", "<!-- [a](b.md) -->",
              "<pre>\n[a](b.md)\n</pre>", "[a](<b c.md>) [d][e]\n\n[e]: f.md", "[1] (see notes.md)",
              "[0, 1) and (0, 1] (half open)", "【注意】（先清零）", "- [x] (done)",
              "[Note]: read the whole of notes.md first"})
            CHECK_TEXT(lostLinksOf(page), "");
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
