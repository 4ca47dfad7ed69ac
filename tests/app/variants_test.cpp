#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/regex.h"
#include "tests/support/check.h"
#include "tests/support/process.h"
#include "tests/support/shelf.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include <filesystem>

using namespace kshelf;
using namespace kshelf::test;

namespace {

using Change = std::function<std::string(const std::string& path, const std::string& text)>;

/// Changes each row of the tables in the indexes, given its cells.
Change inIndexes(const std::function<void(Strings& cells, bool isHeading)>& change) {
    return [change](const std::string& path, const std::string& text) {
        if (!path.ends_with("-index.md") &&
            !isOneOf(fs::path(path).filename().string(), {"ROUTER.md", "validation-records.md", "terminology.md"}))
            return text;
        std::string result;
        bool inTable = false;
        for (const std::string_view line : splitLines(text)) {
            const bool isHeading = !std::exchange(inTable, line.starts_with('|'));
            const auto parts = split(line, '|');
            Strings cells = inTable ? Strings(parts.begin() + 1, parts.end() - 1) : Strings();
            if (inTable)
                change(cells, isHeading);
            result.append(inTable ? '|' + boost::join(cells, "|") + '|' : std::string(line)).append("\n");
        }
        return result;
    };
}

bool isRule(const Strings& cells) {
    return cells.front().starts_with("--");
}

const std::map<std::string, Change>& changes() {
    const auto everywhere = [](const auto& change) {
        return [change](const std::string&, const std::string& text) -> std::string { return change(text); };
    };
    static const std::map<std::string, Change> all{
        {"CRLF", everywhere([](const std::string& text) { return withLineEnds(text, "\r\n"); })},
        {"lone CR", everywhere([](const std::string& text) { return withLineEnds(text, "\r"); })},
        {"byte-order mark", everywhere([](const std::string& text) { return "\xEF\xBB\xBF" + text; })},
        {"UTF-16", everywhere([](const std::string& text) { return encoded(withLineEnds(text, "\r\n"), "UTF-16"); })},
        {"GB18030", everywhere([](const std::string& text) { return encoded(text, "GB18030"); })},
        {"no final newline", everywhere([](const std::string& text) { return std::string(trimEnd(text)); })},
        // A sample's stamp covers its indentation, so the sample with tabs is one outside the index.
        {"tabs",
         [](const std::string& path, const std::string& text) {
             return path.ends_with(".py") && path != "loose.py"
                        ? text
                        : Regex(path == "loose.py" ? " {4}" : "(?m)(?<=[|]) | (?=[|=])|^ +(?=\")").replaced(text, "\t");
         }},
        {"front matter",
         [](const std::string& path, const std::string& text) {
             return path.ends_with(".md") ? "---\ntitle: a | b\n---\n" + text : text;
         }},
        {"reordered columns", inIndexes([](Strings& cells, bool) { std::reverse(cells.begin(), cells.end()); })},
        {"restyled columns", inIndexes([](Strings& cells, bool isHeading) {
             const bool rule = isRule(cells);
             for (std::string& cell : cells)
                 cell = rule ? " :---: " : isHeading ? " **" + shown(trim(cell)).toUpper().toStdString() + "** " : cell;
         })},
        {"escaped pipes", inIndexes([](Strings& cells, bool isHeading) {
             cells.emplace_back(isRule(cells) ? "---" : isHeading ? "Owner" : R"(a \| `b \| c`)");
         })},
        {"empty rows", inIndexes([](Strings& cells, bool isHeading) {
             cells.back() += isHeading ? "" : "|\n" + std::string(cells.size(), '|');
         })},
    };
    return all;
}

/// A knowledge base, a sample outside it, a workspace and a platform file.
class Project final : public Shelf {
public:
    explicit Project(const std::string& kb = "kb") {
        copyDemo(kb);
        write("loose.py", read(joinPath(kb, demo::softmax)));
        write("chip.ini", "; 芯片\n[AICoreSpec]\nub_size = 200000\n");
        write("ws/custom/norm/small/KB_SELECTION.json",
              readBytes(KSHELF_SOURCE_DIR "/tests/fixtures/formats/selection-v1.json", {}).value());
    }

