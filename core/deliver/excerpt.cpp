#include "core/deliver/excerpt.h"

#include "core/base/regex.h"
#include "core/deliver/claim_scrub.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {
namespace {

struct Edit {
    Span span;
    std::string replacement;
};

class Excerpter final {
public:
    Excerpter(const SourceFile& source, const Closure& closure)
        : m_source(source), m_file(*source.code()), m_closure(closure), m_text(source.text()), m_comments(m_text),
          m_lines(m_comments.lines()) {
        m_excerpt.takenLines.resize(m_lines.count() + 1);
    }

    Excerpt run(const Kernel& kernel, const std::string& name) {
        planEdits(kernel, name);
        takeLicence();
        const Statement* previous = nullptr;
        int previousEnd = 0;
        for (const std::size_t index : m_closure.statements) {
            const Statement& statement = m_file.statements[index];
            if (statement.role == Role::Import && keptImports(statement).empty())
                continue;
            const Span whole =
                m_comments.withAttached(statement.span, std::max(previousEnd + 1, firstAttachableLine(statement)));
            if (previous != nullptr)
                m_excerpt.code.append(
                    blankLinesBetween(*previous, statement, {previousEnd, m_lines.lineAt(whole.begin)}), '\n');
            m_excerpt.code += copy(whole, statement.parent ? indentOf(statement) : std::string_view());
            previous = &statement;
            previousEnd = m_lines.linesOf(whole).last;
        }
        return std::move(m_excerpt);
    }

private:
    /// A module docstring is kept only for a licence in it.
    const Statement* licenceDocstring() const {
        const Statement& first = m_file.statements.front();
        return first.role == Role::Docstring && readsAsCopyright(first.span.in(m_text)) ? &first : nullptr;
    }

    void planEdits(const Kernel& kernel, const std::string& name) {
        std::vector<Span> docstrings;
        if (const Statement* docstring = licenceDocstring())
            docstrings.push_back(docstring->span);
        m_edits.push_back({kernel.nameSpan, name});
        for (const std::size_t index : m_closure.statements) {
            const Statement& statement = m_file.statements[index];
            std::ranges::copy(statement.docstrings, std::back_inserter(docstrings));
            for (const python::Use& use : statement.names.reads) {
                if (refersToKernel(use, index, kernel))
                    m_edits.push_back({{use.offset, use.offset + kernel.name.size()}, name});
            }
            if (const Strings kept = keptImports(statement); kept.size() < statement.import.names.size()) {
                const std::string& from = statement.import.from;
                m_edits.push_back(
                    {statement.span, (from.empty() ? "" : "from " + from + ' ') + "import " + boost::join(kept, ", ")});
            }
        }
        for (const Span claim : claimsIn(m_text, m_comments, docstrings))
            m_edits.push_back({claim, {}});
        std::stable_sort(m_edits.begin(), m_edits.end(),
                         [](const Edit& a, const Edit& b) { return a.span.begin < b.span.begin; });
    }

    Strings keptImports(const Statement& statement) const {
        Strings kept;
        for (const python::ImportedName& name : statement.import.names) {
            if (m_closure.needs(name, m_file))
                kept.push_back(name.text);
        }
        return kept;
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
        if (opensCode && (statement.role == Role::Import || !statement.innerImports.empty()))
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
    const Closure& m_closure;
    std::string_view m_text;
    Comments m_comments;
    const LineIndex& m_lines;
    std::vector<Edit> m_edits;
    std::set<int> m_licenceLines;
    Excerpt m_excerpt;
};

} // namespace

Excerpt excerptOf(const SourceFile& source, const Kernel& kernel, const Closure& closure, const std::string& name) {
    return Excerpter(source, closure).run(kernel, name);
}

} // namespace kshelf
