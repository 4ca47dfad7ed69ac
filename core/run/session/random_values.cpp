#include "core/run/session/random_values.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kshelf::run {
namespace {

constexpr unsigned stepBits = 12;
constexpr unsigned fractionBits = 32 - stepBits;
constexpr std::size_t fractionSteps = 1U << stepBits;

/// SplitMix64's output for that place in its sequence.
std::uint64_t randomBits(std::uint64_t key, std::uint64_t place) {
    std::uint64_t bits = key + (place + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

using Quantiles = std::array<float, fractionSteps + 1>;

/// Of the normal distribution, at even steps. Newton's method goes outward from the median.
Quantiles normalQuantiles() {
    Quantiles quantiles{};
    double x = 0;
    for (std::size_t step = fractionSteps / 2; step-- > 0;) {
        const double share = (static_cast<double>(step) + 0.5) / (fractionSteps + 1);
        for (int round = 0; round < 5; ++round) {
            const double density = std::exp(-x * x / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
            x -= (std::erfc(-x / std::numbers::sqrt2) / 2 - share) / density;
        }
        quantiles[step] = static_cast<float>(x);
        quantiles[fractionSteps - step] = -quantiles[step];
    }
    return quantiles;
}

void drawReals(Elements<float>& reals, std::uint64_t key, std::uint64_t first) {
    static const Quantiles quantiles = normalQuantiles();
    const auto normal = [](std::uint32_t bits) {
        const float* const step = &quantiles[bits >> fractionBits];
        const auto fraction = static_cast<float>(bits & ((1U << fractionBits) - 1)) / (1U << fractionBits);
        return step[0] + fraction * (step[1] - step[0]);
    };
    for (std::size_t at = 0; at < reals.size(); at += 2) {
        const std::uint64_t bits = randomBits(key, first + at);
        reals[std::min(at + 1, reals.size() - 1)] = normal(static_cast<std::uint32_t>(bits >> 32U));
        reals[at] = normal(static_cast<std::uint32_t>(bits));
    }
}

} // namespace

void fillRandomly(HostTensor& tensor, std::uint64_t seed, std::uint64_t stream) {
    const std::uint64_t key = randomBits(randomBits(seed, 0), stream);
    const long long size = tensor.size();
    forEachInParallel((size + HostTensor::piece - 1) / HostTensor::piece, [&](std::size_t index) {
        const long long first = static_cast<long long>(index) * HostTensor::piece;
        Array values(tensor.dtype(), 1, std::min(HostTensor::piece, size - first));
        std::ranges::fill(values.origins, 0);
        drawReals(values.reals, key, first);
        // This dtype is for scales: it has no sign, and no zero.
        if (tensor.dtype() == Dtype::Fp8e8m0)
            std::ranges::transform(values.reals, values.reals.begin(), [](float x) { return std::exp2(x / 2); });
        for (std::size_t at = 0; at < values.integers.size(); ++at)
            values.integers[at] =
                static_cast<long long>(randomBits(key, first + at) % (tensor.dtype() == Dtype::Bool ? 2 : 8));
        tensor.setPiece(first, values);
    });
}

} // namespace kshelf::run
