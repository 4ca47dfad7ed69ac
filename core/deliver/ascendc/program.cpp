#include "core/deliver/ascendc/program.h"

#include "core/base/paths.h"
#include "core/deliver/ascendc/sides.h"

#include <algorithm>

namespace kshelf {

using ascendc::Item;
using Kind = Item::Kind;

namespace {

constexpr int deepestInclude = 32;

/// `#ifndef X`, `#define X`, and the `#endif` that ends the header.
bool hasIncludeGuard(const std::vector<Item>& items) {
    return items.size() >= 3 && items[0].name == "ifndef" && items[1].kind == Kind::Macro &&
           items[0].reads.size() == 1 && items[0].reads[0].name == items[1].name && items.back().kind == Kind::EndIf &&
           items.back().parent == 0 && items[1].span.end <= items[1].nameSpan.end + 2;
}

std::string_view innermostOf(std::string_view scope) {
    scope.remove_suffix(std::min<std::size_t>(scope.size(), 2));
    return scope.substr(scope.rfind(':') + 1);
}

} // namespace

Program::Program(SourcePtr source, const FileOpener& open) : m_files{std::move(source)} {
    splice(SourcePtr(m_files.front()), std::nullopt, open, 0);
    for (std::size_t i = 0; i < m_pieces.size(); ++i) {
        for (const std::string& name : item(i).binds)
            m_binders.emplace(name, i);
        if (item(i).kind == Kind::UsingNamespace)
            m_usedNamespaces.insert(item(i).name);
        for (const std::string_view part : split(item(i).scope, ':'))
            m_namespaces.insert(part);
    }
}

SourcePtr Program::headerFor(const Item& include, const SourceFile& from, const FileOpener& open) {
    const HeaderKind kind = kindOfHeader(include);
    if (!include.isQuoted || include.name.starts_with('/'))
        return nullptr;
    // The build's include path is unknown, so the usual places stand in for it.
    for (const std::string& folder :
         {fs::path(from.path()).parent_path().string(), fs::path(main().path()).parent_path().string()}) {
        for (const char* place : {".", "include", "..", "../include", "../common", "../op_kernel"}) {
            SourcePtr header = open(joinPath(joinPath(folder, place), include.name));
            if (header->problem() == nullptr && header->code() && header->code()->unit)
                return header;
            if (header->problem() == nullptr && !header->code() && kind != HeaderKind::Host)
                m_unread.emplace(include.name, header->code().error());
            if (kind != HeaderKind::Unknown && kind != HeaderKind::Host)
                break;
        }
    }
    return nullptr;
}

void Program::splice(const SourcePtr& file, std::optional<std::size_t> include, const FileOpener& open, int depth) {
    const auto& items = file->code()->unit->items;
    const bool guarded = include && hasIncludeGuard(items);
    const auto outer = include ? m_pieces[*include].parent : std::nullopt;
    std::vector<std::optional<std::size_t>> placed(items.size(), outer);
    for (std::size_t i = guarded ? 2 : 0; i < items.size() - (guarded ? 1 : 0); ++i) {
        const std::size_t index = m_pieces.size();
        const auto parent = items[i].parent;
        m_pieces.push_back(
            {file.get(), &items[i], parent ? placed[*parent] : outer, include ? m_pieces[*include].root : i});
        placed[i] = index;
        const SourcePtr header =
            items[i].kind == Kind::Include && depth < deepestInclude ? headerFor(items[i], *file, open) : nullptr;
        if (!header)
            continue;
        m_pieces[index].isLocalInclude = true;
        // Once is enough, unless the earlier copy stands under a condition.
        const bool known = std::ranges::any_of(m_pieces, [&](const Piece& piece) {
            return piece.file->path() == header->path() &&
                   (!piece.parent || piece.parent == m_pieces[index].parent || piece.root == m_pieces[index].root);
        });
        if (!known && header->path() != main().path()) {
            m_files.push_back(header);
            splice(header, index, open, depth + 1);
        }
    }
}

std::size_t Program::pieceOf(const Kernel& kernel) const {
    return std::ranges::find(m_pieces, kernel.statement, &Piece::root) - m_pieces.begin();
}

int Program::lineOf(std::size_t piece) const {
    return main().code()->statements[m_pieces[piece].root].lines.first;
}

std::vector<std::size_t> Program::bindersOf(const ascendc::Reference& read, std::size_t reader) const {
    std::vector<std::size_t> found;
    const bool throughAlias = !read.qualifier.empty() && binds(read.qualifier) &&
                              contains(item(m_binders.find(read.qualifier)->second).qualifiers, "namespace");
    for (auto [binder, end] = m_binders.equal_range(read.name); binder != end; ++binder) {
        const Item& candidate = item(binder->second);
        const std::string_view space = innermostOf(candidate.scope);
        const bool opened =
            m_usedNamespaces.contains(space) && (read.qualifier.empty() || hasNamespace(read.qualifier));
        // A macro's body is read wherever the macro is used.
        const bool visible = read.qualifier.empty() ? item(reader).scope.starts_with(candidate.scope) ||
                                                          item(reader).kind == Kind::Macro ||
                                                          (!item(reader).owner.empty() && !candidate.scope.empty())
                                                    : space == read.qualifier || throughAlias;
        if (candidate.kind == Kind::Macro || visible || opened)
            found.push_back(binder->second);
    }
    return found;
}

} // namespace kshelf
