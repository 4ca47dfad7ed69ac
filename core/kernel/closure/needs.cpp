#include "core/kernel/closure/needs.h"

#include "core/base/phrase.h"
#include "core/kernel/closure/changes.h"
#include "core/kernel/dialect.h"
#include "core/kernel/statements.h"
#include "core/python/words.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <ranges>

namespace kshelf::closure {

using namespace python;

namespace {

constexpr Span afterImport{std::string::npos, std::string::npos};

bool isOnlyImported(const Symbol& symbol) {
    return std::ranges::all_of(symbol.bindings, [](const Binding& any) { return any.kind == Binding::Kind::Import; });
}

/// The first thing that ties a nested kernel to the function around it, or null.
const Name* firstLocalOf(const KernelFile& file, const Kernel& kernel) {
    const Symbol& own = symbolOf(file, kernel);
    for (const Reference* read : file.statements[kernel.statement].reads) {
        if (read->symbol != &own && read->symbol->scope->parent != nullptr && !isOnlyImported(*read->symbol))
            return read->name;
    }
    return nullptr;
}

/// Whether the function around a kernel passes it to a call, as to a further decorator, and keeps the result.
bool isWrappedLocally(const Symbol& kernel) {
    return std::ranges::any_of(kernel.references, [](const Reference& read) {
        const Expr* value = read.statement->is<Return>()   ? read.statement->as<Return>()->value
                            : read.statement->is<Assign>() ? read.statement->as<Assign>()->value
                                                           : nullptr;
        return value != nullptr && value->is<Call>() && std::ranges::count(value->as<Call>()->arguments, read.name) > 0;
    });
}

std::size_t anchorOf(const KernelFile& file, const Kernel& kernel) {
    if (firstLocalOf(file, kernel) == nullptr && !isWrappedLocally(symbolOf(file, kernel)))
        return kernel.statement;
    for (auto outer = file.statements[kernel.statement].parent; outer; outer = file.statements[*outer].parent) {
        if (file.statements[*outer].role == Role::Factory)
            return *outer;
    }
    return kernel.statement;
}

/// Whether a statement uses up a generator expression where it stands.
bool usesUp(const SemanticModel& model, const Stmt& statement, const Node* generator) {
    bool isUsedUp = false;
    walk(statement, [&](const Node& node) {
        const auto* call = node.as<Call>();
        if (call == nullptr || call->arguments.empty() || call->arguments[0] != generator)
            return;
        const auto* method = call->function->as<Attribute>();
        isUsedUp = (method != nullptr && isOneOf(method->name, {"join", "extend", "update"})) ||
                   isOneOf(model.qualifiedName(*call->function),
                           {"builtins.sum", "builtins.min", "builtins.max", "builtins.any", "builtins.all",
                            "builtins.next", "builtins.tuple", "builtins.list", "builtins.set", "builtins.frozenset",
                            "builtins.dict", "builtins.sorted", "math.prod"});
    });
    return isUsedUp;
}

/// A generator expression reads its names only as its items are taken.
bool isReadLazily(const SemanticModel& model, const Reference& read) {
    for (const Scope* scope = read.scope; scope->kind == Scope::Kind::Comprehension; scope = scope->parent) {
        if (scope->node->as<Comprehension>()->type == Comprehension::Type::Generator &&
            !usesUp(model, *read.statement, scope->node))
            return true;
    }
    return false;
}

/// It throws the `Error` of a refusal.
class NeedFinder final {
public:
    explicit NeedFinder(Needs& needs)
        : m_needs(needs), m_modules(needs.modules), m_own(needs.modules.own()), m_lifting(m_own.file, needs.anchor),
          m_kernelSymbol(symbolOf(m_own.file, needs.kernel)) {}

    void run() {
        // Any of them may change what another one holds.
        for (const Import* import : m_own.imports) {
            for (const Alias& alias : import->names)
                std::ignore = alias.bound != nullptr ? m_modules.targetOf(m_own, *import, alias).has_value()
                                                     : m_modules.moduleOf(m_own, *import, alias).has_value();
        }
        keep(m_own, m_needs.anchor);
        keepKernelsOwnChanges();
        for (ChangeFinder changes(m_needs); !m_pending.empty();) {
            followPending();
            for (const ChangeFinder::Found& found : changes.next())
                keepChange(found);
            keepTorchNpu();
            keepImportsOfNoName();
        }
        checkUnbound();
    }

private:
    [[noreturn]] void refuse(const std::string& reason, const SourceModule& module, std::size_t offset) const {
        throw m_needs.refuse(reason, module, offset).value();
    }

