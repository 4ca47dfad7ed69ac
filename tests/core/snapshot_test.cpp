#include "core/kb/claims.h"
#include "core/kb/locate.h"
#include "tests/support/check.h"
#include "tests/support/shelf.h"

#include <boost/algorithm/string/join.hpp>

#include <filesystem>

using namespace kshelf;
using namespace kshelf::test;

namespace {

const std::string heading =
    "| topology / technique | dtype | implementation | state | retained evidence |\n|---|---|---|---|---|\n";

Strings rowsOf(const Snapshot& snapshot) {
    Strings rows;
    for (const KernelRow& row : snapshot.rows())
        rows.push_back(boost::join(Strings{row.technique, boost::join(row.dtypes, "+"),
                                           boost::join(row.citedFiles, "+"), claimName(row.claim)},
                                   ","));
    return rows;
}

std::string countsOf(const Snapshot& snapshot) {
    Strings counts;
    for (const std::size_t count : {snapshot.rows().size(), snapshot.tasks().size(), snapshot.map().topologies.size(),
                                    snapshot.patterns().size(), snapshot.records().size()})
        counts.push_back(std::to_string(count));
    return boost::join(counts, " ");
}

} // namespace

class SnapshotTest final : public QObject {
    Q_OBJECT

private slots:
    void isFoundFromInsideAndFromAround() {
        const Shelf shelf;
        const std::string kb = "skills/ops/the kb";
        shelf.copyDemo(kb);
        shelf.write("elsewhere/a.txt", "");
        std::filesystem::create_directory_symlink(shelf.path(kb), shelf.path("skills/ops/link"));
        for (const std::string& start : Strings{kb, kb + "/examples", kb + '/' + demo::softmax, "", "skills/ops/link"})
            CHECK_TEXT(locateKnowledgeBase(shelf.path(start)).value_or("none"), shelf.path(kb));
        CHECK_HAS(locateKnowledgeBase(shelf.path("elsewhere")).error().message(), "elsewhere: no knowledge base");
        CHECK_HAS(locateKnowledgeBase(shelf.path(kb + "/typo")).error().message(), "typo: no such file");
        shelf.write("skills/ops/other/topology-map.json", "{}");
        CHECK_HAS(locateKnowledgeBase(shelf.path()).error().message(), "several knowledge bases");
    }

    void theDemoIsWhole() {
        const Catalogue demo = analysed(catalogueOf(std::make_shared<const Snapshot>(demoFolder)));
        QVERIFY(demo.snapshot->isDemo());
        CHECK_TEXT(countsOf(*demo.snapshot), "14 11 9 8 4");
        CHECK_TEXT(messagesOf(demo.findings), "");
        for (const Sample& sample : demo.samples) {
            CHECK_TEXT(stateName(sample.evidence.state), claimName(sample.row->claim));
            QVERIFY(!sample.kernels.empty() && !sample.topologies.empty());
            if (sample.evidence.state == State::Validated)
                CHECK_HAS(std::string(sample.source->text()), "illustrative: nothing was run");
        }
    }

    void aMissingOrBrokenFileCostsOnlyItsOwnPart() {
        const std::map<std::string, std::string> counts{{demo::index, "0 11 9 8 4"},
                                                        {"ROUTER.md", "14 0 9 8 4"},
                                                        {"topology-map.json", "14 11 0 8 4"},
                                                        {"patterns/pattern-index.md", "14 11 9 0 4"},
                                                        {"examples/validation-records.md", "14 11 9 8 0"}};
        for (const auto& [file, expected] : counts) {
            for (const std::string content : {"", "{ not what it should be", "\xFF\xFF\xFF"}) {
                const Shelf shelf;
                shelf.copyDemo();
                content.empty() ? shelf.remove(file) : shelf.write(file, content);
                const Snapshot snapshot(shelf.path());
                CHECK_TEXT(countsOf(snapshot), expected);
                QCOMPARE(snapshot.findings().size(), 1U);
                CHECK_TEXT(snapshot.findings().front().path, file);
            }
        }
    }

