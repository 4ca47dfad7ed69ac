#include "core/read/search_query.h"

#include "core/base/algorithms.h"
#include "core/base/regex.h"

#include <algorithm>

namespace kshelf {
namespace {

constexpr auto npos = std::string_view::npos;

bool isWordByte(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte == '_';
}

bool standsAlone(std::string_view text, std::size_t at, std::size_t size) {
    const std::size_t end = at + size + (text.substr(at + size).starts_with('s') ? 1 : 0);
    return (at == 0 || !isWordByte(text[at - 1]) || !isWordByte(text[at])) &&
           (end >= text.size() || !isWordByte(text[end]) || !isWordByte(text[at + size - 1]));
}

/// Edits, with a swap of neighbours as one, that turn `typed` into some beginning of `word`.
std::size_t editsToPrefix(std::string_view typed, std::string_view word) {
    std::vector<std::vector<std::size_t>> cost(typed.size() + 1, std::vector<std::size_t>(word.size() + 1));
    for (std::size_t i = 0; i <= typed.size(); ++i) {
        for (std::size_t j = 0; j <= word.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = std::min(
                {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (typed[i - 1] == word[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && typed[i - 1] == word[j - 2] && typed[i - 2] == word[j - 1])
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return *std::min_element(cost.back().begin(), cost.back().end());
}

bool isTypoIn(std::string_view typed, const std::string& title) {
    constexpr std::size_t longestWord = 40;
    const std::size_t allowed = typed.size() >= 9 ? 2 : typed.size() >= 5 ? 1 : 0;
    if (allowed == 0 || typed.size() > longestWord || characterCount(typed) != typed.size())
        return false;
    Strings words = wordsOf(title);
    words.push_back(title); // for a name such as `rms_norm_kernel`
    return anyOf(words, [&](std::string_view word) {
        return word.size() + allowed >= typed.size() && editsToPrefix(typed, word.substr(0, longestWord)) <= allowed;
    });
}

std::string withSpaces(std::string text) {
    std::replace_if(
        text.begin(), text.end(), [](char byte) { return byte == '-' || byte == '_'; }, ' ');
    return text;
}

/// A short English word must begin a word of the title, or most titles would hold it.
bool titleHolds(const std::string& title, const std::string& typed) {
    std::size_t at = title.find(typed);
    while (typed.size() < 4 && isWordByte(typed.front()) && at != npos && at > 0 && isWordByte(title[at - 1]))
        at = title.find(typed, at + 1);
    return at != npos;
}

enum class Presence { Absent, ByAlias, Typed };

Presence presenceOf(const SearchQuery::Word& word, std::string_view folded) {
    const auto* found =
        findIf(word, [&](const SearchQuery::Spelling& spelling) { return spelling.findIn(folded) != npos; });
    return found == nullptr ? Presence::Absent : found->alias ? Presence::ByAlias : Presence::Typed;
}

} // namespace

std::size_t SearchQuery::Spelling::findIn(std::string_view folded, std::size_t from) const {
    std::size_t at = folded.find(text, from);
    while (alias && at != npos && !standsAlone(folded, at, text.size()))
        at = folded.find(text, at + 1);
    return at;
}

SearchQuery::SearchQuery(std::string_view text, const std::vector<Corpus::Term>& terms) {
    constexpr std::size_t mostWords = 12;
    static const Regex word(R"re(["“]([^"“”]+)["”]?|([^\s"“”]+))re");
    Strings typed;
    for (const Strings& match : word.all(foldAscii(composed(text)))) {
        if (std::string part = squeeze(match[1] + match[2]); !part.empty() && typed.size() < mostWords)
            typed.push_back(std::move(part));
    }
    m_phrase = join(typed, " ");
    const bool isTerm = anyOf(terms, [&](const Corpus::Term& term) {
        return contains(term.english, m_phrase) || contains(term.chinese, m_phrase);
    });
    for (const std::string& part : isTerm ? Strings{m_phrase} : typed)
        addWord(part, terms);
}

void SearchQuery::addWord(const std::string& text, const std::vector<Corpus::Term>& terms) {
    Word word{{text}};
    // The same call, whatever the file names the module.
    if (text.starts_with("pl.") && text.size() > 3)
        word.push_back({text.substr(2) + '(', true});
    const bool chinese = characterCount(text) != text.size() && characterCount(text) >= 2;
    for (const Corpus::Term& term : terms) {
        // Chinese has no spaces, so a term may be part of what was typed, or the other way round.
        const auto overlaps = [&](const std::string& name) {
            return chinese && (contains(name, text) || (characterCount(name) >= 2 && contains(text, name)));
        };
        const bool asksChinese = contains(term.chinese, text) || anyOf(term.chinese, overlaps);
        for (const std::string& name : asksChinese ? term.english : Strings())
            word.push_back({name, true});
        for (const std::string& name : asksChinese || contains(term.english, text) ? term.chinese : Strings())
            word.push_back({name, true});
    }
    m_words.push_back(std::move(word));
}

Strings SearchQuery::spellingsIn(std::string_view text) const {
    const std::string folded = foldAscii(text);
    Strings found;
    for (const Word& word : m_words) {
        for (const Spelling& spelling : word) {
            if (spelling.findIn(folded) != npos)
                appendOnce(found, spelling.text);
        }
    }
    return found;
}

int SearchQuery::scoreTitle(std::string_view title) const {
    const std::string folded = foldAscii(title);
    const std::string spaced = withSpaces(folded);
    const std::string wanted = withSpaces(m_phrase);
    if (isEmpty() || spaced.starts_with(wanted))
        return isEmpty() ? 0 : spaced == wanted ? rank::exactTitle : rank::titleStart;
    int score = rank::inTitle;
    for (const Word& word : m_words) {
        if (titleHolds(spaced, withSpaces(word.front().text)))
            continue;
        if (anyOf(word, [&](const Spelling& spelling) { return spelling.alias && spelling.findIn(folded) != npos; }))
            score = std::min(score, rank::aliasInTitle);
        else if (isTypoIn(word.front().text, folded))
            score = std::min(score, rank::typoInTitle);
        else
            return 0;
    }
    return score;
}

int SearchQuery::scoreLine(std::string_view folded) const {
    constexpr int wholeWordBonus = 40;
    if (folded.find(m_phrase) != npos)
        return rank::phraseInLine + (Spelling{m_phrase, true}.findIn(folded) != npos ? wholeWordBonus : 0);
    Presence weakest = Presence::Typed;
    for (const Word& word : m_words)
        weakest = std::min(weakest, presenceOf(word, folded));
    return weakest == Presence::Typed ? rank::wordsInLine : weakest == Presence::ByAlias ? rank::aliasInLine : 0;
}

} // namespace kshelf
