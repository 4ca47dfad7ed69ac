// A reduction covers the window of its source. On this target none of them touches its `tmp`.
#include "core/run/operations/tile/arithmetic.h"
#include "core/run/operations/tile/families.h"
#include "core/run/operations/tile/operands.h"

#include <algorithm>

namespace kshelf::run::tile {
namespace {

using enum Arithmetic;

Array rowOf(const Array& array, long long row) {
    return picked(array, 1, array.columns,
                  [first = row * array.columns](long long, long long column) { return first + column; });
}

/// As the device does, it takes two rows at a time, and rounds each step.
Array reducedColumns(Step& step, Arithmetic arithmetic, const Array& array) {
    Array total = rowOf(array, 0);
    for (long long row = 1; row < array.rows; row += 2) {
        Array pair = rowOf(array, row);
        if (row + 1 < array.rows) {
            combine(step, arithmetic, pair, rowOf(array, row + 1));
            narrow(pair);
        }
        combine(step, arithmetic, total, pair);
        narrow(total);
    }
    return total;
}

template <typename Function>
void pairUp(const float* __restrict from, float* __restrict to, long long count, Function function) {
    for (long long pair = 0; pair < count / 2; ++pair)
        to[pair] = function(from[2 * pair], from[2 * pair + 1]);
    if (count % 2 != 0)
        to[count / 2] = from[count - 1];
}

/// As the device does, it reduces each register's worth of a row as a tree, and then those results in turn.
template <typename Function>
Array reducedRealRows(Array array, Function function) {
    const long long lanes = Register::size * 8 / bitsOf(array.dtype);
    Array result(array.dtype, array.rows, 1);
    Elements<float> spare(array.columns);
    for (long long row = 0; row < array.rows; ++row) {
        float* values = &array.reals[row * array.columns];
        float* next = spare.data();
        long long count = array.columns;
        for (long long width = 1; width < lanes && count > 1; width *= 2, count = (count + 1) / 2) {
            pairUp(values, next, count, function);
            std::swap(values, next);
        }
        roundReals({values, values + count}, array.dtype);
        float& total = result.reals[row] = values[0];
        for (long long part = 1; part < count; ++part) {
            total = function(total, values[part]);
            roundReals({&total, 1}, array.dtype);
        }
        result.origins[row] = originOf(std::span(array.origins).subspan(row * array.columns, array.columns));
    }
    return result;
}

Array reducedRows(Step& step, Arithmetic arithmetic, Array array) {
    if (!isFloat(array.dtype)) // Integers give the same in any order.
        return transposed(reducedColumns(step, arithmetic, transposed(array)));
    switch (arithmetic) {
    case Max:
        return reducedRealRows(std::move(array), larger);
    case Min:
        return reducedRealRows(std::move(array), smaller);
    case Mul:
        return reducedRealRows(std::move(array), std::multiplies());
    default:
        return reducedRealRows(std::move(array), std::plus());
    }
}

void reduce(Step& step, Arithmetic arithmetic, bool byRow) {
    const TileView& out = step.tile("out");
    const TileView& src = step.tile("src");
    step.ignore("tmp");
    requireDtype(step, "out", out.dtype == src.dtype);
    Array values = readTile(step, src);
    if (values.size() > 0)
        writeTile(step, out,
                  byRow ? reducedRows(step, arithmetic, std::move(values)) : reducedColumns(step, arithmetic, values));
}

/// Of equal values, the first.
void locate(Step& step, Arithmetic arithmetic, bool byRow) {
    const TileView& out = step.tile("out");
    step.ignore("tmp");
    requireDtype(step, "out", !isFloat(out.dtype));
    Array values = readTile(step, step.tile("src"));
    if (values.size() == 0)
        return;
    if (!byRow)
        values = transposed(values);
    const Array best = reducedRows(step, arithmetic, values);
    Array places(out.dtype, values.rows, 1);
    places.origins = best.origins;
    for (long long row = 0; row < values.rows; ++row) {
        const auto placeIn = [&](const auto& elements, auto wanted) {
            const auto line = std::span(elements).subspan(row * values.columns, values.columns);
            return std::ranges::find(line, wanted) - line.begin();
        };
        places.integers[row] = isFloat(values.dtype) ? placeIn(values.reals, best.reals[row])
                                                     : placeIn(values.integers, best.integers[row]);
        if (places.integers[row] == values.columns && places.origins[row] == 0)
            step.lacks("isnan(src)");
    }
    writeTile(step, out, byRow ? places : transposed(places));
}

struct Reduction {
    const char* name;   ///< When `dim` gives the direction.
    const char* suffix; ///< After "row_" or "col_".
    void (*perform)(Step&, Arithmetic, bool);
    Arithmetic arithmetic;
};

/// The first four are in the order that `op_type` numbers them.
constexpr std::array<Reduction, 6> reductions{{
    {"sum", "sum", reduce, Add},
    {"maximum", "max", reduce, Max},
    {"minimum", "min", reduce, Min},
    {"prod", "prod", reduce, Mul},
    {"argmax", "argmax", locate, Max},
    {"argmin", "argmin", locate, Min},
}};

void addReductionsAlong(Operations& operations, const std::string& prefix, bool byRow) {
    for (const Reduction& each : reductions)
        operations[prefix + each.suffix] = [&each, byRow](Step& step) { each.perform(step, each.arithmetic, byRow); };
    operations[prefix + "reduce"] = [byRow](Step& step) {
        const long long type = step.integer("op_type");
        if (type < 0 || type > 3)
            lacksOption(step, "op_type", type);
        reduce(step, reductions.at(type).arithmetic, byRow);
    };
}

} // namespace

void addReductions(Operations& operations) {
    addReductionsAlong(operations, "row_", true);
    addReductionsAlong(operations, "col_", false);
    for (const Reduction& each : reductions) {
        // Without `dim`, `maximum` and `minimum` are elementwise.
        Perform& perform = operations[each.name];
        perform = [&each, elementwise = perform](Step& step) {
            if (elementwise && step.find("dim") == nullptr)
                elementwise(step);
            else
                each.perform(step, each.arithmetic, isByRow(step));
        };
    }
}

} // namespace kshelf::run::tile
