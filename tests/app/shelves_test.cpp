#include "core/base/files.h"
#include "core/deliver/origin_line.h"
#include "core/select/sample_ref.h"
#include "tests/support/check.h"
#include "tests/support/process.h"
#include "tests/support/shelf.h"

#include <nlohmann/json.hpp>

using namespace kshelf;
using namespace kshelf::test;

namespace {

const std::string teamSoftmax = std::string("team/") + demo::softmax;

/// A knowledge base `kb`, and a plain folder `team` with another kernel at one of its paths.
class TwoShelves final : public Shelf {
public:
    TwoShelves() {
        copyDemo("kb");
        write(teamSoftmax, read(std::string("kb/") + demo::softmax));
        edit(teamSoftmax, "def row_softmax_kernel", "def team_softmax");
    }

    Shelves open(const Strings& folders) const {
        std::vector<SnapshotPtr> snapshots;
        for (const std::string& folder : folders)
            snapshots.push_back(std::make_shared<const Snapshot>(path(folder)));
        return shelvesOf(snapshots);
    }

    Strings names(const Strings& folders) const {
        Strings found;
        for (const OpenShelf& shelf : open(folders))
            found.push_back(shelf.name);
        return found;
    }

    Run call(Strings words, const Strings& folders = {"kb", "team"}) const {
        for (const std::string& folder : folders)
            words.insert(words.end(), {"--kb", folder});
        return kshelfIn(path(), words);
    }

    /// How the first export of `ws` stands to its source.
    std::string upstream(const Strings& folders) const {
        const Json each =
            call({"status", "ws", "--format", "json"}, folders).json().at("operators").at(0).at("exports").at(0);
        return stringOf(each, "upstream") + ' ' + stringOf(each, "reason");
    }
};

} // namespace

class ShelvesTest final : public QObject {
    Q_OBJECT

private slots:
    void anExportByPathIsTrackedOnALoneShelfToo() {
        const TwoShelves shelves;
        QCOMPARE(shelves.call({"export", "./" + teamSoftmax, "--to", "ws/k.py"}, {"team"}).exit, 0);
        CHECK_TEXT(shelves.upstream({"team"}), "unchanged ");
    }

    void editedHostCodeOutlastsAChangeOfTheShelfsName() {
        const TwoShelves shelves;
        shelves.write("other/team/empty.py", "");
        const Strings words{"export", "./" + teamSoftmax, "--scaffold", "--op", "s", "--to", "ws", "--force"};
        QCOMPARE(shelves.call(words, {"team", "other/team"}).exit, 0);
        shelves.append("ws/custom/s/test_s.py", "# Mine.\n");
        QCOMPARE(shelves.call(words, {"team"}).exit, 0);
        CHECK_HAS(shelves.read("ws/custom/s/test_s.py"), "# Mine.");
    }

    void eachShelfHasAWordOfItsOwn() {
        const TwoShelves shelves;
        CHECK_TEXT(shelves.names({"kb", "My Ops: 算子"}), "kb | my-ops-算子");
        CHECK_TEXT(shelves.names({"a/ops", "b/ops", "kb"}), "a-ops | b-ops | kb");
        CHECK_TEXT(shelves.names({"b/ops", "a/ops"}), "b-ops | a-ops");
        CHECK_TEXT(shelves.names({"a b", "a-b"}), "a-b | a-b~2");
    }

    void oneCatalogueKeepsEqualPathsApart() {
        const TwoShelves shelves;
        const Catalogue catalogue = analysed(shelves.open({"team", "kb"}));
        QVERIFY(catalogue.snapshot->isKnowledgeBase());
        const Sample* mine = catalogue.find(std::string("team:") + demo::softmax);
        QVERIFY(mine != nullptr);
        CHECK_TEXT(mine->kernelNames(), "team_softmax");
        QCOMPARE(mine->evidence.state, State::Unindexed);
        QVERIFY(mine->topology("row-reduction") != nullptr && !mine->topology("row-reduction")->cited);
        CHECK_TEXT(catalogue.find(demo::softmax)->shelf, "kb");
        for (const Sample& sample : catalogue.samples)
            QVERIFY(catalogue.find(sample.id()) == &sample);
        CHECK_TEXT(analysed(shelves.open({"team"})).samples.at(0).id(), demo::softmax);
    }

    void anAmbiguousSampleListsItsShelves() {
        const TwoShelves shelves;
        for (const char* name : {"row_softmax_impl", demo::softmax}) {
            const Run run = shelves.call({"show", name});
            QCOMPARE(run.exit, 2);
            CHECK_HAS(run.err, fmt::format("kb:{0}\n  team:{0}", demo::softmax));
        }
        for (const std::string& name : {std::string("team:row_softmax_impl"), "./" + teamSoftmax}) {
            const Json json = shelves.call({"show", name, "--format", "json"}).json();
            CHECK_TEXT((Strings{stringOf(json, "shelf"), stringOf(json.at("kernels").at(0), "name")}),
                       "team | team_softmax");
        }
        QCOMPARE(shelves.call({"show", "rms_norm_impl"}).exit, 0);
        CHECK_HAS(shelves.call({"show", "team:rms_norm_impl"}).err, "no sample of team");
        CHECK_HAS(shelves.call({"diff", "kb:row_softmax_impl", "team:row_softmax_impl"}).out,
                  "team:row_softmax_impl::team_softmax");
    }

