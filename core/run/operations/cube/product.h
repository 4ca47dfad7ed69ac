// The arithmetic of a matrix product, apart, so that one file alone includes Eigen.
#pragma once

#include "core/run/model/array.h"

namespace kshelf::run {

/// Adds to `sums` the products of each row of `left` with each row of `right`, over `count` columns from `first` on.
/// Both hold reals, and are equally wide.
void addProducts(Elements<float>& sums, const Array& left, const Array& right, long long first, long long count);

} // namespace kshelf::run
