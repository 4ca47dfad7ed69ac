#pragma once

#include "core/deliver/export_plan.h"
#include "core/deliver/export_write.h"

namespace kshelf {

struct ScaffoldOptions {
    std::string op;
    std::optional<std::string> kernelName;  ///< Not for PyPTO-Pro, whose kernel is `<op>_kernel`.
    std::string npuArch;                    ///< Ascend C only. Empty for the first of `npuArches`.
    std::string kernelType;                 ///< For an Ascend C entry that is marked only `__aicore__`.
    std::string workspace;                  ///< Where the operator's selections are. May be empty.
    std::shared_ptr<const Adapted> adapted; ///< As for `planExport`.
};

/// A kernel with host code that is generated from its signature. Nothing in it comes from the sample's driver.
struct Scaffold {
    struct File {
        std::string path; ///< Relative to the workspace.
        std::string text;
        bool executable = false;
    };
    ExportPlan kernel;
    std::vector<File> files; ///< The first holds the kernel.
    Strings gaps;            ///< What could not be derived. Each is marked TODO, and fails until it is filled in.
};

const Strings& npuArches();
const Strings& kernelTypes();
/// An Ascend C entry that is marked only `__aicore__`.
bool needsKernelType(const Kernel& kernel);
/// Whether a scaffold calls this kernel `<op>_kernel`.
bool isNamedAfterOperator(const Kernel& kernel);

Result<Scaffold> planScaffold(const Sample& sample, const Kernel& kernel, const ScaffoldOptions& options);
/// What the user has written in the files that are there already is kept.
Result<std::vector<ExportWrite>> planWrites(const Scaffold& scaffold, const std::string& workspace);

} // namespace kshelf
