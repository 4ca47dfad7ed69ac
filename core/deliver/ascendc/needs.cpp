#include "core/deliver/ascendc/needs.h"

#include "core/ascendc/lexer.h"
#include "core/ascendc/words.h"
#include "core/base/phrase.h"
#include "core/deliver/ascendc/sides.h"
#include "core/kernel/launch_form.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf {

using ascendc::Item;
using ascendc::Reference;
using Kind = Item::Kind;

namespace {

class Collector final {
public:
    Collector(const Program& program, const Kernel& kernel)
        : m_program(program), m_kernel(kernel), m_entry(program.pieceOf(kernel)),
          m_plainCalls(entryTypeOf(kernel) == "aicpu") {
        for (std::size_t i = 0; i < program.pieces().size(); ++i) {
            const Item& item = program.item(i);
            for (const Reference& read : item.reads)
                m_readAnywhere.insert(read.name);
            if (item.kind == Kind::Type)
                m_members[item.name].insert(item.members.begin(), item.members.end());
            m_opensLibrary = m_opensLibrary || (item.kind == Kind::UsingNamespace && item.name != "std" &&
                                                !program.hasNamespace(item.name));
        }
    }

    Result<Needs> run(const std::vector<std::size_t>& hostRoots) {
        keep(m_entry);
        if (auto closed = close(); !closed)
            return Failure(closed.error());
        m_onHost = !hostRoots.empty();
        for (const std::size_t root : hostRoots)
            keep(root);
        if (auto closed = close(); !closed)
            return Failure(closed.error());
        keepEnds();
        return std::move(m_needs);
    }

private:
    bool isKept(std::size_t piece) const { return m_needs.pieces.contains(piece); }

    /// With the namespaces and conditions around it, and the branches before its own.
    void keep(std::size_t piece) {
        for (std::optional at = piece; at && m_needs.pieces.insert(*at).second; at = m_program.pieces()[*at].parent) {
            m_pending.push_back(*at);
            if (m_program.item(*at).isDeclaration()) {
                m_keptNames.insert(m_program.item(*at).binds.begin(), m_program.item(*at).binds.end());
                m_keptFiles.insert(m_program.pieces()[*at].file);
            }
        }
    }

    Result<void> close() {
        for (bool includesDone = false; !m_pending.empty() || !includesDone;) {
            while (!m_pending.empty()) {
                const std::size_t reader = m_pending.back();
                m_pending.pop_back();
                for (const Reference& read : m_program.item(reader).reads) {
                    if (auto followed = follow(reader, read); !followed)
                        return followed;
                }
            }
            for (std::size_t i = 0; i < m_program.pieces().size(); ++i) {
                if (!isKept(i) && goesAlong(i))
                    keep(i);
            }
            includesDone = true;
        }
        return {};
    }

    bool mayKeep(std::size_t piece) const {
        const Item& item = m_program.item(piece);
        if (item.isKernel() && item.name == m_kernel.name)
            return piece == m_entry;
        if (m_onHost)
            return !item.launches && item.name != "main" && !item.isKernel();
        return m_plainCalls ? !usesHost(item) : !isHostCode(item);
    }

    Result<void> follow(std::size_t reader, const Reference& read) {
        const Item& from = m_program.item(reader);
        if (!from.owner.empty() && read.qualifier.empty() && m_members[from.owner].contains(read.name))
            return {};
        m_needs.names.insert(read.name);
        const auto binders = m_program.bindersOf(read, reader);
        const bool inCondition = from.kind == Kind::If || from.kind == Kind::Else;
        if (binders.empty() && inCondition && !read.name.starts_with("__") && !read.name.starts_with("ASCENDC_"))
            appendOnce(m_needs.buildMacros, read.name);
        bool kept = false;
        for (const std::size_t binder : binders) {
            if (mayKeep(binder)) {
                keep(binder);
                kept = true;
            }
        }
        return kept || binders.empty() ? Result<void>() : refuseHost(reader, read, binders.front());
    }