    /// What the commands say, but for lines, the encoding's warning, and hashes that are of raw bytes by design.
    QString results(const std::string& kb = "kb", const Strings& variables = {}) const {
        Strings lines;
        const auto json = [&](Strings call) {
            call.insert(call.end(), {"--kb", kb, "--format", "json"});
            return kshelfIn(path(), call, variables).json();
        };
        const auto add = [&](const Json& list, const Strings& keys) {
            lines.push_back(list.empty() ? "<none>" : "");
            for (const Json& item : list) {
                for (const std::string& key :
                     isOneOf(stringOf(item, "rule"), {"encoding", "selection-stale"}) ? Strings() : keys)
                    lines.back() += squeeze(formatJson(memberOf(item, key)));
            }
        };
        add(json({"list"}).at("samples"), {"path", "technique", "dtypes", "state", "hash", "kernels", "topologies"});
        add(json({"check"}).at("rules"), {"rule", "result"});
        add(json({"search", "尾块"}).at("results"), {"path", "kind"});
        add(json({"search", "choose"}).at("results"), {"path", "kind"});
        add(json({"show", "rms_norm_impl"}).at("patterns"), {"path", "validation", "records"});
        add(json({"show", "./loose.py", "--platform", "chip.ini"}).at("kernels"), {"name", "memory", "flows"});
        add(json({"route", "--topology", "quantized-matmul"}).at("candidate_patterns"), {"path", "validation"});
        add(json({"status", "ws"}).at("rules"), {"rule", "result"});
        return shown(Regex("line.: [0-9]+").replaced(boost::join(lines, "\n"), ""));
    }
};

const QString& cleanResults() {
    static const QString results = Project().results();
    return results;
}

} // namespace

class VariantsTest final : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { CHECK_LACKS(cleanResults(), "<none>"); }

    void aVariantGivesTheCleanResult_data() {
        QTest::addColumn<QString>("name");
        for (const auto& change : changes())
            QTest::newRow(change.first.c_str()) << shown(change.first);
    }

    void aVariantGivesTheCleanResult() {
        QFETCH(QString, name);
        const Project project;
        int changed = 0;
        for (const std::string& path : filesBelow(project.path()).paths) {
            const std::string text = changes().at(name.toStdString())(path, project.read(path));
            changed += text != project.read(path) ? 1 : 0;
            project.write(path, text);
        }
        QVERIFY(changed >= 5);
        QCOMPARE(project.results().split('\n'), cleanResults().split('\n'));
    }

    void anyPathAndLocaleGiveTheCleanResult() {
        const std::string folder = "my 知识 库";
        const Project project(folder);
        std::filesystem::create_directory_symlink(project.path(folder), project.path("link"));
        CHECK_TEXT(project.results(folder, {"LC_ALL=C"}), cleanResults());
        CHECK_TEXT(project.results("link"), cleanResults());
    }

    void aReadOnlyKnowledgeBaseGivesTheCleanResult() {
        const Project project;
        const Strings check{KSHELF_PROGRAM, "check", "--kb", "kb"};
        const Run writable = obeyingPermissions(check, project.path());
        run("chmod", {"-R", "a-w", "kb"}, project.path());
        const Run readOnly = obeyingPermissions(check, project.path());
        run("chmod", {"-R", "u+w", "kb"}, project.path());
        QCOMPARE(readOnly.exit, 0);
        CHECK_TEXT(readOnly.out + readOnly.err, writable.out + writable.err);
    }

    void aStrayBlankLineIsNamed() {
        const Project project;
        project.edit(joinPath("kb", demo::index), "\n| row softmax", "\n\n| row softmax");
        CHECK_HAS(kshelfIn(project.path(), {"list", "--kb", "kb"}).err, "a blank line");
    }
};

QTEST_GUILESS_MAIN(VariantsTest)
#include "variants_test.moc"
