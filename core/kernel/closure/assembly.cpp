#include "core/kernel/closure/assembly.h"

#include "core/base/phrase.h"
#include "core/kernel/dialect.h"
#include "core/python/words.h"

#include <QScopedValueRollback>

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf::closure {

using namespace python;

namespace {

struct Step {
    SourceModule* module = nullptr;
    std::size_t statement = 0;

    const Statement& operator*() const { return module->file.statements[statement]; }
};

bool isFuture(const Step& step) {
    return (*step).node->is<Import>() && (*step).node->as<Import>()->module == "__future__";
}

/// The order in which Python would run the kept statements.
class Scheduler final {
public:
    /// An import in a function may run during its module's own import, or only after it.
    Scheduler(Modules& modules, bool defersInnerImports) : m_modules(modules), m_defers(defersInnerImports) {}

    std::vector<Step> run() {
        load(m_modules.own());
        std::vector<Step> own = std::exchange(m_steps, {});
        // Those that only a package's `__init__` leads to.
        for (SourceModule& module : m_modules.all())
            load(module);
        std::ranges::copy(own, std::back_inserter(m_steps));
        std::ranges::stable_partition(m_steps, isFuture);
        return std::move(m_steps);
    }

private:
    void load(SourceModule& module) {
        if (!m_loaded.insert(&module).second)
            return;
        std::vector<const Import*> deferred;
        auto import = module.imports.begin();
        const auto loadBefore = [&](std::size_t offset) {
            for (; import != module.imports.end() && (*import)->span.begin < offset; ++import) {
                const Name* bound = (*import)->names[0].bound;
                if (m_defers && bound != nullptr && module.model.symbolOf(*bound).scope->parent != nullptr)
                    deferred.push_back(*import);
                else
                    loadTargets(module, **import);
            }
        };
        for (const std::size_t index : module.kept) {
            loadBefore(module.file.statements[index].span.end);
            m_steps.push_back({&module, index});
        }
        loadBefore(std::string::npos);
        for (const Import* late : deferred)
            loadTargets(module, *late);
    }

    void loadTargets(SourceModule& importer, const Import& import) {
        for (const Alias& alias : import.names) {
            if (SourceModule* module = m_modules.moduleOf(importer, import, alias).value_or(nullptr))
                load(*module);
            if (SourceModule* module = alias.bound != nullptr
                                           ? m_modules.targetOf(importer, import, alias).value_or(Target()).module
                                           : nullptr)
                load(*module);
        }
    }

    Modules& m_modules;
    bool m_defers;
    std::set<const SourceModule*> m_loaded;
    std::vector<Step> m_steps;
};

class Assembler final {
public:
    Assembler(Needs& needs, const ExportNames& names) : m_needs(needs), m_names(names), m_closure(m_result.closure) {
        for (const Link& link : needs.links) {
            if (link.binding != nullptr)
                m_links[link.binding->name] = link.target.symbol;
        }
        for (const MemberUse& use : needs.memberUses)
            m_memberUses[{use.reader, use.span.begin}] = &use;
    }

    Result<Assembly> run(const std::vector<Step>& steps) {
        numberOf(m_needs.modules.own());
        for (const Step& step : steps) {
            std::vector<Closure::Edit> edits;
            const auto* import = (*step).node->as<Import>();
            const std::optional<std::string> rewritten = import != nullptr ? rewrite(step, *import) : std::nullopt;
            if (rewritten && !rewritten->empty())
                edits.push_back({import->span, *rewritten});
            if (import == nullptr)
                edit(step, *(*step).node, edits);
            if (auto checked = checkOrder(step); !checked)
                return Failure(checked.error());
            if (step.module->line == 0)
                m_closure.taken.try_emplace(step.statement);
            if (rewritten && rewritten->empty())
                continue;
            const std::size_t module = numberOf(*step.module);
            m_closure.pieces.push_back({module, step.statement});
            std::ranges::move(edits, std::back_inserter(m_closure.modules[module].edits));
        }
        return std::move(m_result);
    }

private:
    std::size_t numberOf(const SourceModule& module) {
        const auto [known, isNew] = m_numbers.try_emplace(&module, m_numbers.size());
        if (isNew)
            m_closure.modules.push_back({module.path});
        return known->second;
    }

    void edit(const Step& step, const Node& node, std::vector<Closure::Edit>& edits) {
        const auto use = node.is<Attribute>() ? m_memberUses.find({step.module, node.span.begin}) : m_memberUses.end();
        if (use != m_memberUses.end() && use->second->span.end == node.span.end) {
            edits.push_back({node.span, std::string(m_names.of(*use->second->target.symbol))});
        } else if (const auto* import = node.as<Import>()) {
            if (const auto rewritten = rewrite(step, *import))
                edits.push_back({node.span, rewritten->empty() ? "pass" : *rewritten});
        } else if (const auto* name = node.as<Name>()) {
            if (const std::string_view given = m_names.of(step.module->model.symbolOf(*name)); given != name->id)
                edits.push_back({node.span, std::string(given)});
        } else {
            forEachChild(node, [&](const Node& child) { edit(step, child, edits); });
        }
    }

    /// Nothing if the statement stays as it is, and an empty text if it goes.
    std::optional<std::string> rewrite(const Step& step, const Import& import) {
        const bool isTopLevel = &import == (*step).node;
        Strings items;
        Strings assignments;
        bool isChanged = false;
        for (const Alias& alias : import.names) {
            const Symbol* symbol = alias.bound != nullptr ? &step.module->model.symbolOf(*alias.bound) : nullptr;
            const auto link = m_links.find(alias.bound);
            const bool isLocal = m_needs.modules.isLocal(*step.module, import, alias);
            if (link != m_links.end() && link->second != nullptr && !m_names.merged.contains(symbol))
                assignments.push_back(fmt::format("{} = {}", m_names.of(*symbol), m_names.of(*link->second)));
            const bool isNeeded = isLocal ? link != m_links.end() : !isTopLevel || isRead(step, import, alias);
            if (!isNeeded && isTopLevel && step.module->line == 0)
                m_closure.taken[step.statement].emplace_back(symbol != nullptr ? symbol->name : "*");
            const std::string_view name = symbol != nullptr ? m_names.of(*symbol) : "";
            const bool isRenamed = symbol != nullptr && name != symbol->name;
            const std::string item =
                alias.isRenamed || isRenamed ? fmt::format("{} as {}", alias.path, name) : std::string(alias.path);
            const bool stays = isNeeded && !isLocal && (!isTopLevel || m_imported.emplace(import.module, item).second);
            if (stays) {
                items.push_back(item);
                m_result.imports.push_back({step.module, &import, &alias});
            }
            isChanged = isChanged || !stays || isRenamed;
        }
        if (!isChanged)
            return std::nullopt;
        const std::string from = import.isFrom ? fmt::format("from {} ", import.module) : "";
        if (!items.empty())
            assignments.insert(assignments.begin(), fmt::format("{}import {}", from, boost::join(items, ", ")));
        return boost::join(assignments, isTopLevel ? "\n" : "; ");
    }

    bool isRead(const Step& step, const Import& import, const Alias& alias) const {
        if (alias.bound == nullptr || import.module == "__future__")
            return true;
        const Symbol& symbol = step.module->model.symbolOf(*alias.bound);
        const auto isUsed = [&](const Alias& item) {
            const auto isBelow = [&](const auto& read) { return isWithin(read.first, item.path); };
            const auto spells = [&](const Reference& read) {
                return isWithin(std::string(symbol.name) + tailOf(*read.path), item.path);
            };
            // A submodule that nothing names is there for what it sets up.
            const bool setsUp =
                !isStandardModule(packageOf(item.path)) && std::ranges::none_of(symbol.references, spells);
            return item.isRenamed || item.path == item.bound->id || setsUp ||
                   std::ranges::any_of(m_needs.foreignReads, isBelow);
        };
        // `import a.b`, where only `a` is read, is needed unless another import binds `a`.
        const auto bindsToo = [&](const Binding& other) {
            const bool isKept = step.module->kept.contains(step.module->file.statementAt(other.name->span.begin));
            return other.kind == Binding::Kind::Import && isKept && isUsed(aliasOf(other));
        };
        return m_needs.variables.contains(&symbol) &&
               (isUsed(alias) || std::ranges::none_of(symbol.bindings, bindsToo));
    }

    /// Modules that import each other may leave no order in which every copied name is set before it is read.
    Result<void> checkOrder(const Step& step) {
        const auto check = [&](const Symbol& read, const Name& name) {
            const bool isSet = m_bound.contains(m_names.of(read)) || read.bindings.empty();
            return isSet ? Result<void>()
                         : m_needs.refuse(
                               phrase("modules import each other in a cycle, so a copy would read `{}` too early",
                                      read.name),
                               *step.module, name.span.begin);
        };
        Result<void> result;
        for (const Reference* read : (*step).reads) {
            const auto use = m_memberUses.find({step.module, read->name->span.begin});
            const bool isCopied = use != m_memberUses.end() || m_names.merged.contains(read->symbol);
            if (result && isCopied && !read->isDeferred && !read->isAnnotation)
                result = check(use != m_memberUses.end() ? *use->second->target.symbol : *read->symbol, *read->name);
        }
        for (const std::string& name : (*step).binds) {
            const Symbol* symbol = step.module->model.moduleScope().find(name);
            if (symbol == nullptr || m_names.merged.contains(symbol))
                continue;
            for (const Binding& binding : symbol->bindings) {
                const auto link =
                    (*step).span.holds(binding.name->span.begin) ? m_links.find(binding.name) : m_links.end();
                if (result && link != m_links.end() && link->second != nullptr)
                    result = check(*link->second, *binding.name);
            }
            m_bound.insert(m_names.of(*symbol));
        }
        return result;
    }

    Needs& m_needs;
    const ExportNames& m_names;
    Assembly m_result;
    Closure& m_closure;
    std::map<const Name*, const Symbol*> m_links; ///< From the name that an import binds. Null for a module.
    std::map<std::pair<const SourceModule*, std::size_t>, const MemberUse*> m_memberUses;
    std::map<const SourceModule*, std::size_t> m_numbers;
    std::set<std::pair<std::string_view, std::string>> m_imported;
    std::set<std::string_view> m_bound;
};

} // namespace

Result<Assembly> assemble(Needs& needs, const ExportNames& names) {
    std::vector<Step> early;
    std::vector<Step> late;
    {
        const QScopedValueRollback frozen(needs.modules.isFrozen, true);
        early = Scheduler(needs.modules, false).run();
        late = Scheduler(needs.modules, true).run();
    }
    auto assembly = Assembler(needs, names).run(early);
    return assembly ? std::move(assembly) : Assembler(needs, names).run(late);
}

} // namespace kshelf::closure
