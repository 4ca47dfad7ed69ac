#include "core/kb/vocabulary.h"

#include "core/base/json.h"

#include <QHash>
#include <QRegularExpression>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <span>

namespace kshelf {
namespace {

enum class WordKind { Unknown, Run, Mechanism, Grammar, Plain, Prose, Own, Break };

struct Word {
    QString text;
    WordKind kind = WordKind::Unknown;
};

QStringList inflections(const QString& word, bool isVerb) {
    const QString stem = word.endsWith('e') ? word.chopped(1) : word;
    if (!isVerb)
        return {word, word + 's', word + "es"};
    if (word.endsWith('y'))
        return {word, word.chopped(1) + "ies", word.chopped(1) + "ied", word + "ing"};
    return {word, word + 's', stem + "es", stem + "ed", stem + "ing"};
}

const QHash<QString, WordKind>& vocabulary() {
    static const QHash<QString, WordKind> words = [] {
        const Json lists = builtInJson("vocabulary.json");
        QHash<QString, WordKind> made;
        const auto add = [&](const std::string& list, WordKind kind) {
            for (const Json& line : lists.at(list)) {
                for (const QString& word : QString::fromStdString(line.get<std::string>()).split(' ')) {
                    const bool inflects = list == "nouns" || list == "mechanism" || list == "verbs";
                    for (const QString& form : inflects ? inflections(word, list == "verbs") : QStringList{word})
                        made.insert(form, kind);
                }
            }
        };
        // A later list decides the kind of a word that two have.
        add("prose", WordKind::Prose);
        for (const char* list : {"adjectives", "nouns", "verbs"})
            add(list, WordKind::Plain);
        add("mechanism", WordKind::Mechanism);
        add("grammar", WordKind::Grammar);
        add("run", WordKind::Run);
        return made;
    }();
    return words;
}

/// Chinese has no spaces, so the longest known word is taken at each place.
void appendChinese(const QString& run, std::vector<Word>& words) {
    constexpr qsizetype longestWord = 4;
    for (qsizetype at = 0; at < run.size(); at += words.back().text.size()) {
        qsizetype length = std::min(longestWord, run.size() - at);
        while (length > 1 && !vocabulary().contains(run.mid(at, length)))
            --length;
        words.push_back({run.mid(at, length), vocabulary().value(run.mid(at, length))});
    }
}

WordKind kindOfWord(const QString& word) {
    static const QRegularExpression camelCase("^(?:[A-Z][a-z]{2,}){2,}[A-Z]?$");
    if (word.size() == 1)
        return WordKind::Grammar;
    return camelCase.match(word).hasMatch() ? WordKind::Mechanism : vocabulary().value(word.toLower());
}

/// A name with underscores is code, unless it spells a status, as `not_run` does.
WordKind kindOfName(const QString& name) {
    const QStringList parts = name.split('_', Qt::SkipEmptyParts);
    const bool isStatus = name == name.toUpper() ? parts.size() < 3 && speaksOfRun(parts.join(' '))
                                                 : !parts.empty() && speaksOfRun(parts.back());
    if (!isStatus)
        return WordKind::Mechanism;
    return std::ranges::any_of(parts, [](const QString& part) { return kindOfWord(part) == WordKind::Unknown; })
               ? WordKind::Unknown
               : WordKind::Plain;
}

std::vector<Word> wordsIn(const QString& text, const QStringList& ownWords) {
    enum Group { Operation = 1, Literal, Name, Latin, Chinese, Break, Sign };
    static const QRegularExpression token(
        R"(((?:pl|vf|tl|asc|[A-Z][a-z]+[A-Z]\w*)\.[A-Za-z_][\w.]*\w|\w++@\w[\w.]*+)|)"
        R"(([A-Za-z_][\w/-]*+(?::[\w/-]++)?(?:\.[A-Za-z_]\w*)+|[\w.]++(?:/[\w.-]++){2,}|\d[\d.]*+(?:e[-+]?\d+)?\w*+|[A-Za-z]++\d[A-Za-z\d]*+\b|[A-Za-z]{4,}+['’]s\b)|)"
        R"(([A-Za-z\d]*+_\w*+)|([A-Za-z]/[A-Z]\b|[A-Za-z]++(?:['’]t\b)?)(?:['’]s\b)?|([\x{4E00}-\x{9FFF}]+)|)"
        R"(([,;:.()|\n—–，；：。（）、⇒→]|--+|[-=]>|<-|!(?!=)|！)|([-+*/=@^%#&<\[\]{}"'`×≈≤±µμ“”‘’✓✔✅\x{FE0F}]|~(?!~))|\S)");
    std::vector<Word> words;
    for (const QRegularExpressionMatch& match : token.globalMatch(text)) {
        const int group = match.lastCapturedIndex();
        const QString word = match.captured(group);
        if (ownWords.contains(word, Qt::CaseInsensitive) || group == Literal)
            words.push_back({word, group == Literal ? WordKind::Plain : WordKind::Own});
        else if (group == Chinese)
            appendChinese(word, words);
        else if (group == Name || group == Latin)
            words.push_back({word.toLower(), group == Name ? kindOfName(word) : kindOfWord(word)});
        else if (group != Sign)
            words.push_back({word, group == Operation ? WordKind::Mechanism
                                   : group == Break   ? WordKind::Break
                                                      : WordKind::Unknown});
    }
    return words;
}

/// "no scan op", "not a licensed pattern": it says which mechanism is meant, and denies no result.
bool opensContrast(std::span<const Word> words) {
    constexpr std::size_t longest = 4;
    if (words.front().text != "no" && words.front().text != "not")
        return false;
    for (const Word& word : words.subspan(1, std::min(longest, words.size()) - 1)) {
        if (word.kind == WordKind::Mechanism)
            return true;
        if (word.kind != WordKind::Plain && word.kind != WordKind::Prose && word.kind != WordKind::Own &&
            word.text != "the" && word.text != "a" && word.text != "an")
            return false;
    }
    return false;
}

const QRegularExpression& runWords() {
    static const QRegularExpression words(
        R"((?i)(?<![\w./])[a-z]*?(?:validat|verifi|test|checked|record|accura|board|hardware|simulat|measur|status|stamp|)"
        R"(evidence|claim|confirm)[a-z]*+(?!\w|[./]\w)|\b(?:gates?|(?:re)?runs?|running|ran|(?:max)?diff|npus?|ci|passing)\b|)"
        R"(\bpassed\b(?! (?:in|to|as)\b)|bit-?exact|(?-i)\bPASS\b|\d{4}-\d\d-\d\d|验|测|运行|跑|精度|误差|记录|状态|板|硬件|用例)");
    return words;
}

/// These are as often said of the code: "stores the result".
const QRegularExpression& resultWords() {
    static const QRegularExpression words(
        R"((?i)(?<![\w./])[a-z]*?(?:result|golden|reference|precision|toleran|error|correct|match|exact|check|figure|)"
        R"(numbers|compar|execut|passed)[a-z]*+(?!\w|[./]\w)|\b(?:[ar]?tol|compile[sd]?)\b|(?<!used to |only to )verify|执行|结果|标杆|一致|正确|通过)");
    return words;
}

bool isSample(const Word& word) {
    static const QStringList names{"kernel", "kernels", "sample",  "file", "code", "it",   "output", "outputs",
                                   "values", "result",  "results", "算子", "内核", "输出", "样例",   "结果"};
    return word.kind == WordKind::Own || names.contains(word.text);
}

/// Whether a verdict could stand at this word of a remark: alone, first, or as what is said of the sample.
bool canBeVerdict(std::span<const Word> words, std::size_t at) {
    static const QStringList copulas{"is", "are", "was", "were", "has", "does", "do", "did"};
    static const QStringList turns{"but",     "so",     "then",     "give",    "gives",
                                   "produce", "return", "produces", "returns", "但"};
    const auto before = words.first(at);
    const bool followsMechanism = std::ranges::count(before, WordKind::Mechanism, &Word::kind) > 0;
    if (at == 0 || before.back().kind == WordKind::Break)
        return !followsMechanism || at + 1 == words.size() || words[at + 1].kind == WordKind::Break;
    const Word& previous = before.back();
    const std::size_t object = at + (at + 2 < words.size() && words[at + 1].text == "the" ? 2 : 1);
    if (object < words.size() && (words[object].text.startsWith("result") || words[object].text.startsWith("output")))
        return true;
    if (isSample(previous) || turns.contains(previous.text) || (previous.text == "this" && !followsMechanism))
        return true;
    const std::size_t verb = at - (previous.text == "not" && at > 1 ? 2 : 1);
    if (!copulas.contains(words[verb].text))
        return false;
    // "the tile is prefetched" and "is not needed" describe a mechanism, where "is wrong" judges it.
    const bool describes = words[at].text == "not" || words[at].text.endsWith("ed");
    return !followsMechanism || !describes || isSample(words[verb - 1]);
}

/// "Run it on a board" and "a case to test" are plans made of plain words.
bool isInfinitive(const Word& word, const Word* previous, const Word* next) {
    if (word.text != "run" && word.text != "test" && word.text != "check")
        return false;
    if (previous != nullptr && previous->kind != WordKind::Break)
        return previous->text == "to";
    return next != nullptr && (next->kind == WordKind::Grammar || next->text == "gate" || word.text == "run");
}

} // namespace

Wording wordingOf(const QString& text, const QStringList& ownWords) {
    const auto result = resultWords().match(text);
    const bool isOfResult = result.hasMatch() && !namesMechanism(text.left(result.capturedStart()), ownWords);
    return isOfResult || runWords().match(text).hasMatch() ? Wording::Result : Wording::Remark;
}

QString firstUnknownWord(const QString& text, Wording wording, const QStringList& ownWords) {
    const std::vector<Word> words = wordsIn(text, ownWords);
    const bool isTechnical =
        wording == Wording::Remark && std::ranges::count(words, WordKind::Mechanism, &Word::kind) > 0;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const Word& word = words[at];
        const Word* previous = at > 0 ? &words[at - 1] : nullptr;
        if (isInfinitive(word, previous, at + 1 < words.size() ? &words[at + 1] : nullptr) ||
            (word.kind == WordKind::Prose && wording == Wording::Result))
            return word.text;
        const bool isAuthor = wording == Wording::Remark && previous != nullptr && previous->text == "by";
        if (word.kind == WordKind::Unknown && !isAuthor && !opensContrast(std::span(words).subspan(at)) &&
            (!isTechnical || word.text == "?" || canBeVerdict(words, at)))
            return word.text;
    }
    return {};
}

bool speaksOfRun(const QString& text) {
    return runWords().match(text).hasMatch() || resultWords().match(text).hasMatch();
}

bool namesMechanism(const QString& text, const QStringList& ownWords) {
    return std::ranges::any_of(wordsIn(text, ownWords),
                               [](const Word& word) { return word.kind == WordKind::Mechanism; });
}

} // namespace kshelf
