// Other names for a typed word. The search of pages and the query for kernels both take them from here.
#pragma once

#include "core/base/text.h"

namespace kshelf {

class Snapshot;

/// Names for one thing, in lower case.
struct Term {
    Strings english;
    Strings chinese;
    Strings abbreviations; ///< As code has them: "mm".
};

/// The built-in terms, and those of the knowledge base's terminology.md.
struct Glossary {
    explicit Glossary(const Snapshot& snapshot);

    std::vector<Term> terms;
};

/// Whether the words together are one name.
bool isTerm(std::string_view words, const std::vector<Term>& terms);

/// The word in the other language, and its abbreviations or what it abbreviates. `word` is in lower case.
Strings aliasesOf(const std::string& word, const std::vector<Term>& terms);

} // namespace kshelf
