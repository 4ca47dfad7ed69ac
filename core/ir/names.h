// What an imported name stands for in PyPTO-Pro.
#pragma once

#include "core/ir/value.h"

#include <string>

namespace kshelf::ir {

/// The DSL's own word for a qualified name: "vf.add" for "pypto_pro.language.Vf.add". Empty for any other name.
std::string dslWord(std::string_view qualifiedName);

/// The inverse of `dslWord`.
std::string dslName(std::string_view word);

/// "fp32" for a `Name` of that dtype, in the DSL or in torch. Empty for any other value.
std::string dtypeOf(Value value);

/// The qualified name of the DSL's constant for a dtype.
std::string dtypeConstant(std::string_view dtype);

} // namespace kshelf::ir
