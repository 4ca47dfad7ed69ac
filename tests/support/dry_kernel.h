// A small kernel, written in a test and given a dry run.
#pragma once

#include "core/run/dry_run.h"

#include <list>

namespace kshelf::test {

class DryKernel final {
public:
    /// The last kernel of `source`, which needs no imports: `pl` and `vf` are there.
    explicit DryKernel(std::string_view source);

    /// Each adds the next argument. `values` repeat until the tensor is full.
    DryKernel& input(std::string_view dtype, std::vector<long long> shape, const std::vector<double>& values);
    DryKernel& output(std::string_view dtype, std::vector<long long> shape);
    DryKernel& argument(run::Operand value);

    const run::Report& run(long long blocks = 1);
    /// Runs it, and gives the rule of each finding, with spaces between. Empty for a clean run.
    std::string rules(long long blocks = 1);
    /// Every finding of the last run, a line each.
    std::string messages() const;
    std::vector<double> valuesOf(std::size_t parameter) const;

    run::Launch launch;

private:
    std::shared_ptr<const ir::Function> m_function;
    std::list<std::vector<std::uint8_t>> m_memory;
    run::Report m_report;
};

/// 0, 1, 2, ...
std::vector<double> counting(long long count);

} // namespace kshelf::test
