#include "core/anatomy/stages.h"

#include "core/anatomy/traversal.h"

#include <algorithm>
#include <map>
#include <set>

namespace kshelf {
namespace {

using CallChain = std::vector<const ir::Call*>;

/// The helpers around a step, outermost first, or only its `pipeline.stage` if it has one.
CallChain callsAround(const ir::Function& function, const FlowStep& step) {
    CallChain chain;
    const auto innermost = step.helper ? function.calls[*step.helper].parent : function.operations[step.first].call;
    for (auto call = innermost; call; call = function.calls[*call].parent)
        chain.insert(chain.begin(), &function.calls[*call]);
    const auto stage = std::ranges::find(chain, ir::Call::Kind::Stage, &ir::Call::kind);
    return stage != chain.end() ? CallChain{*stage} : chain;
}

/// For each operation, the line of the `with` that opens its section; 0 outside any.
std::vector<int> sectionLinesOf(const ir::Function& function) {
    std::vector<int> lines(function.operations.size());
    forEachStatement(function.body, [&](const ir::Statement& section) {
        if (section.kind != ir::Statement::Kind::Section)
            return;
        forEachStatement(section.body, [&, line = function.lineOf(section.span)](const ir::Statement& statement) {
            if (statement.kind == ir::Statement::Kind::Operation)
                lines[statement.index] = line;
        });
    });
    return lines;
}

void dropSharedHelpers(const std::vector<CallChain*>& chains) {
    const auto isShared = [&](const CallChain* chain) {
        return !chain->empty() && chain->front()->kind == ir::Call::Kind::Helper &&
               chain->front()->name == chains.front()->front()->name;
    };
    while (std::ranges::all_of(chains, isShared)) {
        for (CallChain* chain : chains)
            chain->erase(chain->begin());
    }
}

/// A loop around the stages may be a helper too. It shows by calling one that the section also calls itself.
void dropHelpersAroundStages(std::vector<CallChain>& chains, const std::set<std::string_view>& stages) {
    std::set<std::string_view> around;
    for (const CallChain& chain : chains) {
        if (chain.size() > 1 && stages.contains(chain[1]->name))
            around.insert(chain.front()->name);
    }
    for (CallChain& chain : chains) {
        if (!chain.empty() && around.contains(chain.front()->name))
            chain.erase(chain.begin());
    }
}

/// The outermost helpers that have steps on more than one line.
std::set<std::string_view> helpersWithSteps(const std::vector<CallChain>& chains, const std::vector<FlowStep>& steps) {
    std::map<std::string_view, int> firstLines;
    std::set<std::string_view> names;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        if (chains[at].empty())
            continue;
        const std::string_view name = chains[at].front()->name;
        if (firstLines.try_emplace(name, steps[at].line).first->second != steps[at].line)
            names.insert(name);
    }
    return names;
}

} // namespace

Stages stagesOf(const ir::Function& function, const std::vector<FlowStep>& steps) {
    std::vector<CallChain> chains(steps.size());
    std::map<ir::Section, std::vector<CallChain*>> bySection;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        chains[at] = callsAround(function, steps[at]);
        bySection[steps[at].section].push_back(&chains[at]);
    }
    for (const auto& [section, members] : bySection)
        dropSharedHelpers(members);
    dropHelpersAroundStages(chains, helpersWithSteps(chains, steps));
    const std::set<std::string_view> helpers = helpersWithSteps(chains, steps);

    const std::vector<int> sectionLines = sectionLinesOf(function);
    Stages stages;
    std::map<std::tuple<ir::Section, std::string_view, int>, std::size_t> places;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        const ir::Call* call = chains[at].empty() ? nullptr : chains[at].front();
        Stage stage{steps[at].section, {}, sectionLines[steps[at].first]};
        if (call != nullptr && (call->kind == ir::Call::Kind::Stage || helpers.contains(call->name)))
            stage = {stage.section, call->name, function.lineOf(call->span)};
        const auto [place, isNew] =
            places.try_emplace({stage.section, stage.name, stage.name.empty() ? stage.line : 0}, stages.list.size());
        if (isNew)
            stages.list.push_back(stage);
        stages.ofStep.push_back(place->second);
    }
    return stages;
}

} // namespace kshelf
