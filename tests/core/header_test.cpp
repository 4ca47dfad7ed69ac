#include "core/kb/header.h"
#include "tests/support/check.h"

using namespace kshelf;
using namespace kshelf::test;

class HeaderTest final : public QObject {
    Q_OBJECT

private slots:
    void readsTargetAndDate() {
        const std::vector<std::array<const char*, 3>> forms{
            {"on Ascend a5 NPU (2031-01-02) — a fixture.", "Ascend a5 NPU", "2031-01-02"},
            {"on Ascend a5 (950) NPU — 2031-01-02. A fixture.", "Ascend a5 (950) NPU", "2031-01-02"},
            {"on Ascend a5 (2031-01-02). A fixture.", "Ascend a5", "2031-01-02"},
            {"a5 (2031-01-02). A fixture.", "a5", "2031-01-02"},
            {"on Ascend950PR_9579, CANN 9.2.0, 2031-01-02", "Ascend950PR_9579, CANN 9.2.0", "2031-01-02"}};
        for (const auto& [rest, target, date] : forms) {
            const Record record =
                readHeader(std::string("# STATUS: VALIDATED ") + rest + "\nx = 1\n").record.value_or(Record());
            QCOMPARE(record.line, 1);
            CHECK_TEXT(record.target, target);
            CHECK_TEXT(record.date, date);
            QCOMPARE(record.namesSdk, record.target.ends_with("9.2.0"));
        }
        for (const char* rest :
             {"", "? No.", ": pending", " (withdrawn 2031-01-02)", " on a5. A fixture.", " on 2031-01-02.",
              " on no hardware (2031-01-02)", " on the CPU simulator (2031-01-02)", " on a5 (2031-02-30)",
              " on a5 (planned for 2031-01-02)", " never on a5 (2031-01-02)", " on a5 by 2031-01-02"})
            QVERIFY2(!readHeader(std::string("# STATUS: VALIDATED") + rest + "\n#   max_abs_diff = 0\n").record, rest);
    }

    void readsTheCommentsOfAscendC() {
        for (const char* text : {"// STATUS: VALIDATED a5 (2031-01-02)\n//   PASS.\n#include <a>\n// later\n",
                                 "/* STATUS: VALIDATED a5 (2031-01-02)\n *   PASS.\n */\nint a;\n",
                                 "/*\n# STATUS: VALIDATED a5 (2031-01-02)\n#   PASS. */\n#define A 1\n"})
            CHECK_TEXT(readHeader(text, "a.asc").record.value_or(Record()).text,
                       "STATUS: VALIDATED a5 (2031-01-02)\nPASS.");
    }

    void keepsEveryWordAndSetsNotesApart() {
        const Header header = readHeader(
            "# Copyright (c) a fixture\n# Terms.\n# ----------\n# Prose.\n"
            "# SAMPLE PROVENANCE -- one\n# two\n# three\n"
            "# STATUS: VALIDATED a5 (2031-01-02).\n#   FP32: within bounds\n"
            "# VALIDATED-CODE-SHA256: 00\n# The result comes late.\n"
            "# KEY FIX: wait first,\n# then store.\n#   RE-STAMP BASIS (a rename): text only\nimport a\n# FINDING: not header\n");
        Strings parts;
        for (const HeaderPart& part : header.parts)
            parts.push_back(std::to_string(static_cast<int>(part.kind)) + '@' + std::to_string(part.lines.first) +
                            part.label);
        CHECK_TEXT(parts, "0@1 | 1@4 | 2@5 | 3@8 | 4@10 | 1@11 | 5@12KEY FIX | 5@14RE-STAMP BASIS (a rename)");
        CHECK_TEXT(header.notes().front().text, "wait first,\nthen store.");
        CHECK_HAS(header.record.value_or(Record()).text, "FP32: within bounds\nThe result comes late.");
        QVERIFY(header.restampNote() != nullptr);
    }

    void onlyAClaimInTheFirstFortyLinesIsARecord() {
        const std::string filler = QString("#\n").repeated(39).toStdString();
        for (const std::string& text :
             Strings{filler + "# status: validated a5 2031-01-02\n", "# max_abs_diff = 0\n", "# All PASS.\n",
                     "# Verified on some NPU\n", "\"\"\"Title.\n\nSTATUS: VALIDATED a5 2031-01-02\n\"\"\"\n",
                     "import a\n# STATUS: VALIDATED a5 2031-01-02\n"})
            QVERIFY2(readHeader(text).record, text.c_str());
        for (const std::string& text : Strings{filler + "#\n# STATUS: VALIDATED a5 2031-01-02\n",
                                               "# STATUS: NOT VALIDATED\n", "max_abs_diff = 0\n", "# A study.\n",
                                               "# STATUS: FAILED\n#   max_abs_diff = 9\n", "# Done in one pass.\n"})
            QVERIFY2(!readHeader(text).record, text.c_str());
    }
};

QTEST_GUILESS_MAIN(HeaderTest)
#include "header_test.moc"
