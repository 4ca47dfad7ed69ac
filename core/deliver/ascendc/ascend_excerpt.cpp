#include "core/deliver/ascendc/ascend_excerpt.h"

#include "core/ascendc/lexer.h"
#include "core/base/regex.h"
#include "core/deliver/ascendc/sides.h"
#include "core/deliver/claim_scrub.h"
#include "core/deliver/origin_line.h"

#include <fmt/core.h>

#include <filesystem>

namespace kshelf {

using ascendc::Item;
using ascendc::Token;

namespace {

class Writer final {
public:
    explicit Writer(const Program& program)
        : m_program(program), m_text(*program.text), m_tokens(ascendc::tokenize(m_text)) {
        std::vector<Span> comments;
        for (const Token& token : m_tokens) {
            if (token.kind == Token::Kind::Comment)
                comments.push_back(token.span);
        }
        for (const Span claim : claimsInCppComments(m_text, comments))
            m_edits.emplace(claim.begin, Edit{claim.end, ""});
    }

    Excerpt run(const Needs& needs, const std::optional<std::string>& name) {
        m_excerpt.takenLines.resize(LineIndex(m_program.main().text()).count() + 2);
        m_excerpt.licence = take(licenceOf(m_program.main()));
        m_licences.insert(m_excerpt.licence);
        std::set<std::string_view> included;
        for (const std::size_t index : needs.items) {
            const Item& item = m_program.items[index];
            if (name && item.has("__global__") && item.name == m_program.items[needs.entry].name)
                m_edits[item.nameSpan.begin] = {item.nameSpan.end, *name};
            const bool isInclude = item.kind == Item::Kind::Include;
            // The SDK's headers are guarded, so one that is included outside any condition is not needed again.
            if (isInclude && included.contains(item.name) && kindOfHeader(item) != HeaderKind::Unknown)
                continue;
            if (isInclude && !item.parent)
                included.insert(item.name);
            add(item);
        }
        return std::move(m_excerpt);
    }

private:
    struct Edit {
        std::size_t end = 0;
        std::string_view replacement; ///< Empty for a validation claim.
    };

    int lineOf(std::size_t offset) const { return m_program.lines.lineAt(offset); }
    bool isComment(std::size_t token) const {
        return token < m_tokens.size() && m_tokens[token].kind == Token::Kind::Comment;
    }
    /// How many line ends come before the token.
    int gapBefore(std::size_t token) const {
        return token == 0 || token >= m_tokens.size()
                   ? 2
                   : lineOf(m_tokens[token].span.begin) - lineOf(m_tokens[token - 1].span.end);
    }
    /// The first token that starts at or after the offset.
    std::size_t tokenAt(std::size_t offset) const {
        return std::ranges::lower_bound(m_tokens, offset, {}, [](const Token& token) { return token.span.begin; }) -
               m_tokens.begin();
    }

    /// The block comment, or the run of line comments, that holds a file's first notice outside any declaration.
    Span licenceOf(const SourceFile& file) const {
        const auto joins = [&](std::size_t i) {
            return gapBefore(i) == 1 && m_tokens[i - 1].text.starts_with("//") && m_tokens[i].text.starts_with("//");
        };
        const auto start =
            std::ranges::find(m_program.segments, &file, [](const auto& part) { return part.file.get(); });
        for (std::size_t i = tokenAt(start->begin); i < m_tokens.size(); ++i) {
            if (m_program.segmentAt(m_tokens[i].span.begin).file.get() != &file)
                continue;
            if (!isComment(i) && m_tokens[i].kind != Token::Kind::Directive)
                break;
            if (!isComment(i) || !readsAsCopyright(m_tokens[i].text))
                continue;
            std::size_t first = i;
            while (joins(first))
                --first;
            while (joins(i + 1))
                ++i;
            return {m_tokens[first].span.begin, m_tokens[i].span.end};
        }
        return {};
    }

