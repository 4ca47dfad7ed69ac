#include "core/select/selection.h"

#include "core/base/phrase.h"
#include "core/kernel/dtype.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf {
namespace {

/// `kernel` is null for the file as a whole.
bool hasValue(const Sample& sample, const KernelEvidence* kernel, Facet facet, const std::string& value) {
    if (facet == Facet::Dtype)
        return contains(sample.dtypes, value);
    if (facet == Facet::State)
        return sample.analysed && value == stateName(kernel != nullptr ? kernel->state : sample.evidence.state);
    if (facet == Facet::Dialect)
        return kernel != nullptr && kernel->kernel->dialect == value;
    const TopologyMatch* match = sample.topology(value);
    if (match == nullptr || kernel == nullptr)
        return match != nullptr && sample.kernels.empty();
    return match->kernels.empty() || contains(match->kernels, kernel->kernel->name);
}

/// Its kernels; and null, for the file, if none of them has the file's state.
std::vector<const KernelEvidence*> partsOf(const Sample& sample) {
    std::vector<const KernelEvidence*> parts;
    parts.reserve(sample.evidence.kernels.size());
    for (const KernelEvidence& kernel : sample.evidence.kernels)
        parts.push_back(&kernel);
    if (std::ranges::count(sample.evidence.kernels, sample.evidence.state, &KernelEvidence::state) == 0)
        parts.push_back(nullptr);
    return parts;
}

bool hasWords(const Sample& sample, const std::string& words) {
    return sample.searchText.find(words) != std::string::npos || contains(sample.dtypes, knownDtype(words)) ||
           (boost::contains(words, "/") && boost::contains(lower(sample.path()), words));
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

    /// Those of `partsOf(sample)` that fit.
    std::vector<const KernelEvidence*> fittingParts(const Sample& sample) const {
        if (!m_showsExcluded && sample.row != nullptr && sample.row->claim == Claim::Other)
            return {};
        std::vector<const KernelEvidence*> parts = partsOf(sample);
        // A topology or a dialect that is ruled out takes the whole file with it.
        for (const Query::Term& term : m_query.terms()) {
            const auto has = [&](const KernelEvidence* part) {
                return hasValue(sample, part, *term.facet, term.value);
            };
            if (term.facet == Facet::State && term.negated)
                std::erase_if(parts, [&](const KernelEvidence* part) { return !sample.analysed || has(part); });
            else if (term.facet ? term.negated && std::ranges::any_of(parts, has)
                                : hasWords(sample, term.value) == term.negated)
                return {};
        }
        for (const auto& wanted : m_alternatives) {
            std::erase_if(parts, [&](const KernelEvidence* part) {
                return std::ranges::none_of(wanted.second, [&](const std::string& value) {
                    return hasValue(sample, part, wanted.first, value);
                });
            });
        }
        return parts;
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

Strings Match::notes() const {
    if (!state || state == sample->evidence.state)
        return state ? sample->evidence.reservations() : Strings();
    Strings names;
    for (const KernelEvidence* kernel : kernels)
        names.push_back(kernel->kernel->name);
    return {phrase("{}, in a validated file", shorten(boost::join(names, ", "), 60))};
}

std::string Match::why() const {
    return !state                            ? phrase("Its evidence is being read.")
           : state == sample->evidence.state ? sample->evidence.why
                                             : kernels.front()->why;
}

std::vector<Match> select(const Catalogue& catalogue, const Query& query) {
    const Filter filter(query);
    const Strings topologies = query.valuesOf(Facet::Topology);
    std::vector<Match> matches;
    for (const Sample& sample : catalogue.samples) {
        Match match{&sample, filter.fittingParts(sample)};
        if (match.kernels.empty())
            continue;
        const auto stateOf = [&](const KernelEvidence* part) {
            return part != nullptr ? part->state : sample.evidence.state;
        };
        if (sample.analysed)
            match.state = stateOf(std::ranges::min(match.kernels, {}, stateOf));
        std::erase(match.kernels, nullptr);
        matches.push_back(std::move(match));
    }
    std::ranges::stable_partition(matches, [&](const Match& match) {
        return std::ranges::any_of(topologies, [&](const std::string& key) {
            const TopologyMatch* topology = match.sample->topology(key);
            return topology != nullptr && topology->cited && topology->inferred;
        });
    });
    return matches;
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
        const auto parts = filter.fittingParts(sample);
        for (FacetValue& value : values) {
            if (std::ranges::any_of(
                    parts, [&](const KernelEvidence* part) { return hasValue(sample, part, facet, value.value); }))
                ++value.count;
        }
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

std::string summarise(const std::vector<Match>& shown, const Catalogue& catalogue) {
    Strings counts;
    for (const State state : allStates) {
        if (const auto count = std::ranges::count(shown, std::optional(state), &Match::state); count > 0)
            counts.push_back(phrase("{} {}", count, lower(stateTitle(state))));
    }
    std::string text = phrase("{} of {} samples", shown.size(), catalogue.samples.size());
    if (!counts.empty())
        text += ": " + boost::join(counts, ", ");
    std::ptrdiff_t leftOut = 0;
    for (const Match& match : shown)
        leftOut += match.state == State::Validated
                       ? std::ranges::count(match.kernels, State::Unproven, &KernelEvidence::state)
                       : 0;
    if (leftOut > 0)
        text = phrase("{}; unproven kernels in validated samples: {}", text, leftOut);
    const auto unread = std::ranges::count(catalogue.samples, false, &Sample::analysed);
    return unread > 0 ? phrase("{}; {} still being read", text, unread) : text;
}

std::string summarise(const Catalogue& catalogue) {
    Query everything;
    for (const State state : allStates)
        everything.set(Facet::State, stateName(state), true);
    return summarise(select(catalogue, everything), catalogue);
}

} // namespace kshelf
