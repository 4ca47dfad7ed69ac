#include "core/read/search_query.h"

#include "core/base/regex.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace kshelf {
namespace {

constexpr auto npos = std::string_view::npos;

constexpr std::size_t longestWord = 40;
constexpr int wholeWordBonus = 40;

/// Edits, with a swap of neighbours as one, that turn `typed` into some beginning of `word`. It stops
/// counting past `most`.
std::size_t editsToPrefix(std::string_view typed, std::string_view word, std::size_t most) {
    using Row = std::array<unsigned char, longestWord + 1>;
    std::array<Row, 3> rows{};
    std::size_t least = 0;
    for (std::size_t i = 0; i <= typed.size() && least <= most; ++i) {
        Row& cost = rows[i % 3];
        const Row& above = rows[(i + 2) % 3];
        for (std::size_t j = 0; j <= word.size(); ++j) {
            int edits =
                i == 0 || j == 0
                    ? static_cast<int>(i + j)
                    : std::min({above[j] + 1, cost[j - 1] + 1, above[j - 1] + (typed[i - 1] == word[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && typed[i - 1] == word[j - 2] && typed[i - 2] == word[j - 1])
                edits = std::min(edits, rows[(i + 1) % 3][j - 2] + 1);
            cost[j] = static_cast<unsigned char>(edits);
        }
        least = std::ranges::min(std::span(cost).first(word.size() + 1));
    }
    return least;
}

std::size_t typosAllowedIn(std::string_view typed) {
    return typed.size() < 5 || typed.size() > longestWord || characterCount(typed) != typed.size() ? 0
           : typed.size() < 9                                                                      ? 1
                                                                                                   : 2;
}

/// In any word of the title, or in the whole of it, for a name such as `rms_norm_kernel`.
bool isTypoIn(std::string_view typed, std::string_view title) {
    const std::size_t allowed = typosAllowedIn(typed);
    const auto fits = [&](std::string_view word) {
        word = word.substr(0, std::min(typed.size() + allowed, longestWord));
        return word.size() + allowed >= typed.size() && editsToPrefix(typed, word, allowed) <= allowed;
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

bool someSpellingIn(std::span<const Spelling> spellings, std::string_view text) {
    return std::ranges::any_of(spellings, [&](const Spelling& spelling) { return spelling.occursIn(text); });
}

} // namespace

SearchQuery::SearchQuery(std::string_view text, const std::vector<Term>& terms) {
    static const Regex word(R"re(["“]([^"“”]+)["”]?|([^\s"“”]+))re");
    Strings typed;
    for (const Strings& match : word.all(foldAscii(composed(text)))) {
        if (std::string part = squeeze(match[1] + match[2]); !part.empty())
            typed.push_back(std::move(part));
    }
    if (typed.empty())
        return;
    const std::string phrase = boost::join(typed, " ");
    m_phrase.emplace(phrase);
    m_wholePhrase.emplace(phrase, Spelling::Match::WholeWord);
    m_spacedPhrase = withSpaces(phrase);
    for (const std::string& part : isTerm(phrase, terms) ? Strings{phrase} : typed)
        addWord(part, terms);
}

void SearchQuery::addWord(const std::string& text, const std::vector<Term>& terms) {
    static const Regex spaceInChinese(R"((?<=[\x{3000}-\x{FFFF}]) (?=[\x{3000}-\x{FFFF}]))");
    Word word{Spelling(text)};
    // An English alias must be a whole word, or "UB" would be found in "cube".
    const auto addAlias = [&](const std::string& alias) { word.emplace_back(alias, Spelling::Match::WholeWord); };
    // A page's plain text drops the spaces that stand around markup in Chinese.
    if (spaceInChinese.finds(text))
        addAlias(spaceInChinese.replaced(text, ""));
    // The same call, whatever the file names the module.
    if (text.starts_with("pl.") && text.size() > 3)
        addAlias(text.substr(2) + '(');
    for (const std::string& alias : aliasesOf(text, terms))
        addAlias(alias);
    m_words.push_back(std::move(word));
}

Strings SearchQuery::spellingsIn(std::string_view text) const {
    Strings found;
    for (const Word& word : m_words) {
        for (const Spelling& spelling : word) {
            if (spelling.occursIn(text))
                appendOnce(found, spelling.text());
        }
    }
    return found;
}

bool SearchQuery::occursIn(std::string_view text) const {
    return std::ranges::all_of(m_words, [&](const Word& word) { return someSpellingIn(word, text); });
}

int SearchQuery::bestLineScore(std::string_view text) const {
    return rank::phraseInLine + (m_wholePhrase && m_wholePhrase->occursIn(text) ? wholeWordBonus : 0);
}

int SearchQuery::scoreTitle(std::string_view title, int floor) const {
    const std::string folded = foldAscii(title);
    const std::string spaced = withSpaces(folded);
    const std::string& wanted = m_spacedPhrase;
    if (isEmpty() || spaced.starts_with(wanted))
        return isEmpty() ? 0 : spaced == wanted ? rank::exactTitle : rank::titleStart;
    int score = rank::inTitle;
    for (const Word& word : m_words) {
        if (titleHolds(spaced, withSpaces(word.front().text())))
            continue;
        if (someSpellingIn(std::span(word).subspan(1), title))
            score = std::min(score, rank::aliasInTitle);
        else if (floor <= rank::typoInTitle && isTypoIn(word.front().text(), folded))
            score = std::min(score, rank::typoInTitle);
        else
            return 0;
    }
    return score;
}

int SearchQuery::scoreLine(std::string_view line) const {
    if (m_phrase && m_phrase->occursIn(line))
        return bestLineScore(line);
    if (std::ranges::all_of(m_words, [&](const Word& word) { return word.front().occursIn(line); }))
        return rank::wordsInLine;
    return occursIn(line) ? rank::aliasInLine : 0;
}

} // namespace kshelf
