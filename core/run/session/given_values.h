// The values of a request, as settings and as the arguments that are no tensors.
#pragma once

#include "core/base/result.h"
#include "core/run/session/request.h"

namespace kshelf::run {

/// The request's overrides, with those of its values that are for the tiling key or a `datatype=` name.
/// It fails on a value that nothing in the kernel takes, and on a tiling key that lacks one.
Result<ir::Overrides> overridesFor(const ir::Function& function, const Request& request);

/// For a scalar or for tiling data. A field that the kernel never reads needs no value.
Result<Operand> operandFor(const ir::Function& function, const ir::Parameter& parameter, const Texts& values);

/// Whether the kernel reads a field of that name from any tiling data.
bool readsField(const ir::Function& function, std::string_view name);
/// `name` is the whole of it, such as "tiling.rows". With no text, it is zero.
Result<Operand> fieldValue(const std::string& name, const ir::TilingField& field, const std::string* text);

/// Whether `None` is passed for that tensor or pointer.
bool isLeftOut(const ir::Parameter& parameter, const Texts& values);

} // namespace kshelf::run
