#include "core/read/tasks.h"

#include "core/kb/layout.h"

#include <map>

namespace kshelf {

std::vector<TaskMatch> tasksFor(const Corpus& corpus, std::string_view words) {
    const SearchQuery query(words, corpus.index().terms());
    std::multimap<int, const RouterTask*, std::greater<>> ranked;
    for (const RouterTask& task : corpus.snapshot().tasks()) {
        const std::string whole = task.task + ' ' + task.skill + ' ' + task.referenceText;
        if (const int score = query.isEmpty() ? 1 : std::max(query.scoreTitle(task.task), query.scoreLine(whole));
            score > 0)
            ranked.emplace(score, &task);
    }
    std::vector<TaskMatch> matches;
    for (const auto& [score, task] : ranked) {
        TaskMatch match{marked(task->task, query.spellingsIn(task->task)),
                        marked(task->referenceText, query.spellingsIn(task->referenceText)), task->skill};
        for (const RouterTask::Reference& reference : task->references)
            match.references.push_back({reference.text, placeOf(corpus.snapshot(), reference)});
        if (match.references.empty())
            match.references.push_back({layout::router, {.path = layout::router, .line = task->line}});
        matches.push_back(std::move(match));
    }
    return matches;
}

} // namespace kshelf
