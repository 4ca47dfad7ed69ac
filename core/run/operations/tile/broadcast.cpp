#include "core/run/operations/tile/arithmetic.h"
#include "core/run/operations/tile/families.h"
#include "core/run/operations/tile/operands.h"

namespace kshelf::run::tile {
namespace {

using enum Arithmetic;

struct Broadcast {
    const char* suffix;
    Arithmetic arithmetic;
    bool exponentiates = false;
};

/// The first six are in the order that `op_type` numbers them.
constexpr std::array<Broadcast, 7> broadcasts{
    {{"add", Add}, {"sub", Sub}, {"mul", Mul}, {"div", Div}, {"max", Max}, {"min", Min}, {"expdif", Sub, true}}};

Array readLine(Step& step, const TileView& out, bool byRow) {
    step.tile("scalar");
    return readOperand(step, "scalar", byRow ? window(out, out.validRows, 1) : window(out, 1, out.validColumns));
}

/// A tile that lies row after row gives each row a block of 32 bytes, which repeats along it.
Array readBlocks(Step& step, const TileView& out) {
    const long long block = 32 * 8 / bitsOf(out.dtype);
    if (step.tile("scalar").columns != block)
        lacksOption(step, "scalar.shape[1]", step.tile("scalar").columns);
    const Array blocks = readOperand(step, "scalar", window(out, out.validRows, block));
    return repeated(blocks, out.validRows, out.validColumns);
}

void broadcast(Step& step, const Broadcast& how, bool byRow) {
    const TileView& out = step.tile("out");
    const TileView& scalar = step.tile("scalar");
    step.tile("src");
    Array result = readOperand(step, "src", out);
    const bool hasBlocks = byRow && scalar.layout == "ND" && scalar.columns > 1;
    combine(step, how.arithmetic, result, hasBlocks ? readBlocks(step, out) : readLine(step, out, byRow));
    if (how.exponentiates) {
        requireDtype(step, "out", isFloat(out.dtype));
        narrow(result);
        exponentiate(result);
    }
    writeTile(step, out, result);
}

void addDirection(Operations& operations, const std::string& name, bool byRow) {
    operations[name] = [byRow](Step& step) {
        const TileView& out = step.tile("out");
        requireWindow(step, out);
        writeTile(step, out, repeated(readLine(step, out, byRow), out.validRows, out.validColumns));
    };
    for (const Broadcast& how : broadcasts)
        operations[name + "_" + how.suffix] = [&how, byRow](Step& step) { broadcast(step, how, byRow); };
    operations[name + "_binop"] = [byRow](Step& step) {
        const long long type = step.integer("op_type");
        if (type < 0 || type > 5)
            lacksOption(step, "op_type", type);
        broadcast(step, broadcasts.at(type), byRow);
    };
}

} // namespace

void addBroadcasts(Operations& operations) {
    addDirection(operations, "row_expand", true);
    addDirection(operations, "col_expand", false);
    for (const Broadcast& how : broadcasts)
        operations[std::string("expand_") + how.suffix] = [&how](Step& step) { broadcast(step, how, isByRow(step)); };
}

} // namespace kshelf::run::tile
