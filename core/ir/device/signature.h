// Reads the annotation of a kernel's parameter.
#pragma once

#include "core/ir/evaluator/evaluator.h"

namespace kshelf::ir {

/// The annotation is evaluated where the function was defined.
Parameter readParameter(Evaluator& evaluator, const Object& function, const python::Parameter& parameter);

} // namespace kshelf::ir
