// Applies a query to a catalogue. The list, its counts, the facets and the matrix all come from here.
#pragma once

#include "core/select/catalogue.h"
#include "core/select/query.h"

namespace kshelf {

/// A sample that fits a query. Topologies, states and dialects must hold of one and the same kernel.
struct Match {
    const Sample* sample = nullptr;
    std::vector<const KernelEvidence*> kernels; ///< Those that fit.
    std::optional<State> state;                 ///< The best among them, else the file's. None until it is analysed.

    /// What to say beside the state: the kernels that it is about, if it is not the file's, or else its reservations.
    Strings notes() const;
    /// Why it has that state.
    std::string why() const;
};

/// In index order; but when topologies are asked for, both grounds rank above one.
/// Excluded rows fit only when their state is asked for.
std::vector<Match> select(const Catalogue& catalogue, const Query& query);

struct FacetValue {
    std::string value;
    int count = 0; ///< How many samples choosing it would give, with the other facets as they are.
    std::string note;
};

std::vector<FacetValue> facetValues(const Catalogue& catalogue, const Query& query, Facet facet);

/// Names the first topology, dtype or state that cannot exist, with the valid ones.
std::optional<Error> unknownValueIn(const Query& query, const Catalogue& catalogue);

/// "3 of 25 samples: 2 validated, 1 study"
std::string summarise(const std::vector<Match>& shown, const Catalogue& catalogue);
/// The same for every sample, the excluded too.
std::string summarise(const Catalogue& catalogue);

} // namespace kshelf
