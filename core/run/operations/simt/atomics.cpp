// Changes to one element, which no other thread can come between.
#include "core/run/engine/scalars.h"
#include "core/run/engine/views.h"
#include "core/run/operations/simt/families.h"

namespace kshelf::run::simt {
namespace {

using ir::Operator;

/// The element of `container[index]`, with its dtype.
std::pair<Bytes, Dtype> elementOf(Step& step) {
    const auto* target = std::get_if<std::shared_ptr<const Record>>(step.find("target"));
    if (target == nullptr || (*target)->items.size() != 2)
        step.lacks("target");
    const Operand& container = (*target)->items[0];
    const auto index = itemsOf((*target)->items[1]);
    const auto reach = [&](const auto& view, const std::vector<long long>& strides) {
        if (bitsOf(view.dtype) < 8 || view.layout != "ND" || (index.size() != 1 && index.size() != strides.size()))
            step.lacks("target");
        long long flat = 0;
        for (std::size_t axis = 0; axis < index.size(); ++axis)
            flat = advanced(flat, step.integerOf(index[axis]), index.size() == 1 ? 1 : strides[axis]);
        const long long width = bitsOf(view.dtype) / 8;
        return std::pair(step.access(view, {flat * width, width}, Access::Atomic), view.dtype);
    };
    if (const auto* tensor = std::get_if<std::shared_ptr<const TensorView>>(&container))
        return reach(**tensor, (*tensor)->strides);
    const auto* tile = std::get_if<TileView>(&container);
    if (tile == nullptr || tile->firstRow != 0 || tile->firstColumn != 0 || tile->offset != 0)
        step.lacks("target");
    return reach(*tile, {tile->columns, 1});
}

/// Gives the old value. `change` gives the new one from it.
void update(Step& step, const std::function<Scalar(const Scalar&)>& change) {
    const auto [bytes, dtype] = elementOf(step);
    Array element(dtype, 1, 1);
    element.decode(0, bytes, 1);
    Scalar old = (isFloat(dtype) ? Scalar::ofReal(element.reals[0]) : Scalar::ofInteger(element.integers[0])).as(dtype);
    old.origin = element.origins[0];
    const Scalar changed = change(old).as(dtype);
    if (isFloat(dtype))
        element.reals[0] = static_cast<float>(changed.real);
    else
        element.integers[0] = changed.integer;
    element.origins[0] = changed.origin;
    element.encode(0, bytes, 1);
    step.yield(old);
}

/// A counter that goes round from 0 to `limit`.
Perform countRound(bool goesUp) {
    return [goesUp](Step& step) {
        update(step, [&](Scalar old) {
            if (!isUnsigned(old.dtype))
                step.lacks(nameOf(old.dtype));
            const Scalar limit = step.scalar("limit").as(old.dtype);
            const auto value = static_cast<std::uint64_t>(old.integer);
            const auto most = static_cast<std::uint64_t>(limit.integer);
            const std::uint64_t next = value >= most ? 0 : value + 1;
            const std::uint64_t previous = value == 0 || value > most ? most : value - 1;
            old.integer = static_cast<long long>(goesUp ? next : previous);
            old.origin = std::max(old.origin, limit.origin);
            return old;
        });
    };
}

} // namespace

void addAtomics(Operations& operations) {
    for (const auto& [name, combine] :
         {std::pair("add", Operator::Add), std::pair("sub", Operator::Subtract), std::pair("max", Operator::Max),
          std::pair("min", Operator::Min), std::pair("and", Operator::BitAnd), std::pair("or", Operator::BitOr),
          std::pair("xor", Operator::BitXor)})
        operations[std::string("simt.atomic_") + name] = [op = combine](Step& step) {
            update(step, [&](const Scalar& old) { return operate(op, old, step.scalar("value").as(old.dtype)); });
        };
    operations["simt.atomic_exch"] = [](Step& step) {
        update(step, [&](const Scalar&) { return step.scalar("value"); });
    };
    operations["simt.atomic_cas"] = [](Step& step) {
        update(step, [&](const Scalar& old) {
            const Scalar& value = step.scalar("value");
            return step.integerOf(operate(Operator::Equal, old, step.scalar("compare").as(old.dtype))) != 0 ? value
                                                                                                            : old;
        });
    };
    operations["simt.atomic_inc"] = countRound(true);
    operations["simt.atomic_dec"] = countRound(false);
}

} // namespace kshelf::run::simt
