#include "core/kernel/definitions.h"

#include "core/kernel/dialect.h"
#include "core/kernel/jit_helpers.h"
#include "core/kernel/statements.h"
#include "core/python/semantic/model.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace kshelf {

using namespace python;

namespace {

constexpr std::size_t mostDecorators = 16;

/// PyPTO-Pro needs annotations. The other dialects tell their helpers by use.
bool mayBeKernel(const Dialect& dialect, const FunctionDef& function) {
    return &dialect != &pyptoDialect() || std::ranges::any_of(function.parameters, [](const auto& parameter) {
        return parameter.annotation != nullptr;
    });
}

/// The name that a statement gives a value to, with that value.
std::pair<const Name*, const Expr*> assignedBy(const Stmt& statement) {
    if (const auto* plain = statement.as<Assign>(); plain != nullptr && plain->targets.size() == 1)
        return {plain->targets[0]->as<Name>(), plain->value};
    if (const auto* annotated = statement.as<AnnAssign>(); annotated != nullptr && annotated->value != nullptr)
        return {annotated->target->as<Name>(), annotated->value};
    return {};
}

class DefinitionFinder final {
public:
    explicit DefinitionFinder(KernelFile& file) : m_file(file), m_model(*file.model), m_kernels(file.definitions) {}

    void run() {
        m_file.dialect = &dialectOfFile();
        for (std::size_t index = 0; index < m_file.statements.size(); ++index) {
            if (const auto* function = m_file.statements[index].node->as<FunctionDef>())
                addDecorated(index, *function);
        }
        for (std::size_t index = 0; index < m_file.statements.size(); ++index) {
            const auto [name, value] = assignedBy(*m_file.statements[index].node);
            if (name != nullptr && value->is<Call>() && !m_file.statements[index].parent)
                addAssigned(index, *name, *value->as<Call>());
        }
        tellHelpersFromKernels(m_file);
        // A kernel is listed under the name that it is given last, and not under the one inside.
        for (const std::size_t inner : m_superseded)
            m_kernels[inner].kind = Kernel::Kind::Helper;
        for (const auto& [function, factory] : m_factories)
            addFactory(factory);
        std::ranges::stable_sort(m_kernels, {}, &Kernel::line);
    }

private:
    struct Factory {
        std::size_t statement = 0;
        std::vector<std::size_t> kernels;    ///< Those nested in it that it hands out.
        std::optional<std::size_t> returned; ///< The first that it returns alone.
        bool hasProduct = false;
    };

    const Dialect& dialectOfFile() const {
        std::set<const Dialect*> used;
        for (const Statement& statement : m_file.statements) {
            const auto* function = statement.node->as<FunctionDef>();
            for (const Expr* decorator : function != nullptr ? function->decorators : Exprs())
                used.insert(jitDialectOf(m_model, *decorator));
            if (const Expr* value = assignedBy(*statement.node).second; value != nullptr && value->is<Call>())
                used.insert(jitDialectOf(m_model, *value->as<Call>()->function));
        }
        const auto dialects = pythonDialects();
        const auto* first =
            std::ranges::find_if(dialects, [&](const Dialect* dialect) { return used.contains(dialect); });
        return first != dialects.end() ? **first : pyptoDialect();
    }

    Kernel named(const Name& name, std::size_t statement, Kernel kernel) const {
        kernel.name = name.id;
        kernel.line = m_model.module().lines.lineAt(name.span.begin);
        kernel.nameSpan = name.span;
        kernel.statement = statement;
        return kernel;
    }

    Kernel definedAt(std::size_t index, const FunctionDef& function) const {
        return named(*function.name, index,
                     {.dialect = m_file.dialect->name,
                      .function = &function,
                      .functionStatement = index,
                      .decorators = {function.decorators.begin(), function.decorators.end()}});
    }

    void add(Kernel kernel) {
        m_madeBy[m_file.statements[kernel.statement].node] = m_kernels.size();
        m_kernels.push_back(std::move(kernel));
    }

    void addDecorated(std::size_t index, const FunctionDef& function) {
        Kernel kernel = definedAt(index, function);
        bool isDeviceHelper = false;
        for (const Expr* decorator : function.decorators) {
            const Dialect* dialect = jitDialectOf(m_model, *decorator);
            if (dialect != nullptr && kernel.jitDecorators++ == 0) {
                kernel.jit = &m_model.valueOf(*decorator);
                kernel.dialect = dialect->name;
                kernel.kind = mayBeKernel(*dialect, function) ? Kernel::Kind::Kernel : Kernel::Kind::Helper;
            }
            isDeviceHelper = isDeviceHelper ||
                             contains(m_file.dialect->helperDecorators,
                                      operationName(m_model, withoutOptions(m_model, *decorator), *m_file.dialect));
        }
        if (kernel.jit == nullptr && !isDeviceHelper)
            return;
        if (kernel.jit == nullptr)
            kernel.kind = Kernel::Kind::Helper;
        else if (callsTorch(m_file, m_file.statements[index], bodyOf(function)))
            kernel.kind = Kernel::Kind::HostTest;
        add(std::move(kernel));
        if (m_kernels.back().jit != nullptr)
            noteFactoryOf(m_kernels.size() - 1);
    }

