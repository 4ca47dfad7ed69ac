#include "core/read/hits.h"

#include "core/kb/layout.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf {

namespace {

using Kind = SearchResult::Kind;

constexpr auto npos = std::string_view::npos;
constexpr std::size_t mostLinesOfAFile = 3;
constexpr std::size_t mostLinesTried = 200;
constexpr int callBonus = 20;

std::size_t firstOf(const SearchQuery::Word& word, const Searchable& file, std::size_t from = 0) {
    const std::string_view folded = file.folded;
    std::size_t first = npos;
    for (const SearchQuery::Spelling& spelling : word) {
        // A spelling need not be looked for past an earlier one.
        const std::size_t end = first == npos ? first : folded.find('\n', first);
        if (file.sieve.mayHold(spelling.text))
            first = std::min(first, spelling.findIn(folded.substr(0, end), from));
    }
    return first;
}

void addTitleHits(const Searchable& file, const SearchQuery& query, int floor, std::vector<Hit>& hits) {
    int score = 0;
    for (const Searchable::Title& name : file.names)
        score = std::max(score, query.mayFit(name.letters, floor) ? query.scoreTitle(name.text) : 0);
    const bool isSample = file.row != nullptr || (!file.isPage && !file.parts.empty());
    if (score > 0)
        hits.push_back({score, isSample ? Kind::Kernel : Kind::Page,
                        file.isPage && !file.parts.empty() ? file.parts.front().line : 1});
    for (std::size_t i = file.isPage && score > 0 ? 1 : 0; i < file.parts.size(); ++i) {
        const Searchable::Title& part = file.parts[i];
        const int whole = query.mayFit(part.letters, floor) ? query.scoreTitle(part.text) : 0;
        if (!file.isPage && whole > score)
            hits.push_back({whole, Kind::Kernel, part.line, i, false});
        // "Masks" is the exact title of "14.2 Masks".
        const std::size_t number = file.isPage && whole > 0 ? part.text.find_first_not_of("0123456789. ") : npos;
        if (file.isPage && whole > 0)
            hits.push_back(
                {number == npos || number == 0 ? whole : std::max(whole, query.scoreTitle(part.text.substr(number))),
                 Kind::Heading, part.line, i});
    }
}

/// The lines that hold the query's longest word, of a file that holds every word.
std::vector<Hit> matchingLines(const Searchable& file, const SearchQuery& query, const std::string& call) {
    const std::string_view folded = file.folded;
    const auto& words = query.words();
    const auto& longest = *std::max_element(words.begin(), words.end(), [](const auto& a, const auto& b) {
        return a.front().text.size() < b.front().text.size();
    });
    std::vector<Hit> found;
    if (!std::ranges::all_of(
            words, [&](const SearchQuery::Word& word) { return &word == &longest || firstOf(word, file) != npos; }))
        return found;
    int line = 1;
    std::size_t start = 0;
    for (auto at = firstOf(longest, file); at != npos && found.size() < mostLinesTried;) {
        std::size_t end = folded.find('\n', start);
        for (; end < at; end = folded.find('\n', start), ++line)
            start = end + 1;
        const std::string_view text = folded.substr(start, end - start);
        found.push_back({std::max(query.scoreLine(text), rank::wordsInFile) +
                             (!call.empty() && boost::contains(text, call) ? callBonus : 0),
                         Kind::Text, line});
        at = end == npos ? npos : firstOf(longest, file, end);
    }
    return found;
}

void addTextHits(const Searchable& file, const SearchQuery& query, int floor, std::vector<Hit>& hits) {
    const std::string& last = query.words().back().front().text;
    const std::string call =
        boost::contains(last, ".") && file.file->path().ends_with(".py") ? last + '(' : std::string();
    if (query.bestLineScore(file.sieve) + (call.empty() ? 0 : callBonus) <= floor)
        return;
    std::vector<Hit> found = matchingLines(file, query, call);
    const auto titleOn = [&](const Hit& text) {
        const auto title = std::ranges::find_if(hits, [&](const Hit& hit) {
            return hit.line == text.line && hit.score > text.score && (hit.kind != Kind::Kernel || hit.part);
        });
        return title != hits.end() ? &*title : nullptr;
    };
    std::erase_if(found, [&](const Hit& text) { return titleOn(text) != nullptr && titleOn(text)->isCertain; });
    std::stable_sort(found.begin(), found.end(), [](const Hit& a, const Hit& b) { return a.score > b.score; });
    for (std::size_t i = 0;
         i < found.size() && i < mostLinesOfAFile && (found[i].score > rank::wordsInFile || (i == 0 && hits.empty()));
         ++i) {
        found[i].isCertain = titleOn(found[i]) == nullptr;
        found[i].score -= static_cast<int>(i); // each file's best line comes before any file's second
        hits.push_back(found[i]);
    }
}

} // namespace

std::vector<Hit> hitsIn(const Searchable& file, const SearchQuery& query, const Snapshot& snapshot, int floor) {
    std::vector<Hit> hits;
    addTitleHits(file, query, floor, hits);
    for (std::size_t i = 0; file.file->path() == layout::router && i < snapshot.tasks().size(); ++i) {
        if (const int score = query.scoreTitle(snapshot.tasks()[i].task); score > 0)
            hits.push_back({score, Kind::Task, snapshot.tasks()[i].line, i});
    }
    addTextHits(file, query, floor, hits);
    return hits;
}

} // namespace kshelf
