// Transfers from one tile to another. Each route takes its extent from another valid shape, as the device does.
#include "core/run/model/tile_access.h"
#include "core/run/operations/transfer/fixpipe.h"
#include "core/run/operations/transfer/fractal_history.h"
#include "core/run/operations/transfer/shared_window.h"
#include "core/run/operations/transfer/transfers.h"

#include <fmt/format.h>

#include <algorithm>

namespace kshelf::run {
namespace {

using ir::Space;

struct Offset {
    long long row = 0;
    long long column = 0;
};

std::optional<Offset> offsetOf(Step& step) {
    const std::vector<long long> offset = step.integers("offset");
    if (offset.empty())
        return {};
    if (offset.size() != 2)
        step.lacks(fmt::format("offset=[{}]", fmt::join(offset, ", ")));
    return Offset{offset[0], offset[1]};
}

[[noreturn]] void lacksRoute(Step& step, const TileView& to, const TileView& from) {
    step.lacks(fmt::format("{} {} [{}, {}] -> {} {} [{}, {}]", spaceName(from.space), from.layout, from.rows,
                           from.columns, spaceName(to.space), to.layout, to.rows, to.columns));
}

/// The two windows are equally large.
void copy(Step& step, const TileView& to, const TileView& from) {
    requireOneWidth(step, to.dtype, from.dtype);
    const Grid source = openToRead(step, from);
    copyGrid(openToWrite(step, to), source);
}

/// The destination's valid window, from that place in the source.
void extract(Step& step, const TileView& to, const TileView& from, Offset at) {
    copy(step, to, windowOf(from, at.row, at.column, to.validRows, to.validColumns));
}

bool areTransposes(const TileView& one, const TileView& other) {
    return transposed(one).layout == other.layout;
}

/// Out of L0C. Its rows and columns, from `at` on, go to one vector core or are split between the two.
void drain(Step& step, TileView to, const TileView& from, Offset at) {
    step.ignore("phase");
    const std::string_view mode = step.option("acc_to_vec_mode", "SingleModeVec0");
    const Fixpipe fixpipe(step, from, to.dtype, from.validColumns);
    to.compact = 0;
    const auto send = [&](int subblock, const TileView& part) {
        to.subblock = subblock;
        const Grid source = openToRead(step, part);
        fixpipe.copy(openTile(step, windowOf(to, at.row, at.column, part.validRows, part.validColumns), Access::Write),
                     source);
    };
    if (mode == "SingleModeVec0" || mode == "SingleModeVec1")
        return send(mode == "SingleModeVec1" ? 1 : 0, from);
    const bool splitsRows = mode == "DualModeSplitM";
    if ((!splitsRows && mode != "DualModeSplitN") || to.space != Space::Ub || fixpipe.isScaledByColumn())
        step.lacks(fmt::format("acc_to_vec_mode={}", mode));
    const long long rows = splitsRows ? roundedUp(from.validRows, 2) / 2 : from.validRows;
    const long long columns = splitsRows ? from.validColumns : roundedUp(from.validColumns, 32) / 2;
    send(0, windowOf(from, 0, 0, rows, columns));
    // Rounding up may pass the tile's end, where nothing of use lies.
    if (splitsRows)
        send(1, windowOf(from, rows, 0, std::min(rows, from.rows - from.firstRow - rows), columns));
    else
        send(1, windowOf(from, 0, columns, rows, std::min(columns, from.columns - from.firstColumn - columns)));
}

void moveFromAccumulator(Step& step, const TileView& to, const TileView& from, std::optional<Offset> at) {
    if (!at)
        return drain(step, to, packed(from, from.validRows, from.validColumns), {});
    if (step.find("scale") != nullptr)
        step.lacks("offset, scale");
    const TileView& extent = step.option("acc_to_vec_mode").starts_with("Dual") ? from : to;
    drain(step, to, windowOf(from, at->row, at->column, extent.validRows, extent.validColumns), {});
}

/// Whole fractals move: those of the valid window if the destination is compact, and otherwise all that it has.
void moveFromL1(Step& step, TileView to, const TileView& from, std::optional<Offset> offset) {
    if (!offset && (to.rows != from.rows || to.columns != from.columns))
        lacksRoute(step, to, from);
    const Offset at = offset.value_or(Offset());
    const bool isOperand = to.space == Space::L0A || to.space == Space::L0B;
    if (isOperand && bitsOf(to.dtype) <= 8 && areTransposes(to, from))
        to.compact = 1;
    const bool isCompact = to.compact != 0 && to.space != Space::Bias && to.space != Space::Scaling;
    TileView target = isCompact ? wholeFractalsOf(to) : windowOf(to, 0, 0, to.rows, to.columns);
    // Only what lies in the valid window has to come from inside the source.
    const TileView corner = windowOf(from, at.row, at.column, 0, 0);
    target.validRows = std::max(to.validRows, std::min(target.validRows, from.rows - corner.firstRow));
    target.validColumns = std::max(to.validColumns, std::min(target.validColumns, from.columns - corner.firstColumn));
    if (to.space == Space::Bias && to.dtype == Dtype::Fp32 && (from.dtype == Dtype::Fp16 || from.dtype == Dtype::Bf16))
        return writeTile(step, target,
                         converted(readTile(step, windowOf(corner, 0, 0, 1, target.validColumns)), to.dtype));
    extract(step, target, from, at);
}

void moveWithinUb(Step& step, const TileView& to, const TileView& from, std::optional<Offset> at) {
    if (!at && from.layout == "ND" && (to.layout == "NZ" || to.layout == "ZN")) {
        const TileView target = packed(to, to.validRows, to.validColumns);
        const long long rows = to.layout == "NZ" ? from.validRows : to.validRows;
        return extract(step, windowOf(target, 0, 0, rows, to.validColumns), from, {});
    }
    if (to.layout != from.layout)
        lacksRoute(step, to, from);
    if (at)
        return extract(step, to, from, *at);
    extract(step,
            windowOf(to, 0, 0, std::min(to.validRows, from.validRows), std::min(to.validColumns, from.validColumns)),
            from, {});
}

/// The offset counts along the source's axes, even in a destination that is declared as its transpose.
void insert(Step& step, const TileView& destination, const TileView& from, Offset at) {
    if (from.space == Space::L0C)
        return drain(step, destination, from, at);
    const TileView to = areTransposes(destination, from) ? transposed(destination) : destination;
    if (to.layout != from.layout || from.space != Space::Ub)
        lacksRoute(step, destination, from);
    copy(step, windowOf(to, at.row, at.column, from.validRows, from.validColumns), from);
}

/// The vendor's parser turns such a `move` into an `insert`.
bool meansInsert(Step& step, const TileView& destination, const TileView& from, bool hasOffset) {
    if (step.find("acc_to_vec_mode") != nullptr || step.find("relu_pre_mode") != nullptr ||
        step.find("scale") != nullptr || from.space == Space::L1)
        return false;
    const bool isTurned = areTransposes(destination, from);
    const TileView to = isTurned ? transposed(destination) : destination;
    if (to.rows == from.rows && to.columns == from.columns)
        return isTurned && from.space == Space::Ub && to.space == Space::L1;
    return hasOffset && to.rows >= from.rows && to.columns >= from.columns;
}

void move(Step& step, const TileView& to, const TileView& from) {
    const std::optional<Offset> at = offsetOf(step);
    if ((from.space == Space::Ub) != (to.space == Space::Ub))
        warnOfOneSidedWindow(step, to, from);
    if (meansInsert(step, to, from, at.has_value()))
        insert(step, to, from, at.value_or(Offset()));
    else if (from.space == Space::L0C && (to.space == Space::Ub || to.space == Space::L1))
        moveFromAccumulator(step, to, from, at);
    else if (from.space == Space::L1 && to.space != Space::Ub && to.space != Space::L1 && to.space != Space::L0C)
        moveFromL1(step, to, from, at);
    else if (from.space == Space::Ub && to.space == Space::Ub)
        moveWithinUb(step, to, from, at);
    // This route packs a short window, which no other transfer of L1 expects.
    else if (from.space == Space::Ub && to.space == Space::L1 && to.layout == from.layout &&
             roundedUp(to.validRows, 16) >= to.rows)
        extract(step, to, from, at.value_or(Offset()));
    else
        lacksRoute(step, to, from);
}

} // namespace

void addMoves(Operations& operations) {
    operations["move"] = [](Step& step) { move(step, step.tile("dst_tile"), step.tile("src_tile")); };
    operations["move_fp"] = operations["ub_copy"] = [](Step& step) { move(step, step.tile("out"), step.tile("src")); };
    operations["insert"] = [](Step& step) {
        insert(step, step.tile("dst_tile"), step.tile("src_tile"), offsetOf(step).value_or(Offset()));
    };
}

} // namespace kshelf::run
