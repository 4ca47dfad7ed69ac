#include "tests/support/dry_kernel.h"

#include "core/ir/lower.h"
#include "core/kernel/kernel_file.h"

#include <numeric>

namespace kshelf::test {
namespace {

long long countOf(const std::vector<long long>& shape) {
    return std::accumulate(shape.begin(), shape.end(), 1LL, std::multiplies());
}

} // namespace

DryKernel::DryKernel(std::string_view source) : launch{.path = "kernel.py"} {
    const std::string text =
        "import pypto_pro.language as pl\nfrom pypto_pro.language import Vf as vf\n" + std::string(source);
    for (const auto& function : ir::lowerKernels(readKernelFile(text, launch.path).value()))
        m_function = function != nullptr ? function : m_function;
    if (m_function == nullptr)
        throw std::invalid_argument("The source holds no kernel.");
}

DryKernel& DryKernel::output(std::string_view dtype, std::vector<long long> shape) {
    const run::Dtype type = run::dtypeCalled(dtype).value();
    auto& bytes = m_memory.emplace_back((countOf(shape) * run::bitsOf(type) + 7) / 8);
    launch.arguments.emplace_back(run::Tensor{type, std::move(shape), bytes, false});
    return *this;
}

DryKernel& DryKernel::input(std::string_view dtype, std::vector<long long> shape, const std::vector<double>& values) {
    output(dtype, std::move(shape));
    auto& tensor = std::get<run::Tensor>(launch.arguments.back());
    tensor.isDefined = true;
    run::Array array(tensor.dtype, 1, countOf(tensor.shape));
    for (long long index = 0; index < array.size(); ++index) {
        const double value = values[index % values.size()];
        array.origins[index] = 0;
        if (run::isFloat(tensor.dtype))
            array.reals[index] = static_cast<float>(value);
        else
            array.integers[index] = static_cast<long long>(value);
    }
    std::vector<run::Origin> origins(tensor.bytes.size());
    array.encode(0, {tensor.bytes.data(), origins.data()}, array.size());
    return *this;
}

DryKernel& DryKernel::argument(run::Operand value) {
    launch.arguments.emplace_back(std::move(value));
    return *this;
}

const run::Report& DryKernel::run(long long blocks) {
    launch.blocks = blocks;
    return m_report = run::dryRun(*m_function, launch);
}

std::string DryKernel::rules(long long blocks) {
    std::string names;
    for (const Finding& finding : run(blocks).findings)
        names += (names.empty() ? "" : " ") + finding.rule;
    return names;
}

std::string DryKernel::messages() const {
    std::string text;
    for (const Finding& finding : m_report.findings)
        text += finding.message + '\n';
    return text;
}

std::vector<double> DryKernel::valuesOf(std::size_t parameter) const {
    const auto& tensor = std::get<run::Tensor>(launch.arguments.at(parameter));
    run::Array array(tensor.dtype, 1, countOf(tensor.shape));
    std::vector<run::Origin> origins(tensor.bytes.size());
    array.decode(0, {tensor.bytes.data(), origins.data()}, array.size());
    return run::isFloat(tensor.dtype) ? std::vector<double>(array.reals.begin(), array.reals.end())
                                      : std::vector<double>(array.integers.begin(), array.integers.end());
}

std::vector<double> counting(long long count) {
    std::vector<double> values(count);
    std::iota(values.begin(), values.end(), 0.0);
    return values;
}

} // namespace kshelf::test
