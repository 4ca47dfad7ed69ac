#include "core/run/engine/device.h"

#include "core/base/phrase.h"
#include "core/ir/names.h"
#include "core/ir/queries.h"
#include "core/run/engine/halt.h"
#include "core/run/engine/outputs.h"

#include <algorithm>
#include <numeric>

namespace kshelf::run {
namespace {

constexpr long long mostBlocks = 512;
constexpr long long scalarBufferSize = 4096;
constexpr long long largestMemory = 16 << 20;
constexpr long long stepsBetweenChecks = 1 << 16;
constexpr std::size_t mostTraceEvents = 4'000'000;
constexpr std::size_t mostPrinted = 1 << 20;

} // namespace

Device::Device(const ir::Function& function, const Launch& launch, Report& report, Progress* progress)
    : m_launch(launch), m_report(report), m_progress(progress), m_bindings(function, launch),
      m_log(function, launch.path, report), m_target(ir::targetFor(function.arch(), launch.target)),
      m_hasCube(ir::hasSection(function, ir::Section::Cube)),
      m_hasVector(ir::hasSection(function, ir::Section::Vector) || !m_hasCube),
      m_cubeProgram(compile(function, ir::Section::Cube)), m_vectorProgram(compile(function, ir::Section::Vector)),
      m_placements(placeTensors(function, launch)) {
    if (launch.blocks < 1 || launch.blocks > mostBlocks)
        throw Halt{Fault::NotModelled, phrase("The model runs from 1 to {} blocks.", mostBlocks)};
    if (!launch.needsValues && !isSteeredByValues(function))
        m_replays = std::make_unique<Replays>();
    m_blocks.resize(launch.blocks);
    m_cores.resize(launch.blocks * (isMixed() ? 3 : 1));
    for (std::size_t core = 0; core < m_cores.size(); ++core) {
        const CoreId id = idOf(core);
        report.cores.push_back(id.isCube ? phrase("cube core {}", id.block)
                                         : phrase("vector core {}", id.block * (isMixed() ? 2 : 1) + id.subblock));
        m_unfinished.push_back(core);
    }
    if (progress != nullptr)
        progress->total = static_cast<int>(m_cores.size());
}

CoreId Device::idOf(std::size_t core) const {
    const auto number = static_cast<int>(core);
    return isMixed() ? CoreId{core, number / 3, std::max(number % 3 - 1, 0), number % 3 == 0}
                     : CoreId{core, number, 0, m_hasCube};
}

void Device::run() {
    try {
        schedule();
        m_report.isFinished = m_unfinished.empty();
        for (const std::size_t core : m_unfinished)
            m_cores[core]->reportWaits();
        m_log.closeDeadlock();
    } catch (const Halt& halt) {
        m_log.add(halt.fault, m_running->span(), m_running->place(), halt.message);
    }
    examineOutputs(*this, m_report);
    for (std::size_t lane = 0; lane < pipeCount; ++lane) {
        if (m_operations[lane] != 0)
            m_report.operations[static_cast<ir::Pipe>(lane)] = m_operations[lane];
    }
    for (std::size_t space = 0; space + 1 < spaceCount; ++space) {
        if (m_traffic[space].read + m_traffic[space].written != 0)
            m_report.bytes[static_cast<ir::Space>(space)] = m_traffic[space];
    }
}

/// Program order is kept as long as any core can move, since it is the order that the author had in mind.
void Device::schedule() {
    for (bool hasMoved = true, mayRunAhead = false; !m_unfinished.empty() && (hasMoved || !mayRunAhead);) {
        mayRunAhead = !hasMoved;
        hasMoved = false;
        for (const std::size_t core : m_unfinished)
            hasMoved = advance(core, mayRunAhead) || hasMoved;
        std::erase_if(m_unfinished, [&](std::size_t core) { return m_cores[core] == nullptr; });
    }
}

bool Device::advance(std::size_t core, bool mayRunAhead) {
    const CoreId id = idOf(core);
    if (m_cores[core] == nullptr)
        m_cores[core] = std::make_unique<Core>(*this, id.isCube ? m_cubeProgram : m_vectorProgram, id);
    m_running = m_cores[core].get();
    const bool hasMoved = m_running->advance(mayRunAhead);
    if (!m_running->isFinished())
        return hasMoved;
    m_cores[core].reset();
    if (++m_blocks[id.block].finishedCores == (isMixed() ? 3 : 1))
        m_blocks[id.block] = {};
    if (m_progress != nullptr)
        ++m_progress->done;
    return true;
}

Memory& Device::memoryOf(long long block, ir::Space space, int subblock) {
    auto& memory = m_blocks[block].memories[static_cast<std::size_t>(space)].at(space == ir::Space::Ub ? subblock : 0);
    if (memory == nullptr) {
        const auto capacity = space == ir::Space::Unknown ? scalarBufferSize : m_target.capacityOf(space);
        if (!capacity || *capacity < 0 || *capacity > largestMemory)
            throw Halt{Fault::NotModelled,
                       phrase("The size of {} is not known for {}.", ir::spaceName(space), m_target.name)};
        memory = std::make_unique<Memory>(*capacity);
    }
    return *memory;
}

// Reading a dtype's many spellings is too slow to do for every register.
std::optional<Dtype> Device::dtypeOfWord(std::string_view word) {
    const auto [known, isNew] = m_dtypes.try_emplace(word);
    if (const ir::Term name{.kind = ir::Kind::Name, .integer = 1, .text = word}; isNew)
        known->second = dtypeCalled(ir::dtypeOf(&name));
    return known->second;
}

Channel& Device::channel(const ChannelKey& key, std::size_t senders, std::size_t receivers) {
    return m_channels.try_emplace(key, senders, receivers).first->second;
}

void Device::checkLimits() {
    m_steps -= m_stepsToCheck;
    if (m_steps > m_launch.mostSteps)
        throw Halt{Fault::NotModelled,
                   phrase("The kernel is still running after {} steps. This loop may never end.", m_launch.mostSteps)};
    if (m_progress != nullptr && m_progress->cancelled)
        throw Halt{Fault::NotModelled, phrase("The dry run was cancelled.")};
    m_stepsToCheck = std::min(stepsBetweenChecks, m_launch.mostSteps - m_steps);
    m_steps += m_stepsToCheck;
}

void Device::trace(const TraceEvent& event) {
    m_report.isTraceCut = m_report.trace.size() == mostTraceEvents;
    if (m_report.isTraceCut && m_launch.mayCutTrace)
        return;
    if (m_report.isTraceCut)
        throw Halt{Fault::NotModelled,
                   phrase("A trace holds at most {} events. Try a smaller shape.", mostTraceEvents)};
    if (event.end > event.begin)
        m_report.trace.push_back(event);
}

void Device::print(std::string_view text) {
    if (m_report.printed.size() < mostPrinted)
        m_report.printed += text;
}

} // namespace kshelf::run
