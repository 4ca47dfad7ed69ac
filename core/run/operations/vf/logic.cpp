// Operations on bits, for registers and for masks alike.
#include "core/run/operations/vf/families.h"
#include "core/run/operations/vf/lanes.h"

namespace kshelf::run::vf {
namespace {

enum class Gate { And, Or, Xor };

/// Every bit of a mask is a lane of its own here.
int logicWidth(const Register& result) {
    return result.isMask ? 1 : widthOf(result.dtype);
}

Result resultLike(Step& step, const Register& source) {
    return newResult(step, source.dtype, source.isMask);
}

const Register& secondOf(Step& step, const Register& first) {
    return first.isMask ? maskOf(step, "src1") : dataOf(step, "src1");
}

void combine(Step& step, Gate gate) {
    const Register& a = step.vector("src0");
    const Register& b = secondOf(step, a);
    Result result = resultLike(step, a);
    const std::uint8_t ones = a.isMask ? 1 : 0xff;
    for (int byte = 0; byte < registerBytes; ++byte) {
        const std::uint8_t x = a.data[byte];
        const std::uint8_t y = b.data[byte];
        result->data[byte] = gate == Gate::And ? x & y : gate == Gate::Or ? x | y : x ^ y;
        // One defined side can settle the result, which is how junk is cleared.
        const std::uint8_t settling = gate == Gate::And ? 0 : ones;
        const bool isSettled =
            gate != Gate::Xor && ((x == settling && a.origins[byte] == 0) || (y == settling && b.origins[byte] == 0));
        result->origins[byte] = isSettled ? Origin{0} : std::max(a.origins[byte], b.origins[byte]);
    }
    applyMask(step, *result, maskOf(step), logicWidth(*result), inactiveLanes(step));
    yieldResult(step, std::move(result));
}

Result copyOf(Step& step, const Register& source) {
    Result result = resultLike(step, source);
    result->data = source.data;
    result->origins = source.origins;
    return result;
}

void invert(Step& step) {
    Result result = copyOf(step, step.vector("src"));
    const std::uint8_t ones = result->isMask ? 1 : 0xff;
    for (std::uint8_t& byte : result->data)
        byte ^= ones;
    applyMask(step, *result, maskOf(step), logicWidth(*result), inactiveLanes(step));
    yieldResult(step, std::move(result));
}

void selectLanes(Step& step) {
    Result result = copyOf(step, step.vector("src0"));
    const Register& other = secondOf(step, *result);
    const Register& mask = maskOf(step);
    const int width = logicWidth(*result);
    inactiveLanes(step);
    for (int lane = 0; lane < registerBytes / width; ++lane) {
        if (!isActive(mask, lane, width))
            copyLane(*result, lane, other, lane, width);
        taint(*result, lane, width, maskOriginAt(mask, lane, width));
    }
    yieldResult(step, std::move(result));
}

void moveLanes(Step& step) {
    Result result = copyOf(step, step.vector("src"));
    if (const std::string_view mode = step.option("mode", "MERGING"); mode != "MERGING" && !result->isMask)
        lacksOption(step, "mode", mode);
    if (step.find("mask") != nullptr)
        applyMask(step, *result, maskOf(step), logicWidth(*result), result->isMask ? Inactive::Zero : Inactive::Keep);
    yieldResult(step, std::move(result));
}

} // namespace

void addLogic(Operations& operations) {
    operations["vf.and_"] = [](Step& step) { combine(step, Gate::And); };
    operations["vf.or_"] = [](Step& step) { combine(step, Gate::Or); };
    operations["vf.xor"] = [](Step& step) { combine(step, Gate::Xor); };
    operations["vf.not_"] = invert;
    operations["vf.select"] = selectLanes;
    operations["vf.move"] = moveLanes;
    operations["vf.bit_cast"] = [](Step& step) { yieldResult(step, copyOf(step, dataOf(step, "src"))); };
}

} // namespace kshelf::run::vf
