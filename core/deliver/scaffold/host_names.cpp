#include "core/deliver/scaffold/host_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace kshelf::scaffold {
namespace {

using namespace python;
using Renames = std::map<std::string_view, std::string>;
using NameSet = std::set<std::string, std::less<>>;

constexpr std::string_view variablePrefix = "_kshelf_parameter_";

std::string claim(std::string name, NameSet& taken) {
    while (!taken.insert(name).second)
        name += '_';
    return name;
}

/// Both are the same builtin, or the same import.
bool meanTheSame(const Symbol& host, const Symbol& exported) {
    if (host.bindings.empty() || exported.bindings.empty())
        return host.bindings.empty() && exported.bindings.empty();
    return std::ranges::all_of(exported.bindings, [&](const Binding& binding) {
        return binding.kind == Binding::Kind::Import && binding.qualifiedName == host.bindings.front().qualifiedName;
    });
}

Renames globalRenames(const Scope& host, const Scope& exported) {
    NameSet taken;
    for (const Scope* scope : {&host, &exported}) {
        for (const Symbol* symbol : scope->symbols)
            taken.emplace(symbol->name);
    }
    Renames renames;
    for (const Symbol* symbol : host.symbols) {
        if (const Symbol* other = exported.find(symbol->name); other != nullptr && !meanTheSame(*symbol, *other))
            renames[symbol->name] = claim(std::string(symbol->name), taken);
    }
    return renames;
}

/// The new text for the names in one top-level statement, by where they start.
void renameIn(const Stmt& statement, const SemanticModel& host, const Renames& globals,
              std::map<std::size_t, std::pair<Span, std::string>>& edits) {
    std::vector<const Name*> locals;
    std::set<const Name*> importedWithoutAs;
    NameSet taken;
    walk(statement, [&](const Node& node) {
        if (const auto* import = node.as<Import>()) {
            for (const Alias& alias : import->names | std::views::filter(std::not_fn(&Alias::isRenamed)))
                importedWithoutAs.insert(alias.bound);
        }
        const auto* name = node.as<Name>();
        if (name == nullptr)
            return;
        if (host.symbolOf(*name).scope != &host.moduleScope()) {
            locals.push_back(name);
        } else if (const auto renamed = globals.find(name->id); renamed != globals.end()) {
            taken.insert(renamed->second);
            edits[name->span.begin] = {name->span, importedWithoutAs.contains(name)
                                                       ? fmt::format("{} as {}", name->id, renamed->second)
                                                       : renamed->second};
        } else {
            taken.emplace(name->id);
        }
    });
    // A parameter has the first claim to its name.
    std::ranges::stable_partition(locals, [](const Name* name) { return name->id.starts_with(variablePrefix); });
    Renames renames;
    for (const Name* name : locals) {
        if (!renames.contains(name->id))
            renames[name->id] = claim(
                std::string(name->id.substr(name->id.starts_with(variablePrefix) ? variablePrefix.size() : 0)), taken);
        edits[name->span.begin] = {name->span, renames[name->id]};
    }
}

} // namespace

std::string variableFor(std::string_view parameter) {
    return std::string(variablePrefix).append(parameter);
}

Result<std::string> withFinalNames(const std::string& hostCode, const SemanticModel* exported,
                                   const std::string& kernelName) {
    const auto module = parseModule(hostCode, {});
    if (!module || !(*module)->syntaxErrors.empty())
        return Failure(module ? (*module)->syntaxErrors.front() : module.error());
    const SemanticModel host(*module);
    Renames globals = exported != nullptr ? globalRenames(host.moduleScope(), exported->moduleScope()) : Renames();
    std::string text;
    for (const auto& [name, renamed] : globals) {
        if (host.moduleScope().find(name)->bindings.empty())
            text += fmt::format("from builtins import {} as {}\n", name, renamed);
    }
    globals[kernelPlaceholder] = kernelName;
    std::map<std::size_t, std::pair<Span, std::string>> edits;
    for (const Stmt* statement : host.module().body)
        renameIn(*statement, host, globals, edits);
    std::size_t copied = 0;
    for (const auto& [span, name] : edits | std::views::values) {
        text.append(hostCode, copied, span.begin - copied).append(name);
        copied = span.end;
    }
    return text.append(hostCode, copied);
}

} // namespace kshelf::scaffold
