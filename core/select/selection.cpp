#include "core/select/selection.h"

#include "core/base/phrase.h"
#include "core/kernel/dtype.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf {
namespace {

bool hasValue(const Sample& sample, Facet facet, const std::string& value) {
    if (facet == Facet::Topology)
        return sample.topology(value) != nullptr;
    if (facet == Facet::Dialect)
        return std::ranges::any_of(sample.kernels, [&](const Kernel* kernel) { return kernel->dialect == value; });
    return facet == Facet::Dtype ? contains(sample.dtypes, value) : value == stateName(sample.evidence.state);
}

bool hasWords(const Sample& sample, const std::string& words) {
    return boost::contains(sample.searchText, words) || contains(sample.dtypes, knownDtype(words)) ||
           (contains(words, "/") && boost::contains(lower(sample.path()), words));
}

/// A query made ready to try on many samples. The values of `ignored` are not required.
class Filter final {
public:
    explicit Filter(const Query& query, std::optional<Facet> ignored = std::nullopt)
        : m_query(query),
          m_showsExcluded(ignored == Facet::State || query.has(Facet::State, stateName(State::Excluded))) {
        for (const Facet facet : allFacets) {
            if (Strings values = query.valuesOf(facet); facet != ignored && !values.empty())
                m_alternatives.emplace_back(facet, std::move(values));
        }
    }

    bool passes(const Sample& sample) const {
        const auto holds = [&](const Query::Term& term) {
            if (!term.facet)
                return hasWords(sample, term.value) != term.negated;
            return !term.negated || !hasValue(sample, *term.facet, term.value);
        };
        const auto oneFits = [&](const std::pair<Facet, Strings>& wanted) {
            return std::ranges::any_of(wanted.second,
                                       [&](const std::string& value) { return hasValue(sample, wanted.first, value); });
        };
        return (m_showsExcluded || sample.evidence.state != State::Excluded) &&
               std::ranges::all_of(m_alternatives, oneFits) && std::ranges::all_of(m_query.terms(), holds);
    }

private:
    const Query& m_query;
    bool m_showsExcluded;
    std::vector<std::pair<Facet, Strings>> m_alternatives;
};

std::vector<FacetValue> possibleValues(const Catalogue& catalogue, Facet facet) {
    std::vector<FacetValue> values;
    if (facet == Facet::Topology) {
        for (const Route& topology : catalogue.snapshot->map().topologies)
            values.push_back({.value = topology.key, .note = topology.note});
    } else if (facet == Facet::Dtype) {
        for (const std::string& dtype : catalogue.dtypes())
            values.push_back({.value = dtype});
    } else if (facet == Facet::Dialect) {
        for (const std::string& dialect : dialectNames())
            values.push_back({.value = dialect});
    } else {
        for (const State state : allStates)
            values.push_back({.value = stateName(state), .note = stateMeaning(state)});
    }
    return values;
}

} // namespace

std::vector<const Sample*> select(const Catalogue& catalogue, const Query& query) {
    const Filter filter(query);
    const Strings topologies = query.valuesOf(Facet::Topology);
    std::vector<const Sample*> chosen;
    for (const Sample& sample : catalogue.samples) {
        if (filter.passes(sample))
            chosen.push_back(&sample);
    }
    std::stable_partition(chosen.begin(), chosen.end(), [&](const Sample* sample) {
        return std::ranges::any_of(topologies, [&](const std::string& key) {
            const TopologyMatch* match = sample->topology(key);
            return match != nullptr && match->cited && match->inferred;
        });
    });
    return chosen;
}

std::vector<FacetValue> facetValues(const Catalogue& catalogue, const Query& query, Facet facet) {
    std::vector<FacetValue> values = possibleValues(catalogue, facet);
    for (const std::string& asked : query.valuesOf(facet)) {
        if (facet == Facet::Dtype && !knownDtype(asked).empty() &&
            std::ranges::none_of(values, [&](const FacetValue& known) { return known.value == asked; }))
            values.push_back({.value = asked});
    }
    const Filter filter(query, facet);
    for (const Sample& sample : catalogue.samples) {
        if (!filter.passes(sample))
            continue;
        for (FacetValue& value : values)
            value.count += hasValue(sample, facet, value.value) ? 1 : 0;
    }
    return values;
}

std::optional<Error> unknownValueIn(const Query& query, const Catalogue& catalogue) {
    for (const Query::Term& term : query.terms()) {
        if (!term.facet || (term.facet == Facet::Dtype && !knownDtype(term.value).empty()))
            continue;
        Strings valid;
        for (const FacetValue& value : possibleValues(catalogue, *term.facet))
            valid.push_back(lower(value.value));
        if (!contains(valid, term.value))
            return Error{.cause = phrase("there is no {} \"{}\"; this knowledge base has: {}", facetName(*term.facet),
                                         term.value, valid.empty() ? phrase("none") : boost::join(valid, ", "))};
    }
    return std::nullopt;
}

std::string summarise(const std::vector<const Sample*>& shown, const Catalogue& catalogue) {
    Strings counts;
    for (const State state : allStates) {
        const auto count = std::count_if(shown.begin(), shown.end(),
                                         [&](const Sample* sample) { return sample->evidence.state == state; });
        if (count > 0)
            counts.push_back(phrase("{} {}", count, lower(stateTitle(state))));
    }
    const std::string total = phrase("{} of {} samples", shown.size(), catalogue.samples.size());
    return counts.empty() ? total : total + ": " + boost::join(counts, ", ");
}

} // namespace kshelf
