#pragma once

#include "core/read/corpus.h"

namespace kshelf {

/// Its offset, by how often bytes occur in English and in Chinese.
std::size_t rarestByteOf(std::string_view text);

/// What was typed into the search, with the other names that terminology.md gives it.
class SearchQuery final {
public:
    /// One way to write a word of the query. All text here has its ASCII letters in lower case.
    struct Spelling {
        std::string text;
        bool alias = false;
        std::uint64_t letters = lettersOf(text);
        std::size_t rarest = rarestByteOf(text); ///< Looking for that one first is the quickest way.

        /// An English alias must be a whole word, or "UB" would be found in "cube".
        std::size_t findIn(std::string_view folded, std::size_t from = 0) const;
    };
    using Word = std::vector<Spelling>;

    SearchQuery(std::string_view text, const std::vector<Term>& terms);

    bool isEmpty() const { return m_words.empty(); }
    const std::vector<Word>& words() const { return m_words; }
    /// The spellings that occur in the text.
    Strings spellingsIn(std::string_view text) const;

    /// Whether a title with these letters could score `floor` or more.
    bool mayFit(std::uint64_t letters, int floor) const;
    /// How well a title fits; 0 if it does not. Small typos are forgiven, at a lower score.
    int scoreTitle(std::string_view title) const;
    /// How well a line of text fits; 0 unless it holds every word.
    int scoreLine(std::string_view folded) const;
    /// No line of that text scores more.
    int bestLineScore(const WordSieve& sieve) const;

private:
    void addWord(const std::string& text, const std::vector<Term>& terms);

    Spelling m_phrase;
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
