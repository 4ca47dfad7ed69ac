#include "core/deliver/ascendc/ascend_excerpt.h"

#include "core/ascendc/lexer.h"
#include "core/base/paths.h"
#include "core/base/regex.h"
#include "core/deliver/claim_scrub.h"
#include "core/deliver/origin_line.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace kshelf {

using ascendc::Item;
using ascendc::Token;

namespace {

/// One file's tokens, to copy its items from with their comments.
class Page final {
public:
    explicit Page(std::string_view text) : m_text(text), m_lines(text), m_tokens(ascendc::tokenize(text)) {
        std::vector<Span> comments;
        for (const Token& token : m_tokens) {
            if (token.kind == Token::Kind::Comment)
                comments.push_back(token.span);
        }
        m_claims = claimsInCppComments(text, comments);
        findLicence();
    }

    const LineIndex& lines() const { return m_lines; }
    Span licence() const { return m_licence; }

    /// With the comments right above it, the one at its end, and its indent.
    Span withComments(const Item& item) const {
        static const Regex aboutFile(R"([\\@]file\b)");
        std::size_t first = tokenAt(item.span.begin);
        while (first > 0 && item.kind != Item::Kind::Include && m_tokens[first - 1].kind == Token::Kind::Comment &&
               startsLine(first - 1) &&
               lineOf(m_tokens[first - 1].span.end - 1) + 1 >= lineOf(m_tokens[first].span.begin) &&
               m_tokens[first - 1].span.begin >= m_licence.end && !aboutFile.finds(m_tokens[first - 1].text))
            --first;
        Span whole{startsLine(first) ? m_lines.span(lineOf(m_tokens[first].span.begin)).begin : item.span.begin,
                   item.span.end};
        std::size_t next = tokenAt(item.span.end);
        if (next < m_tokens.size() && m_tokens[next].text == ";" && !startsLine(next))
            whole.end = m_tokens[next++].span.end;
        if (next < m_tokens.size() && m_tokens[next].kind == Token::Kind::Comment && !startsLine(next))
            whole.end = m_tokens[next].span.end;
        return whole;
    }

    /// Without validation claims, whose lines are added to `scrubbed`, and with `from` renamed.
    std::string copy(Span span, std::string_view from, const std::string& to, std::vector<int>& scrubbed) const {
        std::vector<std::pair<Span, std::string_view>> edits;
        const auto startsBefore = [](Span claim, std::size_t offset) { return claim.begin < offset; };
        for (auto claim = std::lower_bound(m_claims.begin(), m_claims.end(), span.begin, startsBefore);
             claim != m_claims.end() && claim->begin < span.end; ++claim) {
            edits.emplace_back(*claim, "");
            scrubbed.push_back(lineOf(claim->begin));
        }
        for (std::size_t i = tokenAt(span.begin); i < tokenAt(span.end); ++i) {
            if (m_tokens[i].text == from && (i == 0 || !isOneOf(m_tokens[i - 1].text, {".", "->"})))
                edits.emplace_back(m_tokens[i].span, to);
        }
        std::sort(edits.begin(), edits.end(),
                  [](const auto& a, const auto& b) { return a.first.begin < b.first.begin; });
        std::string text;
        std::size_t at = span.begin;
        for (const auto& [cut, replacement] : edits) {
            text.append(Span{at, cut.begin}.in(m_text)).append(replacement);
            at = std::min(cut.end, span.end);
        }
        text += Span{at, span.end}.in(m_text);
        return text.empty() || text.ends_with('\n') ? text : text + '\n';
    }

private:
    int lineOf(std::size_t offset) const { return m_lines.lineAt(offset); }

    bool startsLine(std::size_t token) const {
        return token == 0 ||
               boost::contains(Span{m_tokens[token - 1].span.end, m_tokens[token].span.begin}.in(m_text), "\n");
    }

    /// The first token that starts at or after the offset.
    std::size_t tokenAt(std::size_t offset) const {
        return std::partition_point(m_tokens.begin(), m_tokens.end(),
                                    [&](const Token& token) { return token.span.begin < offset; }) -
               m_tokens.begin();
    }

    /// The block comment, or the run of line comments, that holds the first notice outside any declaration.
    void findLicence() {
        const auto joins = [&](std::size_t i) {
            return i > 0 && i < m_tokens.size() && m_tokens[i - 1].text.starts_with("//") &&
                   m_tokens[i].text.starts_with("//") &&
                   lineOf(m_tokens[i - 1].span.begin) + 1 == lineOf(m_tokens[i].span.begin);
        };
        for (std::size_t i = 0; i < m_tokens.size() && (m_tokens[i].kind == Token::Kind::Comment ||
                                                        m_tokens[i].kind == Token::Kind::Directive);
             ++i) {
            if (m_tokens[i].kind != Token::Kind::Comment || !readsAsCopyright(m_tokens[i].text))
                continue;
            std::size_t first = i;
            while (joins(first))
                --first;
            while (joins(i + 1))
                ++i;
            m_licence = {m_tokens[first].span.begin, m_tokens[i].span.end};
            return;
        }
    }

