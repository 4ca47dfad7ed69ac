// An output as a raster small enough to draw: which core wrote each cell, and what is amiss in it.
#pragma once

#include "core/run/session/session.h"

namespace kshelf::run {

/// Rows count over all axes but the last, so a tensor with one axis has one row. The ends are past the last.
struct OutputArea {
    long long top = 0;
    long long bottom = 0;
    long long left = 0;
    long long right = 0;

    long long rows() const { return bottom - top; }
    long long columns() const { return right - left; }
    bool operator==(const OutputArea&) const = default;
};

OutputArea wholeOf(const Shape& shape);
/// "[0, 5] to [15, 63]", or the index of one element.
std::string describeArea(const Shape& shape, const OutputArea& area);

/// Mildest first. An element that is unwritten or undefined is most often wrong too, and the cause says more.
enum class Flaw { None, Wrong, Undefined, Unwritten };

struct OutputCell {
    std::optional<std::size_t> core; ///< That of its first written element.
    bool hasSeveralCores = false;
    long long unwritten = 0; ///< These three count elements.
    long long undefined = 0;
    long long wrong = 0;

    /// The worst of any element, so that one bad element shows at every scale.
    Flaw flaw() const;
};

struct OutputMap {
    OutputArea area;
    int rows = 0;
    int columns = 0;
    std::vector<OutputCell> cells; ///< Row after row.

    const OutputCell& at(int row, int column) const {
        return cells.at(static_cast<std::size_t>(row) * columns + column);
    }
    OutputArea areaOf(int row, int column) const;
};

/// The tensor has an output, and `area` lies within it. A cell is one element if the limits allow that.
OutputMap mapOutput(const SessionTensor& tensor, const OutputArea& area, int mostRows, int mostColumns);

} // namespace kshelf::run