    void findsColumnsByHeading() {
        const Shelf shelf;
        shelf.write(
            demo::index,
            "---\ntitle: x\n---\n| word | meaning |\n|-|-|\n| a | b |\n\nProse right above.\n"
            "**STATE** | Owner | *Implementation* | Retained Evidence | DType | Technique\n:-:|-|-|-|-|-\n"
            "**validated** | x | [a](samples/a%20b.py) | [golden](samples/g.py), `check.py` | torch.float32→DT_INT8 | one \\| two\n"
            " | | | | | |\n\n" +
                heading +
                "| two | half / bfloat16 | `examples/samples/b.py` | Study | |\n"
                "| three | fp32 | `samples/c.py` | study | |\n");
        const Snapshot snapshot(shelf.path());
        CHECK_TEXT(rowsOf(snapshot),
                   "one | two,fp32+int8,examples/samples/a b.py+examples/samples/g.py,validated | "
                   "two,fp16+bf16,examples/samples/b.py,study | three,fp32,examples/samples/c.py,study");
        QCOMPARE(snapshot.rows().front().line, 11);
        CHECK_LACKS(messagesOf(snapshot.findings()), demo::index);
    }

    void neverDropsARowInSilence() {
        const Shelf shelf;
        shelf.write(demo::index,
                    heading +
                        "| a | fp32 | `samples/a.py` | study | `x|y` |\n| b | fp32 | `samples/a.py` | study | |\n\n"
                        "| c | fp32 | `samples/c.py` | study | |\n\n```\n| in | a | fence |\n```\n");
        const Strings messages = messagesOf(Snapshot(shelf.path()).findings());
        CHECK_HAS(messages, "kernel-index.md:3: this row has 6 cells");
        CHECK_HAS(messages, "kernel-index.md:4: examples/samples/a.py is already listed at line 3");
        CHECK_HAS(messages, "kernel-index.md:6: this row is not read");
        CHECK_LACKS(messages, "kernel-index.md:9");
    }

    void reportsATableOfSamplesUnderOtherHeadings() {
        const Shelf shelf;
        shelf.write(
            demo::index,
            heading + "| a | fp32 | `samples/a.py` | study | |\n\n| 名称 | 文件 |\n|-|-|\n| b | [b](samples/b.py) |\n");
        CHECK_HAS(messagesOf(Snapshot(shelf.path()).findings()), "kernel-index.md:5: this table has no column");
    }

    void aPatternIsValidatedOnlyInTheWordsThatSaySo() {
        for (const char* cell : {"validated", "Validated skeleton.", "✅ validated skeleton"})
            QVERIFY2(levelOfCell(cell) == PatternLevel::Validated, cell);
        for (const char* cell : {"validated skeleton on a5", "partially validated", "validated, but not for fp16",
                                 "validated for one block; conceptual only for the loop",
                                 "validated skeleton for fp32; ragged tails are not covered", "validated 仅 fp32"})
            QVERIFY2(levelOfCell(cell) == PatternLevel::Partial, cell);
        for (const char* cell :
             {"validated? no", "validated skeleton (withdrawn)", "validated skeleton, since disproved",
              "validated; it is conceptual", "validated for one tile but retracted", "validated（已撤回）",
              "validated for fp32; the result is not validated", "almost validated", "validated soon", ""})
            QVERIFY2(levelOfCell(cell) == PatternLevel::Conceptual, cell);
    }

    void onlyAPlainClaimIsAClaim() {
        const std::map<std::string, std::string> claims{{"validated", "validated"},
                                                        {"✅ Validated (a5)", "validated"},
                                                        {"**Validated** on Ascend 950 NPU, 2031-01-02", "validated"},
                                                        {"validated ✓", "validated"},
                                                        {"cannot be validated", "excluded"},
                                                        {"almost validated", "excluded"},
                                                        {"未 validated", "excluded"},
                                                        {"validated?", "excluded"},
                                                        {"validated ❌", "excluded"},
                                                        {"validated (on CPU)", "excluded"},
                                                        {"validated by 2031-01-02", "excluded"},
                                                        {"validated 吗", "excluded"},
                                                        {"failed study", "excluded"},
                                                        {"study", "study"},
                                                        {"study, not validated", "study"},
                                                        {"not validated", "excluded"},
                                                        {"never validated", "excluded"},
                                                        {"unvalidated", "excluded"},
                                                        {"not yet validated", "excluded"},
                                                        {"to be validated", "excluded"},
                                                        {"~~validated~~", "excluded"},
                                                        {"validated, then failed", "excluded"},
                                                        {"in progress", "excluded"},
                                                        {"", "excluded"}};
        const Shelf shelf;
        for (const auto& [cell, claim] : claims) {
            shelf.write(demo::index, boost::join(Strings{heading + "| a | fp32 | `samples/a.py`", cell, "|\n"}, " | "));
            CHECK_TEXT(cell + claimName(Snapshot(shelf.path()).rows().at(0).claim), cell + claim);
        }
    }

