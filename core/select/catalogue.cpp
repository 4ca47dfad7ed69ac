#include "core/select/catalogue.h"

#include "core/base/phrase.h"
#include "core/base/work.h"
#include "core/kb/layout.h"
#include "core/kernel/languages.h"

#include <algorithm>
#include <set>

namespace kshelf {
namespace {

Findings findingsOf(const Catalogue& catalogue) {
    Findings findings = catalogue.snapshot->findings();
    std::set<std::string> reported;
    const auto report = [&](const Error* problem) {
        if (problem != nullptr && !problem->path.empty() && reported.insert(problem->path).second)
            findings.push_back(
                {.rule = "unreadable-file", .path = problem->path, .line = problem->line, .message = problem->cause});
    };
    for (const Sample& sample : catalogue.samples) {
        if (sample.row != nullptr && sample.path().empty())
            findings.push_back({.rule = "table-shape",
                                .path = layout::kernelIndex,
                                .line = sample.row->line,
                                .message = phrase("the row cites no sample")});
        report(sample.problem());
        for (const SourcePtr& file : sample.evidence.files) {
            report(file->problem());
            if (!file->encoding().isPlainUtf8() && !file->stamp().recorded.empty())
                findings.push_back(
                    {.rule = "encoding",
                     .severity = Severity::Warning,
                     .path = file->path(),
                     .message = phrase("is saved as {}, so upstream's checker will disagree about its stamp",
                                       encodingName(file->encoding()))});
        }
    }
    for (const Pattern& pattern : catalogue.snapshot->patterns())
        report(catalogue.snapshot->file(pattern.path)->problem());
    return findings;
}

Strings uncitedSources(const Snapshot& snapshot) {
    std::set<std::string_view> cited;
    for (const KernelRow& row : snapshot.rows())
        cited.insert(row.citedFiles.begin(), row.citedFiles.end());
    Strings paths;
    for (const std::string& path : snapshot.paths()) {
        if (isSourcePath(path) && !cited.contains(path))
            paths.push_back(path);
    }
    return paths;
}

} // namespace

Strings Catalogue::dtypes() const {
    std::map<std::string, int> counts;
    Strings names;
    for (const Sample& sample : samples) {
        for (const std::string& dtype : sample.dtypes) {
            if (counts[dtype]++ == 0)
                names.push_back(dtype);
        }
    }
    std::stable_sort(names.begin(), names.end(), [&](const auto& a, const auto& b) { return counts[a] > counts[b]; });
    return names;
}

const Sample* Catalogue::find(std::string_view id) const {
    const auto found = std::ranges::find_if(samples, [&](const Sample& sample) {
        return id.ends_with(sample.path()) &&
               (id == sample.path() ? sample.snapshot == snapshot : id == onShelf(sample.shelf, sample.path()));
    });
    return found != samples.end() ? &*found : nullptr;
}

Catalogue catalogueOf(const SnapshotPtr& snapshot, Progress* progress) {
    const LinkedPatterns linked = patternsByLinkedFile(*snapshot);
    const auto& rows = snapshot->rows();
    Catalogue catalogue{.snapshot = snapshot,
                        .samples = std::vector<Sample>(rows.size()),
                        .findings = snapshot->findings(),
                        .shelves = shelvesOf({snapshot})};
    forEachInParallel(
        rows.size(), [&](std::size_t i) { catalogue.samples[i] = sampleOf(snapshot, &rows[i], rows[i].path, linked); },
        progress);
    std::erase_if(catalogue.samples, [](const Sample& sample) { return !sample.source; });
    return catalogue;
}

Catalogue analysed(Catalogue catalogue, Progress* progress, const std::function<void(const Catalogue&)>& onBatch) {
    constexpr std::size_t firstBatch = 32;
    constexpr std::size_t largestBatch = 512;
    Progress unwatched;
    Progress& watched = progress != nullptr ? *progress : unwatched;
    std::vector<Sample>& samples = catalogue.samples;
    const Strings uncited = uncitedSources(*catalogue.snapshot);
    watched.done = 0;
    watched.total = static_cast<int>(samples.size() + uncited.size());
    const auto analyseNext = [&](Sample& sample) {
        if (!watched.cancelled)
            analyse(sample);
        ++watched.done;
    };
    for (std::size_t start = 0, count = 0; start < samples.size() && !watched.cancelled; start += count) {
        if (start > 0 && onBatch)
            onBatch(catalogue);
        count = std::min(std::clamp(start, firstBatch, largestBatch), samples.size() - start);
        forEachInParallel(count, [&](std::size_t i) { analyseNext(samples[start + i]); });
    }

    const LinkedPatterns linked = uncited.empty() ? LinkedPatterns() : patternsByLinkedFile(*catalogue.snapshot);
    const std::size_t indexed = samples.size();
    samples.resize(indexed + uncited.size());
    forEachInParallel(uncited.size(), [&](std::size_t i) {
        if (!watched.cancelled)
            analyseNext(samples[indexed + i] = sampleOf(catalogue.snapshot, nullptr, uncited[i], linked));
    });
    std::erase_if(samples, [](const Sample& sample) { return !sample.source; });
    catalogue.findings = findingsOf(catalogue);
    std::erase_if(samples, [](const Sample& sample) { return sample.row == nullptr && sample.kernels.empty(); });
    catalogue.analysed = !watched.cancelled;
    return catalogue;
}

Catalogue combined(const std::vector<CataloguePtr>& parts, const SnapshotPtr& leading) {
    if (parts.size() == 1)
        return *parts.front();
    std::vector<SnapshotPtr> snapshots;
    std::ranges::transform(parts, std::back_inserter(snapshots), &Catalogue::snapshot);
    Catalogue whole{.snapshot = leading,
                    .analysed = std::ranges::all_of(parts, &Catalogue::analysed),
                    .shelves = shelvesOf(snapshots)};
    for (std::size_t at = 0; at < parts.size(); ++at) {
        const std::string& name = whole.shelves[at].name;
        for (const Sample& sample : parts[at]->samples)
            placeAmongShelves(whole.samples.emplace_back(sample), name, leading->map());
        for (const Finding& finding : parts[at]->findings)
            whole.findings.emplace_back(finding).path.insert(0, name + ':');
    }
    return whole;
}

Catalogue analysed(const Shelves& shelves) {
    std::vector<CataloguePtr> parts;
    for (const OpenShelf& shelf : shelves)
        parts.push_back(std::make_shared<const Catalogue>(analysed(catalogueOf(shelf.snapshot))));
    return combined(parts, leadingShelf(shelves).snapshot);
}

} // namespace kshelf
