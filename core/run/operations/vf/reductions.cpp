// Operations that make a few lanes out of many.
#include "core/run/operations/vf/families.h"
#include "core/run/operations/vf/lanes.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace kshelf::run::vf {
namespace {

enum class Fold { Sum, Largest, Smallest };

/// Neighbours are added, and then their sums, in 32 bits whatever the dtype.
double sumOf(std::span<double> values) {
    for (std::size_t count = values.size() / 2; count > 0; count /= 2) {
        for (std::size_t index = 0; index < count; ++index)
            values[index] = static_cast<float>(values[2 * index] + values[2 * index + 1]);
    }
    return values[0];
}

long long sumOf(std::span<long long> values) {
    // Without a sign, since a sum of 64 bits may wrap.
    std::uint64_t total = 0;
    for (const long long value : values)
        total += value;
    return static_cast<long long>(total);
}

/// The first of the largest or the smallest, or the first NaN.
std::size_t placeOfExtreme(std::span<double> values, Fold fold, Dtype /*dtype*/) {
    const double sign = fold == Fold::Largest ? 1 : -1;
    std::size_t best = 0;
    for (std::size_t index = 1; index < values.size() && !std::isnan(values[best]); ++index) {
        const double value = sign * values[index];
        const double most = sign * values[best];
        if (value > most || std::isnan(value) || (value == most && std::signbit(most) && !std::signbit(value)))
            best = index;
    }
    return best;
}

std::size_t placeOfExtreme(std::span<long long> values, Fold fold, Dtype dtype) {
    // Flipping the top bit gives unsigned values the order of signed ones, and flipping every bit reverses it.
    const long long flipped =
        (dtype == Dtype::Uint64 ? std::numeric_limits<long long>::min() : 0) ^ (fold == Fold::Largest ? 0 : -1);
    return std::ranges::max_element(values, {}, [&](long long value) { return value ^ flipped; }) - values.begin();
}

/// What an inactive lane counts as.
template <typename T>
T neutralOf(Fold fold, Dtype dtype) {
    const double infinity = std::numeric_limits<double>::infinity() * (fold == Fold::Largest ? -1 : 1);
    if (fold == Fold::Sum)
        return 0;
    if constexpr (std::is_integral_v<T>)
        return saturated(infinity, dtype, Rounding::TowardZero);
    else
        return infinity;
}

/// Each `group` lanes give one, and these lie side by side from lane 0.
template <typename T>
void foldGroups(Fold fold, int group, const Register& source, const Register& mask, Register& result) {
    const int width = widthOf(result.dtype);
    const int lanes = registerBytes / width;
    Lanes<T> values;
    readLanes(source, result.dtype, values);
    if (!isFull(mask, width) || originOf(source) != 0) {
        const T neutral = neutralOf<T>(fold, result.dtype);
        for (int lane = 0; lane < lanes; ++lane) {
            taint(result, lane / group, width, maskOriginAt(mask, lane, width));
            if (isActive(mask, lane, width))
                taint(result, lane / group, width, originAt(source, lane, width));
            else
                values[lane] = neutral;
        }
    }
    Lanes<T> folded;
    forLanes(lanes, [&](std::size_t lane) { folded[lane] = 0; });
    int place = 0;
    for (int first = 0; first < lanes; first += group) {
        const std::span<T> part(&values[first], group);
        if (fold != Fold::Sum)
            place = static_cast<int>(placeOfExtreme(part, fold, result.dtype));
        folded[first / group] = fold == Fold::Sum ? sumOf(part) : part[place];
    }
    writeLanes(result, folded);
    if (fold == Fold::Sum || group != lanes)
        return;
    // An inactive lane can tie with the extreme, but is never its place.
    while (place < lanes &&
           !(isActive(mask, place, width) && !(values[place] < folded[0] || values[place] > folded[0])))
        ++place;
    setBits(result, 1, width, place % lanes);
    taint(result, 1, width, originAt(result, 0, width));
}

void reduceGroups(Step& step, Fold fold, bool isOfPairs) {
    const Register& source = dataOf(step, "src");
    Result result = newResult(step, source.dtype);
    const int width = widthOf(source.dtype);
    requireAlike(step, source.dtype, result->dtype);
    if (width == 1 || source.dtype == Dtype::Bf16)
        lacksDtype(step, source.dtype);
    inactiveLanes(step, false, isOfPairs ? "mode" : "merge_mode");
    // The manual's blocks of 64 bytes are at odds with the vendor's tests, and with Ascend C's page for the
    // same instruction, which is followed here.
    const int group = isOfPairs ? 2 : (step.integer("datablock", 0) != 0 ? blockBytes : registerBytes) / width;
    if (width == 8 && group != lanesOf(source.dtype))
        lacksDtype(step, source.dtype);
    if (isFloat(source.dtype))
        foldGroups<double>(fold, group, source, maskOf(step), *result);
    else
        foldGroups<long long>(fold, group, source, maskOf(step), *result);
    yieldResult(step, std::move(result));
}

void countBytes(Step& step) {
    constexpr int bins = registerBytes / 2;
    const Register& source = dataOf(step, "src");
    const Register& mask = maskOf(step);
    Result result = newResult(step, Dtype::Uint16);
    requireAlike(step, result->dtype, Dtype::Uint16);
    Integers totals;
    readAccumulator(step, *result, totals);
    std::array<long long, 256> counts{};
    Origin origin = originOf(mask);
    for (int lane = 0; lane < registerBytes; ++lane) {
        if (isActive(mask, lane, 1)) {
            ++counts[source.data[lane]];
            origin = std::max(origin, source.origins[lane]);
        }
    }
    if (step.option("hist_type", "ACCUMULATE") == "ACCUMULATE")
        std::partial_sum(counts.begin(), counts.end(), counts.begin());
    const int first = step.option("bin_type", "BIN0") == "BIN1" ? bins : 0;
    for (int bin = 0; bin < bins; ++bin)
        totals[bin] += counts[first + bin];
    writeLanes(*result, totals);
    taint(*result, 0, registerBytes, origin);
    yieldResult(step, std::move(result));
}

} // namespace

void addReductions(Operations& operations) {
    operations["vf.reduce_sum"] = [](Step& step) { reduceGroups(step, Fold::Sum, false); };
    operations["vf.reduce_max"] = [](Step& step) { reduceGroups(step, Fold::Largest, false); };
    operations["vf.reduce_min"] = [](Step& step) { reduceGroups(step, Fold::Smallest, false); };
    operations["vf.pair_reduce_sum"] = [](Step& step) { reduceGroups(step, Fold::Sum, true); };
    operations["vf.histograms"] = countBytes;
}

} // namespace kshelf::run::vf
