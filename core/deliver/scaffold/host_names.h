// Keeps the names of generated Python apart from those of the export above it and of the kernel's parameters.
#pragma once

#include "core/python/semantic/model.h"

namespace kshelf::scaffold {

/// How generated code spells the kernel until `withFinalNames`.
constexpr const char* kernelPlaceholder = "_kshelf_kernel";
/// How it spells the variable for one of the kernel's parameters until then.
std::string variableFor(std::string_view parameter);

/// `hostCode` with those two resolved. Each name gets as many final underscores as it needs to hide nothing and to be
/// hidden by nothing. `exported` is null for a file without the kernel.
Result<std::string> withFinalNames(const std::string& hostCode, const python::SemanticModel* exported,
                                   const std::string& kernelName);

} // namespace kshelf::scaffold
