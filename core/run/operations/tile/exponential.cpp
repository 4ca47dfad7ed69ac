// Apart from the rest of arithmetic.h, since Eigen is slow to compile.
#include "core/run/operations/tile/arithmetic.h"

#include <Eigen/Core>

namespace kshelf::run::tile {

void exponentiate(Array& array) {
    // Eigen's `exp` is right only where the result is a normal number: it never gives 0.
    constexpr float reach = 87;
    const Eigen::Map<Eigen::ArrayXf> powers(array.reals.data(), array.size());
    Elements<float> results(array.size());
    Eigen::Map<Eigen::ArrayXf>(results.data(), array.size()) = powers.max(-reach).exp();
    const auto isBeyond = [](float power) { return !(std::abs(power) <= reach); };
    int beyond = 0;
    for (const float power : array.reals)
        beyond += isBeyond(power) ? 1 : 0;
    for (long long index = 0; beyond > 0; ++index) {
        if (isBeyond(powers[index])) {
            results[index] = std::exp(powers[index]);
            --beyond;
        }
    }
    array.reals = std::move(results);
}

} // namespace kshelf::run::tile
