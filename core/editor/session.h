// The documents that are open in an editor, and what the rules find in them.
#pragma once

#include "core/base/unsaved.h"
#include "core/deliver/audit/audit.h"
#include "core/kb/snapshot.h"

namespace kshelf::editor {

/// One version of a text in the editor. While it lives, the rules read it in place of the file on disk.
class Document final {
public:
    /// `path` is absolute. For a text without a file it is a bare name, whose extension gives the language.
    Document(const std::string& path, std::string_view text);

    const SourcePtr& source() const { return m_source; }
    /// The knowledge base that it lies in. Empty if none.
    const std::string& shelf() const { return m_shelf; }
    /// Whether it is Python that could be parsed, with or without syntax errors.
    bool isPython() const;

private:
    SourcePtr m_source;
    std::string m_shelf;
    std::optional<UnsavedFile> m_unsaved;
};

class Session final {
public:
    /// `shelf` is the folder of the knowledge base for documents that lie in none.
    Session(std::string shelf, AuditOptions options) : m_shelf(std::move(shelf)), m_options(std::move(options)) {}

    /// What `check` finds in a file of a knowledge base, or `audit` in any other. Related places in other files have
    /// absolute paths, and those in this one have its own.
    Findings findingsIn(const Document& document);
    /// The knowledge base that goes with the document, as it is now.
    SnapshotPtr shelfFor(const Document& document);
    const AuditOptions& options() const { return m_options; }

private:
    struct Shelf {
        SnapshotPtr snapshot;
        std::optional<Findings> findings; ///< Of the integrity rules.
    };

    Shelf& current(const std::string& folder);
    Findings integrityFindingsIn(const Document& document);

    std::string m_shelf;
    AuditOptions m_options;
    std::map<std::string, Shelf> m_shelves;
};

} // namespace kshelf::editor
