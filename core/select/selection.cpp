#include "core/select/selection.h"

#include "core/base/phrase.h"
#include "core/kernel/dtype.h"
#include "core/kernel/languages.h"
#include "core/select/calls.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {
namespace {

/// `kernel` is null for the file as a whole.
bool hasValue(const Sample& sample, const KernelEvidence* kernel, Facet facet, const std::string& value) {
    if (facet == Facet::Dtype)
        return contains(sample.dtypes, value);
    if (facet == Facet::Shelf)
        return sample.shelf == value;
    if (facet == Facet::State)
        return sample.analysed && value == stateName(kernel != nullptr ? kernel->state : sample.evidence.state);
    if (facet == Facet::Dialect)
        return kernel != nullptr && kernel->kernel->dialect == value;
    const TopologyMatch* match = sample.topology(value);
    if (match == nullptr || kernel == nullptr)
        return match != nullptr && sample.kernels.empty();
    return match->holdsOf(*kernel->kernel);
}

/// Its kernels; and one with no evidence, for the file, if none of them has the file's state.
std::vector<KernelMatch> partsOf(const Sample& sample) {
    std::vector<KernelMatch> parts;
    parts.reserve(sample.evidence.kernels.size());
    for (const KernelEvidence& kernel : sample.evidence.kernels)
        parts.push_back({&kernel});
    if (std::ranges::count(sample.evidence.kernels, sample.evidence.state, &KernelEvidence::state) == 0)
        parts.emplace_back();
    return parts;
}

/// Of the hits that `SampleWords::find` gives.
const WordHit& hitOf(const std::vector<WordHit>& hits, const Sample& sample, const KernelMatch& part) {
    return hits.at(std::ranges::find(sample.kernels, part.evidence != nullptr ? part.evidence->kernel : nullptr) -
                   sample.kernels.begin());
}

/// The words of a query, with the aliases that one shelf has for them.
class QueryWords final {
public:
    QueryWords(const Query& query, const std::vector<Term>& terms) {
        for (const Query::Term& term : query.terms()) {
            if (!term.facet)
                (term.negated ? m_unwanted : m_wanted).emplace_back(term.value, terms);
        }
        // A Chinese term among other words would stand for all of them.
        if (const std::string all = boost::join(query.words(), " ");
            m_wanted.size() > 1 && characterCount(all) == all.size())
            m_together.emplace(all, terms);
    }

    /// Scores the parts, and drops those that the words do not allow.
    void sift(const Sample& sample, std::vector<KernelMatch>& parts) const {
        for (const Sought& word : m_unwanted) {
            const auto hits = sample.words->find(word);
            // A comment may well say what the kernel does not do.
            std::erase_if(parts, [&](const auto& part) { return hitOf(hits, sample, part).place > FoundIn::Comment; });
        }
        if (m_wanted.empty())
            return;
        const auto hits = hitsIn(sample);
        for (KernelMatch& part : parts) {
            part.score = hitOf(hits, sample, part).score;
            part.foundIn = hitOf(hits, sample, part).place;
        }
        std::erase_if(parts, [](const KernelMatch& part) { return part.foundIn == FoundIn::Nothing; });
    }

private:
    /// Of the words one by one, or as one name if that matches as well: `rms norm` is `rmsnorm`.
    std::vector<WordHit> hitsIn(const Sample& sample) const {
        std::vector<WordHit> apart(sample.kernels.size() + 1, {FoundIn::Name});
        for (const Sought& word : m_wanted) {
            const auto hits = sample.words->find(word);
            for (std::size_t at = 0; at < hits.size(); ++at) {
                const FoundIn weakest = std::min(apart[at].place, hits[at].place);
                apart[at] = {weakest, weakest == FoundIn::Nothing ? 0 : apart[at].score + hits[at].score};
            }
        }
        if (!m_together)
            return apart;
        std::vector<WordHit> together = sample.words->find(*m_together);
        for (WordHit& hit : together)
            hit.score *= static_cast<int>(m_wanted.size());
        const auto best = [](const auto& hits) { return std::ranges::max(hits, {}, &WordHit::score).score; };
        return best(together) >= best(apart) ? together : apart;
    }

    std::vector<Sought> m_wanted;
    std::vector<Sought> m_unwanted;
    std::optional<Sought> m_together;
};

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

