#include "core/kernel/closure/modules.h"

#include "core/base/paths.h"
#include "core/base/phrase.h"

#include <QScopeGuard>

#include <algorithm>
#include <ranges>

namespace kshelf::closure {

using namespace python;

namespace {

constexpr std::size_t longestChain = 100; // of imports that pass one name on

std::string folderOf(const SourceModule& module) {
    return fs::path(module.path).parent_path().string();
}

int lineOf(const SourceModule& importer, const Import& import) {
    return importer.line != 0 ? importer.line : importer.model.module().lines.lineAt(import.span.begin);
}

/// Whether `from module import *` offers the name, should the module have it.
bool isOffered(const SourceModule& module, std::string_view name) {
    const Symbol* all = module.model.moduleScope().find("__all__");
    const bool isPlain =
        all != nullptr && all->bindings.size() == 1 && all->references.empty() && all->bindings[0].value != nullptr;
    const Collection* listed = isPlain ? all->bindings[0].value->as<Collection>() : nullptr;
    if (listed == nullptr)
        return !name.starts_with('_');
    return std::ranges::any_of(listed->items, [&](const Expr* item) { return stringOf(item) == name; });
}

} // namespace

SourceModule::SourceModule(std::string where, const KernelFile& read, int importLine)
    : path(std::move(where)), file(read), model(*read.model), line(importLine), effects(effectsOf(model)),
      immutables(model) {
    for (const Stmt* statement : model.module().body) {
        walk(*statement, [this](const Node& node) {
            if (const auto* import = node.as<Import>())
                imports.push_back(import);
        });
    }
}

const Alias& aliasOf(const Binding& binding) {
    return *std::ranges::find(binding.statement->as<Import>()->names, binding.name, &Alias::bound);
}

Modules::Modules(const KernelFile& file, const std::string& path, const ModuleLoader& load) : m_load(load) {
    m_opened.emplace(joinPath("", path), &m_modules.emplace_back(path, file, 0));
}

Result<SourceModule*> Modules::open(const std::string& path, int line) {
    if (const auto known = m_opened.find(path); known != m_opened.end())
        return known->second;
    if (isFrozen)
        return nullptr;
    Result<SourceModule*> opened = nullptr;
    if (const Result<KernelFile>* file = m_load(path))
        opened = *file ? Result<SourceModule*>(&m_modules.emplace_back(path, **file, line)) : Failure(file->error());
    return m_opened.emplace(path, opened).first->second;
}

Result<SourceModule*> Modules::openModule(const std::string& stem, int line) {
    const auto package = open(joinPath(stem, "__init__.py"), line);
    return !package || *package != nullptr ? package : open(stem + ".py", line);
}

bool Modules::isLocal(SourceModule& importer, const Import& import, const Alias& alias) {
    if (import.level > 0)
        return true;
    const auto module = moduleOf(importer, import, alias);
    return !module || *module != nullptr;
}

Result<SourceModule*> Modules::moduleOf(SourceModule& importer, const Import& import, const Alias& alias) {
    std::string name(import.isFrom ? import.module : alias.path);
    if (import.level == 0) {
        if (name.find('.') != std::string::npos || isCommonPackage(name))
            return nullptr;
        auto beside = open(joinPath(folderOf(importer), name + ".py"), lineOf(importer, import));
        // In a package, a plain import means a sibling only by a trick. One that lacks the name is a namesake.
        const bool isNamesake = beside && *beside != nullptr && import.isFrom && alias.bound != nullptr &&
                                (*beside)->model.moduleScope().find(alias.path) == nullptr &&
                                (*beside)->model.starImports().empty();
        return isNamesake || beside == &importer ? nullptr : beside;
    }
    std::string folder = folderOf(importer);
    for (int level = 1; level < import.level; ++level)
        folder = joinPath(folder, "..");
    std::ranges::replace(name, '.', '/');
    auto module = name.empty() ? open(joinPath(folder, "__init__.py"), lineOf(importer, import))
                               : openModule(joinPath(folder, name), lineOf(importer, import));
    // A folder without `__init__.py` has nothing but its modules.
    if (module && *module == nullptr && alias.bound != nullptr)
        module = openModule(joinPath(joinPath(folder, name), alias.path), lineOf(importer, import));
    if (module && *module == nullptr)
        return refusal(phrase("the module `{}` was not found", modulePathOf(import)));
    return module;
}

Result<Target> Modules::targetOf(SourceModule& importer, const Import& import, const Alias& alias) {
    const auto module = moduleOf(importer, import, alias);
    if (!module)
        return Failure(module.error());
    if (*module == nullptr || !import.isFrom)
        return Target{*module};
    const fs::path path((*module)->path);
    const std::string name = (path.stem() == "__init__" ? path.parent_path() : path).stem().string();
    const bool isTheNamedOne = name == alias.path && import.module.substr(import.module.rfind('.') + 1) != name &&
                               (!import.module.empty() || path.stem() != "__init__");
    return isTheNamedOne ? Target{*module} : memberOf(**module, alias.path, alias.bound);
}

Result<Target> Modules::memberOf(SourceModule& module, std::string_view name, const Name* except) {
    const Symbol* symbol = module.model.moduleScope().find(name);
    if (symbol != nullptr && !symbol->bindings.empty() && symbol->bindings.front().name != except)
        return Target{&module, symbol};
    if (const Target offered = starTargetOf(module, name); offered.module != nullptr)
        return offered;
    auto inner = fs::path(module.path).stem() == "__init__" ? openModule(joinPath(folderOf(module), name), module.line)
                                                            : nullptr;
    if (!inner)
        return Failure(inner.error());
    if (*inner == nullptr)
        return refusal(phrase("{} does not define `{}`", module.path, name));
    return Target{*inner};
}

Target Modules::starTargetOf(SourceModule& importer, std::string_view name, const Import** through) {
    if (importer.model.starImports().empty() || m_resolving.size() > longestChain ||
        !m_resolving.emplace(&importer, name).second)
        return {};
    const auto done = qScopeGuard([&] { m_resolving.erase({&importer, name}); });
    for (const Import* import : importer.imports | std::views::reverse) {
        SourceModule* module = import->names[0].bound == nullptr
                                   ? moduleOf(importer, *import, import->names[0]).value_or(nullptr)
                                   : nullptr;
        if (module == nullptr || !isOffered(*module, name))
            continue;
        const Symbol* symbol = module->model.moduleScope().find(name);
        const Target target =
            symbol != nullptr && !symbol->bindings.empty() ? Target{module, symbol} : starTargetOf(*module, name);
        if (target.module == nullptr)
            continue;
        if (through != nullptr)
            *through = import;
        return target;
    }
    return {};
}

Target Modules::originOf(SourceModule& module, const Symbol& symbol) {
    Target origin{&module, &symbol};
    for (std::size_t step = 0; step < longestChain && origin.symbol != nullptr; ++step) {
        const auto& bindings = origin.symbol->bindings;
        const auto imported = [&](const Binding& binding) {
            const bool isImport = binding.kind == Binding::Kind::Import;
            return isImport
                       ? targetOf(*origin.module, *binding.statement->as<Import>(), aliasOf(binding)).value_or(Target())
                       : Target();
        };
        const Target next =
            bindings.empty() ? starTargetOf(*origin.module, origin.symbol->name) : imported(bindings.front());
        if (next.module == nullptr ||
            !std::ranges::all_of(bindings, [&](const Binding& any) { return imported(any) == next; }))
            break;
        origin = next;
    }
    return origin;
}

SourceModule* Modules::moduleHeldBy(SourceModule& module, const Symbol& symbol) {
    const Target origin = originOf(module, symbol);
    return origin.symbol == nullptr ? origin.module : nullptr;
}

Result<Member> Modules::follow(SourceModule& module, const Symbol& symbol, std::string_view tail) {
    Member member{originOf(module, symbol)};
    for (; member.target.symbol == nullptr && !tail.empty(); ++member.attributes) {
        const std::string_view name = tail.substr(1, tail.find('.', 1) - 1);
        tail.remove_prefix(name.size() + 1);
        const auto next = memberOf(*member.target.module, name);
        if (!next)
            return Failure(next.error());
        member.target = next->symbol != nullptr ? originOf(*next->module, *next->symbol) : *next;
    }
    return member;
}

} // namespace kshelf::closure
