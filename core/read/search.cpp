#include "core/read/search.h"

#include "core/base/work.h"
#include "core/read/hits.h"
#include "core/select/sample_ref.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <set>

namespace kshelf {
namespace {

using Kind = SearchResult::Kind;

/// What a page is about: its first line of prose.
std::string openingOf(const SourceFile& page, int titleLine) {
    const auto lines = splitLines(page.text().substr(0, 4096));
    for (std::size_t i = titleLine; i < lines.size(); ++i) {
        if (!trim(lines[i]).empty() && !boost::contains("#|`<-", trim(lines[i]).substr(0, 1)))
            return plainLine(lines[i]);
    }
    return {};
}

Sample sampleFor(const Searchable& file, const Snapshot& snapshot) {
    Sample sample{.row = file.row, .source = file.file};
    if (!file.isPage && !file.parts.empty() && file.file->code())
        sample.kernels = file.file->code()->kernels();
    sample.evidence = file.row != nullptr ? evidenceFor(snapshot, *file.row) : Evidence();
    return sample;
}

/// What stands under a result's title.
std::string detailOf(const Hit& hit, const Searchable& file, const SearchQuery& query) {
    if (hit.kind != Kind::Text)
        return hit.part ? file.title() : file.isPage ? openingOf(*file.file, hit.line) : std::string();
    const std::string_view line = LineIndex(file.file->text()).text(hit.line);
    std::string plain = file.isPage ? plainLine(line) : std::string();
    // The match may be in the markup, such as a link's target.
    return query.spellingsIn(plain).empty() ? squeeze(line) : plain;
}

/// Nothing if a name turns out to be no kernel's.
std::optional<SearchResult> resultOf(const Hit& hit, const Searchable& file, const SearchQuery& query,
                                     const Snapshot& snapshot) {
    const std::string& path = file.file->path();
    // Only a sample's own result needs its code parsed.
    const Sample sample = hit.kind == Kind::Kernel || file.row == nullptr ? sampleFor(file, snapshot) : Sample();
    SearchResult result{.kind = hit.kind,
                        .path = path,
                        .line = hit.line,
                        .opens = {.path = path},
                        .isSample = file.row != nullptr || !sample.kernels.empty(),
                        .state = sample.evidence.state,
                        .score = hit.score};
    std::string title = hit.part && hit.kind != Kind::Task ? file.parts[*hit.part].text : file.title();
    std::string detail = detailOf(hit, file, query);
    if (hit.kind == Kind::Kernel && hit.part) {
        const auto kernel = std::ranges::find_if(
            sample.kernels, [&](const Kernel* each) { return each->name == title && each->line == hit.line; });
        if (kernel == sample.kernels.end())
            return std::nullopt;
        result.state = standingOf(sample.evidence, *kernel).state;
        result.kernel = referenceTo(**kernel, sample);
    } else if (hit.kind == Kind::Kernel) {
        result.kind = result.isSample ? Kind::Kernel : Kind::Page;
        detail = boost::join(sample.kernelNames(), ", ");
    } else if (hit.kind == Kind::Task) {
        const RouterTask& task = snapshot.tasks()[hit.part.value_or(0)];
        title = task.task;
        detail = task.referenceText;
        result.opens = task.references.empty() ? Place{.path = path, .line = hit.line}
                                               : placeOf(snapshot, task.references.front());
    }
    const Strings words = query.spellingsIn(detail);
    if (hit.kind == Kind::Text || hit.kind == Kind::Heading)
        result.opens = {.path = path, .line = hit.line, .words = hit.kind == Kind::Text ? words : Strings()};
    result.title = marked(title, hit.kind == Kind::Text ? Strings() : query.spellingsIn(title));
    result.snippet = snippetOf(detail.empty() ? path : detail, words);
    return result;
}

/// Best first. It goes in batches, so that the hits so far tell what a later file would have to beat.
std::vector<Hit> rankedHits(std::size_t fileCount, std::size_t limit,
                            const std::function<std::vector<Hit>(std::size_t file, int floor)>& hitsOf) {
    std::vector<Hit> hits;
    int floor = 0;
    for (std::size_t start = 0, batch = 64; start < fileCount; start += std::exchange(batch, 2 * batch)) {
        std::vector<std::vector<Hit>> found(std::min(batch, fileCount - start));
        forEachInParallel(found.size(), [&](std::size_t i) { found[i] = hitsOf(start + i, floor); });
        for (std::size_t i = 0; i < found.size(); ++i) {
            for (const Hit& hit : found[i])
                hits.emplace_back(hit).file = start + i;
        }
        std::stable_sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) {
            return a.score != b.score ? a.score > b.score : a.kind < b.kind;
        });
        std::size_t certain = 0;
        if (const auto last =
                std::ranges::find_if(hits, [&](const Hit& hit) { return hit.isCertain && ++certain == limit; });
            last != hits.end()) {
            floor = last->score;
            hits.resize(last - hits.begin() + 1);
        }
    }
    return hits;
}