    void listAndRouteNameEachRowsShelf() {
        const TwoShelves shelves;
        const auto shelvesIn = [&](Strings words, const char* list) {
            words.insert(words.end(), {"--format", "json"});
            const Json json = shelves.call(words).json();
            Strings names;
            for (const Json& row : json.at(list))
                appendOnce(names, stringOf(row, "shelf"));
            return names;
        };
        for (const char* list : {"samples", "kernels"}) {
            CHECK_TEXT(shelvesIn({"list"}, list), "kb | team");
            CHECK_TEXT(shelvesIn({"list", "shelf:team"}, list), "team");
            CHECK_TEXT(shelvesIn({"list", "-shelf:team"}, list), "kb");
            CHECK_TEXT(shelvesIn({"route", "--topology", "row-reduction"}, list), "kb | team");
        }
        CHECK_HAS(shelves.call({"list"}).out, std::string("team:") + demo::softmax);
        CHECK_LACKS(shelves.call({"list"}, {"kb"}).out, "kb:");
        const Run unknown = shelves.call({"list", "shelf:other"});
        QCOMPARE(unknown.exit, 2);
        CHECK_HAS(unknown.err, "these are: kb, team");
    }

    void searchCoversEveryShelf() {
        const TwoShelves shelves;
        CHECK_HAS(shelves.call({"search", "team_softmax"}).out, std::string("team:") + demo::softmax);
        CHECK_HAS(shelves.call({"search", "rms_norm"}).out, "kb:examples/");
        CHECK_LACKS(shelves.call({"search", "rms_norm"}, {"kb", "kb/examples"}).out, "kb:examples/");
        const Json cut = shelves.call({"search", "softmax", "--limit", "2", "--format", "json"}).json();
        QVERIFY(cut.at("results").size() == 2 && isTrue(cut.at("truncated")));
    }

    void aCommandAboutOneKnowledgeBaseRefusesTwo() {
        const TwoShelves shelves;
        for (const Strings& words : {Strings{"check"}, Strings{"report", "--to", "r.html"}, Strings{"audit", "team"}}) {
            const Run run = shelves.call(words);
            QCOMPARE(run.exit, 2);
            CHECK_HAS(run.err, "--kb");
        }
        QCOMPARE(shelves.call({"check"}, {"team"}).exit, 2);
        CHECK_HAS(shelves.call({"search", "x"}, {"kb", "gone"}).err, "gone: no such file");
    }

    void anExportIsComparedWithItsOwnShelf() {
        const TwoShelves shelves;
        QCOMPARE(shelves.call({"export", "team:row_softmax_impl", "--to", "ws/a.py"}).exit, 0);
        CHECK_TEXT(shelves.upstream({"kb", "team"}), "unchanged ");
        CHECK_TEXT(shelves.upstream({"kb"}), "unknown its shelf, team, is not open");
        QCOMPARE(shelves.call({"status", "ws"}, {"kb"}).exit, 0);
        shelves.write(std::string("renamed/") + demo::softmax, shelves.read(teamSoftmax));
        CHECK_TEXT(shelves.upstream({"kb", "renamed"}), "unchanged ");
        shelves.edit(teamSoftmax, "def team_softmax(", "def team_softmax(extra, ");
        CHECK_TEXT(shelves.upstream({"kb", "team"}), "changed ");
        shelves.edit(teamSoftmax, "def team_softmax(", "def another(");
        CHECK_TEXT(shelves.upstream({"kb", "team"}), "gone ");
    }

    void twoKnowledgeBasesAreNotConfused() {
        const TwoShelves shelves;
        shelves.copyDemo("fork");
        shelves.edit(std::string("fork/") + demo::softmax, "def row_softmax_kernel(", "def row_softmax_kernel(extra, ");
        QCOMPARE(shelves.call({"export", "kb:row_softmax_impl", "--to", "ws/a.py"}, {"fork", "kb"}).exit, 0);
        CHECK_TEXT(shelves.upstream({"fork", "kb"}), "unchanged ");
        CHECK_TEXT(shelves.upstream({"fork"}), "unknown its shelf, kb, is not open");
    }

    void aPlainFolderEarnsNoWorkspaceErrors() {
        const TwoShelves shelves;
        shelves.call({"route", "--topology", "row-reduction", "--op", "norm", "--to", "ws"}, {"kb"});
        shelves.call({"export", "rms_norm_impl", "--to", "ws/custom/norm/kernel.py"}, {"kb"});
        const Run plain = shelves.call({"status", "ws"}, {"team"});
        QCOMPARE(plain.exit, 0);
        CHECK_HAS(plain.out, "KB_SELECTION.json: not checked: no knowledge base is open");
        CHECK_TEXT(shelves.upstream({"team"}), "unknown no knowledge base is open");
        const Json json = shelves.call({"status", "ws", "--format", "json"}, {"team"}).json();
        QVERIFY(json.at("findings").empty());
        for (const Json& rule : json.at("rules")) {
            if (stringOf(rule, "rule").starts_with("selection-"))
                CHECK_TEXT(stringOf(rule, "result"), "skip");
        }
        CHECK_HAS(shelves.call({"status", "ws"}, {"team", "kb"}).out, "valid, complete, fresh");
        shelves.write("ws/custom/norm/KB_SELECTION.json", "{,");
        QCOMPARE(shelves.call({"status", "ws"}, {"team"}).exit, 1);
    }

    void anOriginLineThatNamesItsShelfIsRead() {
        const std::string stored =
            readBytes(KSHELF_SOURCE_DIR "/tests/fixtures/formats/export-v1-shelf.txt", "fixture").value();
        const Origin origin = readOrigin(stored).value_or(Origin());
        CHECK_TEXT((Strings{origin.shelf, origin.source, origin.fromShelf, origin.fromPath}),
                   "file | a:b.py | team | my ops/a:b.py");
        CHECK_HAS(stored, formatOrigin(origin) + '\n');
    }
};

QTEST_GUILESS_MAIN(ShelvesTest)
#include "shelves_test.moc"
