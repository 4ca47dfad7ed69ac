#include "core/run/operations/simt/threads.h"

#include "core/run/engine/device.h"
#include "core/run/operations/simt/families.h"

namespace kshelf::run::simt {
namespace {

using Triple = std::array<long long, 3>;

Triple blockOf(Step& step) {
    const CoreId& id = step.core().id();
    return {step.core().device().isMixed() ? 2 * id.block + id.subblock : id.block, 0, 0};
}

} // namespace

const Thread& threadOf(Step& step) {
    if (step.core().thread() == nullptr)
        step.lacks("threads=None");
    return *step.core().thread();
}

void addThreadPlaces(Operations& operations) {
    const auto addTriple = [&](const char* name, Triple (*value)(Step&)) {
        operations[name] = [value](Step& step) {
            Record record{.names = {"x", "y", "z"}};
            for (const long long each : value(step))
                record.items.emplace_back(Scalar::ofInteger(each).as(Dtype::Uint32));
            step.yield(std::make_shared<const Record>(std::move(record)));
        };
    };
    addTriple("simt.thread_idx", [](Step& step) { return threadOf(step).index; });
    addTriple("simt.block_dim", [](Step& step) { return threadOf(step).extents; });
    addTriple("simt.block_idx", blockOf);
    addTriple("simt.grid_dim", [](Step& step) {
        return Triple{static_cast<long long>(step.core().device().countOfKind(false)), 1, 1};
    });
    const auto addNumber = [&](const char* name, long long (*value)(Step&)) {
        operations[name] = [value](Step& step) { step.yield(Scalar::ofInteger(value(step)).as(Dtype::Uint32)); };
    };
    addNumber("simt.linear_thread_idx", [](Step& step) { return threadOf(step).flatIndex(); });
    addNumber("simt.lane_id", [](Step& step) { return threadOf(step).lane(); });
    addNumber("simt.warp_size", [](Step&) { return Thread::warpSize; });
    // Threads run one after another, so each write is seen at once.
    operations["simt.threadfence"] = operations["simt.threadfence_block"] = [](Step&) {};
}

} // namespace kshelf::run::simt
