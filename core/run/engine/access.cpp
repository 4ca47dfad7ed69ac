// A step's way to memory: bounds, races, clobbered tiles and unwritten bytes.
#include "core/run/engine/access.h"

#include "core/base/phrase.h"
#include "core/ir/operation_table.h"
#include "core/run/engine/device.h"
#include "core/run/engine/views.h"

#include <algorithm>
#include <cstring>

namespace kshelf::run {
namespace {

constexpr long long bytesPerStep = 256;
constexpr long long cacheLine = 64;

/// From the lowest byte up to the one past the highest.
std::pair<long long, long long> reachOf(const Runs& runs) {
    const long long last = advanced(runs.begin, runs.count - 1, runs.stride);
    return {std::min(advanced(0, runs.begin, 1), last), advanced(std::max(runs.begin, last), runs.length, 1)};
}

bool isEmpty(const Runs& runs) {
    return runs.length <= 0 || runs.count <= 0;
}

Runs shifted(Runs runs, long long by) {
    runs.begin += by;
    return runs;
}

Race::End raceEndOf(const Mark& mark) {
    return {mark.core, mark.lane == scalarReadLane ? ir::Pipe::Scalar : static_cast<ir::Pipe>(mark.lane), mark.tick};
}

const char* pipeOf(const Mark& mark) {
    return ir::pipeName(raceEndOf(mark).pipe);
}

void reportRace(Step& step, const Mark& mark, const Mark& other, std::string message) {
    Log& log = step.core().device().log();
    if (!log.isNew(Fault::DataRace, step.operation().span, step.function().operations[other.operation].span))
        return;
    step.report(Fault::DataRace, std::move(message), other.operation);
    log.addRace(raceEndOf(mark), raceEndOf(other));
}

std::string describeRace(Step& step, const Region& region, const Mark& mark, const Conflict& conflict, bool writes) {
    const std::string_view other = step.function().operations[conflict.other.operation].name;
    const std::string where = conflict.other.core != mark.core ? step.core().device().nameOfCore(conflict.other.core)
                                                               : phrase("pipe {}", pipeOf(conflict.other));
    const std::string_view name = step.operation().name;
    if (!writes)
        return phrase("`{}` on pipe {} reads bytes of `{}` that `{}` on {} writes, and nothing orders the two.", name,
                      pipeOf(mark), region.name, other, where);
    if (conflict.kind == Conflict::Kind::RaceWithRead)
        return phrase("`{}` on pipe {} writes bytes of `{}` that `{}` on {} reads, and nothing orders the two.", name,
                      pipeOf(mark), region.name, other, where);
    return phrase("`{}` on pipe {} writes bytes of `{}` that `{}` on {} also writes, and nothing orders the two.", name,
                  pipeOf(mark), region.name, other, where);
}

/// Two tiles of different types on the same bytes are views of one another, if the first was filled or already used.
bool isDeliberate(const ir::Function& function, const Conflict& conflict) {
    const ir::Tile& lost = function.tiles[conflict.displaced.tile];
    const ir::Tile& writer = function.tiles[conflict.other.tile];
    const ir::OperationInfo* const info = function.operations[conflict.displaced.operation].info;
    const bool wasFill = info != nullptr && info->family == ir::OperationInfo::Family::Fill;
    const bool isSameType = lost.type == writer.type && lost.shape == writer.shape && lost.dtype == writer.dtype;
    return !isSameType && (conflict.wasDisplacedRead || wasFill);
}

void reportConflict(Step& step, const Region& region, const Mark& mark, const Conflict& conflict, bool writes) {
    const ir::Function& function = step.function();
    const Fault fault = conflict.kind == Conflict::Kind::Clobbered ? Fault::ClobberedTile : Fault::DataRace;
    const ir::Operation& other = function.operations[conflict.other.operation];
    Log& log = step.core().device().log();
    if (!log.isNew(fault, step.operation().span, other.span))
        return;
    if (fault == Fault::DataRace) {
        reportRace(step, mark, conflict.other, describeRace(step, region, mark, conflict, writes));
    } else if (!isDeliberate(function, conflict)) {
        const std::string& writer = function.tiles[conflict.other.tile].name;
        log.add(fault, step.operation().span, step.core().place(),
                phrase("`{}` reads `{}`, whose value `{}` has overwritten through `{}`. Both hold byte {} of {}.",
                       step.operation().name, region.name, other.name, writer, fmt::format("{:#x}", conflict.address),
                       ir::spaceName(region.space)),
                other.span, phrase("`{}` is written here.", writer));
    }
}

/// The scalar unit's cache writes whole lines back, over what another core has put beside its element.
void checkCacheLine(Step& step, const Region& region, const Runs& runs, const Mark& mark) {
    Conflicts conflicts;
    const long long line = runs.begin / cacheLine * cacheLine;
    region.memory.cacheLines.write(line, line + cacheLine, mark, step.core().clock(), conflicts);
    for (const Conflict& conflict : conflicts)
        reportRace(step, mark, conflict.other,
                   phrase("This core and {} write single elements of `{}` within the same {} bytes, which one "
                          "core's cache may write back over the other's.",
                          step.core().device().nameOfCore(conflict.other.core), region.name, cacheLine));
}

Bytes accessTile(Step& step, const TileView& view, const Runs& runs, Access kind) {
    Core& core = step.core();
    Memory& memory = core.device().memoryOf(core.id().block, view.space, view.subblock);
    if (isEmpty(runs))
        return memory.at(0);
    const std::string& name = step.function().tiles[view.tile].name;
    const auto [begin, end] = reachOf(runs);
    if (advanced(begin, view.address, 1) < 0 || view.address + end > memory.size())
        step.halt(Fault::OutOfBounds,
                  phrase("`{}` reaches bytes {} to {} of {} through `{}`, and {} has {}.", step.operation().name,
                         view.address + begin, view.address + end - 1, ir::spaceName(view.space), name,
                         ir::spaceName(view.space), memory.size()));
    if (Replays* const replays = core.device().replays())
        replays->noteAccess(step.operationNumber(), view, shifted(runs, view.address), kind);
    return touch(step, {memory, view.space, name, static_cast<std::uint16_t>(view.tile)}, shifted(runs, view.address),
                 kind);
}

} // namespace

Bytes touch(Step& step, const Region& region, const Runs& runs, Access kind) {
    Core& core = step.core();
    Memory& memory = region.memory;
    const bool reads = kind == Access::Read || kind == Access::Atomic;
    const long long bytes = advanced(0, runs.count, runs.length);
    core.device().spend(runs.count + bytes / bytesPerStep);
    Traffic& traffic = core.device().trafficOf(region.space);
    (kind == Access::Read ? traffic.read : traffic.written) += bytes;

    Mark mark = core.markOf(step.operationNumber(), kind);
    mark.tile = region.tile;
    const Runs joined = runs.stride == runs.length ? Runs{runs.begin, bytes} : runs;
    Conflicts conflicts;
    for (long long run = 0; run < joined.count && (memory.isWatched || memory.mayBeUndefined); ++run) {
        const long long begin = joined.begin + run * joined.stride;
        Origin* const origins = memory.at(begin).origins;
        if (reads && std::memchr(origins, untouched, joined.length) != nullptr)
            std::replace(origins, origins + joined.length, untouched,
                         core.device().log().originFor(step.operationNumber(), region.name));
        if (kind == Access::Scratch)
            memory.markUntouched(begin, joined.length);
        if (reads)
            memory.shadow.read(begin, begin + joined.length, mark, core.clock(), conflicts);
        else
            memory.shadow.write(begin, begin + joined.length, mark, core.clock(), conflicts);
    }
    for (const Conflict& conflict : conflicts)
        reportConflict(step, region, mark, conflict, kind != Access::Read);
    if (region.space == ir::Space::Gm && kind == Access::Write && mark.lane == laneOf(ir::Pipe::Scalar))
        checkCacheLine(step, region, runs, mark);
    return memory.at(runs.begin);
}

Bytes Step::access(const TileView& view, const Runs& runs, Access kind) {
    if (const auto [begin, end] = isEmpty(runs) ? std::pair(0LL, 0LL) : reachOf(runs); begin < 0 || end > view.bytes)
        halt(Fault::OutOfBounds, phrase("`{}` reaches bytes {} to {} of `{}`, which has {}.", m_operation.name, begin,
                                        end - 1, function().tiles[view.tile].name, view.bytes));
    return accessTile(*this, view, runs, kind);
}

Bytes Step::accessBeyond(const TileView& view, const Runs& runs, Access kind) {
    return accessTile(*this, view, runs, kind);
}

Bytes Step::access(const TensorView& view, const Runs& runs, Access kind) {
    const Placement& placement = m_core.device().placements()[view.parameter];
    if (isEmpty(runs))
        return placement.memory->at(0);
    const ir::Parameter& parameter = function().parameters[view.parameter];
    const auto [begin, end] = reachOf(runs);
    if (view.address + begin < 0 || view.address + end > placement.size)
        halt(Fault::OutOfBounds, phrase("`{}` reaches bytes {} to {} of `{}`, which has {}.", m_operation.name,
                                        view.address + begin, view.address + end - 1, parameter.name, placement.size));
    if (kind != Access::Read && !placement.memory->isWatched)
        lacks(parameter.name);
    if (!view.hasOwnStrides && !std::get<Tensor>(m_core.device().launch().arguments[view.parameter]).isContiguous)
        report(
            Fault::OutOfBounds,
            phrase("`{}` is not contiguous. A launch sends no strides, so `{}` reaches other elements than are meant.",
                   parameter.name, m_operation.name));
    return touch(*this, {*placement.memory, ir::Space::Gm, parameter.name},
                 shifted(runs, placement.begin + view.address), kind);
}

} // namespace kshelf::run
