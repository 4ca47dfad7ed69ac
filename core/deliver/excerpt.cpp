#include "core/deliver/excerpt.h"

#include "core/base/paths.h"
#include "core/base/regex.h"
#include "core/deliver/claim_scrub.h"
#include "core/deliver/origin_line.h"
#include "core/kernel/statements.h"
#include "core/python/syntax/ast.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace kshelf {
namespace {

using Edit = Closure::Edit;

bool holdsImport(const Statement& statement) {
    bool holds = false;
    python::walk(*statement.node, [&](const python::Node& node) { holds = holds || node.is<python::Import>(); });
    return holds;
}

/// Copies statements out of one source.
class Excerpter final {
public:
    Excerpter(const SourceFile& source, const Closure& closure, std::size_t module)
        : m_source(source), m_file(*source.code()), m_text(source.text()), m_comments(m_text),
          m_lines(m_comments.lines()), m_edits(closure.modules[module].edits) {
        m_excerpt.takenLines.resize(m_lines.count() + 1);
        cutClaims(closure, module);
        takeLicence();
    }

    /// Without the code, which `take` gives.
    Excerpt& excerpt() { return m_excerpt; }

    /// If it `follows` the one taken before it, it starts with the blank lines that part them.
    std::string take(std::size_t index, bool follows) {
        const Statement& statement = m_file.statements[index];
        const Span whole =
            m_comments.withAttached(statement.span, std::max(m_previousEnd + 1, firstAttachableLine(statement)));
        std::string code(
            follows ? blankLinesBetween(*m_previous, statement, {m_previousEnd, m_lines.lineAt(whole.begin)}) : 0,
            '\n');
        m_previous = &statement;
        m_previousEnd = m_lines.linesOf(whole).last;
        return code + copy(whole, statement.parent ? indentOf(statement) : std::string_view());
    }

private:
    /// A module docstring is kept only for a licence in it.
    const Statement* licenceDocstring() const {
        const Statement& first = m_file.statements.front();
        return first.role == Role::Docstring && readsAsCopyright(first.span.in(m_text)) ? &first : nullptr;
    }

    void cutClaims(const Closure& closure, std::size_t module) {
        std::vector<Span> docstrings;
        if (const Statement* docstring = licenceDocstring())
            docstrings.push_back(docstring->span);
        for (const Closure::Piece piece : closure.pieces) {
            if (piece.module == module)
                std::ranges::copy(docstringsIn(m_file.statements[piece.statement]), std::back_inserter(docstrings));
        }
        for (const Span claim : claimsIn(m_text, m_comments, docstrings))
            m_edits.push_back({claim, {}});
        std::ranges::stable_sort(m_edits, {}, [](const Edit& edit) { return edit.span.begin; });
    }

    void takeLicence() {
        // An export is no script, and is UTF-8 whatever the source declared.
        static const Regex directive(R"(^#!|^\s*#.*coding[:=]\s*[-\w.]+)");
        const auto block = std::ranges::find_if(
            m_source.header().parts, [](const HeaderPart& part) { return part.kind == HeaderPart::Kind::Licence; });
        bool inNotice = false;
        for (const auto& [line, span] : m_comments.all()) {
            const bool inBlock = block != m_source.header().parts.end() && block->lines.holds(line);
            // A notice may also stand lower down, or after the record.
            inNotice = !inBlock && m_lines.text(line).starts_with('#') &&
                       (readsAsCopyright(span.in(m_text)) || (inNotice && m_comments.standsAlone(line - 1)));
            if ((!inBlock && !inNotice) || !m_comments.standsAlone(line) ||
                (line <= 2 && directive.finds(m_lines.text(line))))
                continue;
            if (!m_excerpt.licence.empty() && !m_comments.standsAlone(line - 1))
                m_excerpt.licence += '\n';
            m_excerpt.licence += copy(m_lines.span(line), {});
            m_licenceLines.insert(line);
        }
        if (const Statement* docstring = licenceDocstring())
            m_excerpt.licence += copy(docstring->span, {});
        m_excerpt.scrubbedLines.clear();
    }

