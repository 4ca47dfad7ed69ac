// The evidence by topology and dtype. A cell counts what the list shows for its query.
#pragma once

#include "core/select/catalogue.h"

namespace kshelf {

/// What the evidence supports for one topology in one dtype.
struct MatrixCell {
    enum class Level { Uncovered, Study, Claimed, Validated };

    std::array<int, allStates.size()> counts{};
    std::string query; ///< Selects those samples.

    /// The samples whose best kernel of this topology has that state.
    int count(State state) const { return counts.at(static_cast<std::size_t>(state)); }
    Level level() const;
    /// "2 validated", "uncovered": the best that it has.
    std::string headline() const;
    /// The rest, if any.
    std::string remainder() const;
};

struct EvidenceMatrix {
    struct Row {
        std::string topology;
        std::string note;
        std::vector<MatrixCell> cells; ///< One for each dtype.
    };
    Strings dtypes;
    std::vector<Row> rows;
};

/// The map's topologies by the index's dtypes and the four usual ones, so that a gap shows as one.
EvidenceMatrix evidenceMatrix(const Catalogue& catalogue);
const char* levelName(MatrixCell::Level level);
std::string levelMeaning(MatrixCell::Level level);

} // namespace kshelf
