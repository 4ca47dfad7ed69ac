#include "core/checks/kernel/analysis/hazards.h"

#include "core/checks/kernel/analysis/operands.h"

#include <algorithm>
#include <set>

namespace kshelf::checks {
namespace {

using namespace ir;

class HazardFinder final {
public:
    HazardFinder(const Function& function, const Layout& layout) : m_function(function), m_layout(layout) {}

    void withinCore(const Trace& trace) {
        // For each slot and pipe: the last write, then the last read.
        std::vector<std::array<Touch, 2 * pipeCount>> latest(m_layout.places.size());
        for (const Step& step : trace.steps) {
            for (const Access& access : step.accesses) {
                if (!step.pipe || !access.isCertain)
                    continue;
                const bool isWrite = writes(access.argument->role);
                for (const std::size_t sharer : m_layout.places[access.place].sharers) {
                    for (const Touch& earlier : std::span(latest[sharer]).first(isWrite ? 2 * pipeCount : pipeCount))
                        compare(trace, earlier, {&step, &access});
                }
                latest[access.place].at(static_cast<std::size_t>(*step.pipe) + (isWrite ? 0 : pipeCount)) = {&step,
                                                                                                             &access};
            }
        }
    }

    /// Rounds of the two cores cannot be paired without their inputs. So a read is faulted only if no event at all
    /// leads to it from the producer's first write.
    void acrossCores(const Trace& producer, const Trace& consumer) {
        const std::vector<Handoff> handoffs = handoffsOf(producer);
        std::vector<bool> isOwn(m_layout.places.size());
        for (std::size_t index = 0; index < consumer.steps.size(); ++index) {
            const Step& step = consumer.steps[index];
            if (step.isOpaque)
                return;
            for (const Access& access : step.accesses) {
                if (step.pipe && access.isCertain && reads(access.argument->role) && !consumer.isTentative(index))
                    requireHandoff(handoffs, isOwn, {&step, &access});
            }
            for (const Access& access : step.accesses)
                isOwn[access.place] = isOwn[access.place] || access.argument->role != Role::Read;
        }
    }

    std::vector<Hazard> hazards() && { return std::move(m_hazards); }

private:
    /// A slot's first write, and the events that are set after it.
    struct Handoff {
        Touch write;
        std::uint32_t events = 0;
    };

    void add(Touch first, Touch second, bool isAcrossCores) {
        if (m_seen.insert(std::minmax(first.access->argument, second.access->argument)).second)
            m_hazards.push_back({first, second, isAcrossCores});
    }

    void compare(const Trace& trace, Touch earlier, Touch later) {
        if (earlier.step == nullptr)
            return;
        const std::size_t first = earlier.step - trace.steps.data();
        const std::size_t second = later.step - trace.steps.data();
        if (!trace.isOrdered(first, second) && certainlyMeet(m_layout, *earlier.access, *later.access) &&
            trace.mayBothRun(first, second))
            add(earlier, later, false);
    }

    std::vector<Handoff> handoffsOf(const Trace& producer) const {
        std::map<std::uint32_t, Clock> sets; // By event: all that had happened when it was last set.
        for (const Step& step : producer.steps) {
            if (step.operation->name == "system.set_cross_core")
                sets[eventBits(step.id)].join(step.clock);
            else if (step.operation->name == "system.sync_all")
                sets[barrierEvent].join(step.clock);
            else if (step.operation->info == nullptr)
                return {m_layout.places.size(), Handoff()};
        }
        std::vector<Handoff> handoffs(m_layout.places.size());
        for (std::size_t index = 0; index < producer.steps.size(); ++index) {
            const Step& step = producer.steps[index];
            for (const Access& access : step.accesses) {
                Handoff& handoff = handoffs[access.place];
                if (!step.pipe || !writes(access.argument->role) || handoff.write.step != nullptr ||
                    step.operation->section == Section::None)
                    continue;
                handoff.write = {&step, &access};
                for (const auto& [events, clock] : sets)
                    handoff.events |= clock.steps.at(static_cast<std::size_t>(*step.pipe)) > index ? events : 0;
            }
        }
        return handoffs;
    }

    void requireHandoff(const std::vector<Handoff>& handoffs, const std::vector<bool>& isOwn, Touch read) {
        const auto& sharers = m_layout.places[read.access->place].sharers;
        const Handoff* unmet = nullptr;
        for (const std::size_t sharer : sharers) {
            const Handoff& handoff = handoffs[sharer];
            if (isOwn[sharer] || (handoff.events & read.step->clock.events) != 0)
                return;
            if (handoff.write.step != nullptr && (unmet == nullptr || sharer == read.access->place))
                unmet = &handoff;
        }
        if (unmet != nullptr && !m_layout.isOpen(m_function.tiles[m_layout.places[read.access->place].tile].space))
            add(unmet->write, read, true);
    }

    const Function& m_function;
    const Layout& m_layout;
    std::vector<Hazard> m_hazards;
    std::set<std::pair<const Argument*, const Argument*>> m_seen;
};

} // namespace

bool certainlyMeet(const Layout& layout, const Access& a, const Access& b) {
    const SlotPlace& first = layout.places[a.place];
    const SlotPlace& second = layout.places[b.place];
    if (a.place == b.place || (first.begin == second.begin && first.end == second.end))
        return a.isWhole || b.isWhole;
    const bool fillsFirst = a.isWhole && !layout.isNarrowed[first.tile];
    const bool fillsSecond = b.isWhole && !layout.isNarrowed[second.tile];
    return (fillsFirst && (fillsSecond || first.covers(second))) || (fillsSecond && second.covers(first)) ||
           (a.isWhole && b.isWhole && first.begin == second.begin) ||
           (fillsFirst && b.isWhole && first.begin <= second.begin) ||
           (fillsSecond && a.isWhole && second.begin <= first.begin);
}

std::vector<Hazard> hazardsOf(const Function& function, const Layout& layout, const std::vector<Trace>& traces) {
    HazardFinder finder(function, layout);
    for (const Trace& trace : traces)
        finder.withinCore(trace);
    if (traces.size() == 2 && !isPipelined(function) && std::ranges::none_of(traces, &Trace::isCutShort)) {
        finder.acrossCores(traces.front(), traces.back());
        finder.acrossCores(traces.back(), traces.front());
    }
    return std::move(finder).hazards();
}

} // namespace kshelf::checks
