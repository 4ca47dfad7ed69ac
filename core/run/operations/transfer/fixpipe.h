// What the fixpipe does to an accumulator's elements on their way out: ReLU, a scale and a narrower dtype.
#pragma once

#include "core/run/model/grid.h"

namespace kshelf::run {

class Fixpipe final {
public:
    /// Takes the step's options, for `columns` columns that end in dtype `to`.
    Fixpipe(Step& step, const TileView& source, Dtype to, long long columns);

    bool isScaled() const { return !m_factors.empty(); }
    bool isScaledByColumn() const { return m_isByColumn; }

    /// Reals may still need the rounding that writing them does.
    Array read(const Grid& from) const;
    void copy(const Grid& to, const Grid& from) const;

private:
    /// One of the device's 64-bit quantisation words.
    struct Factor {
        float scale = 1;
        float offset = 0;
        bool isSigned = true;
        Origin origin = 0;
    };

    static Factor factorOf(std::uint64_t word, Origin origin);
    void takeScalar(const Scalar& scale, bool isEncoded);
    void takeTile(Step& step, const TileView& tile, long long columns);
    Array scaled(const Array& sums) const;

    Dtype m_to;
    bool m_hasRelu = false;
    bool m_converts = false;
    bool m_isByColumn = false;
    std::vector<Factor> m_factors; ///< None, one, or one for each column.
};

} // namespace kshelf::run