    Result<void> refuseHost(std::size_t reader, const Reference& read, std::size_t binder) {
        const Item& host = m_program.item(binder);
        // A local that was not seen to be one, which shares its name with something of the host's.
        if (host.kind != Kind::Type && !read.called && !contains(host.qualifiers, "constexpr"))
            return {};
        if (host.kind == Kind::Function && m_opensLibrary && !m_onHost) {
            m_needs.cautions.push_back(
                {m_program.lineOf(reader),
                 phrase("`{}` is taken to be the library's function; the host function of that name is left out.",
                        read.name)});
            return {};
        }
        const SourceFile& file = *m_program.pieces()[reader].file;
        return refusal(phrase("`{}` cannot stand alone: it needs `{}`, which is host code at line {}", m_kernel.name,
                              read.name, m_program.lineOf(binder)),
                       file.path(), LineIndex(file.text()).lineAt(read.offset));
    }

    /// Whether a piece that nothing names still belongs with what is kept.
    bool goesAlong(std::size_t piece) const {
        const Item& item = m_program.item(piece);
        const auto readsKept = [&](const Reference& read) { return m_keptNames.contains(read.name); };
        switch (item.kind) {
        case Kind::Include:
            return !m_program.pieces()[piece].isLocalInclude && needsHeader(piece);
        case Kind::Macro:
            return configuresLibrary(piece);
        case Kind::UsingNamespace:
            return needsNamespace(piece);
        case Kind::Directive:
            return item.name == "error"
                       ? checksKeptMacros(piece)
                       : item.name == "pragma" &&
                             std::ranges::any_of(item.reads, [](const Reference& read) { return read.name == "pack"; });
        case Kind::Assertion:
            return std::ranges::any_of(item.reads, readsKept) &&
                   std::ranges::all_of(item.reads, [&](const Reference& read) {
                       return readsKept(read) || m_needs.names.contains(read.name) || !m_program.binds(read.name);
                   });
        case Kind::MacroCall:
            return mayKeep(piece) && definesWhatIsRead(item);
        default:
            break;
        }
        const bool attached = item.owner.empty() ? item.name == "operator" && std::ranges::any_of(item.reads, readsKept)
                                                 : m_keptNames.contains(item.owner);
        const bool declaresKernel =
            item.kind == Kind::Function && item.name == m_kernel.name && !item.hasBody && item.hasDeviceCode;
        // A member that its class declares must be defined, whatever marks it has.
        return (attached && !item.owner.empty() ? !usesHost(item) || m_onHost : attached && mayKeep(piece)) ||
               declaresKernel;
    }

    /// A call of one of the file's macros may define the name it is given, or one pasted together from it.
    bool definesWhatIsRead(const Item& call) const {
        if (m_onHost && call.name == "REGISTER_TILING_DATA_CLASS")
            return false;
        const auto mentions = [&](const Reference& argument) {
            return !m_program.binds(argument.name) && std::ranges::any_of(m_needs.names, [&](const std::string& name) {
                return !m_program.binds(name) && (name.starts_with(argument.name) || name.ends_with(argument.name));
            });
        };
        return std::ranges::any_of(
                   call.reads,
                   [&](const Reference& read) { return read.name == call.name && m_program.binds(read.name); }) &&
               std::ranges::any_of(call.reads, mentions);
    }

    bool needsHeader(std::size_t piece) const {
        const Item& include = m_program.item(piece);
        const bool fromUsedFile = m_keptFiles.contains(m_program.pieces()[piece].file);
        switch (kindOfHeader(include)) {
        case HeaderKind::Device:
            return true;
        case HeaderKind::Standard:
            return m_onHost || (fromUsedFile && std::ranges::any_of(m_needs.names, [&](const std::string& name) {
                                    return standardHeaderGives(include.name, name);
                                }));
        case HeaderKind::Unknown:
            return fromUsedFile;
        case HeaderKind::Tiling:
            return m_onHost;
        case HeaderKind::Host:
            break;
        }
        return m_onHost && (!include.isQuoted || include.name == "securec.h") &&
               include.name.find('/') == std::string::npos;
    }