    std::optional<std::size_t> statementFor(const SourceModule& module, std::size_t offset) const {
        return (&module == &m_own ? m_lifting : Lifting(module.file, std::nullopt)).statementFor(offset);
    }

    bool encloses(const SourceModule& module, std::size_t statement) const {
        return &module == &m_own && m_lifting.encloses(statement);
    }

    void keep(SourceModule& module, std::size_t statement) {
        if (module.kept.insert(statement).second)
            m_pending.emplace_back(&module, statement);
    }

    void followPending() {
        while (!m_pending.empty()) {
            const auto [module, index] = m_pending.front();
            m_pending.pop_front();
            const Statement& statement = module->file.statements[index];
            for (const Reference* read : statement.reads)
                follow(*module, statement, *read);
            if (!statement.node->is<Import>())
                walk(*statement.node, [&, within = module](const Node& node) { followInnerImport(*within, node); });
        }
    }

    /// The variables of an import in a function or class are not among the statement's reads.
    void followInnerImport(SourceModule& module, const Node& node) {
        for (const Alias& alias : node.is<Import>() ? node.as<Import>()->names : List<Alias>()) {
            const Symbol* symbol = alias.bound != nullptr ? &module.model.symbolOf(*alias.bound) : nullptr;
            if (symbol == nullptr || symbol->scope->parent == nullptr)
                continue;
            for (const Reference& read : symbol->references)
                notePath(module, read);
            if (!symbol->references.empty() || symbol->scope->kind == Scope::Kind::Class)
                link(module, *std::ranges::find(symbol->bindings, alias.bound, &Binding::name));
        }
    }

    void follow(SourceModule& module, const Statement& reader, const Reference& read) {
        const Symbol& symbol = *read.symbol;
        const Span when =
            read.isDeferred || read.isAnnotation || isReadLazily(module.model, read) ? afterImport : reader.span;
        // In `k = pl.jit()(k)`, the `k` that is read is the plain function.
        if (&symbol == &m_kernelSymbol && when.begin > m_own.file.statements[m_needs.anchor].span.begin)
            return;
        if (symbol.scope->parent != nullptr && !isOnlyImported(symbol))
            refuse(
                phrase("it uses `{}`, a local of `{}`", symbol.name, labelAt(module, symbol.scope->node->span.begin)),
                module, read.name->span.begin);
        notePath(module, read);
        if (!need(module, symbol, when, read.name->span.begin) && !read.isQuoted)
            m_unbound.emplace_back(&module, &read);
    }

    static std::string labelAt(const SourceModule& module, std::size_t offset) {
        return module.file.statements[module.file.statementAt(offset)].label(module.model.module().text);
    }

    /// Notes what the name with its attributes means in another module.
    void notePath(SourceModule& module, const Reference& read) {
        if (!isImported(*read.symbol))
            return;
        if (m_modules.moduleHeldBy(module, *read.symbol) == nullptr) {
            const auto origin = m_modules.follow(module, *read.symbol, {});
            const std::string known = sdkName(module.model, *read.path);
            for (const std::string& meaning : origin->target.symbol->meanings) {
                if (!meaning.empty() && !meaning.starts_with('.'))
                    m_needs.foreignReads[isSdkPackage(known) ? known : meaning + tailOf(*read.path)] |= read.isCalled;
            }
            return;
        }
        const std::string tail = tailOf(*read.path);
        const auto member = m_modules.follow(module, *read.symbol, tail);
        if (!member || member->target.symbol == nullptr)
            refuse(member ? phrase("it uses the module `{}` as a value, which a copy of its code cannot give",
                                   module.model.module().textOf(*read.path))
                          : member.error().message(),
                   module, read.name->span.begin);
        const Expr* spelled = read.path;
        for (auto extra = static_cast<std::size_t>(std::ranges::count(tail, '.')); extra > member->attributes; --extra)
            spelled = spelled->as<Attribute>()->value;
        m_needs.memberUses.push_back({&module, read.scope, spelled->span, member->target});
        needTarget(member->target, module, read.name->span.begin);
    }

