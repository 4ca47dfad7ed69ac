#include "core/read/search.h"

#include "core/base/algorithms.h"
#include "core/base/paths.h"
#include "core/base/work.h"
#include "core/kb/layout.h"
#include "core/kb/links.h"
#include "core/select/sample_ref.h"

#include <algorithm>

namespace kshelf {
namespace {

using Kind = SearchResult::Kind;

constexpr std::size_t mostLinesOfAFile = 3;
constexpr std::size_t mostLinesTried = 200;
constexpr int callBonus = 20;

/// A match before its title and snippet are made, which is done only for the best.
struct Hit {
    int score = 0;
    Kind kind = Kind::Text;
    const Corpus::Entry* entry = nullptr;
    int line = 1;
    std::string_view title;
    std::string_view text;
    const Kernel* kernel = nullptr;
    const RouterTask* task = nullptr;
};

std::size_t firstOf(const SearchQuery::Word& word, std::string_view folded, std::size_t from = 0) {
    std::size_t first = std::string_view::npos;
    for (const SearchQuery::Spelling& spelling : word) {
        // A spelling need not be looked for past an earlier one.
        const std::size_t end = first == std::string_view::npos ? first : folded.find('\n', first);
        first = std::min(first, spelling.findIn(folded.substr(0, end), from));
    }
    return first;
}

void addTitleHits(const Corpus::Entry& entry, const SearchQuery& query, std::vector<Hit>& hits) {
    const std::string& path = entry.file->path();
    const int score =
        std::max({query.scoreTitle(entry.title), query.scoreTitle(stemOf(path)), query.scoreTitle(fileNameOf(path))});
    if (entry.sample != nullptr) {
        for (const Kernel* kernel : entry.sample->kernels) {
            if (const int named = query.scoreTitle(kernel->name); named > score)
                hits.push_back({named, Kind::Kernel, &entry, kernel->line, kernel->name, entry.title, kernel});
        }
    }
    if (score > 0)
        hits.push_back({score, entry.sample != nullptr ? Kind::Kernel : Kind::Page, &entry, 1, entry.title});
    if (!isPage(path))
        return;
    const auto& headings = entry.file->page().headings;
    for (std::size_t i = 0; i < headings.size(); ++i) {
        if (i == 0 && score > 0) {
            hits.back().line = headings.front().line;
            continue;
        }
        // "Masks" is the exact title of "14.2 Masks".
        const std::string_view text = headings[i].text;
        const std::string_view bare = text.substr(std::min(text.find_first_not_of("0123456789. "), text.size()));
        if (const int headed = std::max(query.scoreTitle(text), query.scoreTitle(bare)); headed > 0)
            hits.push_back({headed, Kind::Heading, &entry, headings[i].line, text, entry.title});
    }
}

void addTextHits(const Corpus::Entry& entry, const SearchQuery& query, std::vector<Hit>& hits) {
    const std::string_view folded = entry.folded;
    const auto& words = query.words();
    if (!allOf(words, [&](const SearchQuery::Word& word) { return firstOf(word, folded) != std::string_view::npos; }))
        return;
    const auto& longest = *std::max_element(words.begin(), words.end(), [](const auto& a, const auto& b) {
        return a.front().text.size() < b.front().text.size();
    });
    const std::string call = words.back().front().text + '(';
    const LineIndex lines(folded);
    std::vector<Hit> found;
    for (auto at = firstOf(longest, folded); at != std::string_view::npos && found.size() < mostLinesTried;) {
        const int line = lines.lineAt(at);
        const Span span = lines.span(line);
        int score = std::max(query.scoreLine(span.in(folded)), rank::wordsInFile);
        score += contains(call, ".") && entry.file->path().ends_with(".py") && contains(span.in(folded), call)
                     ? callBonus
                     : 0;
        const bool repeatsTitle = anyOf(hits, [&](const Hit& hit) {
            return hit.line == line && hit.score > score && (hit.kind != Kind::Kernel || hit.kernel != nullptr);
        });
        if (!repeatsTitle)
            found.push_back({score, Kind::Text, &entry, line, entry.title, span.in(entry.file->text())});
        at = firstOf(longest, folded, span.end);
    }
    std::stable_sort(found.begin(), found.end(), [](const Hit& a, const Hit& b) { return a.score > b.score; });
    for (std::size_t i = 0;
         i < found.size() && i < mostLinesOfAFile && (found[i].score > rank::wordsInFile || (i == 0 && hits.empty()));
         ++i) {
        found[i].score -= static_cast<int>(i); // each file's best line comes before any file's second
        hits.push_back(found[i]);
    }
}

std::vector<Hit> hitsIn(const Corpus::Entry& entry, const SearchQuery& query, const Snapshot& snapshot) {
    std::vector<Hit> hits;
    addTitleHits(entry, query, hits);
    if (entry.file->path() == layout::router) {
        for (const RouterTask& task : snapshot.tasks()) {
            if (const int score = query.scoreTitle(task.task); score > 0)
                hits.push_back({score, Kind::Task, &entry, task.line, task.task, task.referenceText, nullptr, &task});
        }
    }
    addTextHits(entry, query, hits);
    return hits;
}

/// What a page is about: its first line of prose.
std::string openingOf(const SourceFile& page, int titleLine) {
    const auto lines = splitLines(page.text().substr(0, 4096));
    for (std::size_t i = titleLine; i < lines.size(); ++i) {
        if (!trim(lines[i]).empty() && !contains("#|`<-", trim(lines[i]).substr(0, 1)))
            return plainLine(lines[i]);
    }
    return {};
}

SearchResult resultOf(const Hit& hit, const SearchQuery& query, const Snapshot& snapshot) {
    const SourceFile& file = *hit.entry->file;
    const Sample* sample = hit.entry->sample;
    std::string text = hit.kind == Kind::Text && isPage(file.path()) ? plainLine(hit.text) : squeeze(hit.text);
    if (hit.kind == Kind::Text && query.spellingsIn(text).empty())
        text = squeeze(hit.text); // the match is in the markup, such as a link's target
    if (hit.kind == Kind::Page && isPage(file.path()))
        text = openingOf(file, hit.line);
    if (hit.kind == Kind::Kernel && hit.kernel == nullptr)
        text = join(sample->kernelNames(), ", ");
    const Strings words = query.spellingsIn(text);
    SearchResult result{
        .kind = hit.kind,
        .path = file.path(),
        .line = hit.line,
        .title = marked(std::string(hit.title), hit.kind == Kind::Text ? Strings() : query.spellingsIn(hit.title)),
        .snippet = snippetOf(text.empty() ? file.path() : text, words),
        .opens = {.path = file.path()},
        .sample = sample,
        .score = hit.score};
    if (hit.kind == Kind::Text || hit.kind == Kind::Heading)
        result.opens = {.path = file.path(), .line = hit.line, .words = hit.kind == Kind::Text ? words : Strings()};
    if (sample != nullptr)
        result.state = standingOf(sample->evidence, hit.kernel).state;
    if (hit.kernel != nullptr)
        result.kernel = referenceTo(*hit.kernel, *sample);
    if (hit.task != nullptr)
        result.opens = hit.task->references.empty() ? Place{.path = file.path(), .line = hit.line}
                                                    : placeOf(snapshot, hit.task->references.front());
    return result;
}

} // namespace

const char* resultKindName(Kind kind) {
    constexpr std::array names{"kernel", "page", "task", "heading", "text"};
    return names.at(static_cast<std::size_t>(kind));
}

std::vector<SearchResult> search(const Corpus& corpus, const SearchQuery& query, std::size_t limit) {
    if (query.isEmpty())
        return {};
    std::vector<std::vector<Hit>> byEntry(corpus.entries().size());
    forEachInParallel(byEntry.size(),
                      [&](std::size_t i) { byEntry[i] = hitsIn(corpus.entries()[i], query, corpus.snapshot()); });
    std::vector<Hit> hits;
    for (const auto& some : byEntry)
        append(hits, some);
    std::stable_sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) {
        return a.score != b.score ? a.score > b.score : a.kind < b.kind;
    });
    std::vector<SearchResult> results;
    for (std::size_t i = 0; i < hits.size() && i < limit; ++i)
        results.push_back(resultOf(hits[i], query, corpus.snapshot()));
    return results;
}

Place placeOf(const Snapshot& snapshot, const RouterTask::Reference& reference) {
    const SourcePtr file = snapshot.nearbyFile(reference.path);
    const markdown::Document& page = file->page();
    const markdown::Heading* section = reference.sections.empty() ? nullptr : page.section(reference.sections.front());
    return {reference.path, section != nullptr ? section->anchor : page.anchorFor(reference.fragment)};
}

} // namespace kshelf
