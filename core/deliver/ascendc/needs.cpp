#include "core/deliver/ascendc/needs.h"

#include "core/base/phrase.h"
#include "core/deliver/ascendc/sides.h"

#include <map>
#include <ranges>

namespace kshelf {

using ascendc::Item;
using ascendc::Reference;
using ItemKind = Item::Kind;
using Use = Reference::Use;

namespace {

using Names = std::set<std::string_view>;

std::string_view innermostOf(std::string_view scope) {
    scope.remove_suffix(std::min<std::size_t>(scope.size(), 2));
    return scope.substr(scope.rfind(':') + 1);
}

class Collector final {
public:
    Collector(const Program& program, std::size_t entry)
        : m_program(program), m_items(program.items), m_entry(m_items[entry]), m_needs{entry} {
        for (std::size_t i = 0; i < m_items.size(); ++i) {
            const Item& item = m_items[i];
            for (const Reference& read : item.reads)
                m_readAnywhere.insert(read.name);
            for (const std::string& name : item.binds) {
                if (item.kind == ItemKind::Open)
                    m_namespaces.insert(name);
                else if (!isMember(item))
                    m_binders.emplace(name, i);
            }
            if (item.kind == ItemKind::UsingNamespace)
                m_usedNamespaces.insert(item.name);
            if (item.kind == ItemKind::Close || item.kind == ItemKind::EndIf)
                m_ends[startOf(i)] = i;
            m_isHost.push_back(m_entry.has("__aicpu__") || isImplicit(item) || isMember(item) ? usesHost(item)
                                                                                              : isHostCode(item));
        }
    }

    Result<Needs> run(const std::vector<std::size_t>& hostRoots) {
        keep(m_needs.entry);
        if (auto closed = close(); !closed)
            return Failure(closed.error());
        if (hostRoots.empty())
            return std::move(m_needs);
        m_onHost = true;
        for (const std::size_t root : hostRoots)
            keep(root);
        const auto unresolved = m_needs.unresolved; // the host's libraries are not listed
        return close().map([&] {
            m_needs.unresolved = unresolved;
            return std::move(m_needs);
        });
    }

private:
    bool isKept(std::size_t index) const { return m_needs.items.contains(index); }

    auto bindersOf(std::string_view name) const {
        const auto [first, last] = m_binders.equal_range(name);
        return std::ranges::subrange(first, last) | std::views::values;
    }

    /// The `#if` or the opening brace that an item continues.
    std::size_t startOf(std::size_t index) const {
        do
            index = m_items[index].parent.value_or(0);
        while (m_items[index].kind == ItemKind::Else);
        return index;
    }

    bool isMember(const Item& item) const { return !item.owner.empty() && !m_namespaces.contains(item.owner); }

    /// Whether code can use it without spelling its name.
    static bool isImplicit(const Item& item) {
        const auto isUnspelled = [](const std::string& name) {
            return isOneOf(name, {"operator", "begin", "end", "get"});
        };
        return item.isSpecialization || std::ranges::any_of(item.binds, isUnspelled);
    }

    /// With the namespaces and conditions around it, and the other items of its macro call.
    void keep(std::size_t first) {
        for (std::vector pending{first}; !pending.empty();) {
            const std::size_t index = pending.back();
            pending.pop_back();
            if (!m_needs.items.insert(index).second)
                continue;
            const Item& item = m_items[index];
            note(item);
            if (item.kind == ItemKind::UsingNamespace)
                m_lastDirectives[item.name] = std::max(m_lastDirectives[item.name], index);
            if (item.parent && item.kind != ItemKind::EndIf)
                pending.push_back(*item.parent);
            if (m_ends.contains(index))
                pending.push_back(m_ends[index]);
            if (index > 0 && m_items[index - 1].span.end > item.span.begin)
                pending.push_back(index - 1);
            if (index + 1 < m_items.size() && m_items[index + 1].span.begin < item.span.end)
                pending.push_back(index + 1);
        }
    }

    void note(const Item& item) {
        if (!isMember(item))
            m_keptNames.insert(item.binds.begin(), item.binds.end());
        m_declared.insert(item.declares.begin(), item.declares.end());
        for (const Reference& read : item.reads) {
            m_needs.names.insert(read.name);
            if (read.qualifier.empty())
                m_unqualified.insert(read.name);
            if (read.use == Use::Plain && read.qualifier.empty() &&
                !std::ranges::binary_search(item.declares, read.name) && !isMember(item))
                m_plain.insert(read.name);
            if (read.use == Use::Pasted)
                m_pasted.insert(read.name);
        }
    }

