#include "core/kernel/workings.h"

#include "core/kernel/dialect.h"
#include "core/kernel/signature.h"
#include "core/python/semantic/model.h"

#include <set>

namespace kshelf {

Workings::Workings(const KernelFile& file) : m_outline(file), m_used(file.statements.size()) {
    const python::SemanticModel& model = *file.model;
    for (std::size_t index = 0; index < m_used.size() && file.dialect == &pyptoDialect(); ++index) {
        const Statement& statement = file.statements[index];
        if (isDriver(statement.role))
            continue;
        for (const std::string& name : statement.binds) {
            if (!statement.parent)
                m_binders.emplace(name, index);
        }
        python::walk(*statement.node, [&](const python::Node& node) {
            const auto* call = node.as<python::Call>();
            std::string operation = call != nullptr ? operationName(model, *call->function, pyptoDialect()) : "";
            if (operation.empty())
                return;
            const python::Expr* named = python::argumentOf(*call, 1, "dtype");
            if (named != nullptr && isOneOf(operation, {"TileType", "make_tensor"})) {
                named = python::keywordArgument(*call, "dtype") != nullptr ? python::keywordArgument(*call, "dtype")
                                                                           : named;
                if (const std::string dtype = dtypeOf(model, *named); !dtype.empty())
                    appendOnce(m_used[index].dtypes, dtype);
            }
            // `maximum` reduces only with `dim=`, and `dim` says along which axis.
            if (const python::Expr* dim = python::keywordArgument(*call, "dim"))
                operation.append("(dim=").append(sourceOf(model, &model.valueOf(*dim))).append(")");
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
        for (const python::Reference* read : m_outline.statements[index].reads) {
            if (!seen.insert(read->name->id).second)
                continue;
            for (auto [binder, end] = m_binders.equal_range(read->name->id); binder != end; ++binder)
                pending.push_back(binder->second);
        }
    }
}

} // namespace kshelf
