// Finds a file's tests, the kernels that each reaches, and whether it can fail on their results.
#pragma once

#include "core/kernel/kernel_file.h"

#include <set>

namespace kshelf {

struct TestFunction {
    std::string name;
    int line = 0;
    std::set<std::string> kernels; ///< Those that it names, itself or through the file's helpers and tables.
    /// Those after which it asserts or raises. A check before the launch is of arguments, not of results.
    std::set<std::string> checkedKernels;
    bool isMainBlock = false;
    bool asserts = false; ///< At any place.

    bool canFail() const { return kernels.empty() ? asserts : !checkedKernels.empty(); }
};

/// What pytest collects: `test*` functions, at the top or in a class; then the `__main__` block. Empty for Ascend C.
std::vector<TestFunction> testFunctionsOf(const KernelFile& file);

} // namespace kshelf
