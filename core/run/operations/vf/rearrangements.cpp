// Operations that put lanes in other places, for registers and for masks alike.
#include "core/run/operations/vf/families.h"
#include "core/run/operations/vf/lanes.h"

#include <fmt/format.h>

namespace kshelf::run::vf {
namespace {

void weave(Step& step, bool interleaves) {
    const Register& first = step.vector("src0");
    const std::array sources{&first, first.isMask ? &maskOf(step, "src1") : &dataOf(step, "src1")};
    std::array results{newResult(step, first.dtype, first.isMask), newResult(step, first.dtype, first.isMask, 1)};
    // A mask has no width of its own, so the call's decides.
    const Dtype dtype = first.isMask ? step.dtype("dtype").value_or(first.dtype) : results[0]->dtype;
    const int width = widthOf(dtype);
    if (width == 8)
        lacksDtype(step, dtype);
    const int lanes = registerBytes / width;
    for (int half = 0; half < 2; ++half) {
        for (int lane = 0; lane < lanes; ++lane) {
            const int side = lane % 2;
            const int pair = (half * lanes + lane) / 2;
            if (interleaves)
                copyLane(*results[half], lane, *sources[side], pair, width);
            else
                copyLane(*results[side], pair, *sources[half], lane, width);
        }
    }
    yieldResults(step, std::move(results[0]), std::move(results[1]));
}

/// The width of the narrower of two registers, of which the other must be twice as wide. For masks, one bit.
int halfWidth(Step& step, const Register& narrow, const Register& wide) {
    if (narrow.isMask)
        return 1;
    if (bitsOf(narrow.dtype) < 8 || 2 * bitsOf(narrow.dtype) != bitsOf(wide.dtype))
        step.lacks(fmt::format("{}, {}", nameOf(narrow.dtype), nameOf(wide.dtype)));
    return widthOf(narrow.dtype);
}

int firstOfPart(Step& step, int width) {
    return step.option("part", "LOWER") == "LOWER" ? 0 : registerBytes / width / 2;
}

void packLanes(Step& step) {
    const Register& source = step.vector("src");
    Result result = newResult(step, source.dtype, source.isMask);
    const int width = halfWidth(step, *result, source);
    const int first = firstOfPart(step, width);
    for (int lane = 0; lane < registerBytes / width / 2; ++lane)
        copyLane(*result, first + lane, source, 2 * lane, width);
    yieldResult(step, std::move(result));
}

void unpackLanes(Step& step) {
    const Register& source = step.vector("src");
    Result result = newResult(step, source.dtype, source.isMask);
    const int width = halfWidth(step, source, *result);
    const int first = firstOfPart(step, width);
    if (!source.isMask && isFloat(source.dtype))
        lacksDtype(step, source.dtype);
    for (int lane = 0; lane < registerBytes / width / 2; ++lane) {
        copyLane(*result, 2 * lane, source, first + lane, width);
        if (source.isMask || isUnsigned(source.dtype))
            continue;
        const bool isNegative = bitsAt(source, first + lane, width) >> (8 * width - 1) != 0;
        setBits(*result, 2 * lane + 1, width, isNegative ? ~0ULL : 0);
        taint(*result, 2 * lane + 1, width, originAt(source, first + lane, width));
    }
    yieldResult(step, std::move(result));
}

} // namespace

void addRearrangements(Operations& operations) {
    operations["vf.interleave"] = [](Step& step) { weave(step, true); };
    operations["vf.de_interleave"] = [](Step& step) { weave(step, false); };
    operations["vf.pack"] = packLanes;
    operations["vf.unpack"] = unpackLanes;
}

} // namespace kshelf::run::vf
