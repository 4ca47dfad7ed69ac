#pragma once

#include "core/kernel/definitions.h"

#include <set>

namespace kshelf {

/// The places where a module's driver launches its kernels.
class Launches final {
public:
    Launches(const ModuleView& module, const Outline& outline);

    /// The launches of one kernel, with what prepares their arguments and rearranges their results.
    std::vector<DriverStep> stepsAround(const Kernel& kernel) const;

private:
    struct Site {
        const python::Node* call;
        const python::Node* scope; ///< The function or block it stands in.
    };

    void collect(const python::Node& node, const python::Node& scope);

    const ModuleView& m_module;
    const Outline& m_outline;
    std::set<std::string, std::less<>> m_kernelNames;
    std::multimap<std::string_view, Site> m_sites; ///< By the kernel's name.
};

} // namespace kshelf
