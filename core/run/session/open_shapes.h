// The shapes of the tensors for which a request gives none.
#pragma once

#include "core/anatomy/anatomy.h"
#include "core/run/session/host_tensor.h"

namespace kshelf::run {

/// One for each parameter.
using KnownShapes = std::vector<std::optional<Shape>>;

/// It is a pointer, or its shape ends in `...`.
bool hasOpenRank(const ir::Parameter& parameter);
/// With 0 for each axis that is still open.
Shape partialShape(const Anatomy& anatomy, const KnownShapes& shapes, std::size_t index);

/// Each axis is fixed by the signature, or else has the size of one that the kernel goes through in step with it.
void deriveShapes(const Anatomy& anatomy, KnownShapes& shapes);

/// As `deriveShapes`. What is still open takes the shape of a tensor that is declared alike, unless the code speaks
/// against that.
void borrowShapes(const Anatomy& anatomy, KnownShapes& shapes);

/// What is still open takes its usual shape, but for the axes that follow from the others.
void adoptShapes(const Anatomy& anatomy, const KnownShapes& usual, KnownShapes& shapes);

} // namespace kshelf::run
