#pragma once

#include "core/select/catalogue.h"
#include "core/select/query.h"

namespace kshelf {

/// The samples that fit, in index order; but when topologies are asked for, both grounds rank above one.
/// Excluded rows fit only when their state is asked for.
std::vector<const Sample*> select(const Catalogue& catalogue, const Query& query);

struct FacetValue {
    std::string value;
    int count = 0; ///< How many samples choosing it would give, with the other facets as they are.
    std::string note;
};

std::vector<FacetValue> facetValues(const Catalogue& catalogue, const Query& query, Facet facet);

/// Names the first topology, dtype or state that cannot exist, with the valid ones.
std::optional<Error> unknownValueIn(const Query& query, const Catalogue& catalogue);

/// "3 of 25 samples: 2 validated, 1 study"
std::string summarise(const std::vector<const Sample*>& shown, const Catalogue& catalogue);

} // namespace kshelf