    /// What depends on which names stay unresolved is decided last, when nothing else is left to keep.
    Result<void> close() {
        while (true) {
            while (keepAll(&Collector::isNeeded))
                ;
            auto resolved = resolve();
            if (!resolved || !keepAll(&Collector::mayResolveMore))
                return resolved;
        }
    }

    bool keepAll(bool (Collector::*wanted)(std::size_t) const) {
        const std::size_t before = m_needs.items.size();
        for (std::size_t i = m_items.size(); i-- > 0;) {
            if (!isKept(i) && (this->*wanted)(i))
                keep(i);
        }
        return m_needs.items.size() > before;
    }

    bool mayKeep(std::size_t index) const {
        const Item& item = m_items[index];
        if (item.kind == ItemKind::Macro)
            return true;
        if (item.has("__global__") && item.name != m_entry.name)
            return m_plain.contains(item.name);
        if (item.has("__global__"))
            return !item.hasBody || item.isSpecialization || m_entry.isSpecialization;
        return m_onHost ? !item.launches && item.name != "main" : !m_isHost[index] && item.name != m_entry.name;
    }

    /// A namespace that kept code neither stands in, nor names, nor opens holds nothing that it can find.
    bool isReachable(const Item& item) const {
        const std::string_view space = innermostOf(item.scope);
        return space.empty() || m_needs.names.contains(space) || m_usedNamespaces.contains(space);
    }

    bool isNamed(const Item& item) const {
        const bool isGlobal = item.scope.empty() && item.owner.empty() && item.kind != ItemKind::Macro;
        return std::ranges::any_of(item.binds, [&](std::string_view name) {
            return (isGlobal ? m_unqualified : m_needs.names).contains(name) ||
                   std::ranges::any_of(
                       m_pasted, [&](std::string_view part) { return name.starts_with(part) || name.ends_with(part); });
        });
    }

    bool namesKept(const Reference& read) const {
        return m_keptNames.contains(read.name) && m_binders.contains(read.name);
    }

    /// For what no name leads to. It is unneeded if all the declarations that it is about are left out.
    bool concernsKeptCode(const Item& item, std::size_t end = std::string::npos) const {
        bool concernsOthers = false;
        bool concernsKept = false;
        for (const Reference& read : item.reads) {
            const auto binders = bindersOf(read.name);
            if (binders.empty() || read.use != Use::Plain || read.offset > end || read.name == item.name)
                continue;
            const Item& binder = m_items[binders.front()];
            if (!namesKept(read) && std::ranges::none_of(binders, [&](std::size_t i) { return mayKeep(i); }) &&
                !std::ranges::binary_search(item.declares, read.name))
                return false;
            // A class that is made from a kept one can be converted to.
            concernsKept =
                concernsKept || namesKept(read) ||
                (item.name == "operator" && std::ranges::any_of(binder.reads, [&](const Reference& inner) {
                     return namesKept(inner) && m_items[bindersOf(inner.name).front()].kind == ItemKind::Type;
                 }));
            concernsOthers = concernsOthers || !item.hasBody || item.isSpecialization ||
                             item.parameterList.find(read.name) != std::string::npos;
        }
        return concernsKept || !concernsOthers;
    }

    bool isNeeded(std::size_t index) const {
        const Item& item = m_items[index];
        switch (item.kind) {
        case ItemKind::Include:
            return needsHeader(item);
        case ItemKind::Macro:
            return isNamed(item) || (isSdkName(item.name) && !isGuard(index) && !usesHost(item));
        case ItemKind::Directive:
            return isOneOf(item.name, {"error", "warning"}) ? checksKeptCode(index) : isReachable(item);
        case ItemKind::Open:
            // A directive needs its namespace to be declared by then, even if nothing in that part of it is kept.
            return std::ranges::any_of(item.binds, [&](const std::string& name) {
                const auto directive = m_lastDirectives.find(name);
                return directive != m_lastDirectives.end() && index < directive->second && !isSdkNamespace(name);
            });
        case ItemKind::UsingNamespace:
            return isReachable(item) && item.name != "std" &&
                   (m_onHost || !isHostNamespace(item.name) || m_keptNames.contains(item.name)) &&
                   (m_keptNames.contains(item.name) || isSdkNamespace(item.name) ||
                    !(m_namespaces.contains(item.name) || m_binders.contains(item.name)));
        default:
            return item.isDeclaration() && isReachable(item) && needsDeclaration(item) && mayKeep(index);
        }
    }

