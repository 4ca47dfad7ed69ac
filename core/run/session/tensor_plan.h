// The dtype and the shape of each tensor of a run, and the files that are given for it.
#pragma once

#include "core/anatomy/anatomy.h"
#include "core/run/session/npy.h"
#include "core/run/session/request.h"

namespace kshelf::run {

struct TensorPlan {
    std::size_t parameter = 0;
    Dtype dtype = Dtype::Fp32;
    Shape shape;
    std::optional<Npy> input;
    std::optional<Npy> expected;
};

/// "Mx512", for a message.
std::string shapePattern(const ir::Parameter& parameter);
/// It does not compare the shape with the signature.
Result<Shape> readShape(const ir::Parameter& parameter, const std::string& text);

/// One for each tensor or pointer that is not left out. It reads only the files' headers, and allocates nothing.
/// `overrides` are those of the anatomy's function.
Result<std::vector<TensorPlan>> planTensors(const Anatomy& anatomy, const Request& request,
                                            const ir::Overrides& overrides);

/// Fails unless each name is that of a tensor or a pointer which is not left out.
Result<void> requireTensors(const ir::Function& function, const Texts& named, const Request& request);

} // namespace kshelf::run
