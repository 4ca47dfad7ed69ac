// What holds for an integer term of the IR in every run: what divides it, its bounds, and what it is computed from.
#pragma once

#include "core/ir/ir.h"

namespace kshelf {

/// A bit for each open axis of a kernel's tensors.
using AxisSet = std::uint64_t;

struct Interval {
    long long low = 0;
    long long high = 0;
};

struct Scalar {
    /// A hash that respects `+`, `-` and `*`, so `64 * (i + 1)` and `i * 64 + 64` have one.
    /// So have the counters of two loops with the same bounds.
    std::uint64_t identity = 0;
    long long divisor = 1;         ///< It is a multiple of this. 0 if it is 0.
    std::optional<Interval> range; ///< If constants and loops of constant length decide it. It takes both ends.
    AxisSet extents = 0;           ///< The sizes that it is computed from.
    AxisSet bounds = 0;            ///< The sizes that end the loops whose counters it is computed from.
    bool isFromInput = false;      ///< A scalar parameter, tiling data, memory or an unknown has a part in it.

    static Scalar of(long long value);
    bool isConstant() const { return range && range->low == range->high; }
    Scalar times(const Scalar& other) const;
    /// What holds whichever of the two it is.
    Scalar orElse(const Scalar& other) const;
};

class Scalars final {
public:
    explicit Scalars(const ir::Function& function);

    Scalar of(ir::Value value) const;
    /// 0 for a fixed axis, and for one past the 64th open one.
    AxisSet bitOf(std::size_t parameter, std::size_t axis) const;
    /// Likewise; also 0 unless the term is the size of a parameter's axis.
    AxisSet bitOf(ir::Value extent) const;

private:
    Scalar ofCounter(const ir::Variable& counter) const;
    Scalar ofCarried(std::size_t variable) const;
    Scalar ofOperator(ir::Value value) const;
    Scalar ofResult(std::size_t operation) const;

    const ir::Function& m_function;
    std::vector<std::vector<AxisSet>> m_bits;
    std::vector<Scalar> m_variables;
};

} // namespace kshelf
