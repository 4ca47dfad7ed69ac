#include "core/kernel/roles.h"

#include "core/kernel/dialect.h"
#include "core/kernel/statements.h"
#include "core/python/semantic/model.h"

#include <algorithm>
#include <set>

namespace kshelf {

using namespace python;

namespace {

/// Whether the test can hold only when the file is run as a program.
bool asksForMain(const Expr& test) {
    if (const auto* both = test.as<BoolOp>())
        return both->isAnd && (asksForMain(*both->left) || asksForMain(*both->right));
    const auto* comparison = test.as<Compare>();
    if (comparison == nullptr ||
        (comparison->operators[0] != CompareOperator::Equal && comparison->operators[0] != CompareOperator::In))
        return false;
    bool readsName = false;
    bool saysMain = false;
    walk(test, [&](const Node& part) {
        readsName = readsName || (part.is<Name>() && part.as<Name>()->id == "__name__");
        saysMain = saysMain || (part.is<Constant>() && part.as<Constant>()->string == "__main__");
    });
    return readsName && saysMain;
}

class Classifier final {
public:
    explicit Classifier(KernelFile& file) : m_file(file), m_definitions(file.statements.size()) {
        for (const Kernel& kernel : file.definitions) {
            m_definitions[kernel.statement] = &kernel;
            if (kernel.kind == Kernel::Kind::Kernel)
                addLauncher(symbolOf(file, kernel));
        }
    }

    void run() {
        for (std::size_t index = 0; index < m_file.statements.size(); ++index)
            classify(index);
        // A function that calls a wrapper launches too.
        while (!m_pending.empty()) {
            const Symbol* launcher = m_pending.back();
            m_pending.pop_back();
            for (const Reference& read : launcher->references) {
                std::optional<std::size_t> index = m_file.statementAt(read.name->span.begin);
                for (; index && launches(read) && m_launching.insert(*index).second;
                     index = m_file.statements[*index].parent)
                    classify(*index);
            }
        }
    }

private:
    void addLauncher(const Symbol& symbol) {
        if (m_launchers.insert(&symbol).second)
            m_pending.push_back(&symbol);
    }

    void classify(std::size_t index) {
        Statement& statement = m_file.statements[index];
        if (statement.role != Role::Factory)
            statement.role = roleOf(index);
        if (statement.role == Role::Wrapper && !statement.parent)
            addLauncher(*m_file.model->moduleScope().find(statement.binds.front()));
    }

    static bool launches(const Reference& read) { return read.isCalled && read.path == read.name; }

    bool profiles(const Statement& statement) const {
        return mentions(m_file, statement,
                        {"torch_npu.profiler", "torch.profiler", "cProfile", "timeit", "time.perf_counter"});
    }

    bool usesDialect(const Statement& statement) const {
        return std::ranges::any_of(statement.reads, [&](const Reference* read) {
            return read->isCalled && !operationName(*m_file.model, *read->path, *m_file.dialect).empty();
        });
    }

    Role roleOf(std::size_t index) const {
        const Statement& statement = m_file.statements[index];
        const Stmt& node = *statement.node;
        if (const Kernel* kernel = m_definitions[index]) {
            return kernel->kind == Kernel::Kind::Kernel   ? Role::Kernel
                   : kernel->kind == Kernel::Kind::Helper ? Role::DeviceHelper
                                                          : Role::Test;
        }
        if (node.is<Import>())
            return Role::Import;
        if (isDocstring(node))
            return Role::Docstring;
        if (node.is<If>() && asksForMain(*node.as<If>()->test))
            return Role::MainBlock;
        if (statement.opensScope)
            return roleOfDefinition(statement, m_launching.contains(index));
        if (statement.holdsKernel)
            return Role::Block; // the statements in it have roles of their own
        if (m_launching.contains(index))
            return Role::Launch;
        if (profiles(statement))
            return Role::Profiler;
        if (!blocksOf(node).empty())
            return Role::Block;
        return statement.binds.empty() || node.is<Delete>() ? Role::Other : Role::Constant;
    }

    Role roleOfDefinition(const Statement& statement, bool isLaunching) const {
        const auto* function = statement.node->as<FunctionDef>();
        const std::string_view name = (function != nullptr ? function->name : statement.node->as<ClassDef>()->name)->id;
        const Strings words = wordsOf(name);
        const Role plain = function != nullptr ? Role::Function : Role::Class;
        const bool usesTorch = callsTorch(m_file, statement, statement.span);
        const bool hostWork = usesTorch || mentions(m_file, statement, {"numpy"});
        const bool namedAsTest =
            function != nullptr ? !words.empty() && words.front() == "test" : name.starts_with("Test");
        if (mentions(m_file, statement, {"pytest", "unittest"}) ||
            (namedAsTest && (hostWork || isLaunching || statement.holdsKernel)))
            return Role::Test;
        if (profiles(statement))
            return Role::Profiler;
        if (!usesTorch && usesDialect(statement))
            return plain;
        if (isLaunching)
            return Role::Wrapper;
        if (namedAsTest && function != nullptr && function->parameters.empty())
            return Role::Test;
        if (contains(words, "golden") || (hostWork && (contains(words, "reference") || contains(words, "ref"))))
            return Role::Golden;
        return plain;
    }

    KernelFile& m_file;
    std::vector<const Kernel*> m_definitions; ///< By statement.
    std::set<const Symbol*> m_launchers;
    std::vector<const Symbol*> m_pending;
    std::set<std::size_t> m_launching;
};

} // namespace

void assignRoles(KernelFile& file) {
    Classifier(file).run();
}

} // namespace kshelf