    /// With the comments right above it, the one at its end, and its indent.
    Span withComments(const Item& item) const {
        static const Regex aboutFile(R"([\\@]file\b)");
        const Span licence = licenceOf(*m_program.segmentAt(item.span.begin).file);
        std::size_t first = tokenAt(item.span.begin);
        while (item.kind != Item::Kind::Include && isComment(first - 1) && gapBefore(first - 1) > 0 &&
               gapBefore(first) < 2 && !licence.holds(m_tokens[first - 1].span.begin) &&
               !aboutFile.finds(m_tokens[first - 1].text))
            --first;
        Span whole{gapBefore(first) > 0 ? m_program.lines.span(lineOf(m_tokens[first].span.begin)).begin
                                        : item.span.begin,
                   item.span.end};
        std::size_t next = tokenAt(item.span.end);
        if (gapBefore(next) == 0 && m_tokens[next].text == ";")
            whole.end = m_tokens[next++].span.end;
        if (gapBefore(next) == 0 && isComment(next))
            whole.end = m_tokens[next].span.end;
        return whole;
    }

    /// Whole lines, without validation claims and with the kernel renamed.
    std::string take(Span span) {
        std::string text;
        std::size_t at = span.begin;
        for (auto edit = m_edits.lower_bound(span.begin); edit != m_edits.end() && edit->first < span.end; ++edit) {
            text.append(Span{at, edit->first}.in(m_text)).append(edit->second.replacement);
            at = std::min(edit->second.end, span.end);
            if (edit->second.replacement.empty() && m_program.segmentAt(edit->first).includeLine == 0)
                m_excerpt.scrubbedLines.push_back(m_program.placeAt(edit->first).line);
        }
        text += Span{at, span.end}.in(m_text);
        if (span.end > span.begin) {
            for (int line = m_program.placeAt(span.begin).mainLine; line <= m_program.placeAt(span.end - 1).mainLine;
                 ++line)
                m_excerpt.takenLines[line] = true;
        }
        return text.empty() || text.ends_with('\n') ? text : text + '\n';
    }

    /// Says where the code that follows comes from, with that file's notice if it is another.
    void announce(const SourceFile& file) {
        m_excerpt.code += fmt::format("{}// From {}:\n", m_excerpt.code.empty() ? "" : "\n",
                                      commentSafe(std::filesystem::path(file.path()).filename().string()));
        if (const std::string licence = take(licenceOf(file)); m_licences.insert(licence).second)
            m_excerpt.code += licence;
        m_announced = &file;
    }

    void add(const Item& item) {
        Span whole = withComments(item);
        if (whole.end <= m_written)
            return;
        whole.begin = std::max(whole.begin, m_written); // the items of one macro call overlap
        const bool isInclude = item.kind == Item::Kind::Include;
        const bool wasInclude = m_previous != nullptr && m_previous->kind == Item::Kind::Include;
        const bool parted = m_previous != nullptr && !(isInclude && wasInclude) &&
                            Span{m_written, whole.begin}.in(m_text).find("\n\n") != std::string_view::npos;
        if (const SourceFile& file = *m_program.segmentAt(item.span.begin).file; &file != m_announced && !isInclude)
            announce(file);
        else if (parted)
            m_excerpt.code += '\n';
        m_excerpt.code += take(whole);
        m_previous = &item;
        m_written = whole.end;
    }

    const Program& m_program;
    std::string_view m_text;
    std::vector<Token> m_tokens;
    std::map<std::size_t, Edit> m_edits; ///< By where they start.
    std::set<std::string> m_licences;
    const SourceFile* m_announced = &m_program.main();
    const Item* m_previous = nullptr;
    std::size_t m_written = 0;
    Excerpt m_excerpt;
};

} // namespace

Excerpt ascendExcerptOf(const Program& program, const Needs& needs, const std::optional<std::string>& name) {
    return Writer(program).run(needs, name);
}

} // namespace kshelf
