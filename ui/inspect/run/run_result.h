#pragma once

#include "core/run/session/output_map.h"
#include "core/run/session/timeline.h"

namespace kshelf::ui {

/// All that the Run tab shows of one dry run. It is made off the GUI thread.
struct RunResult {
    /// The most that a picture has. With a prime, cores that take turns do not all hide behind the same few.
    static constexpr int mapRows = 97;
    static constexpr int mapColumns = 128;

    explicit RunResult(run::Session finished);
    RunResult(const RunResult&) = delete; // the timeline points into the session
    RunResult& operator=(const RunResult&) = delete;

    run::Session session; ///< Without the tensors' values.
    run::Timeline timeline;
    std::map<std::size_t, run::OutputMap> maps; ///< Of each whole output, by its place in `session.tensors`.
};

using RunResultPtr = std::shared_ptr<const RunResult>;

} // namespace kshelf::ui