    void needTarget(const Target& target, const SourceModule& importer, std::size_t offset) {
        if (target.symbol == &m_kernelSymbol)
            return;
        const std::size_t there = target.symbol->bindings.front().name->span.begin;
        if (!need(*target.module, *target.symbol, afterImport, there))
            refuse(phrase("{} does not define `{}`", target.module->path, target.symbol->name), importer, offset);
    }

    /// Keeps what gives a variable the value that it has for the statement at `when`. False if nothing does.
    bool need(SourceModule& module, const Symbol& symbol, Span when, std::size_t offset) {
        m_needs.variables.emplace(&symbol, &module);
        const auto [known, isNew] = m_isBound.try_emplace({&symbol, when.begin}, true);
        if (!isNew)
            return known->second;
        bool isBound = linkStar(module, symbol, offset);
        bool isOverwritten = false;
        const Statement* skipped = nullptr;
        for (const Binding& binding : symbol.bindings | std::views::reverse) {
            const std::size_t at = binding.name->span.begin;
            const auto index = at < when.end && !isDeferred(binding) ? statementFor(module, at) : std::nullopt;
            if (!index)
                continue;
            const Statement* driver = driverIn(module.file, *index);
            if (!encloses(module, *index) && (driver == nullptr || module.kept.contains(*index))) {
                if (isOverwritten && !m_overwritten.insert(&binding).second)
                    break; // as are all before it
                keep(module, *index);
                link(module, binding);
                isBound = true;
                isOverwritten = isOverwritten || (!binding.isConditional && at < when.begin);
            } else if (isInMainBlock(module.file, at) && !encloses(module, *index)) {
                skipped = driver;
                m_needs.droppedChanges.push_back({&module, at, std::string(symbol.name)});
            } else if (!isOverwritten) {
                refuseBinding(module, symbol, driver != nullptr ? *driver : module.file.statements[*index], offset);
            }
        }
        if (!isBound && skipped != nullptr)
            refuseBinding(module, symbol, *skipped, offset);
        return known->second = isBound;
    }

    /// Under `global`. It counts as a change, which is kept if its function is called.
    static bool isDeferred(const Binding& binding) {
        return binding.scope->kind != Scope::Kind::Comprehension && binding.scope->parent != nullptr &&
               binding.scope->find(binding.name->id) == nullptr;
    }

    [[noreturn]] void refuseBinding(const SourceModule& module, const Symbol& symbol, const Statement& binder,
                                    std::size_t offset) const {
        refuse(phrase("it needs `{}`, from {} at line {}", symbol.name, describeRole(binder.role), binder.lines.first),
               module, offset);
    }

    void link(SourceModule& module, const Binding& binding) {
        if (binding.kind != Binding::Kind::Import || !m_linked.insert(&binding).second)
            return;
        const Symbol& symbol = module.model.symbolOf(*binding.name);
        const auto target = m_modules.targetOf(module, *binding.statement->as<Import>(), aliasOf(binding));
        if (!target)
            refuse(target.error().message(), module, binding.name->span.begin);
        if (target->module == nullptr)
            return;
        const bool isModule =
            target->symbol == nullptr || m_modules.moduleHeldBy(*target->module, *target->symbol) != nullptr;
        if (isModule && m_modules.moduleHeldBy(module, symbol) == nullptr)
            refuse(phrase("it uses the module `{}` as a value, which a copy of its code cannot give", symbol.name),
                   module, binding.name->span.begin);
        m_needs.links.push_back({&module, &symbol, &binding, isModule ? Target{target->module} : *target});
        if (!isModule)
            needTarget(*target, module, binding.name->span.begin);
    }

    /// Returns whether a local star import gives the variable its value.
    bool linkStar(SourceModule& module, const Symbol& symbol, std::size_t offset) {
        const Import* star = nullptr;
        const Target target =
            symbol.scope->parent == nullptr ? m_modules.starTargetOf(module, symbol.name, &star) : Target();
        if (target.module == nullptr || m_modules.moduleHeldBy(module, symbol) != nullptr)
            return target.module != nullptr;
        if (symbol.bindings.empty()) {
            m_needs.links.push_back({&module, &symbol, nullptr, target});
            needTarget(target, module, offset);
            return true;
        }
        const Binding& last = symbol.bindings.back();
        const bool isOverwritten = !last.isConditional && last.name->span.begin > star->span.begin &&
                                   std::ranges::all_of(symbol.references, [&](const Reference& read) {
                                       return read.isDeferred || read.name->span.begin >= last.statement->span.end;
                                   });
        const bool isSame = (isOnlyImported(symbol) && symbol.meanings == target.symbol->meanings &&
                             !symbol.meanings[0].starts_with('.')) ||
                            m_modules.follow(module, symbol, {})->target ==
                                m_modules.follow(*target.module, *target.symbol, {})->target;
        if (!isOverwritten && !isSame)
            refuse(phrase("`{}` is set both here and by the star import from `{}`", symbol.name, modulePathOf(*star)),
                   module, offset);
        return false;
    }

