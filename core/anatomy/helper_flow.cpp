#include "core/anatomy/helper_flow.h"

#include "core/anatomy/traversal.h"
#include "core/ir/queries.h"

#include <algorithm>
#include <map>

namespace kshelf {
namespace {

/// The operations of the call whose results the operation takes, directly or through variables.
std::set<std::size_t> producersOf(const ir::Function& function, const ir::Operation& operation, const FlowStep& call) {
    ir::Values pending;
    for (const ir::Argument& argument : operation.arguments) {
        if (!ir::reads(argument.role) && !ir::writes(argument.role))
            pending.push_back(argument.value);
    }
    if (operation.info != nullptr && operation.info->result == ir::OperationInfo::Result::Accumulator)
        pending.insert(pending.end(), operation.targets.begin(), operation.targets.end());
    std::set<ir::Value> seen;
    std::set<std::size_t> producers;
    while (!pending.empty()) {
        const ir::Value value = pending.back();
        pending.pop_back();
        if (!seen.insert(value).second)
            continue;
        const auto index = static_cast<std::size_t>(value->integer);
        if (value->is(ir::Kind::Result) && call.first <= index && index <= call.last)
            producers.insert(index);
        const auto parts = value->is(ir::Kind::Variable) ? std::span(function.variables[index].sources) : value->items;
        pending.insert(pending.end(), parts.begin(), parts.end());
    }
    return producers;
}

std::vector<HelperOperation> thoseWithData(const std::vector<HelperOperation>& all) {
    std::vector<std::vector<std::size_t>> takers(all.size());
    std::vector<std::size_t> pending;
    for (std::size_t at = 0; at < all.size(); ++at) {
        for (const std::size_t source : all[at].sources)
            takers[source].push_back(at);
        if (!all[at].reads.empty() || !all[at].writes.empty())
            pending.push_back(at);
    }
    std::map<std::size_t, std::size_t> places;
    while (!pending.empty()) {
        const std::size_t at = pending.back();
        pending.pop_back();
        if (places.try_emplace(at).second)
            pending.insert(pending.end(), takers[at].begin(), takers[at].end());
    }
    std::vector<HelperOperation> kept;
    for (auto& [before, after] : places) {
        after = kept.size();
        kept.push_back({all[before].operation, all[before].reads, all[before].writes});
    }
    for (const auto& [before, after] : places) {
        for (const std::size_t source : all[before].sources) {
            if (source != before && places.contains(source))
                kept[after].sources.insert(places.at(source));
        }
    }
    return kept;
}

} // namespace

std::vector<HelperOperation> helperFlowOf(const ir::Function& function, const std::vector<const FlowStep*>& calls) {
    std::vector<HelperOperation> all;
    // An inner helper that is called from two places is two runs of operations.
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> bySource;
    for (const FlowStep* call : calls) {
        const auto placeOf = [&](std::size_t index) {
            const ir::Operation& operation = function.operations[index];
            const std::size_t caller = operation.call == call->helper ? 0 : function.calls[*operation.call].span.begin;
            const auto [place, isNew] = bySource.try_emplace({operation.nameSpan.begin, caller}, all.size());
            if (isNew)
                all.push_back({index});
            return place->second;
        };
        for (std::size_t index = call->first; index <= call->last; ++index) {
            const ir::Operation& operation = function.operations[index];
            if (isForDebugging(operation))
                continue;
            const std::size_t at = placeOf(index);
            const FlowStep own = stepOf(function, index);
            all[at].reads.insert(own.reads.begin(), own.reads.end());
            all[at].writes.insert(own.writes.begin(), own.writes.end());
            for (const std::size_t producer : producersOf(function, operation, *call)) {
                const std::size_t source = placeOf(producer);
                all[at].sources.insert(source);
            }
        }
    }
    return thoseWithData(all);
}

} // namespace kshelf
