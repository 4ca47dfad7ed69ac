#include "core/evidence/record_reading.h"

#include "core/base/phrase.h"
#include "core/evidence/sentence.h"
#include "core/kb/claims.h"

#include <QHash>
#include <QRegularExpression>

#include <algorithm>

namespace kshelf {
namespace {

using SentencePlace = Sentence::Place;

/// Where a record states no tolerance. It allows for bf16, whose step at 8 is 0.06.
constexpr double largestPassingError = 0.1;

std::string quoted(const QString& words) {
    constexpr std::size_t longest = 240;
    return shorten(words.simplified().toStdString(), longest);
}

std::vector<Sentence> sentencesOfStatus(const HeaderPart& part, std::vector<Doubt>& doubts) {
    const auto status = readStatusLine(part.text);
    if (!status) {
        const std::string words = quoted(QString::fromStdString(part.text).section('\n', 0, 0));
        doubts.push_back(
            {part.lines.first, words, phrase("\"{}\" is not the word VALIDATED, a target and an ISO date", words)});
        return {};
    }
    const QString rest = QString::fromStdString(status->rest);
    // Padded, since the length of a line tells whether it was wrapped.
    std::vector<Sentence> sentences =
        sentencesOf(rest.rightJustified(QString::fromStdString(part.text).size()), part.lines.first);
    if (!sentences.empty() && !rest.startsWith('\n'))
        sentences.front().place = SentencePlace::AfterStatus;
    return sentences;
}

std::vector<Sentence> sentencesOfPart(const HeaderPart& part) {
    const std::string text = part.label.empty() ? part.text : part.label + ": " + part.text;
    std::vector<Sentence> sentences = sentencesOf(QString::fromStdString(text), part.lines.first);
    if (isOneOf(part.label, {"KEY FIX", "FIX"}))
        sentences.front().place = SentencePlace::FixNote;
    for (Sentence& sentence : sentences) {
        if (part.isRestampNote())
            sentence.place = SentencePlace::RestampNote;
    }
    return sentences;
}

/// The names by which a record calls its kernels, in lower case.
class KernelNames final {
public:
    /// Records call `rmsnorm_k` "rmsnorm". A short form that two kernels share is neither's.
    explicit KernelNames(const Strings& names) : m_count(names.size()) {
        static const QRegularExpression suffix("_(?:k|kernel)$");
        for (const std::string& name : names) {
            const QString stem = QString::fromStdString(name).toLower().remove(suffix);
            m_kernels.insert(stem, m_kernels.contains(stem) ? std::string() : name);
        }
        for (const std::string& name : names)
            m_kernels.insert(QString::fromStdString(name).toLower(), name);
    }

    /// Empty if the word names none.
    std::string kernelCalled(const QString& word) const { return m_kernels.value(word.toLower()); }

