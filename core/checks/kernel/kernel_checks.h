// The kernel rules: mistakes in a PyPTO-Pro kernel that its IR shows, without running it.
#pragma once

#include "core/base/rule.h"
#include "core/ir/ir.h"
#include "core/ir/target.h"
#include "core/kb/source_file.h"

namespace kshelf {

Rules kernelRules();

/// The rules on every PyPTO-Pro kernel of these files. With a null `target`, built-in capacities apply.
/// Files that hold no such kernel, or cannot be read, are passed over.
Outcomes checkKernels(const std::vector<SourcePtr>& files, const ir::Target* target);

/// What the rules find in one kernel.
Findings kernelFindings(const std::string& path, const ir::Function& function, const ir::Target* target);
/// The same for a kernel of that file, as it is written. Nothing for one of another dialect.
Findings kernelFindings(const SourceFile& file, const Kernel& kernel, const ir::Target* target);

} // namespace kshelf
