#include "core/base/encoding.h"
#include "core/kb/stamp.h"
#include "tests/support/check.h"
#include "tests/support/process.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <random>

using namespace kshelf;
using namespace kshelf::test;

namespace {

std::string utf8(char32_t character) {
    return QString::fromUcs4(&character, 1).toStdString();
}

Strings stampsByPython(const Strings& texts) {
    std::string input;
    for (const std::string& text : texts)
        input += QByteArray::fromStdString(text).toHex().toStdString() + '\n';
    const Run oracle = run(KSHELF_PYTHON, {KSHELF_SOURCE_DIR "/tests/support/stamp_oracle.py"}, {}, {}, input);
    const auto lines = splitLines(oracle.out);
    return {lines.begin(), lines.end()};
}

} // namespace

class StampTest final : public QObject {
    Q_OBJECT

private slots:
    void equalsPythonOnRandomTexts() {
        Strings pieces{"x = 1", "#", "# note", "\"\"\"", "\r\n", "\n", "\n", " ", "    ", "核", "😀", "\\"};
        for (const char32_t character :
             U"\t\r\v\f\x1c\x1d\x1e\x1f\x85\u00a0\u1680\u180e\u2003\u200b\u2028\u2029\u202f\u205f\u3000")
            pieces.push_back(utf8(character));
        std::mt19937 random(20261225);
        Strings texts(3000, "\n");
        for (std::string& text : texts) {
            for (auto length = random() % 24; length > 0; --length)
                text += pieces[random() % pieces.size()];
        }
        const Strings expected = stampsByPython(texts);
        QCOMPARE(expected.size(), texts.size());
        for (std::size_t i = 0; i < texts.size(); ++i) {
            QVERIFY2(codeHash(texts[i]) == expected[i], QByteArray::fromStdString(texts[i]).toHex(' '));
            // A file reaches the stamp with its line ends already changed.
            if (const auto decoded = decode(texts[i], "text"); !boost::contains(texts[i], std::string(1, '\0')))
                CHECK_TEXT(codeHash(decoded.value().text), expected[i]);
        }
    }

    void equalsPythonOnEveryCharacterThatCouldBeSpace() {
        Strings texts;
        for (char32_t character = 0; character <= 0x3100; ++character)
            texts.push_back(boost::join(Strings{"a", "b", "\n", "#c\nd"}, utf8(character)));
        const Strings expected = stampsByPython(texts);
        QCOMPARE(expected.size(), texts.size());
        for (std::size_t i = 0; i < texts.size(); ++i)
            QVERIFY2(codeHash(texts[i]) == expected[i], qPrintable(QString::number(i, 16)));
    }

    void theFirstWellFormedStampLineCounts() {
        const std::string first(64, 'a');
        const std::string label = "# VALIDATED-CODE-SHA256: ";
        CHECK_TEXT(recordedHash("x = 1\n" + label + first + "  \n" + label + std::string(64, 'b')), first);
        CHECK_TEXT(recordedHash(label + std::string(64, 'A') + '\n'), "");
        CHECK_TEXT(recordedHash(label + std::string(63, 'a') + '\n'), "");
        CHECK_TEXT(recordedHash("x = 1  " + label + first + '\n'), "");
    }
};

QTEST_GUILESS_MAIN(StampTest)
#include "stamp_test.moc"
