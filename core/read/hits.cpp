#include "core/read/hits.h"

#include "core/kb/layout.h"
#include "core/kernel/languages.h"

#include <algorithm>
#include <set>

namespace kshelf {
namespace {

using Kind = SearchResult::Kind;
using Hits = std::vector<Hit>;

constexpr int callBonus = 20;

/// Where the query's longest word stands, in a text that holds every word.
std::vector<std::size_t> matchesIn(std::string_view text, const SearchQuery& query) {
    std::vector<std::size_t> offsets;
    if (query.words().size() > 1 && !query.occursIn(text))
        return offsets;
    const auto length = [](const SearchQuery::Word& word) { return word.front().text().size(); };
    for (const Spelling& spelling : *std::ranges::max_element(query.words(), {}, length))
        std::ranges::copy(spelling.offsetsIn(text), std::back_inserter(offsets));
    std::ranges::sort(offsets);
    return offsets;
}

Hits kernelHitsIn(const SearchedFile& file, const SearchQuery& query) {
    Hits hits;
    if (!isSourcePath(file.source->path()) || !file.source->code())
        return hits;
    const auto kernels = file.source->code()->kernels();
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        if (const int score = query.scoreTitle(kernels[i]->name); score > 0)
            hits.push_back({score, Kind::Kernel, kernels[i]->line, i, kernels[i]->name});
    }
    return hits;
}

Hits headingHitsIn(const SearchedFile& file, const SearchQuery& query, std::size_t first, int floor) {
    Hits hits;
    const auto& headings = file.source->page().headings;
    for (std::size_t i = first; i < headings.size(); ++i) {
        const std::string_view text = headings[i].text;
        if (const int score = query.scoreTitle(text, floor); score > 0) {
            // "Masks" is the exact title of "14.2 Masks".
            const std::string_view words = text.substr(std::min(text.find_first_not_of("0123456789. "), text.size()));
            hits.push_back({std::max(score, query.scoreTitle(words)), Kind::Heading, headings[i].line, i, text});
        }
    }
    return hits;
}

Hits titleHitsIn(const SearchedFile& file, const SearchQuery& query, int floor) {
    int score = 0;
    for (const std::string& name : file.names)
        score = std::max(score, query.scoreTitle(name, floor));
    Hits hits = file.isPage ? headingHitsIn(file, query, score > 0 ? 1 : 0, floor) : kernelHitsIn(file, query);
    std::erase_if(hits, [&](const Hit& hit) { return hit.kind == Kind::Kernel && hit.score <= score; });
    const bool titled = file.isPage && !file.source->page().headings.empty();
    if (score > 0)
        hits.insert(hits.begin(),
                    {score, file.row != nullptr || isSourcePath(file.source->path()) ? Kind::Kernel : Kind::Page,
                     titled ? file.source->page().headings.front().line : 1});
    return hits;
}

/// Calls `found(offset, line)` for the first match in each line of the text.
template <typename Found>
void forEachMatchingLine(std::string_view text, const SearchQuery& query, Found found) {
    Span line;
    for (const std::size_t offset : matchesIn(text, query)) {
        if (offset >= line.end)
            found(offset, line = markdown::lineAround(text, offset));
    }
}

/// A page is searched as it reads, and then as it is written, for such things as the target of a link.
Hits matchingLinesIn(const SearchedFile& file, const SearchQuery& query, const std::optional<Spelling>& call) {
    Hits hits;
    const auto add = [&](std::string_view text, int line) {
        const int bonus = call && call->occursIn(text) ? callBonus : 0;
        hits.push_back({std::max(query.scoreLine(text), rank::wordsInFile) + bonus, Kind::Text, line, {}, text});
    };
    std::set<int> covered;
    if (file.isPage) {
        const markdown::PlainText& plain = file.source->page().plainText;
        forEachMatchingLine(plain.text, query, [&](std::size_t offset, Span paragraph) {
            add(paragraph.in(plain.text), plain.sourceLineAt(offset));
            const int last = plain.sourceLineAt(paragraph.end - 1);
            for (int line = plain.sourceLineAt(paragraph.begin); line <= last; ++line)
                covered.insert(line);
        });
    }
    const std::string_view source = file.source->text();
    int number = 1;
    std::size_t counted = 0;
    forEachMatchingLine(source, query, [&](std::size_t offset, Span line) {
        number += static_cast<int>(std::ranges::count(Span{std::exchange(counted, offset), offset}.in(source), '\n'));
        if (!covered.contains(number))
            add(line.in(source), number);
    });
    return hits;
}

Hits textHitsIn(const SearchedFile& file, const SearchQuery& query, int floor, const Hits& titles) {
    constexpr int mostPenalty = 9;
    const std::string& last = query.words().back().front().text();
    const bool mayBeCall = last.find('.') != std::string::npos && file.source->path().ends_with(".py");
    const auto mayBeatFloor = [&](std::string_view text) {
        return floor < rank::phraseInLine || query.bestLineScore(text) + (mayBeCall ? callBonus : 0) > floor;
    };
    if (!mayBeatFloor(file.source->text()) && !(file.isPage && mayBeatFloor(file.source->page().plainText.text)))
        return {};
    Hits hits = matchingLinesIn(file, query, mayBeCall ? std::optional(Spelling(last + '(')) : std::nullopt);
    std::set<int> titleLines;
    for (const Hit& title : titles) {
        if (title.score > rank::typoInTitle && (title.kind != Kind::Kernel || title.part))
            titleLines.insert(title.line);
    }
    std::erase_if(hits, [&](const Hit& hit) { return titleLines.contains(hit.line); });
    std::ranges::stable_sort(hits, std::greater(), &Hit::score);
    // Words that only share the file are one result, and only if it has no other.
    const auto scattered = std::ranges::find_if(hits, [](const Hit& hit) { return hit.score < rank::aliasInLine; });
    hits.erase(scattered + (scattered == hits.begin() && !hits.empty() && titles.empty() ? 1 : 0), hits.end());
    int penalty = 0; // each file's best line comes before any file's second
    for (Hit& hit : hits)
        hit.score -= std::min(penalty++, mostPenalty);
    return hits;
}

} // namespace

Hits hitsIn(const SearchedFile& file, const SearchQuery& query, const Snapshot& snapshot, int floor) {
    Hits hits = titleHitsIn(file, query, floor);
    for (std::size_t i = 0; file.source->path() == layout::router && i < snapshot.tasks().size(); ++i) {
        if (const int score = query.scoreTitle(snapshot.tasks()[i].task); score > 0)
            hits.push_back({score, Kind::Task, snapshot.tasks()[i].line, i});
    }
    std::ranges::copy(textHitsIn(file, query, floor, hits), std::back_inserter(hits));
    return hits;
}

} // namespace kshelf