    /// `k.configs = ...`, and `k = wrap(k)` under an `if`.
    void keepKernelsOwnChanges() {
        if (m_kernelSymbol.scope->parent != nullptr)
            return;
        m_needs.variables.emplace(&m_kernelSymbol, &m_own);
        for (const Binding& binding : m_kernelSymbol.bindings) {
            const std::size_t at = binding.name->span.begin;
            if (at < m_needs.kernel.nameSpan.end || binding.value == nullptr || isDeferred(binding))
                continue;
            const auto index = statementFor(m_own, at);
            const bool wraps = std::ranges::any_of(m_kernelSymbol.references, [&](const Reference& read) {
                return read.statement == binding.statement && !read.isCalled;
            });
            if (wraps && index && m_own.file.statements[*index].role != Role::Kernel &&
                m_own.file.statements[*index].role != Role::DeviceHelper)
                keepChange({{&m_own, at, m_needs.kernel.name}, Certainty::Certain, !isInMainBlock(m_own.file, at)});
        }
    }

    void keepChange(const ChangeFinder::Found& found) {
        SourceModule& module = *found.change.module;
        const std::size_t offset = found.change.offset;
        const auto index = statementFor(module, offset);
        if (!found.runsOnImport) {
            if (found.certainty == Certainty::Certain && !found.change.name.empty())
                m_needs.droppedChanges.push_back(found.change);
            return;
        }
        // What decorates a kernel or a test is given the same tables as this kernel's decorators, and only reads them.
        const Statement& innermost = module.file.statements[module.file.statementAt(offset)];
        const bool isDefinition = innermost.node->is<FunctionDef>() && innermost.role != Role::Function;
        if (!index || (isDefinition && found.certainty != Certainty::Certain))
            return;
        const std::string label =
            shorten(trim(module.model.module().lines.text(module.model.module().lines.lineAt(offset))), 60);
        if (found.change.name.empty())
            refuse(phrase("`{}` may set any name, so what the kernel reads cannot be told", label), module, offset);
        if (found.cannotBeCopied || encloses(module, *index) ||
            (driverIn(module.file, *index) != nullptr && !module.kept.contains(*index)))
            refuse(phrase("`{}` may change `{}`, which the kernel reads, and cannot be taken along", label,
                          found.change.name),
                   module, offset);
        m_needs.keptChanges.push_back(found.change);
        keep(module, *index);
    }

    /// `import torch_npu` binds nothing that the code reads, but it gives torch its `npu`.
    void keepTorchNpu() {
        const auto usesNpu = [](const SourceModule& module) {
            return std::ranges::any_of(module.kept, [&](std::size_t index) {
                const Statement& statement = module.file.statements[index];
                return boost::contains(statement.span.in(module.model.module().text), "npu");
            });
        };
        const auto isTorch = [](const auto& read) { return packageOf(read.first) == "torch"; };
        if (std::ranges::none_of(m_needs.foreignReads, isTorch) || std::ranges::none_of(m_modules.all(), usesNpu))
            return;
        // NOLINTNEXTLINE(modernize-loop-convert): a need can add a module
        for (std::size_t index = 0; index < m_modules.all().size(); ++index) {
            SourceModule& module = m_modules.all()[index];
            for (const Symbol* symbol : module.model.moduleScope().symbols) {
                if (!module.kept.empty() && isImported(*symbol) && !symbol->bindings.empty() &&
                    symbol->bindings[0].qualifiedName == "torch_npu")
                    need(module, *symbol, afterImport, symbol->bindings[0].name->span.begin);
            }
        }
    }

