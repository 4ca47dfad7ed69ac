#include "core/kernel/closure/checks.h"

#include "core/base/phrase.h"
#include "core/kernel/statements.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf::closure {

using namespace python;

namespace {

const InvalidStmt* firstInvalidIn(const Stmt& statement) {
    const InvalidStmt* first = nullptr;
    walk(statement, [&](const Node& node) { first = first != nullptr ? first : node.as<InvalidStmt>(); });
    return first;
}

/// A stray line at the left edge, such as a merge marker, cuts off the rest of the body above it.
const InvalidStmt* cutOffFrom(const SourceModule& module, std::size_t kept) {
    const auto& statements = module.file.statements;
    if (blocksOf(*statements[kept].node).empty())
        return nullptr;
    for (std::size_t index = kept + 1; index < statements.size(); ++index) {
        const Statement& later = statements[index];
        if (later.span.begin < statements[kept].span.end)
            continue;
        const std::string_view code = later.span.in(module.model.module().text);
        if (!blocksOf(*later.node).empty() || code.starts_with("def ") || code.starts_with("class ") ||
            code.starts_with('@'))
            break;
        const bool isIndented = module.model.module().lines.columnAt(later.span.begin) > 1;
        const bool opensBlock = trimEnd(code.substr(0, code.find('\n'))).ends_with(':');
        if (later.node->is<InvalidStmt>() &&
            (isIndented || (boost::contains(code, "\n ") && !opensBlock) || code.starts_with("<<<<")))
            return later.node->as<InvalidStmt>();
    }
    return nullptr;
}

/// The first package that a module's kept imports need and that a machine may lack. Empty if there is none.
std::string uncommonImportOf(const Needs& needs, Modules& modules, SourceModule& module,
                             std::set<const SourceModule*>& seen) {
    if (!seen.insert(&module).second)
        return {};
    for (const Symbol* symbol : module.model.moduleScope().symbols) {
        for (const Binding& binding : needs.variables.contains(symbol) ? symbol->bindings : List<Binding>()) {
            if (binding.kind != Binding::Kind::Import || binding.isConditional)
                continue;
            SourceModule* local =
                modules.moduleOf(module, *binding.statement->as<Import>(), aliasOf(binding)).value_or(nullptr);
            std::string name =
                local != nullptr ? uncommonImportOf(needs, modules, *local, seen) : binding.qualifiedName;
            if (!name.empty() && !isCommonPackage(name))
                return name;
        }
    }
    return {};
}

} // namespace

Result<void> checkSyntax(Needs& needs) {
    for (const SourceModule& module : needs.modules.all()) {
        const Module& parsed = module.model.module();
        for (const std::size_t index : parsed.syntaxErrors.empty() ? std::set<std::size_t>() : module.kept) {
            const InvalidStmt* broken = firstInvalidIn(*module.file.statements[index].node);
            broken = broken != nullptr ? broken : cutOffFrom(module, index);
            if (broken != nullptr)
                return Failure(
                    *std::ranges::find(parsed.syntaxErrors, parsed.lines.lineAt(broken->fault.begin), &Error::line));
        }
    }
    return {};
}

Result<void> checkHostCalls(Needs& needs) {
    struct Caller {
        SourceModule* module;
        const Stmt* definition;
    };
    std::set<const Stmt*> seen;
    for (std::vector<Caller> pending{{&needs.modules.own(), needs.kernel.function}}; !pending.empty();) {
        const auto [module, definition] = pending.back();
        pending.pop_back();
        const Span body = definition->is<FunctionDef>() ? bodyOf(*definition->as<FunctionDef>()) : definition->span;
        for (const Reference* read : module->file.statements[module->file.statementAt(definition->span.begin)].reads) {
            if (!read->isCalled || !read->isDeferred || read->path != read->name || !body.holds(read->name->span.begin))
                continue;
            const Target callee = needs.modules.follow(*module, *read->symbol, {})->target;
            const Binding* binding = callee.symbol != nullptr && !callee.symbol->bindings.empty()
                                         ? &callee.symbol->bindings.back()
                                         : nullptr;
            if (binding == nullptr || binding->isConditional ||
                (binding->kind != Binding::Kind::Function && binding->kind != Binding::Kind::Class) ||
                !seen.insert(binding->statement).second)
                continue;
            const KernelFile& file = callee.module->file;
            const Statement& statement = file.statements[file.statementAt(binding->name->span.begin)];
            if (callsTorch(file, statement, {binding->name->span.begin, statement.span.end}))
                return needs.refuse(phrase("it calls `{}`, a host function that uses torch", read->name->id), *module,
                                    read->name->span.begin);
            pending.push_back({callee.module, binding->statement});
        }
    }
    return {};
}

Result<void> checkGuardedImports(Needs& needs) {
    for (const Link& link : needs.links) {
        const auto isAlternative = [&](const Binding& other) {
            return other.kind != Binding::Kind::Import ||
                   needs.modules.moduleOf(*link.importer, *other.statement->as<Import>(), aliasOf(other)) !=
                       link.target.module;
        };
        if (link.binding == nullptr || !link.binding->isConditional ||
            std::ranges::none_of(link.symbol->bindings, isAlternative))
            continue;
        std::set<const SourceModule*> seen;
        if (const std::string name = uncommonImportOf(needs, needs.modules, *link.target.module, seen); !name.empty())
            return needs.refuse(
                phrase("{} is imported only under a condition, but a copy of it would always import `{}`",
                       link.target.module->path, name),
                *link.importer, link.binding->name->span.begin);
    }
    return {};
}

} // namespace kshelf::closure