    /// A factory is an outermost function that hands out a kernel nested in it, and does not launch it.
    void noteFactoryOf(std::size_t nested) {
        std::optional<std::size_t> outermost;
        for (auto outer = m_file.statements[m_kernels[nested].statement].parent; outer;
             outer = m_file.statements[*outer].parent) {
            if (m_file.statements[*outer].opensScope)
                outermost = outer;
        }
        if (!outermost || !m_file.statements[*outermost].node->is<FunctionDef>())
            return;
        const auto& references = m_model.symbolOf(*m_kernels[nested].function->name).references;
        const bool isReturned = std::ranges::any_of(references, [](const Reference& read) {
            return read.statement->is<Return>() && read.statement->as<Return>()->value == read.name;
        });
        const bool isHandedOut = std::ranges::any_of(references, [](const Reference& read) {
            return read.path == read.name && (read.statement->is<Return>() || storesIntoObject(*read.statement));
        });
        if (!isReturned && (!isHandedOut || std::ranges::any_of(references, &Reference::isCalled)))
            return;
        Factory& factory = m_factories[m_file.statements[*outermost].node];
        factory.statement = *outermost;
        factory.kernels.push_back(nested);
        if (isReturned && !factory.returned && m_kernels[nested].kind == Kernel::Kind::Kernel)
            factory.returned = nested;
    }

    /// As into a cache of kernels.
    static bool storesIntoObject(const Stmt& statement) {
        const auto* assignment = statement.as<Assign>();
        return assignment != nullptr && !assignment->value->is<Call>() &&
               !std::ranges::all_of(assignment->targets, &Expr::is<Name>);
    }

    void addAssigned(std::size_t index, const Name& name, const Call& call) {
        std::optional<Kernel> kernel = productOf(call);
        if (!kernel)
            kernel = wrappedBy(call, name);
        if (!kernel)
            return;
        kernel->assignment = m_file.statements[index].node;
        kernel->jitDecorators = 0;
        add(named(name, index, std::move(*kernel)));
    }

    /// `factory(...)`.
    std::optional<Kernel> productOf(const Call& call) {
        const auto found = m_factories.find(m_model.definitionOf(*call.function));
        if (found == m_factories.end())
            return std::nullopt;
        Factory& factory = found->second;
        if (!factory.returned)
            return std::nullopt;
        Kernel product = m_kernels[*factory.returned];
        product.factory = found->first->as<FunctionDef>()->name->id;
        if (!std::exchange(factory.hasProduct, true))
            m_superseded.insert(m_superseded.end(), factory.kernels.begin(), factory.kernels.end());
        return product;
    }

    /// Decorators that are applied by calls: `pl.jit(...)(function)` and `triton.autotune(...)(kernel)`.
    std::optional<Kernel> wrappedBy(const Call& call, const Name& target) {
        std::vector<const Expr*> decorators;
        const Expr* inner = &call;
        const Call* jit = nullptr;
        for (const Call* next = &call; next != nullptr && !next->arguments.empty(); next = inner->as<Call>()) {
            decorators.push_back(next->function);
            jit = jitDialectOf(m_model, *next->function) != nullptr ? next : jit;
            inner = next->arguments[0];
        }
        const Binding* binding = inner->is<Name>() ? m_model.bindingOf(*inner->as<Name>()) : nullptr;
        if (binding == nullptr)
            return std::nullopt;
        std::optional<Kernel> kernel =
            jit != nullptr ? compiled(*jit, *binding) : rewrapped(decorators, *binding, target);
        if (kernel && kernel->decorators.size() < mostDecorators)
            kernel->decorators.insert(kernel->decorators.begin(), decorators.begin(), decorators.end());
        return kernel;
    }

    std::optional<Kernel> compiled(const Call& jit, const Binding& binding) const {
        const Dialect& dialect = *jitDialectOf(m_model, *jit.function);
        const auto* function = binding.statement->as<FunctionDef>();
        if (function == nullptr || !mayBeKernel(dialect, *function))
            return std::nullopt;
        Kernel kernel = definedAt(m_file.statementAt(function->span.begin), *function);
        const Expr& callee = m_model.valueOf(*jit.function);
        kernel.jit = callee.is<Call>() ? &callee : &jit;
        kernel.dialect = dialect.name;
        return kernel;
    }

    /// Under its own name a kernel stays one whatever wraps it. Under a new name, the wrapper must be the SDK's.
    std::optional<Kernel> rewrapped(const std::vector<const Expr*>& decorators, const Binding& binding,
                                    const Name& target) {
        const auto inner = m_madeBy.find(binding.statement);
        if (inner == m_madeBy.end() || m_kernels[inner->second].kind != Kernel::Kind::Kernel)
            return std::nullopt;
        const bool keepsName = binding.name->id == target.id;
        const auto tunes = [&](const Expr* decorator) {
            const std::string meaning = sdkName(m_model, withoutOptions(m_model, *decorator));
            return isSdkPackage(meaning) &&
                   isOneOf(meaning.substr(meaning.rfind('.') + 1), {"autotune", "heuristics", "libentry"});
        };
        if (!keepsName && std::ranges::none_of(decorators, tunes))
            return std::nullopt;
        if (keepsName)
            m_superseded.push_back(inner->second);
        return m_kernels[inner->second];
    }

    /// So that it can be exported by its own name.
    void addFactory(const Factory& factory) {
        Statement& statement = m_file.statements[factory.statement];
        if (m_madeBy.contains(statement.node))
            return;
        statement.role = Role::Factory;
        Kernel helper = definedAt(factory.statement, *statement.node->as<FunctionDef>());
        helper.kind = Kernel::Kind::Helper;
        helper.dialect = m_kernels[factory.kernels.front()].dialect;
        m_kernels.push_back(std::move(helper));
    }

    KernelFile& m_file;
    const SemanticModel& m_model;
    std::vector<Kernel>& m_kernels;
    std::map<const Stmt*, std::size_t> m_madeBy;
    std::map<const Stmt*, Factory> m_factories;
    std::vector<std::size_t> m_superseded;
};

} // namespace

void findDefinitions(KernelFile& file) {
    DefinitionFinder(file).run();
}

} // namespace kshelf
