// Tells a tensor from an integer, a list and a shape in the IR of host code.
#pragma once

#include "core/checks/wrapper/trace.h"
#include "core/ir/host/host_domain.h"

#include <set>

namespace kshelf::audit {

class HostValues final {
public:
    HostValues(const ir::Function& code, const ir::HostDomain& host) : m_code(code), m_host(host) {}

    /// Few parameters are annotated, so the uses in a block say which of them are tensors.
    void learnFrom(const ir::Block& block);

    Sort sortOf(ir::Value value);
    bool isTensor(ir::Value value) { return sortOf(value) == Sort::Tensor; }
    /// Whether the expression there is passed as a tensor.
    bool givesTensor(Span expression) const;
    /// The operations that made the tensors which the values hold, or are views of.
    std::set<std::size_t> sourcesOf(ir::Values pending) const;
    /// The same for two values that are computed alike.
    std::string keyOf(ir::Value value, int depth = 0) const;

private:
    void learn(ir::Value tensor);
    void learnFrom(const ir::Operation& operation, const ir::HostStep& step);
    ir::Values alternativesOf(ir::Value value) const;
    Sort sortOfOne(ir::Value value);

    Sort sortOfResult(std::size_t index);

    const ir::Function& m_code;
    const ir::HostDomain& m_host;
    std::set<std::string> m_tensors;
    std::set<std::pair<std::size_t, std::size_t>> m_tensorExpressions;
    std::unordered_map<ir::Value, Sort> m_sorts;
    int m_depth = 0;
};

} // namespace kshelf::audit
