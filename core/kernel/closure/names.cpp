#include "core/kernel/closure/names.h"

#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/kernel/statements.h"
#include "core/python/words.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf::closure {

using namespace python;

namespace {

/// Variables that are one variable in the export.
struct Group {
    Target first;
    std::vector<const Symbol*> members;
    std::vector<const Scope*> readFrom; ///< Where the export names it and the source does not.
};

/// The local of that name which code in the scope would find before the module's variable, or null.
const Symbol* localNamed(const Scope* scope, std::string_view name) {
    for (const Scope* open = scope; open->parent != nullptr; open = open->parent) {
        if (const Symbol* local = open == scope || open->kind != Scope::Kind::Class ? open->find(name) : nullptr)
            return local;
    }
    return nullptr;
}

/// Equal for variables that may share a name, since they hold the same thing from outside. Else empty.
std::string identityOf(const Symbol& symbol) {
    if (symbol.bindings.empty())
        return "builtins";
    const bool isPlainImport = std::ranges::all_of(symbol.bindings, [&](const Binding& any) {
        return any.kind == Binding::Kind::Import && any.qualifiedName == symbol.bindings[0].qualifiedName;
    });
    return isPlainImport && !symbol.bindings[0].qualifiedName.starts_with('.') ? symbol.bindings[0].qualifiedName : "";
}

class Namer final {
public:
    Namer(Needs& needs, const std::string& kernelName)
        : m_needs(needs), m_own(needs.modules.own()), m_kernel(symbolOf(m_own.file, needs.kernel)),
          m_kernelName(kernelName) {}

    Result<ExportNames> run() {
        mergeImports();
        if (m_needs.anchor == m_needs.kernel.statement)
            groupOf({&m_own, &m_kernel});
        for (SourceModule& module : m_needs.modules.all()) {
            for (const std::size_t index : module.kept)
                addVariablesOf(module, module.file.statements[index]);
        }
        noteNewReads();
        if (auto checked = checkKernelName(); !checked)
            return Failure(checked.error());
        // What nothing binds cannot be renamed, and the kernel must not be.
        std::vector<const Group*> groups;
        groups.reserve(m_groups.size());
        for (const Group& group : m_groups)
            groups.push_back(&group);
        std::ranges::stable_partition(groups, [](const Group* group) { return group->first.symbol->bindings.empty(); });
        for (const Group* group : groups) {
            if (auto named = name(*group); !named)
                return Failure(named.error());
        }
        m_result.names[&m_kernel] = m_kernelName;
        return std::move(m_result);
    }

private:
    /// An import under the same name, of a variable that keeps its value, is that variable.
    void mergeImports() {
        std::map<const Symbol*, std::size_t> agreeing;
        for (const Link& link : m_needs.links) {
            const Symbol* target = link.target.symbol;
            const auto isSetLater = [&](const Binding& binding) { return binding.scope != target->scope; };
            if (target == nullptr) {
                m_modules.insert(link.symbol);
            } else if (link.binding == nullptr ||
                       (target->name == link.symbol->name && link.symbol->scope->kind != Scope::Kind::Class &&
                        std::ranges::none_of(target->bindings, isSetLater))) {
                const bool agrees = m_targets.try_emplace(link.symbol, link.target).first->second == link.target;
                if (agrees && ++agreeing[link.symbol] >= link.symbol->bindings.size())
                    m_result.merged.insert(link.symbol);
            }
        }
    }

    Group& groupOf(Target variable) {
        const Symbol* member = variable.symbol;
        if (const auto known = m_groupOf.find(member); known != m_groupOf.end())
            return *known->second;
        for (std::size_t step = 0; m_result.merged.contains(variable.symbol) && step < m_targets.size(); ++step)
            variable = m_targets.at(variable.symbol);
        Group*& group = m_groupOf[variable.symbol];
        if (group == nullptr)
            group = &m_groups.emplace_back(Group{variable, {variable.symbol}});
        group->members.push_back(member);
        return *(m_groupOf[member] = group);
    }

    void addVariablesOf(SourceModule& module, const Statement& statement) {
        walk(*statement.node, [&](const Node& node) {
            const Symbol* symbol = node.is<Name>() ? &module.model.symbolOf(*node.as<Name>()) : nullptr;
            if (symbol == nullptr || m_modules.contains(symbol))
                return;
            const bool isOuter =
                symbol->scope->node == nullptr || symbol->scope->node->span.begin < statement.span.begin;
            const bool isDropped = statement.node->is<Import>() && !m_needs.variables.contains(symbol);
            if ((isOuter && !isDropped) || m_result.merged.contains(symbol))
                groupOf({&module, symbol});
        });
    }