    std::string_view m_text;
    LineIndex m_lines;
    std::vector<Token> m_tokens;
    std::vector<Span> m_claims;
    Span m_licence;
};

class Writer final {
public:
    Writer(const Program& program, const Kernel& kernel, const std::string& name)
        : m_program(program), m_kernel(kernel), m_name(name) {}

    Excerpt run(const Needs& needs) {
        const Page& page = pageOf(m_program.main());
        m_excerpt.takenLines.resize(page.lines().count() + 1);
        m_excerpt.licence = take(m_program.main(), page.licence(), {});
        m_licences.insert(m_excerpt.licence);
        std::set<std::string_view> included;
        for (const std::size_t index : needs.pieces) {
            const Program::Piece& piece = m_program.pieces()[index];
            const bool isInclude = piece.item->kind == Item::Kind::Include;
            if (isInclude && !piece.parent && !included.insert(piece.item->name).second)
                continue;
            add(piece);
        }
        return std::move(m_excerpt);
    }

private:
    const Page& pageOf(const SourceFile& file) { return m_pages.try_emplace(&file, file.text()).first->second; }

    std::string take(const SourceFile& file, Span span, std::string_view renamed) {
        const Page& page = pageOf(file);
        const bool isMain = &file == &m_program.main();
        std::vector<int> scrubbed;
        std::string text = page.copy(span, renamed, m_name, scrubbed);
        const LineRange lines = page.lines().linesOf(span);
        for (int line = lines.first; isMain && span.end > span.begin && line <= lines.last; ++line)
            m_excerpt.takenLines[line] = true;
        if (isMain)
            std::ranges::copy(scrubbed, std::back_inserter(m_excerpt.scrubbedLines));
        return text;
    }

    /// Says where the code that follows comes from, with that file's notice if it is another.
    void announce(const SourceFile& file) {
        m_excerpt.code += fmt::format("{}// From {}:\n", m_excerpt.code.empty() ? "" : "\n",
                                      commentSafe(fs::path(file.path()).filename().string()));
        if (const std::string licence = take(file, pageOf(file).licence(), {}); m_licences.insert(licence).second)
            m_excerpt.code += licence;
        m_announced = &file;
    }

    void add(const Program::Piece& piece) {
        const Page& page = pageOf(*piece.file);
        const Span whole = page.withComments(*piece.item);
        const LineRange lines = page.lines().linesOf(whole);
        const bool isInclude = piece.item->kind == Item::Kind::Include;
        bool parted = m_previous != nullptr && isInclude != (m_previous->item->kind == Item::Kind::Include) &&
                      (piece.item->isDeclaration() || m_previous->item->isDeclaration());
        if (m_previous != nullptr && m_previous->file == piece.file &&
            !(isInclude && m_previous->item->kind == Item::Kind::Include)) {
            for (int line = m_previousEnd + 1; line < lines.first && !parted; ++line)
                parted = trim(page.lines().text(line)).empty();
        }
        if (piece.file != m_announced && !isInclude)
            announce(*piece.file);
        else if (parted)
            m_excerpt.code += '\n';
        const bool namesKernel =
            piece.item->name == m_kernel.name ||
            std::ranges::any_of(piece.item->reads, [&](const auto& read) { return read.name == m_kernel.name; });
        m_excerpt.code += take(*piece.file, whole, namesKernel ? std::string_view(m_kernel.name) : "");
        if (piece.file != &m_program.main() && piece.item->isDeclaration())
            m_excerpt.takenLines[m_program.main().code()->statements[piece.root].lines.first] = true;
        m_previous = &piece;
        m_previousEnd = lines.last;
    }

    const Program& m_program;
    const Kernel& m_kernel;
    const std::string& m_name;
    std::map<const SourceFile*, Page> m_pages;
    std::set<std::string> m_licences;
    const SourceFile* m_announced = &m_program.main();
    const Program::Piece* m_previous = nullptr;
    int m_previousEnd = 0;
    Excerpt m_excerpt;
};

} // namespace

Excerpt ascendExcerptOf(const Program& program, const Needs& needs, const Kernel& kernel, const std::string& name) {
    return Writer(program, kernel, name).run(needs);
}

} // namespace kshelf
