#include "core/run/engine/sync.h"

#include "core/base/phrase.h"
#include "core/ir/api_names.h"
#include "core/run/engine/device.h"

#include <fmt/format.h>

#include <algorithm>

namespace kshelf::run {
namespace {

constexpr long long eventCount = 16;

long long eventOf(Step& step, long long count) {
    const long long event = step.integer("event_id");
    if (event < 0 || event >= count)
        step.lacks(fmt::format("event_id={}", event));
    return event;
}

Channel* flagOf(Step& step) {
    const auto pipes = laneOf(pipeOf(step, "set_pipe")) * pipeCount + laneOf(pipeOf(step, "wait_pipe"));
    return &step.core().device().channel(
        {ChannelKey::Kind::Flag, step.core().id().index, pipes, eventOf(step, eventCount)}, 1, 1);
}

/// A cube core names its second vector core's events by adding 16.
void addBlockEvents(Step& step, bool isUnicast, bool sets, Task& task) {
    Device& device = step.core().device();
    const CoreId& id = step.core().id();
    if (!device.isMixed())
        step.lacks("sync_mode=INTRA_BLOCK");
    const long long event = eventOf(step, id.isCube && isUnicast ? 2 * eventCount : eventCount);
    const std::size_t cube = id.isCube ? id.index : id.index - 1 - id.subblock;
    for (int subblock = 0; subblock < 2; ++subblock) {
        if (id.isCube ? isUnicast && subblock != event / eventCount : subblock != id.subblock)
            continue;
        const std::size_t other = id.isCube ? cube + 1 + subblock : cube;
        const ChannelKey key{ChannelKey::Kind::Event, sets ? id.index : other, sets ? other : id.index,
                             event % eventCount};
        (sets ? task.sets : task.waits).push_back(&device.channel(key, 1, 1));
    }
}

void planCrossCore(Step& step, bool sets, Task& task) {
    Device& device = step.core().device();
    const CoreId& id = step.core().id();
    task.pipe = pipeOf(step, "pipe");
    const std::string_view mode = step.option("sync_mode", "INTRA_BLOCK");
    if (mode == "INTRA_BLOCK" || mode == "UNICAST_BLOCK")
        return addBlockEvents(step, mode == "UNICAST_BLOCK", sets, task);
    const bool joinsBlocks = mode == "INTER_BLOCK";
    if (!joinsBlocks && (id.isCube || !device.isMixed()))
        step.lacks(fmt::format("sync_mode={}", mode));
    const std::size_t members = joinsBlocks ? device.countOfKind(id.isCube) : 2;
    const ChannelKey key{joinsBlocks ? ChannelKey::Kind::Blocks : ChannelKey::Kind::Subblocks,
                         joinsBlocks ? std::size_t{id.isCube} : static_cast<std::size_t>(id.block), 0,
                         eventOf(step, eventCount)};
    (sets ? task.sets : task.waits).push_back(&device.channel(key, members, members));
}

/// A soft barrier counts arrivals in GM, from zero. The model checks where the count starts, and does not write it.
std::size_t softMembersOf(Step& step, std::size_t all, bool needsCount) {
    const Operand* const given = step.find("workspaces");
    const TensorView* counter = nullptr;
    long long used = 0;
    for (const Operand& item : given != nullptr ? itemsOf(*given) : std::span<const Operand>()) {
        if (const auto* tensor = std::get_if<std::shared_ptr<const TensorView>>(&item))
            counter = tensor->get();
        else if (std::holds_alternative<Scalar>(item))
            used = step.integerOf(item);
    }
    // In a mixed kernel, the page means every vector core by default, but the library counts one for each block.
    if (counter == nullptr || used < 0 || (used == 0 && needsCount))
        step.lacks(counter == nullptr ? "workspaces=None" : fmt::format("used_cores={}", used));
    constexpr long long word = 4;
    const Bytes count = step.access(*counter, {0, word}, Access::Read);
    step.requireDefined(*std::max_element(count.origins, count.origins + word));
    if (std::any_of(count.data, count.data + word, std::identity()))
        step.halt(Fault::NotModelled, phrase("A soft `sync_all` counts cores in `{}`, which does not start as zeros.",
                                             step.function().parameters[counter->parameter].name));
    return used == 0 ? all : used;
}

void planSyncAll(Step& step, bool hasArrived, Task& task) {
    Device& device = step.core().device();
    const std::string_view type = step.option("core_type", "MIX");
    const bool isSoft = step.option("mode", "HARD") != "HARD";
    step.ignore("workspaces");
    task.isBarrier = true;
    const bool isCube = step.core().id().isCube;
    if (type != "MIX" && isCube != (type == "AIC_ONLY"))
        return;
    // A mixed barrier counts on both kinds of core, launched or not.
    const std::size_t all = type == "MIX" ? 3 * device.launch().blocks : device.countOfKind(isCube);
    const std::size_t members = isSoft ? softMembersOf(step, all, type == "AIV_ONLY" && device.isMixed()) : all;
    const ChannelKey key{ChannelKey::Kind::Barrier, type == "MIX" ? 2 : std::size_t{isCube}, isSoft ? members : 0};
    (hasArrived ? task.waits : task.sets).push_back(&device.channel(key, members, members));
}

} // namespace

ir::Pipe pipeOf(Step& step, std::string_view parameter) {
    const auto pipe = ir::pipeCalled(step.option(parameter));
    if (!pipe)
        step.lacks(fmt::format("{}={}", parameter, step.option(parameter)));
    return *pipe;
}

void planSignals(Step& step, Task& task, bool hasArrived) {
    const std::string_view name = step.operation().name;
    task.crossesCores = name.ends_with("cross_core") || name == "system.sync_all";
    if (name == "system.sync_src") {
        task.pipe = pipeOf(step, "set_pipe");
        task.sets.push_back(flagOf(step));
    } else if (name == "system.sync_dst") {
        task.pipe = pipeOf(step, "wait_pipe");
        task.waits.push_back(flagOf(step));
    } else if (name == "system.sync_all") {
        planSyncAll(step, hasArrived, task);
    } else if (task.crossesCores) {
        planCrossCore(step, name == "system.set_cross_core", task);
    } else if (name.starts_with("system.bar_")) {
        task.pipe = step.operation().pipe.value_or(ir::Pipe::Scalar);
        task.isBarrier = true;
    } else {
        step.lacks(name);
    }
}

void planHandover(Core& core, const Handover& handover, std::size_t round, Task& task) {
    Device& device = core.device();
    const CoreId& id = core.id();
    task.pipe = handover.pipe;
    task.crossesCores = true;
    if (!device.isMixed() ||
        (!handover.sets && !handover.isForward && round < device.function().tiles[handover.tile].slotList.size()))
        return;
    for (const std::size_t other :
         id.isCube ? std::vector{id.index + 1, id.index + 2} : std::vector{id.index - 1 - id.subblock}) {
        for (const ir::Pipe otherPipe : handover.otherPipes) {
            std::array ends{id.index * pipeCount + laneOf(handover.pipe), other * pipeCount + laneOf(otherPipe)};
            if (!handover.sets)
                std::swap(ends[0], ends[1]);
            const ChannelKey key{ChannelKey::Kind::Stage, ends[0], ends[1], static_cast<long long>(handover.tile)};
            (handover.sets ? task.sets : task.waits).push_back(&device.channel(key, 1, 1));
        }
    }
}

} // namespace kshelf::run