    bool needsDeclaration(const Item& item) const {
        if (isMember(item) && !m_binders.contains(item.owner))
            return concernsKeptCode(item, item.isSpecialization ? item.span.end : item.nameSpan.begin);
        if (isMember(item)) {
            const Item& owner = m_items[bindersOf(item.owner).front()];
            return m_keptNames.contains(item.owner) ||
                   (owner.kind != ItemKind::Type && concernsKeptCode(owner)); // an alias
        }
        if (isNamed(item) || item.isDoubtful)
            return true;
        // The SDK's own templates can find what is added to its namespace under one of its names.
        const bool extendsSdk = isSdkNamespace(innermostOf(item.scope)) && item.kind == ItemKind::Function &&
                                isSdkName(item.name) && std::ranges::any_of(item.reads, [&](const Reference& read) {
                                    return namesKept(read) &&
                                           m_items[bindersOf(read.name).front()].kind == ItemKind::Type &&
                                           item.parameterList.find(read.name) != std::string::npos;
                                });
        const bool hasOwnTemplate = item.isSpecialization && std::ranges::any_of(bindersOf(item.name), [&](auto i) {
                                        return !m_items[i].isSpecialization;
                                    });
        const bool isNameless = item.binds.empty() || item.kind == ItemKind::MacroCall;
        return !(m_onHost && item.kind == ItemKind::MacroCall) &&
               (extendsSdk || isNameless || (isImplicit(item) && !hasOwnTemplate)) && concernsKeptCode(item);
    }

    /// An `#error` is unneeded if its conditions test only macros that kept code does not read.
    bool checksKeptCode(std::size_t index) const {
        for (auto at = m_items[index].parent; at;
             at = m_items[*at].kind == ItemKind::Else ? m_items[*at].parent : std::nullopt) {
            if (isKept(*at) || std::ranges::any_of(m_items[*at].reads, [&](const Reference& read) {
                    return m_needs.names.contains(read.name) || isSdkName(read.name);
                }))
                return true;
        }
        return !m_items[index].parent;
    }

    bool needsHeader(const Item& include) const {
        switch (kindOfHeader(include)) {
        case HeaderKind::Device:
        case HeaderKind::Unknown:
            return true;
        case HeaderKind::Standard:
            return m_onHost || std::ranges::any_of(m_needs.names, [&](std::string_view name) {
                       return standardHeaderGives(include.name, name) && !m_keptNames.contains(name);
                   });
        case HeaderKind::Tiling:
            return m_onHost;
        case HeaderKind::Host:
            break;
        }
        return m_onHost && (!include.isQuoted || include.name == "securec.h") &&
               include.name.find('/') == std::string::npos;
    }

    bool mayResolveMore(std::size_t index) const {
        const Item& item = m_items[index];
        const bool isOpen = !m_needs.unresolved.empty();
        switch (item.kind) {
        case ItemKind::Include:
            return m_needsLibrary && kindOfHeader(item) == HeaderKind::Standard;
        case ItemKind::Macro:
            return configuresHeader(index);
        case ItemKind::UsingNamespace:
            return isReachable(item) &&
                   (item.name == "std" ? m_onHost || m_needsStd : isOpen && !isHostNamespace(item.name));
        case ItemKind::Open: // it is named, though nothing in it is needed
            return std::ranges::any_of(item.reads, [&](const Reference& read) {
                return m_needs.names.contains(read.name) && m_namespaces.contains(read.name) &&
                       !m_keptNames.contains(read.name) && !isSdkNamespace(read.name) &&
                       !m_declared.contains(read.name);
            });
        default: // an unknown macro may hide which of a declaration's words is its name
            return item.kind != ItemKind::Type && !item.hasBody && mayKeep(index) &&
                   std::ranges::any_of(m_needs.unresolved, [&](const Reference* read) {
                       return item.has(read->name) && std::ranges::binary_search(item.declares, read->name);
                   });
        }
    }

    bool isGuard(std::size_t index) const {
        const Item& macro = m_items[index];
        return macro.parent == index - 1 && m_items[index - 1].name == "ifndef" &&
               macro.span.end == macro.nameSpan.end && m_items[index + 1].kind != ItemKind::EndIf;
    }

    /// A macro that stands before a header may be meant for it. One that the program reads itself is, if it precedes
    /// all.
    bool configuresHeader(std::size_t index) const {
        const Item& macro = m_items[index];
        const auto isLibrary = [&](std::size_t i) {
            return m_items[i].kind == ItemKind::Include && kindOfHeader(m_items[i]) != HeaderKind::Standard;
        };
        const auto after = m_needs.items.upper_bound(index);
        const bool takesArguments = m_program.text->compare(macro.nameSpan.end, 1, "(") == 0;
        return !takesArguments && !isGuard(index) && !usesHost(macro) &&
               std::any_of(after, m_needs.items.end(), isLibrary) &&
               (!m_readAnywhere.contains(macro.name) || std::none_of(m_needs.items.begin(), after, isLibrary));
    }

