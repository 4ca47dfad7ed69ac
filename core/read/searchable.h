#pragma once

#include "core/kb/snapshot.h"
#include "core/read/word_sieve.h"

namespace kshelf {

/// One file made ready to be searched. This parses no Python, and seldom any Markdown.
struct Searchable {
    struct Title {
        std::string text;
        int line = 0;
        std::uint64_t letters = 0;
    };

    Searchable() = default;
    Searchable(SourcePtr source, const KernelRow* indexRow);

    const std::string& title() const { return names.front().text; }

    SourcePtr file;
    const KernelRow* row = nullptr; ///< If the index names the file.
    bool isPage = false;
    std::vector<Title> names; ///< Of the file as a whole: its title, its stem, its file name.
    std::vector<Title> parts; ///< A page's headings, or the names in code that may be kernels.
    std::string folded;       ///< The text with ASCII letters in lower case, so offsets agree.
    WordSieve sieve;          ///< Worth filling only for more than one search.
};

struct SearchedFile {
    std::string path;
    const KernelRow* row = nullptr;
};

/// The files that hold text, sorted.
std::vector<SearchedFile> searchedFiles(const Snapshot& snapshot);

/// Names for one thing, from terminology.md.
struct Term {
    Strings english;
    Strings chinese;
};

std::vector<Term> termsOf(const Snapshot& snapshot);

std::string foldAscii(std::string_view text);

} // namespace kshelf
