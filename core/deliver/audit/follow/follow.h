#pragma once

#include "core/deliver/audit/trace.h"
#include "core/python/tree.h"

#include <map>

namespace kshelf::audit {

/// Follows the host code of one module without running it. The syntax tree must outlive it.
class HostCode final {
public:
    explicit HostCode(const python::Node& module);

    /// The top-level names that read as a wrapper's, in source order.
    const Strings& wrapperNames() const { return m_wrapperNames; }
    bool imports(std::string_view package) const { return contains(m_packages, package); }

    /// What a call of that name does. Nothing if the name is no function of this module.
    std::optional<Trace> follow(const std::string& name);
    /// The launches of every function, method and top-level statement.
    std::vector<Launch> allLaunches();

    /// The top-level statements that bind or change a name, in order.
    const std::vector<const python::Node*>& statementsFor(std::string_view name) const;
    bool hasTorchStar() const { return m_torchStar; }
    /// Counts work against the limit for the whole file. False once that is used up.
    bool spend(std::size_t work);

private:
    const python::Node& m_module;
    std::map<std::string, std::vector<const python::Node*>, std::less<>> m_statements;
    Strings m_wrapperNames;
    Strings m_packages;
    bool m_torchStar = false;
    std::size_t m_work = 0;
};

} // namespace kshelf::audit
