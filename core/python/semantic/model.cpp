#include "core/python/semantic/model.h"

#include "core/python/semantic/occurrences.h"
#include "core/python/words.h"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace kshelf::python {
namespace {

using Kind = Occurrence::Kind;

constexpr int longestAliasChain = 64;
constexpr std::size_t mostMeanings = 16;
constexpr std::size_t longestMeaning = 400;

std::string importedName(const Import& import, const Alias& alias) {
    if (import.isFrom)
        return modulePathOf(import).append(import.module.empty() ? "" : ".").append(alias.path);
    return std::string(alias.isRenamed ? alias.path : alias.bound->id);
}

bool isNone(const Expr* value) {
    return value != nullptr && value->is<Constant>() && value->as<Constant>()->type == Constant::Type::None;
}

/// Whether code in `scope` runs only when a function inside `owner` is called.
bool isDeferred(const Scope* scope, const Scope* owner) {
    while (scope != owner && scope->kind != Scope::Kind::Function)
        scope = scope->parent;
    return scope != owner;
}

} // namespace

std::string modulePathOf(const Import& import) {
    return std::string(static_cast<std::size_t>(import.level), '.').append(import.module);
}

const Name* headOf(const Expr& expression) {
    const auto* attribute = expression.as<Attribute>();
    return attribute != nullptr ? headOf(*attribute->value) : expression.as<Name>();
}

std::string tailOf(const Expr& expression) {
    const auto* attribute = expression.as<Attribute>();
    return attribute != nullptr ? tailOf(*attribute->value).append(".").append(attribute->name) : std::string();
}

class SemanticModel::Builder final {
public:
    explicit Builder(SemanticModel& model) : m_model(model), m_found(occurrencesIn(model.module(), model.m_scopes)) {}

    void run() {
        for (const Scope& scope : m_model.m_scopes)
            m_model.m_scopeOfNode[scope.node] = &scope;
        for (const Import* import : m_found.starImports)
            m_model.m_starImports.push_back(modulePathOf(*import));
        declareVariables();
        std::vector<std::size_t> bindingsBefore;
        bindingsBefore.reserve(m_found.names.size());
        for (const Occurrence& occurrence : m_found.names)
            bindingsBefore.push_back(record(occurrence).bindings.size());
        for (std::size_t index = 0; index < m_found.names.size(); ++index) {
            const Occurrence& occurrence = m_found.names[index];
            if (occurrence.kind == Kind::Read)
                m_model.m_bindingOfName[occurrence.name->index] = bindingSeenBy(occurrence, bindingsBefore[index]);
        }
        for (Symbol& symbol : m_model.m_symbols)
            findMeanings(symbol, 0);
    }

private:
    Symbol& variable(Scope& scope, std::string_view name) {
        Symbol*& symbol = scope.symbolsByName[name];
        if (symbol == nullptr) {
            symbol =
                &m_model.m_symbols.emplace_back(Symbol{.name = name, .scope = &scope, .index = scope.symbols.size()});
            scope.symbols.push_back(symbol);
        }
        return *symbol;
    }

    Symbol& global(std::string_view name) { return variable(m_model.m_scopes.front(), name); }

    void declareVariables() {
        for (const Occurrence& occurrence : m_found.names) {
            if (occurrence.kind == Kind::Global || occurrence.kind == Kind::Nonlocal)
                m_declared[{occurrence.scope, occurrence.name->id}] = occurrence.kind;
        }
        for (const Occurrence& occurrence : m_found.names) {
            const bool binds = occurrence.kind == Kind::Bind || occurrence.kind == Kind::Annotate;
            if (binds && !m_declared.contains({occurrence.owner, occurrence.name->id}))
                variable(*occurrence.owner, occurrence.name->id);
        }
    }

    /// A class's variables are seen from its body and its members' type parameters, and not from its functions.
    Symbol& lookUp(const Scope* scope, std::string_view name) {
        for (bool seesClass = true; scope->parent != nullptr; scope = scope->parent) {
            if (seesClass || scope->kind != Scope::Kind::Class) {
                if (const auto own = scope->symbolsByName.find(name); own != scope->symbolsByName.end())
                    return *own->second;
                if (const auto declared = m_declared.find({scope, name});
                    declared != m_declared.end() && declared->second == Kind::Global)
                    break;
            }
            seesClass = seesClass && scope->kind == Scope::Kind::TypeParameters;
        }
        return global(name);
    }

    static void addReference(Symbol& symbol, const Occurrence& read) {
        symbol.references.push_back({read.name, read.statement, read.scope, &symbol, read.path, read.isCalled,
                                     read.isDeferred, read.isAnnotation, read.isQuoted});
    }

    Symbol& record(const Occurrence& occurrence) {
        const Name& name = *occurrence.name;
        Symbol* symbol = &lookUp(occurrence.owner, name.id);
        if (occurrence.kind == Kind::Read) {
            // Until a class body has bound a name, it reads the module's.
            if (symbol->scope->kind == Scope::Kind::Class && symbol->bindings.empty())
                symbol = &global(name.id);
            else if (symbol->scope->kind == Scope::Kind::Class && symbol->bindings.back().isConditional)
                addReference(global(name.id), occurrence);
            addReference(*symbol, occurrence);
        } else if (occurrence.kind == Kind::Bind) {
            symbol->bindings.push_back(
                {.kind = occurrence.binding,
                 .name = &name,
                 .statement = occurrence.statement,
                 .scope = occurrence.scope,
                 .value = occurrence.value,
                 .qualifiedName = occurrence.alias != nullptr
                                      ? importedName(*occurrence.statement->as<Import>(), *occurrence.alias)
                                      : std::string(),
                 .isConditional = occurrence.branch.end != 0,
                 .branch = occurrence.branch});
            if (occurrence.scope != symbol->scope)
                m_boundElsewhere.insert(symbol);
        }
        m_model.m_symbolOfName[name.index] = symbol;
        return *symbol;
    }

