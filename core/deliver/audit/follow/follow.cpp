#include "core/deliver/audit/follow/follow.h"

#include "core/base/algorithms.h"
#include "core/base/regex.h"
#include "core/deliver/audit/follow/follower.h"
#include "core/python/imports.h"
#include "core/python/names.h"

namespace kshelf::audit {

using python::Node;

namespace {

constexpr std::size_t workForFile = 3'000'000;

bool readsAsWrapper(const std::string& name) {
    static const Regex wrapper(R"(\w_wrapper(?:_module\w*)?$)");
    return contains(name, "_wrapper") && !name.starts_with("test_") && wrapper.finds(name);
}

bool isMainBlock(const Node& statement) {
    return statement.is("if_statement") && contains(statement["condition"].text, "__main__");
}

} // namespace

HostCode::HostCode(const Node& module) : m_module(module) {
    for (const Node& statement : module.children) {
        if (isMainBlock(statement))
            continue;
        const python::Names names = python::namesOf(statement);
        for (const std::string& name : names.binds) {
            if (readsAsWrapper(name) && !m_statements.contains(name))
                m_wrapperNames.push_back(name);
            m_statements[name].push_back(&statement);
        }
        for (const python::Change& change : names.changes) {
            const auto bound = m_statements.find(change.name());
            // `torch.manual_seed(0)` changes nothing that a name stands for.
            if (!change.deferred && bound != m_statements.end() && !bound->second.front()->kind.starts_with("import"))
                bound->second.push_back(&statement);
        }
    }
    python::walk(module, [&](const Node& statement) {
        const python::Import import = python::importOf(statement);
        m_torchStar = m_torchStar || (import.isStar() && import.from == "torch");
        for (const python::ImportedName& name : import.names)
            appendOnce(m_packages, name.loads.substr(0, name.loads.find('.')));
    });
}

const std::vector<const Node*>& HostCode::statementsFor(std::string_view name) const {
    static const std::vector<const Node*> none;
    const auto found = m_statements.find(name);
    return found != m_statements.end() ? found->second : none;
}

bool HostCode::spend(std::size_t work) {
    m_work += work;
    return m_work <= workForFile;
}

std::optional<Trace> HostCode::follow(const std::string& name) {
    // Few parameters are annotated, so a first pass learns from their uses which of them are tensors.
    Origins tensors;
    if (!Follower(*this, tensors).followWrapper(name))
        return std::nullopt;
    return Follower(*this, tensors).followWrapper(name);
}

std::vector<Launch> HostCode::allLaunches() {
    std::vector<Launch> launches;
    for (const Node& statement : m_module.children) {
        Origins tensors;
        append(launches, Follower(*this, tensors).launchesIn(statement));
    }
    return launches;
}

} // namespace kshelf::audit
