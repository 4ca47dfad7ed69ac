#include "core/review/matrix.h"

#include "core/base/phrase.h"
#include "core/select/query.h"
#include "core/select/selection.h"

#include <boost/algorithm/string/join.hpp>

#include <array>

namespace kshelf {
namespace {

using Level = MatrixCell::Level;

Level levelOf(const Sample& sample, const TopologyMatch& match) {
    switch (sample.evidence.state) {
    case State::Study:
        return Level::Study;
    case State::Excluded:
    case State::Unindexed:
        return Level::Uncovered;
    default:
        return validatesTopology(sample, match) ? Level::Validated : Level::Claimed;
    }
}

Strings partsOf(const MatrixCell& cell) {
    Strings parts;
    if (cell.validated > 0)
        parts.push_back(phrase("{} validated", cell.validated));
    if (cell.claimed > 0)
        parts.push_back(phrase("{} unsupported", cell.claimed));
    if (cell.study > 0)
        parts.push_back(phrase("{} study", cell.study));
    return parts;
}

MatrixCell cellOf(const Catalogue& catalogue, const std::string& topology, const std::string& dtype) {
    Query query;
    query.set(Facet::Topology, topology, true);
    query.set(Facet::Dtype, dtype, true);
    MatrixCell cell{.query = query.text()};
    for (const Sample* sample : select(catalogue, query)) {
        const TopologyMatch* match = sample->topology(topology);
        const Level level = match != nullptr ? levelOf(*sample, *match) : Level::Uncovered;
        cell.validated += level == Level::Validated ? 1 : 0;
        cell.claimed += level == Level::Claimed ? 1 : 0;
        cell.study += level == Level::Study ? 1 : 0;
    }
    return cell;
}

} // namespace

Level MatrixCell::level() const {
    return validated > 0 ? Level::Validated
           : claimed > 0 ? Level::Claimed
           : study > 0   ? Level::Study
                         : Level::Uncovered;
}

std::string MatrixCell::headline() const {
    return level() == Level::Uncovered ? phrase("uncovered") : partsOf(*this).front();
}

std::string MatrixCell::remainder() const {
    const Strings parts = partsOf(*this);
    return parts.empty() ? std::string() : boost::join(Strings(parts.begin() + 1, parts.end()), ", ");
}

EvidenceMatrix evidenceMatrix(const Catalogue& catalogue) {
    EvidenceMatrix matrix{.dtypes = {"fp32", "fp16", "bf16", "int8"}};
    for (const KernelRow& row : catalogue.snapshot->rows()) {
        for (const std::string& dtype : row.dtypes)
            appendOnce(matrix.dtypes, dtype);
    }
    for (const Route& topology : catalogue.snapshot->map().topologies) {
        EvidenceMatrix::Row& row = matrix.rows.emplace_back(EvidenceMatrix::Row{topology.key, topology.note});
        for (const std::string& dtype : matrix.dtypes)
            row.cells.push_back(cellOf(catalogue, topology.key, dtype));
    }
    return matrix;
}

const char* levelName(Level level) {
    constexpr std::array names{"uncovered", "study", "unsupported", "validated"};
    return names.at(static_cast<std::size_t>(level));
}

std::string levelMeaning(Level level) {
    switch (level) {
    case Level::Validated:
        return phrase("Validated: the record covers a kernel of this topology, and every stamp matches.");
    case Level::Claimed:
        return phrase(
            "Unsupported: the index claims validation, but the sample is stale or unproven, or what was checked is not of this topology.");
    case Level::Study:
        return phrase("Study: there is code to read, and it proves nothing.");
    case Level::Uncovered:
        break;
    }
    return phrase("Uncovered: the index has no such sample.");
}

} // namespace kshelf
