// `--repack`: writes new addresses into a kernel's text, in the way that it already writes them.
#pragma once

#include "core/deliver/adapt/draft.h"
#include "core/ir/target.h"

namespace kshelf::adapt {

/// What may happen to the file's other kernels when they share a constant with this one.
enum class Others { MayChange, Stay };

/// `original` is the kernel before its tiles changed, and tells which of them share bytes on purpose.
Result<Draft> repacked(const Draft& draft, const ir::Function& original, const ir::Target& target, Others others);

} // namespace kshelf::adapt
