// A SIMT thread's place in the grid, and its atomics.
#include "core/run/engine/device.h"
#include "core/run/engine/scalars.h"
#include "core/run/engine/views.h"
#include "core/run/operations/operations.h"

namespace kshelf::run {
namespace {

using Triple = std::array<long long, 3>;
using ir::Operator;

constexpr long long warpSize = 32;

const Thread& threadOf(Step& step) {
    if (step.core().thread() == nullptr)
        step.lacks("threads=None");
    return *step.core().thread();
}

long long flatIndexOf(Step& step) {
    const auto& [index, extents] = threadOf(step);
    return index[0] + extents[0] * (index[1] + extents[1] * index[2]);
}

Triple blockOf(Step& step) {
    const CoreId& id = step.core().id();
    return {step.core().device().isMixed() ? 2 * id.block + id.subblock : id.block, 0, 0};
}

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
}

} // namespace

void addThreadOperations(Operations& operations) {
    const auto addTriple = [&](const char* name, Triple (*value)(Step&)) {
        operations[name] = [value](Step& step) {
            Record record{.names = {"x", "y", "z"}};
            for (const long long each : value(step))
                record.items.emplace_back(Scalar::ofInteger(each).as(Dtype::Uint32));
            step.yield(std::make_shared<const Record>(std::move(record)));
        };
    };
    addTriple("simt.thread_idx", [](Step& step) { return threadOf(step).index; });
    addTriple("simt.block_dim", [](Step& step) { return threadOf(step).extents; });
    addTriple("simt.block_idx", blockOf);
    addTriple("simt.grid_dim", [](Step& step) {
        return Triple{static_cast<long long>(step.core().device().countOfKind(false)), 1, 1};
    });
    const auto addNumber = [&](const char* name, long long (*value)(Step&)) {
        operations[name] = [value](Step& step) { step.yield(Scalar::ofInteger(value(step)).as(Dtype::Uint32)); };
    };
    addNumber("simt.linear_thread_idx", flatIndexOf);
    addNumber("simt.lane_id", [](Step& step) { return flatIndexOf(step) % warpSize; });
    addNumber("simt.warp_size", [](Step&) { return warpSize; });
    // Threads run one after another, so each write is seen at once.
    operations["simt.threadfence"] = operations["simt.threadfence_block"] = [](Step&) {};
    addAtomics(operations);
}

} // namespace kshelf::run
