// What a file's own tests launch its kernels with.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kshelf {
struct Kernel;
struct KernelFile;
} // namespace kshelf

namespace kshelf::ir {

struct TestedLaunch {
    /// What is passed for one of the kernel's tensor or pointer parameters.
    struct Tensor {
        std::size_t parameter = 0;
        std::string name;
        std::optional<std::vector<long long>> shape;
        std::string dtype; ///< Empty if unknown.

        bool operator==(const Tensor&) const = default;
    };

    std::string test;       ///< The test function, or "__main__".
    std::size_t kernel = 0; ///< In the file's `definitions`.
    int line = 0;
    std::vector<Tensor> tensors;
    std::optional<long long> cores;

    bool operator==(const TestedLaunch&) const = default;
};

struct TestedLaunches {
    std::vector<TestedLaunch> launches; ///< In the order of the code, once each.
    bool isComplete = true;             ///< False if a limit cut a test short, so there may be more.
};

/// Follows each `test*` function, once for each case of its `parametrize` marks, and the `__main__` block.
TestedLaunches testedLaunchesOf(const KernelFile& file);

/// Those of one kernel. If no test shows its core count, those of every function, called with unknown arguments.
std::vector<TestedLaunch> ownLaunchesOf(const KernelFile& file, const Kernel& kernel);

} // namespace kshelf::ir
