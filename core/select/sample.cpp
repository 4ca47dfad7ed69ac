#include "core/select/sample.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/sha256.h"
#include "core/kb/shelves.h"
#include "core/select/sample_words.h"

#include <QAnyStringView>

#include <algorithm>

namespace kshelf {

Strings Sample::kernelNames() const {
    Strings names;
    for (const Kernel* kernel : kernels)
        appendOnce(names, kernel->name);
    return names;
}

Strings Sample::dialects() const {
    Strings names;
    for (const Kernel* kernel : kernels)
        appendOnce(names, kernel->dialect);
    return names;
}

const TopologyMatch* Sample::topology(std::string_view key) const {
    const auto found = std::ranges::find_if(topologies, [&](const TopologyMatch& match) {
        return QAnyStringView::compare(match.key, key, Qt::CaseInsensitive) == 0;
    });
    return found != topologies.end() ? &*found : nullptr;
}

const Error* Sample::problem() const {
    if (!analysed)
        return source->problem();
    return source->code() ? source->code()->syntaxError() : &source->code().error();
}

Sample sampleOf(const SnapshotPtr& snapshot, const KernelRow* row, const std::string& path,
                const LinkedPatterns& linked) {
    Sample sample{.snapshot = snapshot, .row = row, .diskPath = joinPath(snapshot->folder(), path)};
    sample.shelf = shelfName(snapshot->folder());
    sample.source = path.empty() ? std::make_shared<const SourceFile>(path, badInput(phrase("the row cites no sample")))
                                 : snapshot->file(path);
    sample.technique = row != nullptr && !row->technique.empty() ? row->technique : fs::path(path).stem().string();
    sample.dtypes = row != nullptr ? row->dtypes : Strings();
    if (const auto found = linked.find(path); found != linked.end())
        sample.patterns = found->second;
    sample.words = std::make_shared<const SampleWords>(sample);
    return sample;
}

Sample looseSample(const std::string& diskPath) {
    Sample sample{.source = std::make_shared<const SourceFile>(diskPath, readText(diskPath, diskPath)),
                  .diskPath = absolutePath(diskPath),
                  .technique = fs::path(diskPath).stem().string()};
    sample.words = std::make_shared<const SampleWords>(sample);
    return sample;
}

void analyse(Sample& sample) {
    sample.analysed = true;
    sample.digest = sha256(sample.source->text());
    sample.evidence =
        sample.row != nullptr ? evidenceFor(*sample.snapshot, *sample.row) : evidenceWithoutRow(sample.source);
    if (const auto& code = sample.source->code())
        sample.kernels = code->kernels();
    for (const Kernel* kernel : sample.kernels) {
        // Worked out here, off the GUI thread, so that no view waits for it.
        sample.source->anatomyOf(*kernel);
        for (const Parameter& parameter : kernel->parameters) {
            if (sample.row == nullptr && parameter.isTensor && !parameter.dtype.empty())
                appendOnce(sample.dtypes, parameter.dtype);
        }
    }
    if (sample.snapshot)
        sample.topologies =
            matchTopologies(sample.snapshot->map(), sample.technique, *sample.source, sample.kernels, sample.patterns);
    sample.words = std::make_shared<const SampleWords>(sample);
}

void placeAmongShelves(Sample& sample, const std::string& name, const TopologyMap& map) {
    sample.shelf = name;
    sample.amongShelves = true;
    if (!sample.analysed || sample.snapshot->isKnowledgeBase())
        return;
    sample.topologies = matchTopologies(map, sample.technique, *sample.source, sample.kernels, {});
    sample.words = std::make_shared<const SampleWords>(sample);
}

} // namespace kshelf
