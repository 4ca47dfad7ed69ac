#include "core/read/search_query.h"

#include "core/base/regex.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace kshelf {
namespace {

constexpr auto npos = std::string_view::npos;

constexpr std::size_t longestWord = 40;
constexpr int wholeWordBonus = 40;

bool standsAlone(std::string_view text, std::size_t at, std::size_t size) {
    const std::size_t end = at + size + (text.substr(at + size).starts_with('s') ? 1 : 0);
    return (at == 0 || !isWordByte(text[at - 1]) || !isWordByte(text[at])) &&
           (end >= text.size() || !isWordByte(text[end]) || !isWordByte(text[at + size - 1]));
}

/// Edits, with a swap of neighbours as one, that turn `typed` into some beginning of `word`.
std::size_t editsToPrefix(std::string_view typed, std::string_view word) {
    using Row = std::array<std::size_t, longestWord + 1>;
    std::array<Row, 3> rows{};
    for (std::size_t i = 0; i <= typed.size(); ++i) {
        Row& cost = rows[i % 3];
        const Row& above = rows[(i + 2) % 3];
        for (std::size_t j = 0; j <= word.size(); ++j) {
            cost[j] =
                i == 0 || j == 0
                    ? i + j
                    : std::min({above[j] + 1, cost[j - 1] + 1, above[j - 1] + (typed[i - 1] == word[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && typed[i - 1] == word[j - 2] && typed[i - 2] == word[j - 1])
                cost[j] = std::min(cost[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    const Row& last = rows[typed.size() % 3];
    return *std::min_element(last.begin(), last.begin() + word.size() + 1);
}

std::size_t typosAllowedIn(std::string_view typed) {
    return typed.size() < 5 || typed.size() > longestWord || characterCount(typed) != typed.size() ? 0
           : typed.size() < 9                                                                      ? 1
                                                                                                   : 2;
}

std::size_t lettersLacking(const SearchQuery::Spelling& typed, std::uint64_t letters) {
    return std::popcount(typed.letters & ~letters);
}

/// In any word of the title, or in the whole of it, for a name such as `rms_norm_kernel`.
bool isTypoIn(const SearchQuery::Spelling& typed, std::string_view title) {
    const std::size_t allowed = typosAllowedIn(typed.text);
    const auto fits = [&](std::string_view word) {
        word = word.substr(0, std::min(typed.text.size() + allowed, longestWord));
        return word.size() + allowed >= typed.text.size() && lettersLacking(typed, lettersOf(word)) <= allowed &&
               editsToPrefix(typed.text, word) <= allowed;
    };
    for (std::size_t start = 0, at = 0; allowed > 0 && at <= title.size(); ++at) {
        if (at < title.size() && isWordByte(title[at]) && title[at] != '_')
            continue;
        if (fits(title.substr(start, at - start)))
            return true;
        start = at + 1;
    }
    return allowed > 0 && fits(title);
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
    const auto found = std::ranges::find_if(
        word, [&](const SearchQuery::Spelling& spelling) { return spelling.findIn(folded) != npos; });
    return found == word.end() ? Presence::Absent : found->alias ? Presence::ByAlias : Presence::Typed;
}

} // namespace

std::size_t rarestByteOf(std::string_view text) {
    constexpr std::string_view commonestFirst = " etaoinsrl\xE4\xE5\xE6\xE7\xE8\xE9hdcp_um.f,(g)wybv";
    const auto rarer = [&](char a, char b) { return commonestFirst.find(a) < commonestFirst.find(b); };
    return text.empty() ? 0 : std::max_element(text.begin(), text.end(), rarer) - text.begin();
}

std::size_t SearchQuery::Spelling::findIn(std::string_view folded, std::size_t from) const {
    for (auto at = folded.find(text[rarest], from + rarest); at != npos; at = folded.find(text[rarest], at + 1)) {
        const std::size_t start = at - rarest;
        if (folded[start] == text[0] && folded.substr(start).starts_with(text) &&
            (!alias || standsAlone(folded, start, text.size())))
            return start;
    }
    return npos;
}

SearchQuery::SearchQuery(std::string_view text, const std::vector<Term>& terms) {
    constexpr std::size_t mostWords = 12;
    static const Regex word(R"re(["“]([^"“”]+)["”]?|([^\s"“”]+))re");
    Strings typed;
    for (const Strings& match : word.all(foldAscii(composed(text)))) {
        if (std::string part = squeeze(match[1] + match[2]); !part.empty() && typed.size() < mostWords)
            typed.push_back(std::move(part));
    }
    m_phrase = {boost::join(typed, " "), true};
    m_spacedPhrase = withSpaces(m_phrase.text);
    const bool isTerm = std::ranges::any_of(terms, [&](const Term& term) {
        return contains(term.english, m_phrase.text) || contains(term.chinese, m_phrase.text);
    });
    for (const std::string& part : isTerm ? Strings{m_phrase.text} : typed)
        addWord(part, terms);
}

void SearchQuery::addWord(const std::string& text, const std::vector<Term>& terms) {
    Word word{{text}};
    // The same call, whatever the file names the module.
    if (text.starts_with("pl.") && text.size() > 3)
        word.push_back({text.substr(2) + '(', true});
    const bool chinese = characterCount(text) != text.size() && characterCount(text) >= 2;
    for (const Term& term : terms) {
        // Chinese has no spaces, so a term may be part of what was typed, or the other way round.
        const auto overlaps = [&](const std::string& name) {
            return chinese &&
                   (boost::contains(name, text) || (characterCount(name) >= 2 && boost::contains(text, name)));
        };
        const bool asksChinese = contains(term.chinese, text) || std::ranges::any_of(term.chinese, overlaps);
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

bool SearchQuery::mayFit(std::uint64_t letters, int floor) const {
    return std::ranges::all_of(m_words, [&](const Word& word) {
        return std::ranges::any_of(word, [&](const Spelling& spelling) {
            const std::size_t lacking = lettersLacking(spelling, letters);
            return lacking == 0 || (lacking <= 2 && !spelling.alias && floor <= rank::typoInTitle &&
                                    lacking <= typosAllowedIn(spelling.text));
        });
    });
}

int SearchQuery::bestLineScore(const WordSieve& sieve) const {
    return rank::phraseInLine + (sieve.mayHoldWhole(m_phrase.text) ? wholeWordBonus : 0);
}

int SearchQuery::scoreTitle(std::string_view title) const {
    const std::string folded = foldAscii(title);
    const std::string spaced = withSpaces(folded);
    const std::string& wanted = m_spacedPhrase;
    if (isEmpty() || spaced.starts_with(wanted))
        return isEmpty() ? 0 : spaced == wanted ? rank::exactTitle : rank::titleStart;
    int score = rank::inTitle;
    for (const Word& word : m_words) {
        if (titleHolds(spaced, withSpaces(word.front().text)))
            continue;
        if (std::ranges::any_of(
                word, [&](const Spelling& spelling) { return spelling.alias && spelling.findIn(folded) != npos; }))
            score = std::min(score, rank::aliasInTitle);
        else if (isTypoIn(word.front(), folded))
            score = std::min(score, rank::typoInTitle);
        else
            return 0;
    }
    return score;
}

int SearchQuery::scoreLine(std::string_view folded) const {
    if (boost::contains(folded, m_phrase.text))
        return rank::phraseInLine + (m_phrase.findIn(folded) != npos ? wholeWordBonus : 0);
    Presence weakest = Presence::Typed;
    for (const Word& word : m_words)
        weakest = std::min(weakest, presenceOf(word, folded));
    return weakest == Presence::Typed ? rank::wordsInLine : weakest == Presence::ByAlias ? rank::aliasInLine : 0;
}

} // namespace kshelf