    void readsPatternLevelsAndTiesRecordsToPatterns() {
        const Shelf shelf;
        shelf.write(
            "patterns/pattern-index.md",
            "| Pattern | Use when | Validation |\n|-|-|-|\n| [a](vec-row-sum.md) | | validated skeleton |\n"
            "| [b](vec-row-max.md) | | validated skeleton for one block |\n| [c](c.md) | | conceptual; an old harness validates part |\n"
            "| [d](d.md) | | not validated |\n");
        shelf.write(
            "examples/validation-records.md",
            "| Pattern | Recorded target | Validated scope | Recorded result | Explicit exclusions |\n|-|-|-|-|-|\n"
            "| Row-sum | t | s | r | e |\n| Vec row | | | | |\n| Other | | | | |\n");
        const Snapshot snapshot(shelf.path());
        Strings read;
        for (const Pattern& pattern : snapshot.patterns())
            read.emplace_back(patternLevelName(pattern.level));
        for (const PatternRecord& record : snapshot.records())
            read.push_back(record.patternPath + record.scope + record.exclusions);
        CHECK_TEXT(read, "validated | partial | conceptual | conceptual | patterns/vec-row-sum.mdse |  | ");
    }

    void readsRouterReferences() {
        const Shelf shelf;
        shelf.write(
            "ROUTER.md",
            "| Task | Skill | Focused reference |\n|-|-|-|\n| Debug | any | [a](r/a.md) §2, §13, then [b](../pypto-x/b.md#top) |\n");
        const Snapshot snapshot(shelf.path());
        const auto& references = snapshot.tasks().at(0).references;
        CHECK_TEXT(references.at(0).sections, "2 | 13");
        CHECK_TEXT(references.at(1).path + '#' + references.at(1).fragment, "../pypto-x/b.md#top");
    }

    void readsEverySchemaAndWarnsOfAnUnknownOne() {
        const Shelf shelf;
        for (const int version : {2, 3, 4}) {
            shelf.write("topology-map.json",
                        "{\"schema_version\": " + std::to_string(version) +
                            ",\n\"topologies\": {\n\"scan\": {\"patterns\": [\"patterns/s.md\"], \"note\": \"n\"}}}");
            const Snapshot snapshot(shelf.path());
            QCOMPARE(snapshot.map().topologies.at(0).line, 3);
            CHECK_TEXT(snapshot.map().topologies.at(0).patterns, "patterns/s.md");
            QCOMPARE(shown(messagesOf(snapshot.findings())).contains("schema_version"), version == 4);
        }
    }

    void aReloadReadsOnlyWhatChanged() {
        const Shelf shelf;
        shelf.copyDemo();
        QTest::qSleep(60); // a file younger than a tick of the clock is always read again
        const Catalogue before = shelf.catalogue();
        QVERIFY(before.snapshot->isCurrent());
        shelf.append(demo::softmax, "# edited\n");
        QVERIFY(!before.snapshot->isCurrent());
        const Snapshot after(shelf.path(), before.snapshot.get());
        for (const Sample& sample : before.samples)
            QCOMPARE(after.file(sample.path()) == sample.source, sample.path() != demo::softmax);
        QVERIFY(after.file(demo::index) == before.snapshot->file(demo::index));
    }

    void readsNothingOutsideItsFolder() {
        const Shelf shelf;
        shelf.copyDemo("kb");
        shelf.write("secret.py", "x = 1\n");
        std::filesystem::create_symlink(shelf.path("secret.py"), shelf.path("kb/link.py"));
        const Snapshot snapshot(shelf.path("kb"));
        for (const std::string& path : Strings{"../secret.py", "link.py", shelf.path("secret.py")}) {
            const SourcePtr file = snapshot.file(path);
            QVERIFY(file->text().empty());
            CHECK_HAS(file->problem()->cause, "outside");
        }
    }
};

QTEST_GUILESS_MAIN(SnapshotTest)
#include "snapshot_test.moc"
