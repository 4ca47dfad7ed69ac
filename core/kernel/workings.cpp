#include "core/kernel/workings.h"

#include "core/kernel/signature.h"

#include <set>

namespace kshelf {

using python::Node;

Workings::Workings(const ModuleView& module, const Outline& outline)
    : m_outline(outline), m_used(outline.statements.size()) {
    for (std::size_t index = 0; index < m_used.size(); ++index) {
        const Statement& statement = outline.statements[index];
        if (isDriver(statement.role))
            continue;
        for (const std::string& name : statement.names.binds) {
            if (!statement.parent)
                m_binders.emplace(name, index);
        }
        python::walk(*outline.nodes[index], [&](const Node& call) {
            std::string operation = call.is("call") ? module.operationName(python::dottedName(call["function"])) : "";
            if (operation.empty())
                return;
            if (isOneOf(operation, {"TileType", "make_tensor"})) {
                const Node& named = python::keywordArgument(call, "dtype");
                if (const std::string dtype = dtypeOf(module, named ? named : call["arguments"].at(1)); !dtype.empty())
                    appendOnce(m_used[index].dtypes, dtype);
            }
            // `maximum` reduces only with `dim=`, and `dim` says along which axis.
            if (const Node& dim = python::keywordArgument(call, "dim"))
                operation.append("(dim=").append(module.valueOf(dim).text).append(")");
            appendOnce(m_used[index].operations, operation);
        });
    }
}

void Workings::describe(Kernel& kernel) const {
    for (const Parameter& parameter : kernel.parameters) {
        if (parameter.isTensor && !parameter.dtype.empty())
            appendOnce(kernel.dataDtypes, parameter.dtype);
    }
    std::vector<std::size_t> pending{kernel.statement};
    std::set<std::string_view> seen{kernel.name};
    while (!pending.empty()) {
        const std::size_t index = pending.back();
        pending.pop_back();
        for (const std::string& operation : m_used[index].operations)
            appendOnce(kernel.operations, operation);
        for (const std::string& dtype : m_used[index].dtypes)
            appendOnce(kernel.dataDtypes, dtype);
        for (const python::Use& use : m_outline.statements[index].names.reads) {
            if (!seen.insert(use.name()).second)
                continue;
            for (auto [binder, end] = m_binders.equal_range(use.name()); binder != end; ++binder)
                pending.push_back(binder->second);
        }
    }
}

} // namespace kshelf
