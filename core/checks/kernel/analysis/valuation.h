// What a kernel's variables hold at one point of a trace, and so what its terms come to there.
#pragma once

#include "core/checks/kernel/analysis/trace.h"

namespace kshelf::checks {

class Valuation final {
public:
    Valuation(const ir::Function& function, const Layout& layout, ir::Section core);

    std::optional<long long> integerOf(ir::Value value) const;
    /// No more than this, though the value itself may not be known.
    std::optional<long long> upperBoundOf(ir::Value value) const;
    /// Adds the slots that the value may refer to, each as a copy of `like`. False if it may refer to others too.
    bool addAccesses(ir::Value value, Access like, std::vector<Access>& accesses) const;

    void assign(const std::vector<ir::Assignment>& assignments);
    void setCounter(std::size_t variable, std::optional<long long> value);
    /// Forgets every variable that the block assigns.
    void forget(const ir::Block& block);
    /// Keeps what both agree on.
    void merge(const Valuation& other);

private:
    struct Content {
        std::optional<long long> integer;
        std::optional<std::size_t> place; ///< A whole slot.

        bool operator==(const Content&) const = default;
    };

    std::optional<long long> fold(ir::Value value) const;
    /// Null if the selector is not known.
    ir::Value chosenOf(ir::Value choice) const;
    /// What the choice comes to, whichever alternative is taken.
    std::optional<long long> commonValueOf(ir::Value choice) const;
    std::optional<std::size_t> placeOf(ir::Value value) const;

    const ir::Function* m_function;
    const Layout* m_layout;
    ir::Section m_core;
    std::vector<Content> m_variables;
};

} // namespace kshelf::checks
