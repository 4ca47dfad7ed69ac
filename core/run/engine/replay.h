// How a run without arithmetic spares it. A kernel gives pipe V the same work over and over, on the same slots. Once
// such work has been seen, its accesses are made again, with every check, and its tiles get what it wrote before.
#pragma once

#include "core/run/engine/task.h"

#include <map>

namespace kshelf::run {

/// A value in memory may decide an address, a count or a branch, so the arithmetic cannot be spared.
bool isSteeredByValues(const ir::Function& function);

class Replays final {
public:
    /// Calls `work`, which runs the task, unless the task can be replayed.
    void run(Core& core, const Program& program, const Task& task, const std::function<void()>& work);

    /// The engine tells of each access to a tile, and of each use of state that is not in memory.
    void noteAccess(std::size_t operation, const TileView& view, const Runs& runs, Access kind);
    void noteState();

private:
    using Snapshot = std::vector<std::uint8_t>;
    /// The first byte, and the one past the last.
    using Ranges = std::vector<std::pair<long long, long long>>;

    struct Touch {
        std::size_t operation = 0;
        std::size_t tile = 0;
        Access kind = Access::Read;
        Runs runs; ///< In UB.
    };
    /// What the work wrote when the bytes that it reads had these origins.
    struct Outcome {
        Snapshot originsRead;
        Snapshot origins;
        Snapshot data;
    };
    struct Recording {
        bool canReplay = true;
        std::vector<Touch> touches;
        Ranges read;
        Ranges written;
        std::vector<Outcome> outcomes;
    };
    struct Site {
        std::optional<ir::Values> inputs; ///< Besides its operands. Nothing if it is never replayed.
        std::map<std::vector<long long>, Recording> recordings;
    };

    static std::optional<std::vector<long long>> keyOf(const Core& core, const Site& site, const Task& task);
    void record(Recording& recording, const std::function<void()>& work);
    void repeat(Core& core, Recording& recording, const std::function<void()>& work);

    std::map<const Instruction*, Site> m_sites;
    Recording* m_recording = nullptr;
    std::size_t m_keptBytes = 0;
};

} // namespace kshelf::run
