#pragma once

#include "core/read/corpus.h"

namespace kshelf {

/// What was typed into the search, with the other names that terminology.md gives it.
class SearchQuery final {
public:
    /// One way to write a word of the query. All text here has its ASCII letters in lower case.
    struct Spelling {
        std::string text;
        bool alias = false;

        /// An English alias must be a whole word, or "UB" would be found in "cube".
        std::size_t findIn(std::string_view folded, std::size_t from = 0) const;
    };
    using Word = std::vector<Spelling>;

    SearchQuery(std::string_view text, const std::vector<Corpus::Term>& terms);

    bool isEmpty() const { return m_words.empty(); }
    const std::vector<Word>& words() const { return m_words; }
    /// The spellings that occur in the text.
    Strings spellingsIn(std::string_view text) const;

    /// How well a title fits; 0 if it does not. Small typos are forgiven, at a lower score.
    int scoreTitle(std::string_view title) const;
    /// How well a line of text fits; 0 unless it holds every word.
    int scoreLine(std::string_view folded) const;

private:
    void addWord(const std::string& text, const std::vector<Corpus::Term>& terms);

    std::string m_phrase;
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
