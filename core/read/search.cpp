#include "core/read/search.h"

#include "core/base/work.h"
#include "core/kernel/languages.h"
#include "core/read/hits.h"
#include "core/select/sample_ref.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <utility>

namespace kshelf {
namespace {

using Kind = SearchResult::Kind;

Sample sampleFor(const SearchedFile& file, const Snapshot& snapshot) {
    Sample sample{.row = file.row, .source = file.source};
    if (isSourcePath(file.source->path()) && file.source->code())
        sample.kernels = file.source->code()->kernels();
    sample.evidence = file.row != nullptr ? evidenceFor(snapshot, *file.row) : Evidence();
    return sample;
}

/// What stands under a result's title.
std::string detailOf(const Hit& hit) {
    if (hit.kind == Kind::Text)
        return squeeze(hit.text);
    if (hit.part || !hit.file->isPage)
        return hit.part ? hit.file->title() : std::string();
    const markdown::PlainText& plain = hit.file->source->page().plainText;
    return std::string(plain.firstParagraph.in(plain.text));
}

SearchResult resultOf(const Hit& hit, const SearchQuery& query, const Snapshot& snapshot) {
    const SearchedFile& file = *hit.file;
    const std::string& path = file.source->path();
    // Only a sample's own result shows its state.
    const Sample sample = hit.kind == Kind::Kernel || file.row == nullptr ? sampleFor(file, snapshot) : Sample();
    SearchResult result{.kind = hit.kind,
                        .path = path,
                        .line = hit.line,
                        .opens = {.path = path},
                        .isSample = file.row != nullptr || !sample.kernels.empty(),
                        .state = sample.evidence.state,
                        .score = hit.score};
    std::string title = hit.part && hit.kind != Kind::Task ? std::string(hit.text) : file.title();
    std::string detail = detailOf(hit);
    if (hit.kind == Kind::Kernel && hit.part) {
        const Kernel* kernel = sample.kernels[*hit.part];
        result.state = standingOf(sample.evidence, kernel).state;
        result.kernel = referenceTo(*kernel, sample);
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

/// The best `count`, best first. It goes in batches, so that the hits so far tell what a later file would have to beat.
std::vector<Hit> rankedHits(const SearchIndex& index, const SearchQuery& query, std::size_t count) {
    const std::vector<SearchedFile>& files = index.files();
    std::vector<Hit> hits;
    for (std::size_t start = 0, batch = 64; start < files.size(); start += std::exchange(batch, 2 * batch)) {
        const int floor = hits.size() == count ? hits.back().score : 0;
        std::vector<std::vector<Hit>> found(std::min(batch, files.size() - start));
        forEachInParallel(found.size(),
                          [&](std::size_t i) { found[i] = hitsIn(files[start + i], query, index.snapshot(), floor); });
        for (std::size_t i = 0; i < found.size(); ++i) {
            for (const Hit& hit : found[i])
                hits.emplace_back(hit).file = &files[start + i];
        }
        std::ranges::stable_sort(hits, {}, [](const Hit& hit) { return std::pair(-hit.score, hit.kind); });
        hits.resize(std::min(hits.size(), count));
    }
    return hits;
}

} // namespace

const char* resultKindName(Kind kind) {
    constexpr std::array names{"kernel", "page", "task", "heading", "text"};
    return names.at(static_cast<std::size_t>(kind));
}

SearchResults search(const SearchIndex& index, const SearchQuery& query, std::size_t limit) {
    if (query.isEmpty())
        return {};
    const std::size_t oneMore = std::max(limit, limit + 1);
    const std::vector<Hit> hits = rankedHits(index, query, oneMore);
    SearchResults results{std::vector<SearchResult>(std::min(hits.size(), limit)), hits.size() > limit};
    forEachInParallel(results.best.size(),
                      [&](std::size_t i) { results.best[i] = resultOf(hits[i], query, index.snapshot()); });
    return results;
}

Place placeOf(const Snapshot& snapshot, const RouterTask::Reference& reference) {
    const SourcePtr file = snapshot.nearbyFile(reference.path);
    const markdown::Document& page = file->page();
    const markdown::Heading* section = reference.sections.empty() ? nullptr : page.section(reference.sections.front());
    return {reference.path, section != nullptr ? section->anchor : page.anchorFor(reference.fragment)};
}

} // namespace kshelf
