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

const Sample* Catalogue::find(std::string_view path) const {
    const auto found = std::ranges::find(samples, path, &Sample::path);
    return found != samples.end() ? &*found : nullptr;
}

Catalogue catalogueOf(const SnapshotPtr& snapshot, Progress* progress) {
    Catalogue catalogue = firstRowsOf(snapshot, snapshot->rows().size(), progress);
    catalogue.findings = findingsOf(catalogue);
    return catalogue;
}

Catalogue firstRowsOf(const SnapshotPtr& snapshot, std::size_t count, Progress* progress) {
    const LinkedPatterns linked = patternsByLinkedFile(*snapshot);
    const auto& rows = snapshot->rows();
    Catalogue catalogue{.snapshot = snapshot, .samples = std::vector<Sample>(std::min(count, rows.size()))};
    forEachInParallel(
        catalogue.samples.size(),
        [&](std::size_t i) { catalogue.samples[i] = sampleOf(snapshot, &rows[i], rows[i].path, linked); }, progress);
    std::erase_if(catalogue.samples, [](const Sample& sample) { return !sample.source; });
    return catalogue;
}

Catalogue analysed(Catalogue catalogue, Progress* progress) {
    const Snapshot& snapshot = *catalogue.snapshot;
    const Strings uncited = uncitedSources(snapshot);
    const LinkedPatterns linked = uncited.empty() ? LinkedPatterns() : patternsByLinkedFile(snapshot);
    const std::size_t indexed = catalogue.samples.size();
    catalogue.samples.resize(indexed + uncited.size());
    forEachInParallel(
        catalogue.samples.size(),
        [&](std::size_t i) {
            Sample& sample = catalogue.samples[i];
            if (i >= indexed && mayHoldKernel(uncited[i - indexed], snapshot.file(uncited[i - indexed])->text()))
                sample = sampleOf(catalogue.snapshot, nullptr, uncited[i - indexed], linked);
            if (sample.source)
                analyse(sample);
        },
        progress);
    std::erase_if(catalogue.samples, [](const Sample& sample) { return !sample.source; });
    catalogue.findings = findingsOf(catalogue);
    std::erase_if(catalogue.samples,
                  [](const Sample& sample) { return sample.row == nullptr && sample.kernels.empty(); });
    catalogue.analysed = progress == nullptr || !progress->cancelled;
    return catalogue;
}

} // namespace kshelf
