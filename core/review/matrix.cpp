#include "core/review/matrix.h"

#include "core/base/phrase.h"
#include "core/select/query.h"
#include "core/select/selection.h"

#include <boost/algorithm/string/join.hpp>

#include <array>

namespace kshelf {
namespace {

using Level = MatrixCell::Level;

Strings partsOf(const MatrixCell& cell) {
    Strings parts;
    for (const State state : allStates) {
        if (cell.count(state) > 0)
            parts.push_back(phrase("{} {}", cell.count(state), lower(stateTitle(state))));
    }
    return parts;
}

MatrixCell cellOf(const Catalogue& catalogue, const std::string& topology, const std::string& dtype) {
    Query query;
    query.set(Facet::Topology, topology, true);
    query.set(Facet::Dtype, dtype, true);
    MatrixCell cell{.query = query.text()};
    for (const Match& match : select(catalogue, query)) {
        if (match.state)
            ++cell.counts.at(static_cast<std::size_t>(*match.state));
    }
    return cell;
}

} // namespace

Level MatrixCell::level() const {
    if (count(State::Validated) > 0)
        return Level::Validated;
    if (count(State::Stale) + count(State::Unproven) > 0)
        return Level::Claimed;
    return count(State::Study) + count(State::Unindexed) > 0 ? Level::Study : Level::Uncovered;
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
        return phrase("Stale or unproven: the index claims validation, but the evidence does not cover such a kernel.");
    case Level::Study:
        return phrase("Study: there is code to read, and it proves nothing.");
    case Level::Uncovered:
        break;
    }
    return phrase("Uncovered: the index has no such sample.");
}

} // namespace kshelf
