#include "core/evidence/sentence.h"

#include "core/base/phrase.h"
#include "core/kb/vocabulary.h"

#include <QRegularExpression>

#include <algorithm>
#include <limits>

namespace kshelf {
namespace {

using SentencePlace = Sentence::Place;

/// A space in `text` also matches a line break.
QRegularExpression pattern(QString text) {
    return QRegularExpression(text.replace(' ', R"(\s)"), QRegularExpression::CaseInsensitiveOption |
                                                              QRegularExpression::DotMatchesEverythingOption);
}

const QString number = R"((\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?!\w|\.\d))";
const QString errorName =
    R"((?:(?<![a-z])(?:(?:max(?:imum)?|mean|abs(?:olute)?|rel(?:ative)?)[\s_.-]*)*(?:diff(?:erence)?|err(?:or)?)(?![a-z])|误差))";

/// "maxdiff = 3e-6", "2e-9 maximum absolute error", "误差为 0".
const QRegularExpression& errorFigure() {
    static const auto figure = pattern(errorName + R"((?:[\s=:~≈<≤：为]|\b(?:of|is|was|below|under)\b|小于|低于)*+)" +
                                       number + R"(|(?<![\w.-]))" + number + R"(\s+(?=max|abs|rel))" + errorName);
    return figure;
}

/// The figure that continues a list of errors: the 3.2 of "maxdiff 1e-6 on fp32, 3.2 on tails".
const QRegularExpression& nextErrorFigure() {
    static const auto figure =
        pattern(R"(\G(?:\s*\([^()]*\)|\s+(?:on|for|at|in)(?:\s+\w+){1,3})?\s*(?:,|->|→|/|\band\b)\s*(?=\d+[.e]))" +
                number + R"((?!\s*(?:[uµμm]?s\b|[GT]B|TFLOPS|%)))");
    return figure;
}

/// "0 failed", "no mismatches", "cosine similarity 0.9999": passes whose words alone would not be understood.
const QRegularExpression& cleanCount() {
    static const auto count = pattern(
        R"((?<![\w./])(?:0|no|zero|without)\s+(?:fail(?:ed|ures?)|mismatch(?:es)?|errors?|skipped)\b|\bmismatch(?:es)?\s*[=:]?\s*0(?![\d.]\d|\d)|)"
        R"(\bcos(?:ine)?[ _]?sim(?:ilarity)?[\s=:>]*(?:0\.999\d*|1\.0+)\b|[无零]误差)");
    return count;
}

void blank(QString& text, qsizetype start, qsizetype end) {
    text.replace(start, end - start, QString(end - start, ' '));
}

void blankAll(QString& text, const QRegularExpression& form) {
    for (const QRegularExpressionMatch& match : form.globalMatch(QString(text)))
        blank(text, match.capturedStart(), match.capturedEnd());
}

/// Words that come back from the past to the present.
const QString turn =
    R"(\b(?:now|still|after|but|again|yet|remains?|today|this one)\b|,\s*not\b|现在|仍|修复后|但|依然|也)";

void blankHistory(QString& text) {
    static const auto beforeFix = pattern(
        R"(\b(?:before|without|prior to) (?:the|this|that) (?:\w+ )?fix\b|\bbefore fixing\b|(?<!\w )\bpre-fix\b|修复前|)"
        R"(^(?:[A-Z ]+: )?\W*(?:an?|the) (?:earlier|previous|first|initial|original) (?:version|revision|draft)\b)");
    static const auto fixed =
        pattern(R"([;,(—，；]\s*(?:fixed (?:by|with)\b|after (?:the|this|that) (?:\w+ )?fix\b|已修复|修复后))");
    static const auto stretch = pattern("(?:(?!" + turn + R"(|\band\b|\bwhich\b)[^;；])++|\w+)");
    if (const auto match = fixed.match(text); match.hasMatch())
        blank(text, 0, match.capturedEnd());
    if (!beforeFix.match(text).hasMatch())
        return;
    for (const QRegularExpressionMatch& match : stretch.globalMatch(QString(text))) {
        if (beforeFix.match(match.captured()).hasMatch())
            blank(text, match.capturedStart(), match.capturedEnd());
    }
}

/// "the host splits the pairs (`strided_load` did not, maxdiff 8)": an aside on another mechanism that was tried.
void blankAlternatives(QString& text, const QStringList& ownWords) {
    static const auto aside = pattern(R"(\(`?([a-z]+[_.][\w.]+)[^()]*\bdid[^()]*\))");
    const auto match = aside.match(text);
    if (match.hasMatch() && namesMechanism(match.captured(1), ownWords) &&
        !speaksOfRun(text.left(match.capturedStart())))
        blank(text, match.capturedStart(), match.capturedEnd());
}

/// A count of passes that is not all of them: "0 passed", "11/12 cases", "98% match".
QString shortCountIn(const QString& text) {
    static const auto fraction = pattern(R"((?<![\w./])(\d+)\s*(?:/|of|out of)\s*(\d+)(?![\w/]|\.\d))");
    static const auto part = pattern(
        R"((?<![\w.=])(?<!= )(?:(?:0|zero)\s+|(?!100\b)[\d.]+\s*%\s*)(?:of\s+)?(?:(?:the|tests?|cases?|runs?|checks?|shapes?|kernels?|elements?|values?)\s+)*)"
        R"((?:pass|match|agree|correct|ran\b|run|test|case|check|通过|一致)\w*|\b(?:passed|tests|runs)\s*[=:]\s*0\b)");
    for (const QRegularExpressionMatch& match : fraction.globalMatch(text)) {
        if (match.captured(1) != match.captured(2) || match.captured(1).toInt() == 0)
            return match.captured();
    }
    return part.match(text).captured();
}

} // namespace

std::vector<Sentence> sentencesOf(const QString& text, int line) {
    constexpr qsizetype wrappedLength = 60;
    static const QRegularExpression end(R"((?:(?<!\bvs|\be\.g|\bi\.e)[.!?](?=\s|$)|[。！？])\s*|\n|$)");
    std::vector<Sentence> sentences;
    qsizetype start = 0;
    for (const QRegularExpressionMatch& match : end.globalMatch(text)) {
        const QString words = text.mid(start, match.capturedEnd() - start);
        if (match.captured() == "\n" && match.capturedEnd() < text.size()) {
            const qsizetype length = match.capturedStart() - text.lastIndexOf('\n', match.capturedStart() - 1);
            const QChar next = text[match.capturedEnd()];
            if (words.endsWith(":\n") || words.endsWith(",\n") || next == '(' ||
                (length > wrappedLength && (next.isLower() || words.count('(') > words.count(')'))))
                continue;
        }
        if (!words.trimmed().isEmpty())
            sentences.push_back({words.trimmed(), line});
        line += static_cast<int>(words.count('\n'));
        start = match.capturedEnd();
    }
    return sentences;
}

QString presentPartOf(const Sentence& sentence, const QStringList& ownWords) {
    static const auto present = pattern(turn + R"(|(?-i:\bFAIL))");
    static const auto control = pattern(R"(^DIAG(?:nostics?)?\b.*?,\s+proving\b)");
    static const auto standardWords = pattern(
        R"(^NOT A DELIVERY SHAPE\b|^re-?run (?:it )?on (?:your |the )?(?:own )?target before (?:relying|use|using)\b)");
    static const auto withoutNewRun = pattern(
        R"(\bRE-STAMP\b|\b(?:not|no|without)\s+(?:been\s+|a\s+)?(?:re-?(?:run|measured|validated|tested)|new run)\b|)"
        R"(\bno (?:executable|functional|code) (?:difference|change)\b|\bjust re-validated\b|未重新(?:运行|测试|验证))");
    QString text = sentence.text;
    if (sentence.place == SentencePlace::FixNote && namesMechanism(text, ownWords)) {
        const auto match = present.match(text);
        blank(text, 0, match.hasMatch() ? match.capturedStart() : text.size());
    }
    if (sentence.place == SentencePlace::RestampNote)
        blankAll(text, withoutNewRun);
    blankAll(text, standardWords);
    blankAll(text, control);
    blankHistory(text);
    blankAlternatives(text, ownWords);
    return text;
}

double toleranceIn(const QString& text, double fallback) {
    static const auto tolerance = pattern(R"((?:\b(?:a?tol|tolerance)\b|容差)(?:[\s=:：为]|\b(?:of|is)\b)*+)" + number);
    for (const QRegularExpressionMatch& match : tolerance.globalMatch(text))
        fallback = std::min(fallback, match.captured(1).toDouble());
    return fallback;
}

std::string faultOf(const QString& present, SentencePlace place, double tolerance, const QStringList& ownWords) {
    // Words that are plain only in these places.
    static const auto plainHere = pattern(
        R"(\bnow\b|现在|\bonly(?= on\b)|\bre-(?=validated|verified|tested)|\bcpu(?= (?:\w+ )?(?:reference|golden)))");
    constexpr double unstated = std::numeric_limits<double>::max();
    const double own = toleranceIn(present, unstated);
    const double limit = own == unstated ? tolerance : own;
    for (const QRegularExpressionMatch& first : errorFigure().globalMatch(present)) {
        for (auto match = first; match.hasMatch(); match = nextErrorFigure().match(present, match.capturedEnd())) {
            const QString figure = match.captured(match.lastCapturedIndex());
            if (figure.toDouble() > limit)
                return phrase("an error of {} is above {}", figure.toStdString(), limit);
        }
    }
    const bool isResult = place == SentencePlace::AfterStatus || wordingOf(present, ownWords) == Wording::Result ||
                          errorFigure().match(present).hasMatch();
    QString rest = present;
    blankAll(rest, errorFigure());
    blankAll(rest, cleanCount());
    blankAll(rest, plainHere);
    const bool tellsOfStamp =
        place == SentencePlace::RestampNote && (present.contains("BASIS") || present.contains("stamp"));
    const Wording wording = !isResult ? Wording::Remark : tellsOfStamp ? Wording::Prose : Wording::Result;
    QString word = firstUnknownWord(rest, wording, ownWords);
    if (word.isEmpty() && (isResult || reportedBy(present) == Reported::Accuracy))
        word = shortCountIn(rest);
    return word.isEmpty() ? std::string()
                          : phrase("\"{}\" is not a word of a passing result or of a plain remark", word.toStdString());
}

Reported reportedBy(const QString& present) {
    static const auto accuracy = pattern(
        R"(\bbit-?\s?(?:exact|identical)|\ballclose\b|\b(?:matche[sd]|agree[sd]?|(?:outputs?|results?|all|both|kernels) match)\b)"
        // A tile that "matches the row width" is no result: the word ends its clause, or names what was compared with.
        R"((?=\s*(?:$|[^\w\s]|(?:to|at|on|for|in)\s)|[^;]*?(?:torch|numpy|golden|\bref|expected|\bcpu|baseline|within|exact|\bbit))|)"
        R"(\bwithin (?:the )?(?:a?tol|tolerance)|\b(?:verified|validated|checked) (?:against|vs)\b|(?-i:\bPASS(?:ED)?\b)|)"
        R"(\bpassed\b(?!\s+(?:in\b(?!\s+\d)|to\b|as\b|by\b|through\b))|)"
        R"((?:^\s*|:\s*|\b(?:gate \w|gates|tests?|cases?|checks?|kernels?|shapes|all|both|\w+_k(?:ernel)?)\s+)pass(?:es)?\b|)"
        R"((?:通过|一致)(?![\x{4E00}-\x{9FFF}]))");
    static const auto run = pattern(
        R"(\d\s*(?:[uµμm]s|[GT]B/s|TFLOPS|cycles)\b|\butil\w*\s+\d|%\s+\w+\s+util|(?<!\bthe |\ba )\b(?:validated|verified)\b|已验证)");
    if (errorFigure().match(present).hasMatch() || cleanCount().match(present).hasMatch() ||
        accuracy.match(present).hasMatch())
        return Reported::Accuracy;
    return run.match(present).hasMatch() ? Reported::Run : Reported::Nothing;
}

} // namespace kshelf
