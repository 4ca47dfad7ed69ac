#include "core/python/syntax/recovery.h"

#include "core/base/text.h"
#include "core/python/lexer.h"
#include "core/python/words.h"

#include <algorithm>

namespace kshelf::python {
namespace {

/// The place in the source where these lines, as one statement, leave the grammar.
std::optional<Span> faultIn(const std::vector<const Layout::Line*>& lines, std::string_view flat,
                            ConcreteParser& parser) {
    std::string skeleton;
    std::vector<std::size_t> starts;
    for (const Layout::Line* line : lines) {
        skeleton += line->isCase ? " " : "";
        starts.push_back(skeleton.size());
        skeleton.append(line->span.in(flat)).append("\n");
    }
    const ConcreteNode& root = parser.parse(skeleton);
    if (!root.hasError)
        return std::nullopt;
    const std::size_t offset = firstErrorIn(root);
    const auto index = static_cast<std::size_t>(std::ranges::upper_bound(starts, offset) - starts.begin()) - 1;
    const Span line = lines[index]->span;
    return Span{std::min(line.begin + offset - starts[index], line.end - 1), line.end};
}

void collectStarts(const ConcreteNode& node, std::vector<std::size_t>& starts) {
    for (const ConcreteNode& child : node.children) {
        if (child.type.ends_with("_statement") || child.type.ends_with("_clause") ||
            child.type.ends_with("_definition") || child.type == "decorator")
            starts.push_back(child.span.begin);
        else if (child.type != "block")
            continue;
        collectStarts(child, starts);
    }
}

/// The words of one logical line. It reads only far enough for the usual forms of a binding.
class TargetReader final {
public:
    TargetReader(std::string_view text, Span line)
        : m_text(line.in(text)), m_offset(line.begin), m_tokens(tokenize(m_text)) {
        std::erase_if(m_tokens, [](const Token& token) {
            return token.kind == Token::Kind::LineEnd || token.kind == Token::Kind::Comment;
        });
    }

    bool isDefinition() const { return isOneOf(word(start()), {"def", "class"}); }

    void addTo(std::vector<Span>& targets) const {
        const std::string_view first = word(start());
        const bool imports = first == "import" || first == "from";
        const std::size_t begin = first == "from" ? find("import") : 0;
        const std::size_t end = imports ? m_tokens.size() : endOfTargets(first);
        int depth = 0;
        for (std::size_t at = begin; at < std::min(end, m_tokens.size()) && word(at) != ":"; ++at) {
            depth += m_tokens[at].kind == Token::Kind::Open ? 1 : m_tokens[at].kind == Token::Kind::Close ? -1 : 0;
            const bool isWhole = imports ? word(at + 1) != "as"
                                         : depth == 0 && (isDefinition() || !isOneOf(word(at + 1), {".", "[", "("}));
            if (m_tokens[at].kind == Token::Kind::Name && isWhole && !isKeyword(word(at)) && word(at - 1) != ".")
                targets.push_back({m_offset + m_tokens[at].span.begin, m_offset + m_tokens[at].span.end});
        }
    }

private:
    std::string_view word(std::size_t at) const { return at < m_tokens.size() ? m_tokens[at].span.in(m_text) : ""; }
    std::size_t start() const { return word(0) == "async" ? 1 : 0; }

    std::size_t endOfTargets(std::string_view first) const {
        if (isDefinition())
            return start() + 2;
        if (first == "for")
            return find("in");
        return isKeyword(first) || find("=") == m_tokens.size() ? 0 : find("=");
    }

    std::size_t find(std::string_view wanted) const {
        std::size_t at = 0;
        while (at < m_tokens.size() && word(at) != wanted)
            ++at;
        return at;
    }

    std::string_view m_text;
    std::size_t m_offset;
    std::vector<Token> m_tokens;
};

} // namespace

bool followsLines(const ConcreteNode& root, const Layout& layout) {
    std::vector<std::size_t> starts;
    collectStarts(root, starts);
    return std::ranges::all_of(layout.lines, [&](const Layout::Line& line) {
        return layout.flat[line.span.begin] == ' ' || std::ranges::binary_search(starts, line.span.begin);
    });
}

void findGrammarFaults(Layout& layout, ConcreteParser& parser) {
    std::vector<std::vector<const Layout::Line*>> lines(layout.statements.size());
    for (const Layout::Line& line : layout.lines)
        lines[line.statement].push_back(&line);
    std::size_t brokenUntil = 0;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        Layout::Statement& statement = layout.statements[index];
        if (statement.span.begin < brokenUntil)
            continue;
        if (const auto span = statement.fault ? std::nullopt : faultIn(lines[index], layout.flat, parser))
            statement.fault = Fault{*span, {}};
        if (statement.fault)
            brokenUntil = statement.span.end;
    }
}

void blankFaultyStatements(Layout& layout) {
    for (const Layout::Statement& statement : layout.statements) {
        if (statement.fault)
            std::fill(&layout.flat[statement.span.begin], &layout.flat[statement.span.end], ' ');
    }
}

std::vector<Span> seemingTargets(std::string_view text, const Layout& layout, Span statement) {
    std::vector<Span> targets;
    std::size_t definitionEnd = 0;
    auto line =
        std::ranges::upper_bound(layout.lines, statement.begin, {}, [](const auto& any) { return any.span.end; });
    for (; line != layout.lines.end() && line->span.begin < statement.end; ++line) {
        if (line->span.begin < definitionEnd)
            continue;
        const TargetReader reader(
            text, {std::max(line->span.begin, statement.begin), std::min(line->span.end, statement.end)});
        reader.addTo(targets);
        if (reader.isDefinition())
            definitionEnd = layout.statements[line->statement].span.end;
    }
    return targets;
}

} // namespace kshelf::python
