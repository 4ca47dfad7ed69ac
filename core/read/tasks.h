#pragma once

#include "core/read/corpus.h"
#include "core/read/search.h"

namespace kshelf {

struct TaskMatch {
    struct Reference {
        std::string text;
        Place place;
    };

    MarkedText task;
    MarkedText referenceText;
    std::string skill;
    std::vector<Reference> references; ///< Never empty: a task without a link leads to its own row.
};

/// The router's tasks that fit the words, best first; without words, all of them in the router's order.
std::vector<TaskMatch> tasksFor(const Corpus& corpus, std::string_view words);

} // namespace kshelf