    const Binding* bindingSeenBy(const Occurrence& read, std::size_t bindingsBefore) const {
        const Symbol& symbol = m_model.symbolOf(*read.name);
        const std::size_t count = symbol.bindings.size();
        if (count <= 1)
            return count == 1 ? symbol.bindings.data() : nullptr;
        const std::size_t seen = isDeferred(read.scope, symbol.scope) ? count : bindingsBefore;
        if (seen == 0 || (read.isInLoop && seen < count) || m_boundElsewhere.contains(&symbol))
            return nullptr;
        const Binding& latest = symbol.bindings[seen - 1];
        return !latest.isConditional || latest.branch.holds(read.name->span.begin) ? &latest : nullptr;
    }

    void findMeanings(Symbol& symbol, int depth) {
        if (!symbol.meanings.empty() || depth > longestAliasChain)
            return;
        symbol.meanings.emplace_back(); // what an alias of itself finds
        std::vector<std::string> meanings;
        const auto add = [&](std::string meaning) {
            if (meanings.size() >= mostMeanings || meaning.size() > longestMeaning)
                meaning.clear();
            if (std::ranges::find(meanings, meaning) == meanings.end())
                meanings.push_back(std::move(meaning));
        };
        for (const Binding& binding : symbol.bindings) {
            const Name* head = binding.value != nullptr ? headOf(*binding.value) : nullptr;
            if (head != nullptr)
                std::ranges::for_each(meaningsOfAlias(*head, *binding.value, depth), add);
            else if (binding.kind != Binding::Kind::Deletion && !isNone(binding.value))
                add(binding.qualifiedName);
        }
        if (symbol.bindings.empty() && symbol.scope->parent == nullptr) {
            if (isBuiltin(symbol.name))
                add("builtins." + std::string(symbol.name));
            for (const std::string& module :
                 isBuiltin(symbol.name) ? std::vector<std::string>() : m_model.m_starImports)
                add(module + (module.ends_with('.') ? "" : ".") + std::string(symbol.name));
        }
        if (!meanings.empty())
            symbol.meanings = std::move(meanings);
    }

    std::vector<std::string> meaningsOfAlias(const Name& head, const Expr& value, int depth) {
        const Symbol& seen = m_model.symbolOf(head);
        Symbol& aliased = *seen.scope->symbolsByName.at(seen.name);
        findMeanings(aliased, depth + 1);
        std::vector<std::string> meanings = aliased.meanings.empty() ? std::vector{std::string()} : aliased.meanings;
        for (std::string& meaning : meanings)
            meaning += meaning.empty() ? "" : tailOf(value);
        return meanings;
    }

    SemanticModel& m_model;
    Occurrences m_found;
    std::map<std::pair<const Scope*, std::string_view>, Kind> m_declared;
    std::unordered_set<const Symbol*> m_boundElsewhere;
};

const Symbol* Scope::find(std::string_view name) const {
    const auto found = symbolsByName.find(name);
    return found != symbolsByName.end() ? found->second : nullptr;
}

SemanticModel::SemanticModel(std::shared_ptr<const Module> module)
    : m_module(std::move(module)), m_symbolOfName(m_module->nameCount), m_bindingOfName(m_module->nameCount) {
    Builder(*this).run();
}

std::string SemanticModel::qualifiedName(const Expr& expression) const {
    const Name* head = headOf(expression);
    if (head == nullptr)
        return {};
    const std::vector<std::string>& meanings = symbolOf(*head).meanings;
    return meanings.size() == 1 && !meanings.front().empty() ? meanings.front() + tailOf(expression) : std::string();
}

std::vector<std::string> SemanticModel::possibleNames(const Expr& expression) const {
    std::vector<std::string> names;
    if (const Name* head = headOf(expression)) {
        for (const std::string& meaning : symbolOf(*head).meanings) {
            if (!meaning.empty())
                names.push_back(meaning + tailOf(expression));
        }
    }
    return names;
}

const Expr& SemanticModel::valueOf(const Expr& expression) const {
    const Expr* value = &expression;
    for (int step = 0; step < longestAliasChain && value->is<Name>(); ++step) {
        const Binding* binding = bindingOf(*value->as<Name>());
        if (binding == nullptr || binding->value == nullptr)
            break;
        value = binding->value;
    }
    return *value;
}

const Stmt* SemanticModel::definitionOf(const Expr& expression) const {
    const Name* name = valueOf(expression).as<Name>();
    const Binding* binding = name != nullptr ? bindingOf(*name) : nullptr;
    const bool defines =
        binding != nullptr && (binding->kind == Binding::Kind::Function || binding->kind == Binding::Kind::Class);
    return defines ? binding->statement : nullptr;
}

} // namespace kshelf::python
