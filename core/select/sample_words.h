// Which kernels of a sample a typed word finds, and how well.
#pragma once

#include "core/kb/terms.h"
#include "core/select/word_text.h"

namespace kshelf {

struct Sample;

/// Where a word was found, from the weakest sign to the strongest.
enum class FoundIn { Nothing, Comment, Topology, Row, Helper, Name };

/// A word or a phrase of a query, ready to try on many samples.
struct Sought {
    Sought(const std::string& word, const std::vector<Term>& terms);

    std::string text;
    std::string dtype; ///< If it spells one.
    WordText typed;
    std::vector<WordText> aliases;
};

struct WordHit {
    FoundIn place = FoundIn::Nothing;
    int score = 0; ///< A stronger place always scores more; within a place, a closer match does.
};

class SampleWords final {
public:
    explicit SampleWords(const Sample& sample);

    /// Those of its shelf.
    const std::vector<Term>& terms() const { return *m_terms; }
    /// One for each of the sample's kernels, and a last one for the file itself.
    std::vector<WordHit> find(const Sought& word) const;

private:
    struct KernelWords {
        WordText name;
        std::string subject; ///< The letters of its name, without a final `_kernel` or `_k`.
        WordText helpers;
        WordText topologies;
        WordText comments;
    };

    const std::vector<Term>* m_terms;
    std::string m_path;
    Strings m_dtypes;
    WordText m_row;
    std::vector<KernelWords> m_kernels;
};

} // namespace kshelf
