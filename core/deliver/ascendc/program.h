#pragma once

#include "core/ascendc/unit.h"
#include "core/kb/source_file.h"

#include <functional>
#include <map>
#include <set>

namespace kshelf {

/// Gives the file at a path as the sample's own is written; one with a problem if there is none.
using FileOpener = std::function<SourcePtr(const std::string& path)>;

/// An Ascend C file with its local headers in place of their `#include` lines.
class Program final {
public:
    struct Piece {
        const SourceFile* file = nullptr;
        const ascendc::Item* item = nullptr;
        std::optional<std::size_t> parent; ///< As the item's, but among the pieces.
        std::size_t root = 0;              ///< The item of the main file that it is, or that includes it.
        bool isLocalInclude = false;
    };

    /// `source` must have been read as Ascend C.
    Program(SourcePtr source, const FileOpener& open);

    const SourceFile& main() const { return *m_files.front(); }
    const std::vector<Piece>& pieces() const { return m_pieces; }
    const ascendc::Item& item(std::size_t piece) const { return *m_pieces[piece].item; }
    std::size_t pieceOf(const Kernel& kernel) const;
    /// The line of the main file that a piece is on, or is included by.
    int lineOf(std::size_t piece) const;

    bool binds(std::string_view name) const { return m_binders.contains(name); }
    /// What a name can mean where `reader` stands.
    std::vector<std::size_t> bindersOf(const ascendc::Reference& read, std::size_t reader) const;
    bool hasNamespace(std::string_view name) const { return m_namespaces.contains(name); }

    /// Why a local header could not be read, by its name in the `#include`.
    const std::map<std::string, Error>& unreadHeaders() const { return m_unread; }

private:
    void splice(const SourcePtr& file, std::optional<std::size_t> include, const FileOpener& open, int depth);
    SourcePtr headerFor(const ascendc::Item& include, const SourceFile& from, const FileOpener& open);

    std::vector<SourcePtr> m_files;
    std::vector<Piece> m_pieces;
    std::multimap<std::string_view, std::size_t> m_binders;
    std::set<std::string_view> m_namespaces;
    std::set<std::string_view> m_usedNamespaces;
    std::map<std::string, Error> m_unread;
};

} // namespace kshelf