    void noteNewReads() {
        for (const MemberUse& use : m_needs.memberUses)
            groupOf(use.target).readFrom.push_back(use.scope);
        for (const Link& link : m_needs.links) {
            if (link.target.symbol != nullptr && link.binding != nullptr)
                groupOf(link.target).readFrom.push_back(link.binding->scope);
        }
    }

    bool isHidden(const Group& group, std::string_view name) const {
        return std::ranges::any_of(group.readFrom, [&](const Scope* scope) {
            const Symbol* local = localNamed(scope, name);
            return local != nullptr && std::ranges::count(group.members, local) == 0 && !m_modules.contains(local);
        });
    }

    Result<void> checkKernelName() const {
        if (m_kernelName == m_kernel.name)
            return {};
        const auto hasName = [&](const Group& group) { return group.first.symbol->name == m_kernelName; };
        if (std::ranges::any_of(m_groups, hasName) ||
            (m_needs.anchor != m_needs.kernel.statement && localNamed(m_kernel.scope, m_kernelName) != nullptr))
            return refusal(phrase("\"{}\" already names something that the kernel needs", m_kernelName), m_own.path);
        for (const Reference& read : m_kernel.references) {
            const std::size_t offset = read.name->span.begin;
            const Symbol* local = localNamed(read.scope, m_kernelName);
            const auto holds = [&](std::size_t index) {
                const Span kept = m_own.file.statements[index].span;
                return kept.holds(offset) && kept.holds(local->scope->node->span.begin);
            };
            if (local != nullptr && std::ranges::any_of(m_own.kept, holds))
                return refusal(phrase("\"{}\" is a local where `{}` is used, so it would hide the kernel", m_kernelName,
                                      m_kernel.name),
                               m_own.path, m_own.model.module().lines.lineAt(offset));
        }
        return {};
    }

    Result<void> name(const Group& group) {
        const Symbol& symbol = *group.first.symbol;
        const bool isKernel = &symbol == &m_kernel;
        std::string name = isKernel ? m_kernelName : std::string(symbol.name);
        const std::string identity = identityOf(symbol);
        const auto [holder, isNew] = m_identities.try_emplace(name, identity);
        if ((!isNew && (identity.empty() || holder->second != identity)) || isHidden(group, name)) {
            const auto isDotted = [](const Binding& binding) {
                return binding.kind == Binding::Kind::Import && !aliasOf(binding).isRenamed &&
                       boost::contains(aliasOf(binding).path, ".");
            };
            if (isKernel || symbol.bindings.empty() || std::ranges::any_of(symbol.bindings, isDotted))
                return m_needs.refuse(phrase("`{}` would mean two things in one file", name), m_own,
                                      m_needs.kernel.nameSpan.begin);
            name = freshName(group.first);
            m_identities.emplace(name, "");
            m_result.renamed.push_back(group.first);
        }
        for (const Symbol* member : group.members)
            m_result.names[member] = name;
        return {};
    }

    /// One that no module mentions, so that no local can hide it.
    std::string freshName(const Target& variable) {
        const fs::path path(variable.module->path);
        const std::string module = (path.stem() == "__init__" ? path.parent_path() : path).stem().string();
        std::string name = fmt::format("{}_{}", variable.symbol->name, isIdentifier(module) ? module : "copy");
        const auto mentions = [&](const SourceModule& any) { return boost::contains(any.model.module().text, name); };
        while (name == m_kernelName || m_identities.contains(name) ||
               std::ranges::any_of(m_needs.modules.all(), mentions))
            name += '_';
        return name;
    }

    Needs& m_needs;
    SourceModule& m_own;
    const Symbol& m_kernel;
    const std::string& m_kernelName;
    std::map<const Symbol*, Target> m_targets;
    std::set<const Symbol*> m_modules; ///< Variables that hold a copied module, which the export does without.
    std::deque<Group> m_groups;
    std::map<const Symbol*, Group*> m_groupOf;
    std::map<std::string, std::string> m_identities; ///< By the names given so far.
    ExportNames m_result;
};

} // namespace

std::string_view ExportNames::of(const Symbol& symbol) const {
    const auto found = names.find(&symbol);
    return found != names.end() ? found->second : symbol.name;
}

Result<ExportNames> nameVariables(Needs& needs, const std::string& kernelName) {
    return Namer(needs, kernelName).run();
}

} // namespace kshelf::closure
