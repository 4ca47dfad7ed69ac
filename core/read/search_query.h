#pragma once

#include "core/kb/terms.h"
#include "core/read/spelling.h"

#include <optional>

// What was typed into the search, and how well a title or a line of text fits it.
namespace kshelf {

class SearchQuery final {
public:
    /// A word or a quoted phrase as it was typed, and then its aliases.
    using Word = std::vector<Spelling>;

    SearchQuery(std::string_view text, const std::vector<Term>& terms);

    bool isEmpty() const { return m_words.empty(); }
    const std::vector<Word>& words() const { return m_words; }
    /// The spellings that occur in the text.
    Strings spellingsIn(std::string_view text) const;
    /// Whether the text holds some spelling of every word.
    bool occursIn(std::string_view text) const;

    /// How well a title fits; 0 if it does not, or may be if it scores less than `floor`. Small typos are forgiven.
    int scoreTitle(std::string_view title, int floor = 0) const;
    /// How well a line of text fits; 0 unless it holds every word.
    int scoreLine(std::string_view line) const;
    /// No line of that text scores more.
    int bestLineScore(std::string_view text) const;

private:
    void addWord(const std::string& text, const std::vector<Term>& terms);

    std::optional<Spelling> m_phrase;      ///< All the words, in a row.
    std::optional<Spelling> m_wholePhrase; ///< The same, as no part of longer words.
    std::string m_spacedPhrase;
    std::vector<Word> m_words;
};

/// Scores from best to worst. Small bonuses never lift a result into the next rank.
namespace rank {
constexpr int exactTitle = 1000;
constexpr int titleStart = 900;
constexpr int inTitle = 800;
constexpr int aliasInTitle = 700;
constexpr int phraseInLine = 500;
constexpr int typoInTitle = 400;
constexpr int wordsInLine = 300;
constexpr int aliasInLine = 200;
constexpr int wordsInFile = 100;
} // namespace rank

} // namespace kshelf