    /// Whether a sentence is about all of them together: "all 3 kernels", "both are bit-exact".
    bool areAllMeantBy(const QString& sentence) const {
        static const QRegularExpression together(
            R"((?i)(?:^|[.:;,(—-])\s*(all|both|each|every)(?: of)?(?: the)?(?: (\d+|two|three|four|five|six))?)"
            R"((?: kernels?\b|(?: are| were)? (?:pass|match|agree|bit|within))|\b(?:for|on) (all|both|each|every)(?: (\d+|two|three|four|five|six))? kernels?\b|)"
            R"((?:所有|全部|各|每个)\s*(?:算子|内核|kernel))");
        static const QStringList numbers{"", "", "two", "three", "four", "five", "six"};
        const auto match = together.match(sentence);
        const QString count = (match.captured(1) + match.captured(3)).toLower() == "both"
                                  ? "two"
                                  : (match.captured(2) + match.captured(4)).toLower();
        return match.hasMatch() && (count.isEmpty() || count.toULong() == m_count ||
                                    numbers.indexOf(count) == static_cast<qsizetype>(m_count));
    }

private:
    std::size_t m_count;
    QHash<QString, std::string> m_kernels;
};

/// Kernels that are named together, as in "a, b and c".
struct NameList {
    Strings kernels;
    qsizetype start = 0;
    qsizetype end = 0;
};

std::vector<NameList> nameListsIn(const QString& text, const KernelNames& names) {
    static const QRegularExpression word(R"((?<![\w.-])[A-Za-z_]\w*+(?![.-]\w))");
    static const QRegularExpression joiner(R"(^[\s`]*(?:[,/+&、和与]|,?\s*and)[\s`]*$)");
    std::vector<NameList> lists;
    for (const QRegularExpressionMatch& match : word.globalMatch(text)) {
        const std::string kernel = names.kernelCalled(match.captured());
        if (kernel.empty())
            continue;
        if (lists.empty() ||
            !joiner.match(text.mid(lists.back().end, match.capturedStart() - lists.back().end)).hasMatch())
            lists.push_back({.start = match.capturedStart()});
        lists.back().kernels.push_back(kernel);
        lists.back().end = match.capturedEnd();
    }
    return lists;
}

/// A result belongs to the kernels that are its subject ("a and b: PASS") or follow its "for". Any other is a mention.
void creditKernels(const Sentence& sentence, const QString& present, const KernelNames& names, RecordReading& reading) {
    static const QRegularExpression beforeSubject(
        R"((?i)(?:^|[\n:;,|—，；：-]|\b(?:and|both|kernels?|gate \w))[\s`]*$)");
    static const QRegularExpression beforeObject(R"((?i)\b(?:for|validated|verified)(?: both| the| kernels?)*[\s`]*$)");
    const std::vector<NameList> lists = nameListsIn(present, names);
    for (std::size_t at = 0; at < lists.size(); ++at) {
        const qsizetype gap = at > 0 ? lists[at - 1].end : 0;
        const QString before = present.mid(gap, lists[at].start - gap);
        const bool isObject = beforeObject.match(before).hasMatch();
        const bool isSubject = beforeSubject.match(before).hasMatch();
        const qsizetype start = isSubject ? lists[at].start : gap;
        const qsizetype length = (at + 1 < lists.size() ? lists[at + 1].start : present.size()) - start;
        const Reported reported = isSubject || isObject ? reportedBy(present.mid(start, length)) : Reported::Nothing;
        for (const std::string& kernel : lists[at].kernels) {
            KernelMention& mention = reading.kernels[kernel];
            // Once there is a result, passing mentions would only bury it.
            if (reported == Reported::Nothing && mention.reported != Reported::Nothing)
                continue;
            if (reported != Reported::Nothing && mention.reported == Reported::Nothing)
                mention.words.clear();
            mention.reported = std::max(mention.reported, reported);
            appendOnce(mention.words,
                       quoted(reported == Reported::Nothing ? sentence.text : sentence.text.mid(start, length)));
        }
    }
    if (!lists.empty() || reportedBy(present) == Reported::Nothing || !names.areAllMeantBy(present))
        return;
    for (auto& [kernel, mention] : reading.kernels) {
        mention.reported = std::max(mention.reported, reportedBy(present));
        mention.words.push_back(quoted(sentence.text));
    }
}

QStringList ownWordsOf(const std::string& fileName, const Strings& kernelNames) {
    static const QRegularExpression suffix(R"(_(?:k|kernel|impl\.\w+)$|\.\w+$)");
    QStringList words;
    for (const std::string& name : kernelNames)
        words << QString::fromStdString(name) << QString::fromStdString(name).remove(suffix);
    return words << QString::fromStdString(fileName).remove(suffix);
}

} // namespace

RecordReading readRecord(const Header& header, const std::string& fileName, const Strings& kernelNames) {
    RecordReading reading;
    for (const std::string& name : kernelNames)
        reading.kernels[name];
    std::vector<Sentence> sentences;
    for (const HeaderPart* part : header.statements()) {
        std::ranges::move(part->kind == HeaderPart::Kind::Status ? sentencesOfStatus(*part, reading.doubts)
                                                                 : sentencesOfPart(*part),
                          std::back_inserter(sentences));
    }
    double tolerance = largestPassingError;
    for (const Sentence& sentence : sentences)
        tolerance = toleranceIn(sentence.text, tolerance);

    const KernelNames names(kernelNames);
    const QStringList ownWords = ownWordsOf(fileName, kernelNames);
    for (const Sentence& sentence : sentences) {
        const QString present = presentPartOf(sentence, ownWords);
        const std::string words = quoted(sentence.text);
        if (const std::string fault = faultOf(present, sentence.place, tolerance, ownWords); !fault.empty()) {
            reading.doubts.push_back({sentence.line, words, phrase("in \"{}\", {}", words, fault)});
            continue;
        }
        if (sentence.place == SentencePlace::RestampNote)
            continue;
        const Reported reported = reportedBy(present);
        reading.reported = std::max(reading.reported, reported);
        if (reported != Reported::Nothing)
            reading.results.push_back(words);
        creditKernels(sentence, present, names, reading);
    }
    std::ranges::stable_sort(reading.doubts, {}, &Doubt::line);
    return reading;
}

} // namespace kshelf