    /// Looks up each name that kept code reads. One that only host code declares is a refusal.
    Result<void> resolve() {
        m_needs.unresolved.clear();
        m_needs.takenAsSdk.clear();
        m_needs.buildMacros.clear();
        Names seen;
        for (const std::size_t index : m_needs.items) {
            for (const Reference& read : m_items[index].reads) {
                if (read.use == Use::Tested && !m_keptNames.contains(read.name) && !isSdkName(read.name))
                    appendOnce(m_needs.buildMacros, read.name);
                m_needsLibrary = m_needsLibrary || (read.qualifier == "std" && !isIncluded(read.name));
                if (!isLookedUpOutside(m_items[index], read) || !seen.insert(read.name).second)
                    continue;
                if (auto resolved = resolveOutside(read); !resolved)
                    return resolved;
            }
        }
        return {};
    }

    bool isLookedUpOutside(const Item& reader, const Reference& read) const {
        const bool isOwn =
            read.qualifier.empty() || (m_namespaces.contains(read.qualifier) && !isSdkNamespace(read.qualifier));
        // Members and base classes are not told apart, so a class may mean what any kept item declares.
        const bool isDeclared = reader.kind == ItemKind::Function && !isMember(reader)
                                    ? std::ranges::binary_search(reader.declares, read.name)
                                    : m_declared.contains(read.name);
        return read.use == Use::Plain && isOwn && !isDeclared && !m_keptNames.contains(read.name) &&
               !m_namespaces.contains(read.name) && !(reader.kind == ItemKind::MacroCall && isSdkName(reader.name));
    }

    bool isIncluded(std::string_view name) const {
        return std::ranges::any_of(m_needs.items, [&](std::size_t i) {
            return m_items[i].kind == ItemKind::Include && standardHeaderGives(m_items[i].name, name);
        });
    }

    Result<void> resolveOutside(const Reference& read) {
        auto binders = bindersOf(read.name);
        const auto host =
            std::ranges::find_if(binders, [&](std::size_t i) { return isReachable(m_items[i]) && !mayKeep(i); });
        if (host == binders.end()) {
            const bool isStandard = isIncluded(read.name);
            if (!isStandard && !isSdkName(read.name))
                m_needs.unresolved.push_back(&read);
            const bool maybeStandard =
                !isStandard && !isSdkName(read.name) && std::islower(static_cast<unsigned char>(read.name[0])) != 0;
            m_needsLibrary = m_needsLibrary || maybeStandard;
            m_needsStd = m_needsStd || maybeStandard || (isStandard && !read.name.ends_with("_t"));
        } else if (m_items[*host].kind == ItemKind::Function && isSdkName(read.name) &&
                   m_needs.names.contains("AscendC") && !m_onHost) {
            m_needs.takenAsSdk.push_back(&read);
        } else {
            const Program::Place place = m_program.placeAt(read.offset);
            return refusal(phrase("`{}` cannot stand alone: it needs `{}`, which is host code at line {}", m_entry.name,
                                  read.name, m_program.placeAt(m_items[*host].span.begin).mainLine),
                           place.file->path(), place.line);
        }
        return {};
    }

    const Program& m_program;
    const std::vector<Item>& m_items;
    const Item& m_entry;
    Needs m_needs;

    std::multimap<std::string_view, std::size_t> m_binders;
    std::map<std::size_t, std::size_t> m_ends;
    std::vector<bool> m_isHost;
    Names m_namespaces;
    Names m_usedNamespaces;
    Names m_readAnywhere;

    // Of the kept items:
    Names m_keptNames;
    Names m_declared;
    std::map<std::string_view, std::size_t> m_lastDirectives; ///< The last `using namespace` of each name.
    Names m_unqualified;
    Names m_plain; ///< Surely used, and not as a member or a local.
    Names m_pasted;
    bool m_onHost = false;
    bool m_needsLibrary = false; ///< They use a name that some standard header gives, but it is not known which.
    bool m_needsStd = false;     ///< They may use a name of `std` without saying so.
};

} // namespace

Result<Needs> needsOf(const Program& program, const Kernel& kernel, const std::vector<std::size_t>& hostRoots) {
    const auto entry = program.entryOf(kernel);
    if (!entry)
        return refusal(phrase("with its headers' macros expanded, `{}` is no longer a kernel", kernel.name),
                       program.main().path(), kernel.line);
    return Collector(program, *entry).run(hostRoots);
}

} // namespace kshelf
