#include "core/select/query.h"

#include "core/base/regex.h"
#include "core/kernel/dtype.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {
namespace {

constexpr std::array facetNames{"topology", "dtype", "state", "dialect", "calls", "shape", "shelf"};

std::string usualSpelling(std::optional<Facet> facet, std::string_view value) {
    if (facet == Facet::Dialect)
        return dialectNamed(value);
    if (facet == Facet::Calls) {
        static const Regex name(R"((?:pl\.)?+([^,，\s()]+))");
        Strings names;
        for (const Strings& match : name.all(lower(value)))
            names.push_back(match[1]);
        return boost::join(names, ",");
    }
    return facet == Facet::Dtype ? dtypeName(trim(value)) : lower(squeeze(value));
}

std::optional<Facet> facetNamed(std::string_view name) {
    const auto* found = std::ranges::find(facetNames, name);
    return found != facetNames.end() ? std::optional(static_cast<Facet>(found - facetNames.begin())) : std::nullopt;
}

} // namespace

const char* facetName(Facet facet) {
    return facetNames.at(static_cast<std::size_t>(facet));
}

Query::Query(std::string_view text) {
    // The full-width forms are what a Chinese input method types.
    static const Regex term(
        R"((?i)(-?)(?:(topology|dtype|state|dialect|calls|shape|shelf)[:：])?+(?:["“]([^"“”]*)["”]?|([^\s"“”]*)))");
    static const Regex item(R"([^,，]+)");
    // Chinese puts no space around a Latin word: RMS归一化.
    static const Regex oneScript(R"(\p{Han}+|\P{Han}+)");
    for (const Strings& match : term.all(text)) {
        const std::optional<Facet> facet = facetNamed(lower(match[2]));
        const bool negated = !match[1].empty();
        const bool isWord = !facet && !negated;
        const bool isList = facet && facet != Facet::Calls && facet != Facet::Shape;
        if (match[4].empty() || !(isWord || isList)) {
            add(facet, match[3] + match[4], negated);
            continue;
        }
        for (const Strings& value : (isWord ? oneScript : item).all(match[4]))
            add(facet, value[0], negated);
    }
}

void Query::add(std::optional<Facet> facet, std::string_view value, bool negated) {
    if (std::string spelling = usualSpelling(facet, value); !spelling.empty())
        m_terms.push_back({facet, std::move(spelling), negated});
}

Strings Query::valuesOf(Facet facet) const {
    Strings values;
    for (const Term& term : m_terms) {
        if (term.facet == facet && !term.negated)
            appendOnce(values, term.value);
    }
    return values;
}

bool Query::has(Facet facet, std::string_view value) const {
    return contains(valuesOf(facet), usualSpelling(facet, value));
}

void Query::set(Facet facet, std::string_view value, bool wanted) {
    std::erase_if(m_terms,
                  [&](const Term& term) { return term.facet == facet && term.value == usualSpelling(facet, value); });
    if (wanted)
        add(facet, value, false);
}

Strings Query::words() const {
    Strings wanted;
    for (const Term& term : m_terms) {
        if (!term.facet && !term.negated)
            wanted.push_back(term.value);
    }
    return wanted;
}

std::string Query::shape() const {
    std::string last;
    for (const Term& term : m_terms) {
        if (term.facet == Facet::Shape && !term.negated)
            last = term.value;
    }
    return last;
}

std::string Query::text() const {
    static const Regex needsQuotes(R"([\s:：,，]|^-)");
    Strings parts;
    for (const Term& term : m_terms) {
        std::string part = term.negated ? "-" : "";
        if (term.facet)
            part.append(facetName(*term.facet)).append(":");
        parts.push_back(part + (needsQuotes.finds(term.value) ? '"' + term.value + '"' : term.value));
    }
    return boost::join(parts, " ");
}

} // namespace kshelf
