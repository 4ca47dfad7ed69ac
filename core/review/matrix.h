#pragma once

#include "core/select/catalogue.h"

namespace kshelf {

/// What the evidence supports for one topology in one dtype.
struct MatrixCell {
    enum class Level { Uncovered, Study, Claimed, Validated };

    int validated = 0;
    /// Stale, unproven, or validated as a file without a kernel of this topology among what was checked.
    int claimed = 0;
    int study = 0;
    std::string query; ///< Selects those samples.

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
