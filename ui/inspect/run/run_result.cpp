#include "ui/inspect/run/run_result.h"

namespace kshelf::ui {

RunResult::RunResult(run::Session finished) : session(std::move(finished)), timeline(run::timelineOf(session.report)) {
    for (std::size_t index = 0; index < session.tensors.size(); ++index) {
        run::SessionTensor& tensor = session.tensors[index];
        tensor.values.reset();
        if (tensor.output)
            maps[index] = run::mapOutput(tensor, run::wholeOf(tensor.shape), mapRows, mapColumns);
    }
}

} // namespace kshelf::ui
