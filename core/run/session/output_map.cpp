#include "core/run/session/output_map.h"

#include "core/base/phrase.h"

#include <algorithm>

namespace kshelf::run {
namespace {

/// Where part number `part` begins, of `parts` that share `length` as evenly as they can.
long long startOfPart(long long part, long long parts, long long length) {
    return (part * length + parts - 1) / parts;
}

/// Calls `visit(cell, count)` for each row of elements that the range has in a cell.
template <typename Visitor>
void spreadOverCells(OutputMap& map, long long width, long long begin, long long end, Visitor visit) {
    const OutputArea& area = map.area;
    for (long long row = std::max(begin / width, area.top); row < area.bottom && row * width < end; ++row) {
        const long long first = (row - area.top) * map.rows / area.rows() * map.columns;
        const long long right = std::min(end - row * width, area.right) - area.left;
        for (long long at = std::max(begin - row * width, area.left) - area.left; at < right;) {
            const long long column = at * map.columns / area.columns();
            const long long next = std::min(right, startOfPart(column + 1, map.columns, area.columns()));
            visit(map.cells[first + column], next - at);
            at = next;
        }
    }
}

} // namespace

OutputArea wholeOf(const Shape& shape) {
    const long long width = shape.empty() ? 1 : shape.back();
    return {0, elementsOf(shape) / width, 0, width};
}

std::string describeArea(const Shape& shape, const OutputArea& area) {
    const long long width = wholeOf(shape).right;
    const std::string first = '[' + indexText(shape, area.top * width + area.left) + ']';
    const std::string last = '[' + indexText(shape, (area.bottom - 1) * width + area.right - 1) + ']';
    return first == last ? first : phrase("{} to {}", first, last);
}

Flaw OutputCell::flaw() const {
    return unwritten > 0 ? Flaw::Unwritten : undefined > 0 ? Flaw::Undefined : wrong > 0 ? Flaw::Wrong : Flaw::None;
}

OutputArea OutputMap::areaOf(int row, int column) const {
    return {area.top + startOfPart(row, rows, area.rows()), area.top + startOfPart(row + 1, rows, area.rows()),
            area.left + startOfPart(column, columns, area.columns()),
            area.left + startOfPart(column + 1, columns, area.columns())};
}

OutputMap mapOutput(const SessionTensor& tensor, const OutputArea& area, int mostRows, int mostColumns) {
    OutputMap map{area, static_cast<int>(std::min<long long>(area.rows(), mostRows)),
                  static_cast<int>(std::min<long long>(area.columns(), mostColumns))};
    for (int at = 0; at < map.rows * map.columns; ++at) {
        const OutputArea own = map.areaOf(at / map.columns, at % map.columns);
        map.cells.push_back({.unwritten = own.rows() * own.columns()});
    }
    const long long width = wholeOf(tensor.shape).right;
    for (const Written& part : tensor.output->parts) {
        spreadOverCells(map, width, part.begin, part.end, [&](OutputCell& cell, long long count) {
            cell.unwritten -= count;
            cell.core = cell.core.value_or(part.core);
            cell.hasSeveralCores = cell.hasSeveralCores || cell.core != part.core;
        });
    }
    const auto count = [&](const std::vector<ElementRange>& ranges, long long OutputCell::*sum) {
        for (const ElementRange& range : ranges)
            spreadOverCells(map, width, range.begin, range.end,
                            [&](OutputCell& cell, long long elements) { cell.*sum += elements; });
    };
    count(tensor.output->undefined, &OutputCell::undefined);
    if (tensor.comparison)
        count(tensor.comparison->wrong, &OutputCell::wrong);
    return map;
}

} // namespace kshelf::run
