#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

constexpr long long blockBits = 32LL * 8;

void checkRowBytes(const KernelSubject& subject, Outcome& outcome) {
    for (const Tile& tile : subject.function.tiles) {
        if (tile.space != Space::Ub && tile.space != Space::Unknown)
            continue;
        const Value given = typeField(tile, "layout");
        const std::string_view layout = given == nullptr        ? "ND"
                                        : given->is(Kind::Name) ? given->text.substr(given->text.rfind('.') + 1)
                                                                : "";
        const auto bits = dtypeBits(tile.dtype);
        if (tile.space == Space::Unknown || tile.shape.size() != 2 || !bits || layout.empty()) {
            subject.skip(outcome, subject.function.operations[tile.declaration].span);
            continue;
        }
        if (layout != "ND" && layout != "DN")
            continue;
        ++outcome.examined;
        // With no layout given, the compiler lays a single column out as a column.
        const bool isColumn = layout == "DN" || (given == nullptr && tile.shape[1] == 1);
        const long long extent = tile.shape[isColumn ? 0 : 1];
        const long long perBlock = blockBits / *bits;
        if (extent % perBlock != 0)
            subject.report(outcome, tile,
                           phrase("`{}` has a contiguous extent of {}, but for {} that must be a multiple of {}.",
                                  tile.name, extent, tile.dtype, perBlock));
    }
}

} // namespace

KernelCheck rowBytes() {
    return {
        {.name = "row-bytes",
         .severity = Severity::Error,
         .summary = phrase("A UB tile's contiguous extent is no multiple of 32 bytes."),
         .reason = phrase(
             "The compiler asserts that a row fills whole 32-byte blocks; with `layout=pl.DN`, a column. Small tiles for reductions break this most often."),
         .remedy = phrase("Round the declared extent up, and narrow the tile with `pl.set_validshape`.")},
        checkRowBytes};
}

} // namespace kshelf::checks