    /// Those of `partsOf(sample)` that match.
    std::vector<KernelMatch> matchingParts(const Sample& sample) {
        if (!m_showsExcluded && sample.row != nullptr && sample.row->claim == Claim::Other)
            return {};
        std::vector<KernelMatch> parts = partsOf(sample);
        for (const Query::Term& term : m_query.terms())
            std::erase_if(parts, [&](const KernelMatch& part) { return rulesOut(term, sample, part.evidence); });
        for (const auto& wanted : m_alternatives) {
            std::erase_if(parts, [&](const KernelMatch& part) {
                return std::ranges::none_of(wanted.second, [&](const std::string& value) {
                    return hasValue(sample, part.evidence, wanted.first, value);
                });
            });
        }
        const std::vector<Term>& terms = sample.words->terms();
        if (!parts.empty())
            m_words.try_emplace(&terms, m_query, terms).first->second.sift(sample, parts);
        return parts;
    }

private:
    static bool rulesOut(const Query::Term& term, const Sample& sample, const KernelEvidence* part) {
        if (term.facet == Facet::Calls)
            return part == nullptr || callsOneOf(sample, *part->kernel, term.value) != !term.negated;
        if (!term.facet || term.facet == Facet::Shape || !term.negated)
            return false;
        if (term.facet == Facet::State && !sample.analysed)
            return true;
        // The file as a whole goes with any of its kernels that has the topology or the dialect.
        const auto has = [&](const KernelEvidence& kernel) {
            return hasValue(sample, &kernel, *term.facet, term.value);
        };
        return hasValue(sample, part, *term.facet, term.value) ||
               (part == nullptr && term.facet != Facet::State && std::ranges::any_of(sample.evidence.kernels, has));
    }

    const Query& m_query;
    bool m_showsExcluded;
    std::vector<std::pair<Facet, Strings>> m_alternatives;
    std::map<const std::vector<Term>*, QueryWords> m_words;
};

std::vector<FacetValue> possibleValues(const Catalogue& catalogue, Facet facet) {
    std::vector<FacetValue> values;
    if (facet == Facet::Topology) {
        for (const Route& topology : catalogue.snapshot->map().topologies)
            values.push_back({.value = topology.key, .note = topology.note});
    } else if (facet == Facet::Dtype) {
        for (const std::string& dtype : catalogue.dtypes())
            values.push_back({.value = dtype});
    } else if (facet == Facet::Shelf) {
        for (const OpenShelf& shelf : catalogue.shelves)
            values.push_back({.value = shelf.name, .note = shelf.snapshot->folder()});
    } else if (facet == Facet::Dialect) {
        for (const std::string& dialect : dialectNames())
            values.push_back({.value = dialect});
    } else {
        for (const State state : allStates)
            values.push_back({.value = stateName(state), .note = stateMeaning(state)});
    }
    return values;
}

std::optional<Error> faultOfValue(Facet facet, const std::string& value, const Catalogue& catalogue) {
    if (facet == Facet::Calls)
        return unknownCallIn(value, catalogue);
    if (facet == Facet::Shape) {
        const auto shape = readShape(value);
        return shape ? std::nullopt : std::optional(shape.error());
    }
    Strings valid;
    for (const FacetValue& possible : possibleValues(catalogue, facet))
        valid.push_back(lower(possible.value));
    if (contains(valid, value) || (facet == Facet::Dtype && !knownDtype(value).empty()))
        return std::nullopt;
    if (facet == Facet::Shelf)
        return Error{.cause = phrase("no shelf \"{}\" is open; these are: {}", value, boost::join(valid, ", "))};
    return Error{.cause = phrase("there is no {} \"{}\"; this knowledge base has: {}", facetName(facet), value,
                                 valid.empty() ? phrase("none") : boost::join(valid, ", "))};
}

} // namespace

Strings Match::notes() const {
    if (!state || state == sample->evidence.state)
        return state ? sample->evidence.reservations() : Strings();
    Strings names;
    for (const KernelMatch& kernel : kernels)
        names.push_back(kernel.kernel().name);
    return {phrase("{}, in a validated file", shorten(boost::join(names, ", "), 60))};
}

std::string Match::why() const {
    return !state                            ? phrase("Its evidence is being read.")
           : state == sample->evidence.state ? sample->evidence.why
                                             : kernels.front().evidence->why;
}

std::vector<Match> select(const Catalogue& catalogue, const Query& query) {
    Filter filter(query);
    const Strings topologies = query.valuesOf(Facet::Topology);
    std::vector<Match> matches;
    for (const Sample& sample : catalogue.samples) {
        Match match{&sample, filter.matchingParts(sample)};
        if (match.kernels.empty())
            continue;
        const auto stateOf = [&](const KernelMatch& part) {
            return part.evidence != nullptr ? part.evidence->state : sample.evidence.state;
        };
        if (sample.analysed)
            match.state = stateOf(std::ranges::min(match.kernels, {}, stateOf));
        match.score = std::ranges::max(match.kernels, {}, &KernelMatch::score).score;
        std::erase_if(match.kernels, [](const KernelMatch& part) { return part.evidence == nullptr; });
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
    Filter filter(query, facet);
    for (const Sample& sample : catalogue.samples) {
        const auto parts = filter.matchingParts(sample);
        for (FacetValue& value : values) {
            if (std::ranges::any_of(parts, [&](const KernelMatch& part) {
                    return hasValue(sample, part.evidence, facet, value.value);
                }))
                ++value.count;
        }
    }
    return values;
}

std::optional<Error> unknownValueIn(const Query& query, const Catalogue& catalogue) {
    for (const Query::Term& term : query.terms()) {
        if (auto fault = term.facet ? faultOfValue(*term.facet, term.value, catalogue) : std::nullopt)
            return fault;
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
                       ? std::ranges::count(match.kernels, State::Unproven,
                                            [](const KernelMatch& each) { return each.evidence->state; })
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
