// The IR as text, for people and for tests.
#pragma once

#include "core/ir/ir.h"

namespace kshelf::ir {

std::string print(const Function& function);
std::string print(const Function& function, Value value);

} // namespace kshelf::ir
