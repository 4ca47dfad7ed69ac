#pragma once

#include "core/base/text.h"

#include <array>
#include <optional>

namespace kshelf {

enum class Facet { Topology, Dtype, State, Dialect, Calls, Shape, Shelf };

/// Those whose values can be listed and counted.
inline constexpr std::array allFacets{Facet::Topology, Facet::Dtype, Facet::State, Facet::Dialect, Facet::Shelf};

/// As in a query: "topology".
const char* facetName(Facet facet);

/// `topology:scan dtype:fp32,fp16 -state:study word -word "a phrase" calls:vf.exp shape:64x512`
/// Values of one facet are alternatives; everything else must hold together, as must two `calls:` terms.
class Query final {
public:
    struct Term {
        std::optional<Facet> facet; ///< None for a word or a phrase.
        std::string value;          ///< Lower case, and a dtype in its usual spelling. Of `calls:`, a list with commas.
        bool negated = false;
    };

    Query() = default;
    /// Any text is a query. An unfinished `facet:` or quote is read as far as it goes.
    explicit Query(std::string_view text);

    const std::vector<Term>& terms() const { return m_terms; }
    /// The values that are asked for, not those ruled out.
    Strings valuesOf(Facet facet) const;
    bool has(Facet facet, std::string_view value) const;
    /// Asks for a value or stops asking, and no longer rules it out.
    void set(Facet facet, std::string_view value, bool wanted);
    /// What is wanted and has no facet, in the order typed.
    Strings words() const;
    /// The last `shape:`, which need not be well formed. Empty if there is none.
    std::string shape() const;
    /// Parses back to the same terms.
    std::string text() const;

private:
    void add(std::optional<Facet> facet, std::string_view value, bool negated);

    std::vector<Term> m_terms;
};

} // namespace kshelf
