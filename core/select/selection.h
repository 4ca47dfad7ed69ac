// Applies a query to a catalogue. The list, its counts, the facets and the matrix all come from here.
#pragma once

#include "core/select/catalogue.h"
#include "core/select/known_fits.h"
#include "core/select/query.h"
#include "core/select/sample_words.h"

namespace kshelf {

struct KernelMatch {
    const KernelEvidence* evidence = nullptr;
    int score = 0;                      ///< How well the query's words match. 0 if it has none.
    FoundIn foundIn = FoundIn::Nothing; ///< The weakest place that one of them needed.
    std::optional<ShapeFit> fit;        ///< None until `ranked` is given it.

    const Kernel& kernel() const { return *evidence->kernel; }
};

/// A sample that matches a query. All of the query must hold of one and the same kernel.
struct Match {
    const Sample* sample = nullptr;
    std::vector<KernelMatch> kernels; ///< Those that match.
    std::optional<State> state;       ///< The best among them, else the file's. None until it is analysed.
    int score = 0;                    ///< Likewise.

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

/// Names the first topology, dtype, state, operation or shape that cannot exist, with the valid ones.
std::optional<Error> unknownValueIn(const Query& query, const Catalogue& catalogue);

/// "3 of 25 samples: 2 validated, 1 study"
std::string summarise(const std::vector<Match>& shown, const Catalogue& catalogue);
/// The same for every sample, the excluded too.
std::string summarise(const Catalogue& catalogue);

} // namespace kshelf
