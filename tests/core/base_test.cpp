#include "core/base/atomic_write.h"
#include "core/base/diff.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/base/prose.h"
#include "tests/support/check.h"
#include "tests/support/shelf.h"

#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include <filesystem>

using namespace kshelf;
using namespace kshelf::test;

class BaseTest final : public QObject {
    Q_OBJECT

private slots:
    void decodesTextAsPeopleSaveIt() {
        const std::string text = "# 按行归约\nx = 1\n";
        const std::vector<std::pair<std::string, Encoding>> forms{{text, {}},
                                                                  {withLineEnds(text, "\r\n"), {}},
                                                                  {withLineEnds(text, "\r"), {}},
                                                                  {"\xEF\xBB\xBF" + text, {"UTF-8", true}},
                                                                  {encoded(text, "UTF-16"), {"UTF-16LE", true}},
                                                                  {encoded(text, "UTF-16BE"), {"UTF-16BE"}},
                                                                  {encoded(text, "GB18030"), {"GB18030"}}};
        for (const auto& [bytes, encoding] : forms) {
            const auto decoded = decode(bytes, "a.py");
            CHECK_OK(decoded);
            CHECK_TEXT(decoded->text, text);
            QCOMPARE(decoded->encoding, encoding);
        }
        CHECK_HAS(decode("caf\xE9 \xFF\xFF", "a.py").error().message(), "a.py: is not text");
    }

    void proseLosesItsMarksAndKeepsItsOperators() {
        CHECK_TEXT(proseHtml("**Not `a<b`** but ``x`y``, see [the page](p.md)"),
                   "<b>Not </b><b><code>a&lt;b</code></b> but <code>x`y</code>, see the page");
        CHECK_TEXT(plainProse("这是**重点**内容"), "这是重点内容");
        CHECK_TEXT(plainProse("cut in `a spa…"), "cut in a spa…");
        CHECK_TEXT(plainProse("cut in **a wor…"), "cut in a wor…");
        CHECK_TEXT(plainProse("`**kept**`"), "**kept**");
        for (const char* code : {"a**2 + b**2", "x ** 2 ** 3", "f(**a, **b)", "**/*.py and a/**", "__init__ a*b*c",
                                 "k[None](x)", "a lone ` mark"})
            CHECK_TEXT(plainProse(code), code);
    }

    void decodesShortFiles() {
        for (const std::string text :
             {"x\n", "# 和\n", "#一按\n", "a = 1 # 按行\n", "# 一二三四五六七八九十一二三四五六七八九十\n"}) {
            for (const char* encoding : {"UTF-16", "UTF-16LE", "UTF-16BE", "GB18030"})
                CHECK_TEXT(decode(encoded(text, encoding), "a.md").value_or(DecodedText{encoding}).text, text);
        }
    }

    void theCodingLineDecidesForPython() {
        const auto textOf = [](std::string_view bytes, const char* path = "a.py") {
            const auto decoded = decode(bytes, path);
            return decoded ? decoded->text : decoded.error().message();
        };
        CHECK_HAS(textOf("# coding: latin-1\n# 3 \xB5s\n"), "3 µs"); // valid GB18030 as well
        CHECK_HAS(textOf("#!/bin/python\r\n# -*- coding: cp1252 -*-\r\n# caf\xE9 \x80\r\n"), "café €");
        CHECK_HAS(textOf("# coding: latin_1\n# \xC2\xB5\n"), "Âµ"); // valid UTF-8 as well
        CHECK_HAS(textOf(encoded("# vim: set fileencoding=gbk :\n# 按行\n", "GB18030")), "按行");
        CHECK_HAS(textOf("# coding: klingon\n"), "a.py: cannot be read as klingon");
        CHECK_HAS(textOf("x = 1\n# coding: latin-1\n# µ\n"), "# µ");
        CHECK_HAS(textOf("\n\n# coding: latin-1\n# µ\n"), "# µ");
        CHECK_HAS(textOf("# coding: latin-1\n# µ\n", "a.md"), "# µ");
    }

