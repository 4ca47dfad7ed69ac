// Transfers between GM and the chip.
#include "core/run/model/tile_access.h"
#include "core/run/operations/transfer/fixpipe.h"
#include "core/run/operations/transfer/fractal_history.h"
#include "core/run/operations/transfer/tensor_window.h"
#include "core/run/operations/transfer/transfers.h"

#include <fmt/core.h>

#include <algorithm>

namespace kshelf::run {
namespace {

void load(Step& step) {
    const TileView& tile = step.tile("dst_tile");
    const TensorView& tensor = step.tensor("src_tensor");
    requireOneWidth(step, tile.dtype, tensor.dtype);
    const Grid from = openTensor(step, tensor, tile, Access::Read);
    copyGrid(openToWrite(step, tile), from);
}

void addTo(const Grid& grid, Array terms) {
    if (grid.isEmpty())
        return;
    if (isFloat(terms.dtype))
        roundReals(terms.reals, terms.dtype);
    Array sums = readGrid(grid);
    std::ranges::transform(sums.reals, terms.reals, sums.reals.begin(), std::plus());
    std::ranges::transform(sums.integers, terms.integers, sums.integers.begin(), std::plus());
    std::ranges::transform(sums.origins, terms.origins, sums.origins.begin(), std::ranges::max);
    writeGrid(grid, sums);
}

bool hasAtomicAdd(Dtype dtype) {
    return dtype >= Dtype::Fp16 || dtype == Dtype::Int8 || dtype == Dtype::Int16 || dtype == Dtype::Int32;
}

void store(Step& step, const TensorView& tensor, const TileView& tile) {
    step.ignore("phase");
    const Grid from = openToRead(step, tile);
    const Fixpipe fixpipe(step, tile, tensor.dtype, tile.validColumns);
    if (!std::ranges::is_sorted(step.integers("order")))
        step.lacks("order");
    const std::string_view atomic = step.option("atomic", "AtomicNone");
    if (atomic == "AtomicNone")
        return fixpipe.copy(openTensor(step, tensor, tile, Access::Write), from);
    // With a scale for each column, the back end drops the option that the pages allow.
    if (atomic != "AtomicAdd" || !hasAtomicAdd(tensor.dtype) || fixpipe.isScaledByColumn())
        step.lacks(fmt::format("atomic={}", atomic));
    addTo(openTensor(step, tensor, tile, Access::Atomic), fixpipe.read(from));
}

void initOutput(Step& step) {
    const TensorView& tensor = step.tensor("tensor");
    const Scalar given = step.find("value") != nullptr ? step.scalar("value") : Scalar();
    const Scalar value = given.as(requireValues(step, tensor.dtype));
    const Grid run{
        .dtype = tensor.dtype, .start = step.integer("offset", 0), .lines = 1, .length = step.integer("size")};
    Grid rest = opened(step, tensor, run, Access::Write);
    // A piece at a time, since an array is several times as large as its bytes.
    Array piece(tensor.dtype, 1, std::clamp(run.length, 0LL, 4096LL));
    std::ranges::fill(piece.reals, static_cast<float>(value.real));
    std::ranges::fill(piece.integers, value.integer);
    std::ranges::fill(piece.origins, value.origin);
    for (; rest.length > 0; rest.start += piece.size(), rest.length -= piece.size())
        piece.encode(0, rest.memory, std::min(rest.length, piece.size()), rest.start);
}

} // namespace

void addTensorTransfers(Operations& operations) {
    operations["load"] = operations["load_tile"] = load;
    operations["store"] =
        operations["store_tile"] = [](Step& step) { store(step, step.tensor("dst_tensor"), step.tile("src_tile")); };
    operations["store_fp"] = [](Step& step) { store(step, step.tensor("out"), step.tile("tile")); };
    operations["init_output"] = initOutput;
}

} // namespace kshelf::run
