// Views of tiles and tensors, made from others. Each throws a `Halt` for one that cannot be.
#pragma once

#include "core/run/model/operand.h"

namespace kshelf::run {

/// `base + count * stride`.
long long advanced(long long base, long long count, long long stride);
/// The strides of contiguous rows.
std::vector<long long> stridesOf(const std::vector<long long>& shape);
/// So many elements further on.
Operand pointerPast(const TensorView& pointer, long long elements);
/// It keeps the pitch, and stays within the valid shape.
TileView partOf(TileView view, long long row, long long column, long long rows, long long columns);
/// The same bytes as a whole tile of another type. It starts where the view does, which may be a slice.
TileView reinterpreted(TileView view, Dtype dtype, long long rows, long long columns, std::string_view layout);

} // namespace kshelf::run