    /// `__future__` imports, and star imports from modules that stay behind.
    void keepImportsOfNoName() {
        for (std::size_t index = 0; index < m_modules.all().size(); ++index) {
            SourceModule& module = m_modules.all()[index];
            for (const Import* import : module.imports) {
                const bool isStar = import->names[0].bound == nullptr && !module.kept.empty();
                const bool isNeeded =
                    isStar ? !m_modules.isLocal(module, *import, import->names[0]) && maySupply(module, *import)
                           : import->module == "__future__" && (index == 0 || needsLazyAnnotations(module));
                const auto statement = isNeeded ? statementFor(module, import->span.begin) : std::nullopt;
                if (statement && !encloses(module, *statement) && driverIn(module.file, *statement) == nullptr)
                    keep(module, *statement);
            }
        }
    }

    bool maySupply(const SourceModule& module, const Import& star) const {
        // The dialect's own also hides builtins such as `range`.
        return star.module == m_own.file.dialect->module ||
               std::ranges::any_of(m_needs.variables, [&](const auto& needed) {
                   const Symbol& symbol = *needed.first;
                   if (needed.second != &module || symbol.bindings.empty())
                       return needed.second == &module && !isBuiltin(symbol.name) &&
                              !contains(m_own.file.dialect->ambientNames, symbol.name);
                   return !isOnlyImported(symbol) && symbol.bindings.back().name->span.begin < star.span.begin;
               });
    }

    /// Whether an annotation names something that may not be there yet.
    static bool needsLazyAnnotations(const SourceModule& module) {
        return std::ranges::any_of(module.kept, [&](std::size_t index) {
            const Statement& statement = module.file.statements[index];
            return std::ranges::any_of(statement.reads, [&](const Reference* read) {
                const auto& bindings = read->symbol->bindings;
                return read->isAnnotation && !read->isQuoted && !bindings.empty() &&
                       (bindings[0].isConditional || bindings[0].name->span.begin >= statement.span.begin);
            });
        });
    }

    void checkUnbound() {
        Strings supplied = m_own.file.dialect->ambientNames;
        bool suppliesAny = m_needs.kernel.injectsUnknownNames;
        for (const Kernel& kernel : m_own.file.definitions) {
            if (&kernel != &m_needs.kernel &&
                (kernel.jit == nullptr ||
                 !m_own.kept.contains(statementFor(m_own, kernel.nameSpan.begin).value_or(-1))))
                continue;
            std::ranges::copy(kernel.injectedNames, std::back_inserter(supplied));
            suppliesAny = suppliesAny || kernel.injectsUnknownNames;
        }
        for (const auto& [module, read] : m_unbound) {
            const std::string_view name = read->name->id;
            const auto sets = [&](const Change& change) { return change.module == module && change.name == name; };
            if (isBuiltin(name) || contains(supplied, name) || std::ranges::any_of(m_needs.keptChanges, sets))
                continue;
            appendOnce(m_needs.unbound, name);
            if (!suppliesAny && !hasForeignStar(*module))
                refuse(phrase("it uses `{}`, which is not defined where the kernel can see it", name), *module,
                       read->name->span.begin);
        }
    }

    bool hasForeignStar(SourceModule& module) {
        return std::ranges::any_of(module.imports, [&](const Import* import) {
            return import->names[0].bound == nullptr && !m_modules.isLocal(module, *import, import->names[0]);
        });
    }

    Needs& m_needs;
    Modules& m_modules;
    SourceModule& m_own;
    const Lifting m_lifting;
    const Symbol& m_kernelSymbol;
    std::deque<std::pair<SourceModule*, std::size_t>> m_pending;
    std::map<std::pair<const Symbol*, std::size_t>, bool> m_isBound;
    std::set<const Binding*> m_linked;
    std::set<const Binding*> m_overwritten;
    std::vector<std::pair<SourceModule*, const Reference*>> m_unbound;
};

} // namespace

Failure Needs::refuse(const std::string& reason, const SourceModule& module, std::size_t offset) const {
    return refusal(phrase("`{}` cannot stand alone: {}", kernel.name, reason), module.path,
                   module.model.module().lines.lineAt(offset));
}

Result<void> findNeeds(Needs& needs) {
    needs.anchor = anchorOf(needs.modules.own().file, needs.kernel);
    try {
        NeedFinder(needs).run();
    } catch (const Error& refused) {
        return Failure(refused);
    }
    return {};
}

} // namespace kshelf::closure
