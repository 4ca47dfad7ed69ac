#pragma once

#include "app/cli/command.h"
#include "core/anatomy/anatomy.h"
#include "core/base/finding.h"
#include "core/base/json.h"
#include "core/deliver/adapt/adaptation.h"
#include "core/ir/target.h"
#include "core/kb/source_file.h"

namespace kshelf::cli {

class Console;

/// One kernel as `show` was asked to see it.
struct ShownKernel {
    const Kernel* kernel = nullptr;
    AnatomyPtr anatomy;                 ///< As it is adapted. Null for other dialects.
    const ir::Target* target = nullptr; ///< Null if there is no anatomy.
    Findings findings;
};

/// With a null `target`, each kernel's own built-in one applies.
Result<std::vector<ShownKernel>> examineKernels(const SourcePtr& source, const std::vector<const Kernel*>& kernels,
                                                const Adaptation& adaptation, const ir::Target* target,
                                                Console& console);

/// Fails if none of them is a PyPTO-Pro kernel.
Result<Exit> printIr(const std::vector<ShownKernel>& kernels, const std::string& path, bool asJson, Console& console);
void printAnatomy(const ShownKernel& shown, Console& console);
/// Adds the anatomy's fields to a kernel's JSON.
void addAnatomyJson(const ShownKernel& shown, Json& kernel);
/// Adds what the IR knows of a parameter to its JSON.
void addParameterJson(const ir::Parameter& lowered, Json& parameter);

} // namespace kshelf::cli
