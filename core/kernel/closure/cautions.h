// What whoever takes an export should know about it.
#pragma once

#include "core/kernel/closure/assembly.h"

namespace kshelf::closure {

/// In line order. Those about a copied module stand at the line that imports it.
std::vector<Caution> cautionsFor(Needs& needs, const ExportNames& names, const Assembly& assembly);

} // namespace kshelf::closure