    void refusesWhatIsNoOrdinaryFile() {
        const Shelf shelf;
        QCOMPARE(mkfifo(shelf.path("pipe").c_str(), 0600), 0);
        CHECK_TEXT(readBytes(shelf.path("pipe"), "pipe").error().message(), "pipe: is not a regular file");
        shelf.write("huge", "");
        std::filesystem::resize_file(shelf.path("huge"), std::uintmax_t(4) << 30U);
        CHECK_HAS(readBytes(shelf.path("huge"), "huge").error().message(), "huge: is larger than the limit");
        CHECK_TEXT(readBytes(shelf.path("gone"), "gone").error().message(), "gone: no such file");
    }

    void listsFilesWithoutFollowingALoop() {
        const Shelf shelf;
        for (const char* file : {"b.md", "a/c.py", ".git/HEAD", "a/__pycache__/c.pyc"})
            shelf.write(file, "");
        std::filesystem::create_directory_symlink(shelf.path(), shelf.path("a/loop"));
        CHECK_TEXT(filesBelow(shelf.path()).paths, "a/c.py | b.md");
    }

    void namesTheFoldersThatItCannotRead() {
        const Shelf shelf;
        shelf.write("a/b.md", "");
        shelf.write("gone/c.md", "");
        // Permissions would not stop a test that runs as root.
        const auto removing = [&](const std::string& path, bool) {
            if (path == "gone")
                std::filesystem::remove_all(shelf.path(path));
            return true;
        };
        const FileList list = filesBelow(shelf.path(), {.takes = removing});
        CHECK_TEXT(list.paths, "a/b.md");
        QCOMPARE(list.unreadable.size(), 1U);
        CHECK_HAS(list.unreadable[0].message(), "gone: cannot be read");
    }

    void creatingNeverReplaces() {
        const Shelf shelf;
        CHECK_OK(createFile(shelf.path("new/a.py"), "first"));
        const auto again = createFile(shelf.path("new/a.py"), "second");
        QVERIFY(!again);
        QCOMPARE(again.error().kind, Error::Kind::Refusal);
        CHECK_TEXT(shelf.read("new/a.py"), "first");
        CHECK_TEXT(filesBelow(shelf.path()).paths, "new/a.py");
    }

    void replacingKeepsPermissions() {
        const Shelf shelf;
        shelf.write("a.py", "first");
        std::filesystem::permissions(shelf.path("a.py"), std::filesystem::perms(0750));
        CHECK_OK(replaceFile(shelf.path("a.py"), "second"));
        CHECK_TEXT(shelf.read("a.py"), "second");
        QCOMPARE(std::filesystem::status(shelf.path("a.py")).permissions(), std::filesystem::perms(0750));
    }

    void joinsPathsWithoutTheDisk() {
        CHECK_TEXT(joinPath("patterns", "../examples/./a.py"), "examples/a.py");
        QVERIFY(leavesFolder(joinPath("patterns", "../../a.py")));
        QVERIFY(leavesFolder(joinPath("patterns", "/a.py")));
        QVERIFY(!leavesFolder(joinPath("patterns", "../..a.py")));
        QVERIFY(!pathBelow("/kb", "/kb-other/a.py"));
    }

    void makesControlCharactersVisible() {
        CHECK_TEXT(printable("a\x1b[2J\xC2\x9B\xE2\x80\xAE\xE2\x80\xAC核\n"), "a\\u001b[2J\\u009b\\u202e\\u202c核\n");
        const std::string sly = "\x7F\xC2\x9B";
        CHECK_LACKS(formatJson(Json(sly)), "\x7F");
        CHECK_TEXT(stringOf(*parseJson(formatJson(Json(sly)), "a")), sly);
    }

    void namesTheLineOfBadJson() {
        CHECK_HAS(parseJson("{\n  \"a\": 1,\n  oops\n}", "map.json").error().message(),
                  "map.json:3: is not valid JSON");
        CHECK_HAS(parseJson(std::string(100'000, '['), "map.json").error().message(), "nested deeper");
    }

    void diffsByLine() {
        CHECK_TEXT(unifiedDiff("a\nb\n", "a\nc\n", "old", "new"), "--- old\n+++ new\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n");
        CHECK_TEXT(unifiedDiff("a\n", "a\n", "old", "new"), "");
    }
};

QTEST_GUILESS_MAIN(BaseTest)
#include "base_test.moc"
