#include "core/kernel/pointer_flow.h"

namespace kshelf {

void PointerFlow::derive(const std::string& view, const std::string& source) {
    if (!view.empty() && !source.empty())
        m_views[source].insert(view);
}

void PointerFlow::markDtype(const std::string& name, const std::string& dtype) {
    m_dtypes[name].insert(dtype);
}

void PointerFlow::describe(const std::string& name, Parameter& parameter) const {
    std::set<std::string> seen{name};
    std::set<std::string> dtypes;
    for (Strings pending{name}; !pending.empty();) {
        const std::string view = std::move(pending.back());
        pending.pop_back();
        parameter.isRead = parameter.isRead || m_read.contains(view);
        parameter.isWritten = parameter.isWritten || m_written.contains(view);
        parameter.isTensor = parameter.isTensor || parameter.isRead || parameter.isWritten || m_pointers.contains(view);
        if (const auto found = m_dtypes.find(view); found != m_dtypes.end())
            dtypes.insert(found->second.begin(), found->second.end());
        const auto views = m_views.find(view);
        if (views == m_views.end())
            continue;
        for (const std::string& next : views->second) {
            if (seen.insert(next).second)
                pending.push_back(next);
        }
    }
    // Memory that is seen as two types has no one dtype.
    if (parameter.dtype.empty() && dtypes.size() == 1)
        parameter.dtype = *dtypes.begin();
}

} // namespace kshelf
