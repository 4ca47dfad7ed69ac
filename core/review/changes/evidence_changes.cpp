#include "core/review/changes/evidence_changes.h"

#include "core/base/phrase.h"
#include "core/evidence/coverage.h"
#include "core/review/matrix.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace kshelf {
namespace {

/// One thing at the base and today. Either may be null.
template <typename T>
struct Pair {
    const T* then = nullptr;
    const T* now = nullptr;
};

std::map<std::string, Pair<Sample>> samplesOf(const Branch& branch) {
    std::map<std::string, Pair<Sample>> pairs;
    for (const Sample& sample : branch.before().samples)
        pairs[branch.pathNow(sample.path())] = {};
    for (const Sample& sample : branch.after().samples)
        pairs[sample.path()] = {};
    pairs.erase("");
    for (auto& [path, pair] : pairs)
        pair = {branch.sampleThen(path), branch.sampleNow(path)};
    return pairs;
}

/// By the kernel's name. Of two definitions of one name, the last counts.
template <typename Row, typename NameOf>
std::map<std::string, Pair<Row>> byKernel(const std::vector<Row>& then, const std::vector<Row>& now, NameOf nameOf) {
    std::map<std::string, Pair<Row>> pairs;
    for (const Row& row : then)
        pairs[nameOf(row)].then = &row;
    for (const Row& row : now)
        pairs[nameOf(row)].now = &row;
    return pairs;
}

const Evidence& evidenceIn(const Sample* sample) {
    static const Evidence none;
    return sample != nullptr ? sample->evidence : none;
}

StateChange moveOf(StateChange::Of of, const std::string& path, const Standing* then, const Standing* now) {
    return {.of = of,
            .path = path,
            .before = then != nullptr ? stateName(then->state) : "",
            .after = now != nullptr ? stateName(now->state) : "",
            .why = now != nullptr ? now->why : ""};
}

void addMovesOf(const std::string& path, Pair<Sample> sample, std::vector<StateChange>& changes) {
    const StateChange own = moveOf(StateChange::Of::Sample, path, sample.then ? &sample.then->evidence : nullptr,
                                   sample.now ? &sample.now->evidence : nullptr);
    if (own.before != own.after)
        changes.push_back(own);
    const auto nameOf = [](const KernelEvidence& each) { return each.kernel->name; };
    for (const auto& [name, kernel] :
         byKernel(evidenceIn(sample.then).kernels, evidenceIn(sample.now).kernels, nameOf)) {
        StateChange move = moveOf(StateChange::Of::Kernel, path, kernel.then, kernel.now);
        move.kernel = name;
        if (move.before != move.after && (move.before != own.before || move.after != own.after))
            changes.push_back(std::move(move));
    }
}

void addPatternMoves(const Branch& branch, std::vector<StateChange>& changes) {
    std::map<std::string, StateChange> moves;
    for (const Pattern& pattern : branch.before().snapshot->patterns())
        moves[branch.pathNow(pattern.path)].before = patternLevelName(pattern.level);
    for (const Pattern& pattern : branch.after().snapshot->patterns()) {
        moves[pattern.path].after = patternLevelName(pattern.level);
        moves[pattern.path].why = phrase("The index says: \"{}\"", pattern.validationText);
    }
    for (const auto& [path, move] : moves) {
        if (!path.empty() && move.before != move.after)
            changes.push_back({StateChange::Of::Pattern, path, {}, move.before, move.after, move.why});
    }
}

void addCellChanges(const Branch& branch, std::vector<CoverageChange>& changes) {
    std::map<std::string, std::array<int, 2>> counts;
    for (const std::size_t side : {0, 1}) {
        const EvidenceMatrix matrix = evidenceMatrix(side == 0 ? branch.before() : branch.after());
        for (const EvidenceMatrix::Row& row : matrix.rows) {
            for (std::size_t i = 0; i < row.cells.size(); ++i)
                counts[row.topology + ", " + matrix.dtypes[i]].at(side) = row.cells[i].count(State::Validated);
        }
    }
    for (const auto& [cell, count] : counts) {
        if (count[0] != count[1])
            changes.push_back({count[1] > count[0], cell, phrase("validated samples: {} → {}", count[0], count[1])});
    }
}

/// The shapes and dtypes of each launch in its tests.
std::set<std::string> testedShapesOf(const CoverageRow& row) {
    std::set<std::string> launches;
    for (const KernelTest& test : row.tests) {
        for (const ir::TestedLaunch& launch : test.launches) {
            Strings tensors;
            for (const ir::TestedLaunch::Tensor& tensor : launch.tensors) {
                if (tensor.shape)
                    tensors.push_back(
                        fmt::format("{} {} {}", tensor.name, fmt::join(*tensor.shape, "×"), tensor.dtype));
            }
            if (!tensors.empty())
                launches.insert(fmt::format("{}", fmt::join(tensors, ", ")));
        }
    }
    return launches;
}

void addKernelChanges(const std::string& path, const std::string& name, Pair<CoverageRow> row,
                      std::vector<CoverageChange>& changes) {
    const auto add = [&](bool isGain, std::string text) {
        changes.push_back({isGain, path + "::" + name, std::move(text), path});
    };
    const bool was = row.then != nullptr && row.then->isCovered();
    const bool is = row.now != nullptr && row.now->isCovered();
    if (was != is)
        add(is, is ? phrase("now covered by a record") : phrase("no longer covered by a record"));
    if (!was || !is)
        return;
    const auto shapesThen = testedShapesOf(*row.then);
    const auto shapesNow = testedShapesOf(*row.now);
    Strings differing;
    std::ranges::set_symmetric_difference(shapesThen, shapesNow, std::back_inserter(differing));
    for (const std::string& shapes : differing) {
        const bool isGain = shapesNow.contains(shapes);
        add(isGain, isGain ? phrase("now tested with {}", shapes) : phrase("no longer tested with {}", shapes));
    }
    for (const std::string& caution : row.now->cautions) {
        if (!contains(row.then->cautions, caution))
            add(false, caution);
    }
}

} // namespace

std::string StateChange::subject() const {
    return kernel.empty() ? path : path + "::" + kernel;
}

std::string StateChange::describe() const {
    return (before.empty() ? phrase("absent") : before) + " → " + (after.empty() ? phrase("absent") : after);
}

const char* subjectName(StateChange::Of of) {
    constexpr std::array names{"sample", "kernel", "pattern"};
    return names.at(static_cast<std::size_t>(of));
}

std::vector<StateChange> stateChangesOf(const Branch& branch) {
    std::vector<StateChange> changes;
    for (const auto& [path, sample] : samplesOf(branch))
        addMovesOf(path, sample, changes);
    addPatternMoves(branch, changes);
    return changes;
}

std::vector<CoverageChange> coverageChangesOf(const Branch& branch) {
    std::vector<CoverageChange> changes;
    addCellChanges(branch, changes);
    for (const auto& [path, sample] : samplesOf(branch)) {
        // Coverage follows from a sample's state and its own text.
        if (sample.then != nullptr && sample.now != nullptr &&
            sample.then->evidence.state == sample.now->evidence.state &&
            sample.then->source->text() == sample.now->source->text())
            continue;
        const auto then = coverageRows(evidenceIn(sample.then));
        const auto now = coverageRows(evidenceIn(sample.now));
        for (const auto& [name, row] :
             byKernel(then, now, [](const CoverageRow& each) { return each.evidence->kernel->name; }))
            addKernelChanges(path, name, row, changes);
    }
    std::ranges::stable_sort(changes, {}, &CoverageChange::isGain);
    return changes;
}

} // namespace kshelf
