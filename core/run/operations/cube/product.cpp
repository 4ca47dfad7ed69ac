#include "core/run/operations/cube/product.h"

#include <Eigen/Core>

namespace kshelf::run {

void addProducts(Elements<float>& sums, const Array& left, const Array& right, long long first, long long count) {
    // Eigen's matrices go column after column, so each of these is the array's transpose.
    using Part = Eigen::Map<const Eigen::MatrixXf, Eigen::Unaligned, Eigen::OuterStride<>>;
    const auto partOf = [&](const Array& array) {
        return Part(array.reals.data() + first, count, array.rows, Eigen::OuterStride<>(array.columns));
    };
    Eigen::Map<Eigen::MatrixXf>(sums.data(), right.rows, left.rows).noalias() +=
        partOf(right).transpose() * partOf(left);
}

} // namespace kshelf::run
