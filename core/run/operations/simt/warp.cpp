// Votes, shuffles and reductions among the lanes of a warp that have reached one operation together.
#include "core/run/engine/scalars.h"
#include "core/run/operations/simt/arguments.h"
#include "core/run/operations/simt/families.h"
#include "core/run/operations/simt/threads.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace kshelf::run::simt {
namespace {

/// What each active lane gave for the operation's first argument.
const Thread::Offers& offersOf(Step& step) {
    step.ignore("predicate");
    step.ignore("value");
    const Thread::Offers* const offers = threadOf(step).offers;
    if (offers == nullptr)
        step.lacks("threads=None");
    return *offers;
}

/// A bit for each lane.
struct Ballot {
    Bits active = 0;
    Bits ayes = 0;
    Origin origin = 0;
};

Perform vote(Bits (*outcome)(const Ballot&), Dtype dtype) {
    return [=](Step& step) {
        Ballot ballot;
        for (Bits bit = 1; const std::optional<Scalar>& offer : offersOf(step)) {
            if (offer) {
                ballot.active |= bit;
                ballot.ayes |= offer->asReal() != 0 ? bit : 0;
                ballot.origin = std::max(ballot.origin, offer->origin);
            }
            bit <<= 1;
        }
        yieldInteger(step, static_cast<long long>(outcome(ballot)), dtype, ballot.origin);
    };
}

/// `source` gives the lane to read, within a group of `width`. A lane that it puts outside keeps its own value.
Perform shuffle(const char* parameter, long long (*source)(long long lane, long long given, long long width)) {
    return [=](Step& step) {
        const long long given = step.integer(parameter);
        const long long width = step.integer("width", Thread::warpSize);
        if (width < 1 || width > Thread::warpSize || !std::has_single_bit(static_cast<Bits>(width)) || given < 0 ||
            given >= (std::string_view(parameter) == "lane_mask" ? width : Thread::warpSize))
            step.lacks(fmt::format("{}={}, width={}", parameter, given, width));
        const long long lane = threadOf(step).lane();
        const long long from = source(lane % width, given, width);
        const auto& offer = offersOf(step).at(from < 0 || from >= width ? lane : lane - lane % width + from);
        Scalar value = offer.value_or(step.scalar("value"));
        if (!offer)
            value.origin = step.undefinedHere();
        step.yield(value);
    };
}

/// As a tree: neighbours first, and then their results.
Perform reduction(ir::Operator op) {
    return [op](Step& step) {
        Thread::Offers values = offersOf(step);
        for (const std::optional<Scalar>& value : values) {
            if (value && value->origin == 0 && op != ir::Operator::Add && std::isnan(value->asReal()))
                step.lacks("isnan(value)");
        }
        for (std::size_t count = values.size() / 2; count > 0; count /= 2) {
            for (std::size_t index = 0; index < count; ++index) {
                const std::optional<Scalar> left = values.at(2 * index);
                const std::optional<Scalar> right = values.at(2 * index + 1);
                values.at(index) = left && right ? operate(op, *left, *right).as(left->dtype) : left ? left : right;
            }
        }
        step.yield(values[0].value_or(Scalar()));
    };
}

/// `mask` takes the thread's own bit.
Perform laneMask(Bits (*mask)(Bits)) {
    return [mask](Step& step) {
        yieldInteger(step, static_cast<long long>(mask(Bits{1} << threadOf(step).lane())), Dtype::Uint32, 0);
    };
}

} // namespace

void addWarpOperations(Operations& operations) {
    using Lane = long long;
    operations["simt.lanemask_eq"] = laneMask([](Bits own) { return own; });
    operations["simt.lanemask_lt"] = laneMask([](Bits own) { return own - 1; });
    operations["simt.lanemask_le"] = laneMask([](Bits own) { return 2 * own - 1; });
    operations["simt.lanemask_ge"] = laneMask([](Bits own) { return ~(own - 1); });
    operations["simt.lanemask_gt"] = laneMask([](Bits own) { return ~(2 * own - 1); });
    operations["simt.warp_active_mask"] = vote([](const Ballot& all) { return all.active; }, Dtype::Uint32);
    operations["simt.warp_ballot"] = vote([](const Ballot& all) { return all.ayes; }, Dtype::Uint32);
    operations["simt.warp_all"] = vote([](const Ballot& all) { return Bits{all.ayes == all.active}; }, Dtype::Int32);
    operations["simt.warp_any"] = vote([](const Ballot& all) { return Bits{all.ayes != 0}; }, Dtype::Int32);
    operations["simt.warp_shfl"] = shuffle("src_lane", [](Lane, Lane from, Lane width) { return from % width; });
    operations["simt.warp_shfl_up"] = shuffle("delta", [](Lane lane, Lane delta, Lane) { return lane - delta; });
    operations["simt.warp_shfl_down"] = shuffle("delta", [](Lane lane, Lane delta, Lane) { return lane + delta; });
    operations["simt.warp_shfl_xor"] = shuffle("lane_mask", [](Lane lane, Lane mask, Lane) { return lane ^ mask; });
    operations["simt.warp_reduce_add"] = reduction(ir::Operator::Add);
    operations["simt.warp_reduce_max"] = reduction(ir::Operator::Max);
    operations["simt.warp_reduce_min"] = reduction(ir::Operator::Min);
}

} // namespace kshelf::run::simt
