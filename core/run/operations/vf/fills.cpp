// Registers filled with one value, or with a count.
#include "core/run/operations/vf/families.h"
#include "core/run/operations/vf/lanes.h"

namespace kshelf::run::vf {
namespace {

/// Lane `i` gets the scalar plus `first + i * increment`.
template <typename T>
void writeSeries(Step& step, const Scalar& start, int first, int increment, Register& result) {
    Lanes<T> values;
    readOperand(step, start, result, values);
    for (int lane = 0; increment != 0 && lane < lanesOf(result.dtype); ++lane) {
        // Unsigned, since a 64-bit series may wrap.
        using Sum = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
        const int added = first + lane * increment;
        const Sum total = static_cast<Sum>(values[lane]) + static_cast<Sum>(added);
        values[lane] = static_cast<T>(total);
    }
    writeLanes(result, values);
}

Result seriesFrom(Step& step, const Scalar& start, int increment) {
    Result result = newResult(step, start.dtype);
    const Dtype dtype = result->dtype;
    // Downwards, the series ends at `start`, as in the example of `vf.arange`. With 64 bits it is another series.
    if (bitsOf(dtype) == 4 || (increment < 0 && bitsOf(dtype) == 64))
        lacksDtype(step, dtype);
    const int first = increment < 0 ? lanesOf(dtype) - 1 : 0;
    if (isFloat(dtype))
        writeSeries<double>(step, start, first, increment, *result);
    else
        writeSeries<long long>(step, start, first, increment, *result);
    return result;
}

Result broadcastLane(Step& step) {
    const Register& source = dataOf(step, "src");
    Result result = newResult(step, source.dtype);
    requireAlike(step, source.dtype, result->dtype);
    const int width = widthOf(source.dtype);
    const int from = step.option("pos", "LOWEST") == "HIGHEST" ? registerBytes / width - 1 : 0;
    for (int lane = 0; lane < registerBytes / width; ++lane)
        copyLane(*result, lane, source, from, width);
    return result;
}

void fillLanes(Step& step) {
    Result result =
        registerIn(step.find("src")) != nullptr ? broadcastLane(step) : seriesFrom(step, step.scalar("src"), 0);
    const Inactive inactive = inactiveLanes(step, true);
    if (step.find("mask") != nullptr)
        applyMask(step, *result, maskOf(step), widthOf(result->dtype), inactive);
    yieldResult(step, std::move(result));
}

void countLanes(Step& step) {
    const bool descends = step.option("index_order", "INCREASE_ORDER") == "DECREASE_ORDER";
    yieldResult(step, seriesFrom(step, step.scalar("start"), descends ? -1 : 1));
}

/// Each lane gets the number of active lanes before it.
void countActiveLanes(Step& step) {
    const Register& mask = maskOf(step);
    Result result = newResult(step, mask.dtype);
    const int width = widthOf(result->dtype);
    if (isFloat(result->dtype) || bitsOf(result->dtype) < 8 || width > 4)
        lacksDtype(step, result->dtype);
    std::uint64_t count = 0;
    Origin origin = 0;
    for (int lane = 0; lane < registerBytes / width; ++lane) {
        setBits(*result, lane, width, count);
        taint(*result, lane, width, origin);
        count += isActive(mask, lane, width) ? 1 : 0;
        origin = std::max(origin, maskOriginAt(mask, lane, width));
    }
    yieldResult(step, std::move(result));
}

} // namespace

void addFills(Operations& operations) {
    operations["vf.full"] = fillLanes;
    operations["vf.arange"] = countLanes;
    operations["vf.unsqueeze"] = countActiveLanes;
}

} // namespace kshelf::run::vf
