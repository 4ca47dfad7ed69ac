#pragma once

#include "core/select/sample.h"

namespace kshelf {

namespace ir {
struct Target;
}

struct ComparedKernel {
    const Sample& sample;
    const Kernel& kernel;

    /// As the command line takes it: `stem::name`.
    std::string label() const;
    /// Null unless it is a PyPTO-Pro kernel.
    const Anatomy* anatomy() const;
};

struct Comparison {
    struct Row {
        std::string label;
        std::string left; ///< Empty if that kernel has no such thing.
        std::string right;

        bool differs() const { return left != right; }
    };
    struct Part {
        std::string key; ///< "signature", "evidence", "memory" or "operations".
        std::string title;
        std::vector<Row> rows;
    };
    std::vector<Part> parts;
    std::string diff; ///< Of what an export of each would hold. Empty if that is the same.
};

/// With a null `platform`, built-in capacities apply.
Comparison compareKernels(const ComparedKernel& left, const ComparedKernel& right, const ir::Target* platform);

} // namespace kshelf