    /// Such as `ASCENDC_CUBE_ONLY`, which only the library's headers read.
    bool configuresLibrary(std::size_t piece) const {
        const Item& macro = m_program.item(piece);
        const Program::Piece& where = m_program.pieces()[piece];
        if (!m_keptFiles.contains(where.file) || usesHost(macro) ||
            where.file->text().substr(macro.nameSpan.end).starts_with('('))
            return false;
        const bool guard =
            where.parent && std::ranges::any_of(m_program.item(*where.parent).reads,
                                                [&](const Reference& read) { return read.name == macro.name; });
        if (macro.name.starts_with("ASCENDC_"))
            return true;
        return !guard && !m_readAnywhere.contains(macro.name) &&
               std::any_of(m_needs.pieces.upper_bound(piece), m_needs.pieces.end(), [&](std::size_t later) {
                   return m_program.item(later).kind == Kind::Include &&
                          kindOfHeader(m_program.item(later)) != HeaderKind::Standard;
               });
    }

    bool needsNamespace(std::size_t piece) const {
        const Item& directive = m_program.item(piece);
        const auto holdsKept = [&](std::string_view name) {
            return std::ranges::any_of(m_needs.pieces, [&](std::size_t kept) {
                return boost::contains("::" + m_program.item(kept).scope, "::" + std::string(name) + "::");
            });
        };
        const bool inKeptScope = directive.scope.empty() || std::ranges::any_of(m_needs.pieces, [&](std::size_t kept) {
                                     return m_program.item(kept).scope.starts_with(directive.scope);
                                 });
        if (!inKeptScope || *m_needs.pieces.rbegin() < piece)
            return false;
        if (directive.name == "std" || isHostNamespace(directive.name))
            return m_onHost || holdsKept(directive.name);
        return !m_program.hasNamespace(directive.name) || directive.name == "AscendC" || holdsKept(directive.name);
    }

    bool checksKeptMacros(std::size_t error) const {
        const auto condition = m_program.pieces()[error].parent;
        return condition &&
               (isKept(*condition) ||
                std::ranges::any_of(m_program.item(*condition).reads,
                                    [&](const Reference& read) { return m_needs.names.contains(read.name); }) ||
                (m_program.item(*condition).kind == Kind::Else &&
                 isKept(m_program.pieces()[*condition].parent.value_or(error))));
    }

    void keepEnds() {
        for (std::size_t i = 0; i < m_program.pieces().size(); ++i) {
            if (m_program.item(i).kind != Kind::Close && m_program.item(i).kind != Kind::EndIf)
                continue;
            std::size_t start = m_program.pieces()[i].parent.value_or(i);
            while (m_program.item(start).kind == Kind::Else)
                start = m_program.pieces()[start].parent.value_or(i);
            if (isKept(start))
                m_needs.pieces.insert(i);
        }
    }

    const Program& m_program;
    const Kernel& m_kernel;
    std::size_t m_entry;
    bool m_plainCalls; ///< AI CPU code calls functions that have no mark.
    bool m_opensLibrary = false;
    bool m_onHost = false;
    std::set<std::string_view> m_readAnywhere;
    std::set<std::string_view> m_keptNames;
    std::set<const SourceFile*> m_keptFiles;
    std::map<std::string_view, std::set<std::string_view>> m_members;
    std::vector<std::size_t> m_pending;
    Needs m_needs;
};

} // namespace

Result<Needs> needsOf(const Program& program, const Kernel& kernel, const std::vector<std::size_t>& hostRoots) {
    return Collector(program, kernel).run(hostRoots);
}

} // namespace kshelf