std::vector<SearchResult> bestOf(const std::vector<Hit>& hits, std::size_t limit,
                                 const std::function<std::optional<SearchResult>(const Hit&)>& resultFor) {
    std::vector<SearchResult> results;
    std::set<std::pair<std::size_t, int>> kernelLines;
    for (std::size_t start = 0; start < hits.size() && results.size() < limit;) {
        std::vector<std::optional<SearchResult>> made(std::min(limit - results.size(), hits.size() - start));
        forEachInParallel(made.size(), [&](std::size_t i) { made[i] = resultFor(hits[start + i]); });
        for (std::optional<SearchResult>& result : made) {
            const Hit& hit = hits[start++];
            if (result && (hit.isCertain || kernelLines.emplace(hit.file, hit.line).second))
                results.push_back(std::move(*result));
        }
    }
    return results;
}

} // namespace

const char* resultKindName(Kind kind) {
    constexpr std::array names{"kernel", "page", "task", "heading", "text"};
    return names.at(static_cast<std::size_t>(kind));
}

std::vector<SearchResult> search(const Corpus& corpus, const SearchQuery& query, std::size_t limit) {
    const auto& files = corpus.entries();
    const auto hits = rankedHits(query.isEmpty() ? 0 : files.size(), limit, [&](std::size_t i, int floor) {
        return hitsIn(files[i], query, corpus.snapshot(), floor);
    });
    return bestOf(hits, limit,
                  [&](const Hit& hit) { return resultOf(hit, files[hit.file], query, corpus.snapshot()); });
}

std::vector<SearchResult> searchOnce(const Snapshot& snapshot, std::string_view text, std::size_t limit,
                                     std::vector<Error>& unreadable) {
    const SearchQuery query(text, termsOf(snapshot));
    const auto files = searchedFiles(snapshot);
    std::vector<SourcePtr> kept(files.size());
    const auto hits = rankedHits(query.isEmpty() ? 0 : files.size(), limit, [&](std::size_t i, int floor) {
        const Searchable file(snapshot.glance(files[i].path), files[i].row);
        auto found = hitsIn(file, query, snapshot, floor);
        if (file.file->problem() != nullptr ||
            std::ranges::any_of(found, [&](const Hit& hit) { return hit.score > floor || hit.kind != Kind::Text; }))
            kept[i] = file.file;
        return kept[i] ? found : std::vector<Hit>();
    });
    for (const SourcePtr& file : kept) {
        if (file && file->problem() != nullptr)
            unreadable.push_back(*file->problem());
    }
    return bestOf(hits, limit, [&](const Hit& hit) {
        return resultOf(hit, Searchable(kept[hit.file], files[hit.file].row), query, snapshot);
    });
}

Place placeOf(const Snapshot& snapshot, const RouterTask::Reference& reference) {
    const SourcePtr file = snapshot.nearbyFile(reference.path);
    const markdown::Document& page = file->page();
    const markdown::Heading* section = reference.sections.empty() ? nullptr : page.section(reference.sections.front());
    return {reference.path, section != nullptr ? section->anchor : page.anchorFor(reference.fragment)};
}

} // namespace kshelf
