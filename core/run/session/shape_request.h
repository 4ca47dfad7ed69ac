// A whole request from one shape: that of the kernel's first input.
#pragma once

#include "core/run/session/open_shapes.h"
#include "core/run/session/request.h"

namespace kshelf {
struct Kernel;
struct KernelFile;
} // namespace kshelf

namespace kshelf::run {

struct ShapeRequest {
    Request request;
    KnownShapes shapes;
    Strings chosen;   ///< What the shape does not decide, and any value would do for: "`b` = 1024x128".
    std::string open; ///< The first parameter or setting for which nothing can be chosen. Empty if there is none.
};

/// The first tensor or pointer that is no output.
std::optional<std::size_t> firstInputOf(const Anatomy& anatomy);

/// The kernel has a first input, whose signature allows the shape. An axis that stays open has the size that the file's
/// own launch gives it, or else one tile's. A float is 1. No integer is chosen, since it is most often a size.
ShapeRequest requestForShape(const KernelFile& file, const Kernel& kernel, const Anatomy& anatomy, const Shape& shape);

} // namespace kshelf::run