    /// Comments above the first import are the file's header, not the import's.
    int firstAttachableLine(const Statement& statement) const {
        const bool opensCode =
            &statement == m_file.statements.data() ||
            (&statement == m_file.statements.data() + 1 && m_file.statements.front().role == Role::Docstring);
        if (opensCode && (statement.role == Role::Import || holdsImport(statement)))
            return statement.lines.first;
        const auto licenceBelow = m_licenceLines.lower_bound(statement.lines.first);
        return licenceBelow == m_licenceLines.begin() ? 1 : *std::prev(licenceBelow) + 1;
    }

    std::string_view indentOf(const Statement& statement) const {
        const std::string_view line = m_lines.text(statement.lines.first);
        return line.substr(0, line.size() - trimStart(line).size());
    }

    std::size_t blankLinesBetween(const Statement& above, const Statement& below, LineRange gap) const {
        if (above.opensScope || below.opensScope)
            return 2;
        bool parted = (above.role == Role::Import) != (below.role == Role::Import);
        for (int line = gap.first + 1; line < gap.last && !parted; ++line)
            parted = trim(m_lines.text(line)).empty();
        return parted ? 1 : 0;
    }

    /// Whole lines, edited, and moved left by `indent`.
    std::string copy(Span span, std::string_view indent) {
        std::string text;
        auto edit =
            std::lower_bound(m_edits.begin(), m_edits.end(), span.begin,
                             [](const Edit& candidate, std::size_t offset) { return candidate.span.begin < offset; });
        for (std::size_t at = span.begin; at < span.end;) {
            while (edit != m_edits.end() && edit->span.begin < at)
                ++edit;
            const int line = m_lines.lineAt(at);
            const Span wholeLine = m_lines.span(line);
            if (edit != m_edits.end() && edit->span.begin == at) {
                text += edit->replacement;
                noteEdit(*edit);
                at = (edit++)->span.end;
                continue;
            }
            const std::size_t end =
                std::min({wholeLine.end + 1, span.end, edit != m_edits.end() ? edit->span.begin : span.end});
            std::string_view piece = Span{at, end}.in(m_text);
            if (at == wholeLine.begin && !m_comments.startsInString(line) && piece.starts_with(indent))
                piece.remove_prefix(indent.size());
            text += piece;
            m_excerpt.takenLines[line] = true;
            at = end;
        }
        return text.empty() || text.ends_with('\n') ? text : text + '\n';
    }

    void noteEdit(const Edit& edit) {
        const LineRange lines = m_lines.linesOf(edit.span);
        for (int line = lines.first; line <= lines.last; ++line) {
            if (edit.replacement.empty())
                m_excerpt.scrubbedLines.push_back(line);
            else
                m_excerpt.takenLines[line] = true;
        }
    }

    const SourceFile& m_source;
    const KernelFile& m_file;
    std::string_view m_text;
    Comments m_comments;
    const LineIndex& m_lines;
    std::vector<Edit> m_edits;
    std::set<int> m_licenceLines;
    Excerpt m_excerpt;
    const Statement* m_previous = nullptr;
    int m_previousEnd = 0;
};

} // namespace

Excerpt excerptOf(const std::vector<SourcePtr>& sources, const Closure& closure) {
    std::deque<Excerpter> excerpters;
    for (std::size_t module = 0; module < sources.size(); ++module)
        excerpters.emplace_back(*sources[module], closure, module);
    Excerpt& excerpt = excerpters.front().excerpt();
    const fs::path folder = fs::path(sources.front()->path()).parent_path();
    std::set<std::string> licences{excerpt.licence};
    std::size_t previous = 0;
    for (const Closure::Piece piece : closure.pieces) {
        const bool follows = piece.module == previous && !excerpt.code.empty();
        // In English whatever the user's language, so that one source always gives one export.
        if (piece.module != previous) {
            const std::string path = fs::path(sources[piece.module]->path()).lexically_proximate(folder).string();
            const std::string& licence = excerpters[piece.module].excerpt().licence;
            excerpt.code += fmt::format("{}# From {}\n", excerpt.code.empty() ? "" : "\n\n", commentSafe(path));
            // As comments, since a second docstring may not stand above a `__future__` import.
            for (const std::string_view line : licences.insert(licence).second ? splitLines(licence) : splitLines(""))
                excerpt.code += fmt::format("{}{}\n", line.empty() || line.starts_with('#') ? "" : "# ", line);
        }
        excerpt.code += excerpters[piece.module].take(piece.statement, follows);
        previous = piece.module;
    }
    return std::move(excerpt);
}

} // namespace kshelf
