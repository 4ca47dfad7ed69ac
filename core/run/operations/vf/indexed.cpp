// Gathers and scatters: each lane has an index of its own.
#include "core/base/phrase.h"
#include "core/run/operations/vf/buffer.h"
#include "core/run/operations/vf/families.h"

#include <fmt/format.h>

#include <algorithm>

namespace kshelf::run::vf {
namespace {

/// The index of a lane that is active, in bytes. An undefined one is reported, and gives nothing.
std::optional<long long> offsetAt(Step& step, const Register& indices, int lane, int unit) {
    const int width = widthOf(indices.dtype);
    if (const Origin origin = originAt(indices, lane, width); origin != 0) {
        step.requireDefined(origin);
        return std::nullopt;
    }
    return bytesOf(step, static_cast<long long>(bitsAt(indices, lane, width)), unit);
}

/// Calls `move(place, first byte of the lane)` for each active lane. A lane is as wide as its index, if that is wider.
template <typename Move>
void forIndices(Step& step, Pointer base, int width, Move move) {
    const Register& indices = dataOf(step, "index");
    const Register& mask = maskOf(step);
    const int indexWidth = widthOf(indices.dtype);
    if (indexWidth < std::clamp(width, 2, 4) || indexWidth > std::max(width, width == 1 ? 2 : 4))
        lacksOption(step, "index", nameOf(indices.dtype));
    requireAligned(step, base, blockBytes);
    const int laneWidth = std::max(width, indexWidth);
    for (int lane = 0; lane < registerBytes / laneWidth; ++lane) {
        if (const Origin origin = maskOriginAt(mask, lane, laneWidth); origin != 0)
            step.requireDefined(origin);
        if (const auto offset = isActive(mask, lane, laneWidth) ? offsetAt(step, indices, lane, width) : std::nullopt)
            move(base + *offset, lane * laneWidth);
    }
}

/// Unlike a load, a gather must stay inside its tile.
void gatherBytes(Step& step, Pointer from, Register& to, int first, int length) {
    if (from.at + length > from.tile->bytes)
        step.access(*from.tile, {from.at, length}, Access::Read);
    loadBytes(step, from, to, first, length);
}

void gatherBlocks(Step& step, Pointer base, Register& result) {
    const Register& indices = dataOf(step, "index");
    const Register& mask = maskOf(step);
    const int width = widthOf(result.dtype);
    if (widthOf(indices.dtype) != 4)
        lacksOption(step, "index", nameOf(indices.dtype));
    step.requireDefined(originOf(mask));
    for (int first = 0; first < registerBytes; first += blockBytes) {
        int active = 0;
        for (int byte = first; byte < first + blockBytes; byte += width)
            active += mask.data[byte] * width;
        if (active != 0 && active != blockBytes)
            step.lacks("data_copy_mode=DATA_BLOCK_LOAD, mask != ALL");
        if (const auto offset = active != 0 ? offsetAt(step, indices, first / blockBytes, 1) : std::nullopt) {
            requireAligned(step, base + *offset, blockBytes);
            gatherBytes(step, base + *offset, result, first, blockBytes);
        }
    }
}

void gatherFromRegister(Step& step) {
    const Register& source = dataOf(step, "src");
    const Register& indices = dataOf(step, "index");
    Result result = newResult(step, source.dtype);
    const int width = widthOf(result->dtype);
    if (widthOf(indices.dtype) != width || width == 8)
        lacksOption(step, "index", nameOf(indices.dtype));
    const int lanes = registerBytes / width;
    for (int lane = 0; lane < lanes; ++lane)
        copyLane(*result, lane, source, static_cast<int>(bitsAt(indices, lane, width) % lanes), width);
    inherit(*result, indices, width);
    yieldResult(step, std::move(result));
}

void gatherLanes(Step& step) {
    if (registerIn(step.find("src")) != nullptr)
        return gatherFromRegister(step);
    const Pointer base = pointerOf(step, "src");
    const int width = widthOf(base.tile->dtype);
    Result result = newResult(step, base.tile->dtype);
    const std::string_view mode = step.option("data_copy_mode", "NORM");
    if (mode == "DATA_BLOCK_LOAD") {
        gatherBlocks(step, base, *result);
    } else {
        if (mode != "NORM")
            lacksOption(step, "data_copy_mode", mode);
        if (std::max(widthOf(result->dtype), 2) != std::max(width, 2) || widthOf(result->dtype) < width)
            step.lacks(fmt::format("{} -> {}", nameOf(base.tile->dtype), nameOf(result->dtype)));
        forIndices(step, base, width, [&](Pointer from, int first) { gatherBytes(step, from, *result, first, width); });
    }
    yieldResult(step, std::move(result));
}

void scatterLanes(Step& step) {
    const Register& source = dataOf(step, "src");
    const int width = widthOf(source.dtype);
    if (const Dtype index = dataOf(step, "index").dtype; width == 2 && widthOf(index) != 2)
        lacksOption(step, "index", nameOf(index));
    Integers places;
    Integers lanes;
    std::size_t count = 0;
    forIndices(step, pointerOf(step, "dst"), width, [&](Pointer to, int first) {
        const std::size_t same = std::find(places.begin(), places.begin() + count, to.at) - places.begin();
        if (same == count) {
            places[count] = to.at;
            lanes[count++] = first / width;
            storeBytes(step, to, source, first, width, Store::Scatter);
        } else if (bitsAt(source, static_cast<int>(lanes[same]), width) != bitsAt(source, first / width, width)) {
            step.report(Fault::DataRace,
                        phrase("Two lanes scatter different values to byte {} of `{}`, and either may stay.", to.at,
                               step.function().tiles[to.tile->tile].name));
        }
    });
}

} // namespace

void addIndexedMoves(Operations& operations) {
    operations["vf.gather"] = gatherLanes;
    operations["vf.scatter"] = scatterLanes;
}

} // namespace kshelf::run::vf
