#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/regex.h"
#include "tests/support/check.h"

#include <map>

using namespace kshelf;

namespace {

/// A folder may include itself and those of a lower level.
const std::map<std::string, int> levels{
    {"core/base", 0},    {"core/markdown", 1}, {"core/python", 1}, {"core/ascendc", 1}, {"core/kernel", 2},
    {"core/ir", 3},      {"core/anatomy", 4},  {"core/run", 5},    {"core/kb", 5},      {"core/evidence", 6},
    {"core/select", 7},  {"core/read", 8},     {"core/checks", 8}, {"core/deliver", 9}, {"core/review", 10},
    {"core/editor", 11}, {"app/lsp", 12},      {"app/cli", 13},    {"ui/widgets", 11},  {"ui/inspect", 12},
    {"ui/kernels", 13},  {"ui/pages", 13},     {"ui/route", 13},   {"ui/review", 13},   {"ui/workspace", 13},
    {"ui/shell", 14},    {"app/desktop", 15},  {"app/pytest", 11}};

/// A subfolder is part of its layer.
std::string layerOf(const std::string& path) {
    return path.substr(0, path.find('/', path.find('/') + 1));
}

bool mayInclude(const std::string& folder, const std::string& header) {
    static const Regex guiHeader("^Q(Widget|Gui|Application|Color|Painter|Image|Font|Web)");
    if (header.starts_with('Q'))
        return !guiHeader.finds(header) || folder.starts_with("ui/") || folder == "app/desktop";
    const auto other = levels.find(layerOf(header));
    return header != "regex" && (other == levels.end() || other->first == folder || other->second < levels.at(folder));
}

} // namespace

class LayersTest final : public QObject {
    Q_OBJECT

private slots:
    void theRuleCanFail() {
        QVERIFY(mayInclude("core/kb", "core/base/text.h"));
        QVERIFY(!mayInclude("core/base", "core/kb/snapshot.h"));
        QVERIFY(!mayInclude("core/python", "core/markdown/document.h"));
        QVERIFY(!mayInclude("app/cli", "QWidget"));
    }

    void foldersIncludeOnlyFromBelow() {
        const Regex include("(?m)^#include .([\\w/.-]+)");
        int checked = 0;
        for (const std::string top : {"core", "ui", "app"}) {
            for (const std::string& name : filesBelow(joinPath(KSHELF_SOURCE_DIR, top)).paths) {
                const std::string path = joinPath(top, name);
                for (const Strings& match : include.all(readBytes(joinPath(KSHELF_SOURCE_DIR, path), path).value())) {
                    QVERIFY2(levels.contains(layerOf(path)) && mayInclude(layerOf(path), match[1]),
                             (path + " includes " + match[1]).c_str());
                    ++checked;
                }
            }
        }
        QVERIFY(checked > 100);
    }
};

QTEST_GUILESS_MAIN(LayersTest)
#include "layers_test.moc"
