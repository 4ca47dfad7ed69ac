#include "core/deliver/adapt/vector_code.h"

#include "core/base/phrase.h"
#include "core/checks/kernel/analysis/operands.h"
#include "core/checks/kernel/kernel_subject.h"
#include "core/kernel/dtype.h"

#include <cmath>

namespace kshelf::adapt {
namespace {

using ir::Argument;
using ir::Operation;
using Family = ir::OperationInfo::Family;

class Examiner final {
public:
    Examiner(const Draft& draft, const Adaptation::Pairs& dtypes)
        : m_function(draft.function()), m_dtypes(dtypes), m_loops(checks::loopsOf(m_function)) {}

    /// Empty if the operand may take its new dtype.
    std::string faultOf(const Operation& operation, const Argument& argument) const {
        const bool isData = argument.role != ir::Role::Option || operation.name.starts_with("vf.");
        const auto change = isData ? m_dtypes.find(checks::elementTypeOf(m_function, argument.value)) : m_dtypes.end();
        if (change == m_dtypes.end())
            return {};
        const auto& [from, to] = *change;
        const std::string name = checks::spelt(operation.name);
        if (operation.info == nullptr)
            return phrase("Which dtypes `{}` takes is not known.", name);
        if (dtypeBits(from) != dtypeBits(to) && operation.name.starts_with("vf."))
            return phrase("`{}` works on registers of {} {} values. One holds {} of {}, so its offsets and masks "
                          "would be wrong.",
                          name, registerBits / dtypeBits(from), from, registerBits / dtypeBits(to), to);
        if (dtypeBits(from) != dtypeBits(to) && (operation.info->family == Family::Sort || operation.name == "gatherb"))
            return phrase("`{}` counts on the size of {} elements.", name, from);
        if (dtypeBits(to) < dtypeBits(from) && accumulates(operation, argument))
            return phrase("`{}` is an accumulator, and keeps {}. The tiles around it would be {}, so it needs casts.",
                          m_function.textOf(argument.span), from, to);
        const Argument* scalar = to == "fp16" ? scalarOutsideHalf(operation) : nullptr;
        return scalar != nullptr ? phrase("`{}` is outside the range of {}.", m_function.textOf(scalar->span), to) : "";
    }

private:
    static constexpr int registerBits = 256 * 8;

    static const Argument* scalarOutsideHalf(const Operation& operation) {
        constexpr double largest = 65504;
        constexpr double smallest = 6e-8;
        const auto found = std::ranges::find_if(operation.arguments, [](const Argument& argument) {
            const double size = argument.value->is(ir::Kind::Real) ? std::abs(argument.value->real) : 0;
            return size != 0 && std::isfinite(size) && (size > largest || size < smallest);
        });
        return found != operation.arguments.end() ? &*found : nullptr;
    }

    /// It takes a sum or a matmul's result, or is added to from one round of a loop to the next.
    bool accumulates(const Operation& operation, const Argument& argument) const {
        const auto tiles = checks::tilesOf(m_function, argument.value);
        if (tiles.empty() || tiles.front()->space != ir::Space::Ub || argument.role == ir::Role::Scratch ||
            !ir::writes(argument.role))
            return false;
        if (operation.name.ends_with("sum") || operation.name.ends_with("prod") || operation.pipe == ir::Pipe::Fix)
            return true;
        const std::size_t index = &operation - m_function.operations.data();
        const auto loop =
            std::ranges::find_if(m_loops, [&](const checks::LoopExtent& each) { return each.holds(index); });
        const auto touches = [&](const Operation& other, bool (*role)(ir::Role)) {
            return std::ranges::any_of(other.arguments, [&](const Argument& each) {
                return role(each.role) && checks::tilesOf(m_function, each.value) == tiles;
            });
        };
        return isOneOf(operation.name, {"add", "axpy", "addc", "mul_add_dst"}) && loop != m_loops.end() &&
               touches(operation, ir::reads) &&
               std::ranges::none_of(std::span(m_function.operations).subspan(loop->begin, index - loop->begin),
                                    [&](const Operation& earlier) {
                                        return touches(earlier, ir::writes) && !touches(earlier, ir::reads);
                                    });
    }

    const ir::Function& m_function;
    const Adaptation::Pairs& m_dtypes;
    std::vector<checks::LoopExtent> m_loops;
};

/// Two dtypes over the same bytes are a cast of the bits, which other widths would undo.
Result<void> checkReinterpretations(const Draft& draft, const Adaptation::Pairs& dtypes) {
    const ir::Function& function = draft.function();
    const checks::Layout layout(function);
    for (const checks::SlotPlace& place : layout.places) {
        const ir::Tile& tile = function.tiles[place.tile];
        for (const std::size_t sharer : place.sharers) {
            const ir::Tile& other = function.tiles[layout.places[sharer].tile];
            if (dtypes.contains(tile.dtype) && other.dtype != tile.dtype)
                return draft.refuse(phrase("`{}` may read the bits of `{}` as {}, so that tile must stay {}.",
                                           other.name, tile.name, other.dtype, tile.dtype),
                                    other);
        }
    }
    return {};
}

} // namespace

Result<void> checkVectorCode(const Draft& draft, const Adaptation::Pairs& dtypes) {
    const Examiner examiner(draft, dtypes);
    for (const Operation& operation : draft.function().operations) {
        for (const Argument& argument : operation.arguments) {
            if (const std::string fault = examiner.faultOf(operation, argument); !fault.empty())
                return draft.refuse(fault, operation.span);
        }
    }
    return checkReinterpretations(draft, dtypes);
}

} // namespace kshelf::adapt
