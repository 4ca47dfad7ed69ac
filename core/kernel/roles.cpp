#include "core/kernel/roles.h"

#include "core/base/regex.h"

#include <algorithm>
#include <set>

namespace kshelf {

using python::Node;
using python::Use;

namespace {

bool isMainBlock(const Node& node) {
    static const Regex test(R"(__name__\s*(?:==|in\b)[\s(\[{]*["']__main__["']|["']__main__["']\s*==\s*__name__)");
    return node.is("if_statement") && test.finds(node["condition"].text);
}

class Classifier final {
public:
    Classifier(const ModuleView& module, Outline& outline) : m_module(module), m_outline(outline) {
        for (const Definition& definition : outline.definitions) {
            m_definitions[definition.kernel.statement] = &definition.kernel;
            if (definition.kernel.kind == Kernel::Kind::Kernel)
                m_launchers.insert(definition.kernel.name);
        }
    }

    void run() {
        // A function that calls a wrapper launches too, so roles spread until none changes.
        std::size_t known = 0;
        do {
            known = m_launchers.size();
            for (std::size_t index = 0; index < m_outline.statements.size(); ++index) {
                Statement& statement = m_outline.statements[index];
                statement.role = roleOf(index);
                if (statement.role == Role::Wrapper && !statement.parent)
                    m_launchers.insert(statement.names.binds.begin(), statement.names.binds.end());
            }
        } while (known != m_launchers.size());
        for (Statement& statement : m_outline.statements)
            statement.readsEnvironment = mentions(statement, {"os.environ", "os.getenv", "sys.argv"});
    }

private:
    bool mentions(const Statement& statement, std::initializer_list<std::string_view> prefixes) const {
        return std::ranges::any_of(statement.names.reads, [&](const Use& use) {
            const std::string meaning = m_module.resolve(use.path) + '.';
            return std::ranges::any_of(prefixes, [&](std::string_view prefix) {
                return meaning.starts_with(prefix) && meaning[prefix.size()] == '.';
            });
        });
    }

    bool launches(const Statement& statement) const {
        return std::ranges::any_of(statement.names.reads,
                                   [&](const Use& use) { return use.called && m_launchers.contains(use.path); });
    }

    bool profiles(const Statement& statement) const {
        return mentions(statement, {"torch_npu.profiler", "torch.profiler", "cProfile", "timeit", "time.perf_counter"});
    }

    bool worksOnDevice(const Statement& statement) const {
        return !statement.callsTorch && std::ranges::any_of(statement.names.reads, [&](const Use& use) {
            return use.called && !m_module.operationName(use.path).empty();
        });
    }

    Role roleOf(std::size_t index) const {
        const Statement& statement = m_outline.statements[index];
        const Node& node = python::undecorated(*m_outline.nodes[index]);
        if (const auto found = m_definitions.find(index); found != m_definitions.end()) {
            const Kernel::Kind kind = found->second->kind;
            return kind == Kernel::Kind::Kernel   ? Role::Kernel
                   : kind == Kernel::Kind::Helper ? Role::DeviceHelper
                                                  : Role::Test;
        }
        if (!statement.import.names.empty())
            return Role::Import;
        if (python::isDocstring(node))
            return Role::Docstring;
        if (isMainBlock(node))
            return Role::MainBlock;
        if (node.kind.ends_with("_definition"))
            return roleOfDefinition(statement, node);
        if (launches(statement))
            return Role::Launch;
        if (profiles(statement))
            return Role::Profiler;
        if (node["body"] || node["consequence"])
            return Role::Block;
        return statement.names.binds.empty() ? Role::Other : Role::Constant;
    }

    Role roleOfDefinition(const Statement& statement, const Node& definition) const {
        const std::string_view name = definition["name"].text;
        const Strings words = wordsOf(name);
        const bool isClass = definition.is("class_definition");
        const bool hostWork = statement.callsTorch || mentions(statement, {"numpy"});
        const bool namedAsTest = isClass ? name.starts_with("Test") : !words.empty() && words.front() == "test";
        if (contains(m_outline.factories, name))
            return Role::Factory;
        if (mentions(statement, {"pytest", "unittest"}) ||
            (namedAsTest && (hostWork || launches(statement) || statement.holdsKernel)))
            return Role::Test;
        if (profiles(statement))
            return Role::Profiler;
        if (worksOnDevice(statement))
            return isClass ? Role::Class : Role::Function;
        if (launches(statement))
            return Role::Wrapper;
        if (namedAsTest && !isClass && definition["parameters"].children.empty())
            return Role::Test;
        if (contains(words, "golden") || (hostWork && (contains(words, "reference") || contains(words, "ref"))))
            return Role::Golden;
        return isClass ? Role::Class : Role::Function;
    }

    const ModuleView& m_module;
    Outline& m_outline;
    std::map<std::size_t, const Kernel*> m_definitions;
    std::set<std::string> m_launchers;
};

} // namespace

void assignRoles(const ModuleView& module, Outline& outline) {
    Classifier(module, outline).run();
}

} // namespace kshelf
