// All that one launch uses: its cores, their memories and the channels between them.
#pragma once

#include "core/run/engine/core.h"
#include "core/run/engine/log.h"
#include "core/run/engine/replay.h"

namespace kshelf::run {

struct ChannelKey {
    enum class Kind { Flag, Event, Stage, Blocks, Subblocks, Barrier };

    Kind kind = Kind::Flag;
    std::size_t from = 0;
    std::size_t to = 0;
    long long event = 0;

    auto operator<=>(const ChannelKey&) const = default;
};

class Device final {
public:
    /// Throws a `Halt` for a kernel that the model cannot hold.
    Device(const ir::Function& function, const Launch& launch, Report& report, Progress* progress);

    /// Cores take turns in a fixed order, so a run always gives the same result.
    void run();

    const ir::Function& function() const { return m_bindings.function; }
    const Launch& launch() const { return m_launch; }
    const Bindings& bindings() const { return m_bindings; }
    const std::vector<Placement>& placements() const { return m_placements; }
    Log& log() { return m_log; }
    /// Null in a run that computes every value.
    Replays* replays() { return m_replays.get(); }
    /// Of a word such as "DT_FP32".
    std::optional<Dtype> dtypeOfWord(std::string_view word);

    /// Then each block is a cube core and two vector cores, in that order.
    bool isMixed() const { return m_hasCube && m_hasVector; }
    std::size_t coreCount() const { return m_report.cores.size(); }
    std::size_t countOfKind(bool isCube) const { return m_launch.blocks * (isMixed() && !isCube ? 2 : 1); }
    const std::string& nameOfCore(std::size_t core) const { return m_report.cores[core]; }

    /// `Space::Unknown` is the block's scalar buffer.
    Memory& memoryOf(long long block, ir::Space space, int subblock);
    /// The structs in a block's scalar buffer, by their offset.
    std::map<long long, Operand>& scalarBufferOf(long long block) { return m_blocks[block].structs; }
    Channel& channel(const ChannelKey& key, std::size_t senders, std::size_t receivers);

    /// Throws a `Halt` past the launch's limit, or once the run is cancelled.
    void spend(long long steps) {
        m_stepsToCheck -= steps;
        if (m_stepsToCheck < 0)
            checkLimits();
    }
    void countOperation(ir::Pipe pipe) { ++m_operations[laneOf(pipe)]; }
    Traffic& trafficOf(ir::Space space) { return m_traffic[static_cast<std::size_t>(space)]; }
    void trace(const TraceEvent& event);
    void print(std::string_view text);

private:
    static constexpr std::size_t spaceCount = static_cast<std::size_t>(ir::Space::Unknown) + 1;

    struct Block {
        std::array<std::array<std::unique_ptr<Memory>, 2>, spaceCount> memories;
        std::map<long long, Operand> structs;
        std::size_t finishedCores = 0;
    };

    CoreId idOf(std::size_t core) const;
    bool advance(std::size_t core, bool mayRunAhead);
    void schedule();
    void checkLimits();

    const Launch& m_launch;
    Report& m_report;
    Progress* m_progress;
    Bindings m_bindings;
    Log m_log;
    const ir::Target& m_target;
    bool m_hasCube;
    bool m_hasVector;
    Program m_cubeProgram;
    Program m_vectorProgram;
    std::vector<Placement> m_placements;
    std::unique_ptr<Replays> m_replays;
    std::map<std::string_view, std::optional<Dtype>> m_dtypes;
    std::vector<Block> m_blocks;
    std::vector<std::unique_ptr<Core>> m_cores; ///< Null before a core starts and after it ends.
    std::vector<std::size_t> m_unfinished;
    Core* m_running = nullptr;
    std::map<ChannelKey, Channel> m_channels;
    long long m_stepsToCheck = 0;
    long long m_steps = 0;
    std::array<long long, pipeCount> m_operations{};
    std::array<Traffic, spaceCount> m_traffic{};
};

} // namespace kshelf::run
