#include "core/ascendc/unit.h"

#include "core/ascendc/head.h"
#include "core/ascendc/macros.h"
#include "core/ascendc/references.h"
#include "core/base/input_limits.h"
#include "core/base/phrase.h"

#include <array>
#include <set>

namespace kshelf::ascendc {
namespace {

using ItemKind = Item::Kind;

/// How far one declaration has been read.
struct Reading {
    std::size_t first = 0;
    Head head;
    std::size_t depth = 0;
    std::vector<std::size_t> conditions; ///< The depth at each `#if` inside it, to which its `#else` returns.
    Strings absorbed;
    bool complete = false;
};

class Splitter final {
public:
    Splitter(std::string_view text, const std::string& path)
        : m_text(text), m_path(path), m_expansion(expandMacros(liveTokens(text))), m_tokens(m_expansion.tokens) {}

    Result<Unit> run() {
        if (m_expansion.tooLargeAt)
            return badInput(phrase("this macro expands to too much"), m_path,
                            LineIndex(m_text).lineAt(m_expansion.tooLargeAt->begin));
        while (m_at < m_tokens.size()) {
            if (auto read = readItem(); !read)
                return Failure(read.error());
            if (m_open.size() > limits::bracketDepth)
                return fault(phrase("namespaces and conditions are nested too deeply"), m_at - 1);
        }
        if (!m_open.empty())
            return fault(phrase("this is never closed"), m_firstTokens[m_open.back()]);
        return std::move(m_unit);
    }

private:
    std::string_view textAt(std::size_t index) const { return index < m_tokens.size() ? m_tokens[index].text : ""; }

    Failure fault(const std::string& cause, std::size_t token) const {
        return badInput(cause, m_path, LineIndex(m_text).lineAt(m_tokens[token].span.begin));
    }

    bool isIn(std::initializer_list<ItemKind> kinds) const {
        return !m_open.empty() && std::ranges::count(kinds, m_unit.items[m_open.back()].kind) > 0;
    }

    /// The item is the tokens from `first` up to the current one.
    void add(Item item, std::size_t first) {
        item.span = {m_tokens[first].span.begin, m_tokens[m_at - 1].span.end};
        if (!m_open.empty()) {
            const Item& outer = m_unit.items[m_open.back()];
            item.parent = m_open.back();
            item.scope = outer.scope + (outer.kind == ItemKind::Open && !outer.name.empty() ? outer.name + "::" : "");
        }
        findReferences(m_tokens.subspan(first, m_at - first), item);
        addConsumedNames(item, first == 0 ? 0 : m_tokens[first - 1].span.end);
        if (item.kind == ItemKind::Else || item.kind == ItemKind::EndIf || item.kind == ItemKind::Close)
            m_open.pop_back();
        if (item.kind == ItemKind::If || item.kind == ItemKind::Else || item.kind == ItemKind::Open)
            m_open.push_back(m_unit.items.size());
        m_unit.items.push_back(std::move(item));
        m_firstTokens.push_back(first);
    }

    /// Those of the item's macro calls, and of calls since `previousEnd` that gave no token.
    void addConsumedNames(Item& item, std::size_t previousEnd) const {
        const auto& names = m_expansion.consumed;
        const auto offsetOf = [](const ConsumedName& name) { return name.token.span.begin; };
        std::set<std::pair<std::string_view, bool>> known;
        for (auto name = std::ranges::lower_bound(names, std::min(previousEnd, item.span.begin), {}, offsetOf);
             name != names.end() && offsetOf(*name) < item.span.end; ++name) {
            item.span.begin = std::min(item.span.begin, offsetOf(*name));
            if (known.emplace(name->token.text, name->isPasted).second)
                item.reads.push_back({.name = std::string(name->token.text),
                                      .offset = offsetOf(*name),
                                      .use = name->isPasted ? Reference::Use::Pasted : Reference::Use::Possible});
        }
    }

    Result<void> readItem() {
        if (readBrace() || readTilingDefinition())
            return {};
        if (m_tokens[m_at].kind == Token::Kind::Directive)
            return readDirective();
        if (textAt(m_at) != ";")
            return readDeclaration();
        ++m_at;
        return {};
    }

    Result<void> readDirective() {
        constexpr std::array kinds{ItemKind::Directive, ItemKind::If, ItemKind::Else, ItemKind::EndIf};
        const Token& token = m_tokens[m_at++];
        const std::string_view name = directiveName(token);
        const auto words = directiveTokens(token);
        Item item{.kind = kinds.at(static_cast<std::size_t>(branchingOf(token))), .name = std::string(name)};
        if ((item.kind == ItemKind::Else || item.kind == ItemKind::EndIf) && !isIn({ItemKind::If, ItemKind::Else}))
            return fault(phrase("this `#{}` does not pair with an `#if`", name), m_at - 1);
        if (name == "include" && !words.empty()) {
            const std::string_view header = Span{words.front().span.begin, words.back().span.end}.in(m_text);
            item = {.kind = ItemKind::Include, .name = std::string(header), .isQuoted = header.starts_with('"')};
            if (header.size() > 2 && (item.isQuoted || header.starts_with('<')))
                item.name = header.substr(1, header.size() - 2);
        } else if (isOneOf(name, {"define", "undef"}) && !words.empty()) {
            item = {.kind = ItemKind::Macro, .name = std::string(words.front().text), .nameSpan = words.front().span};
        }
        add(std::move(item), m_at - 1);
        return {};
    }

    /// The start or the end of a namespace or a linkage block, with the `#ifdef __cplusplus` that may wrap it alone.
    bool readBrace() {
        const auto is = [&](std::size_t i, Branching kind) {
            return i < m_tokens.size() && branchingOf(m_tokens[i]) == kind;
        };
        std::size_t start = m_at;
        while (is(start, Branching::If) && start - m_at < limits::bracketDepth)
            ++start;
        std::size_t end = start + (textAt(start) == "inline" ? 1 : 0);
        Item item{.kind = ItemKind::Open};
        if (textAt(end) == "namespace") {
            for (++end; end < m_tokens.size() && (m_tokens[end].kind == Token::Kind::Name || textAt(end) == "::");
                 ++end)
                item.name += textAt(m_at) == "namespace" ? textAt(end) : ""; // else its names may be seen outside it
        } else if (textAt(end) == "extern" && textAt(end + 1).starts_with('"')) {
            end += 2;
        } else if (textAt(start) == "}" && isIn({ItemKind::Open})) {
            item.kind = ItemKind::Close;
        }
        if (item.kind == ItemKind::Open && (end == start || textAt(end) != "{"))
            return false;
        for (std::size_t i = m_at; i < start; ++i) {
            if (!is(++end, Branching::EndIf))
                return false;
        }
        add(std::move(item), std::exchange(m_at, end + 1));
        return true;
    }

    /// `BEGIN_TILING_DATA_DEF(Name) ... END_TILING_DATA_DEF;` is a class.
    bool readTilingDefinition() {
        if (textAt(m_at) != "BEGIN_TILING_DATA_DEF")
            return false;
        std::size_t end = m_at + 1;
        while (end < m_tokens.size() && !textAt(end).ends_with("_TILING_DATA_DEF"))
            ++end;
        if (textAt(end) != "END_TILING_DATA_DEF")
            return false;
        const std::string name(textAt(m_at + 2));
        add({.kind = ItemKind::Type, .name = name, .nameSpan = m_tokens[m_at + 2].span, .binds = {name}},
            std::exchange(m_at, end + (textAt(end + 1) == ";" ? 2 : 1)));
        return true;
    }

    Result<void> readDeclaration() {
        Reading reading{m_at, Head(m_tokens.subspan(m_at))};
        for (; m_at < m_tokens.size() && !(reading.complete && reading.conditions.empty()); ++m_at) {
            auto taken = m_tokens[m_at].kind == Token::Kind::Directive ? takeDirective(reading) : takeCode(reading);
            if (!taken)
                return taken;
        }
        if (reading.depth > 0 || !reading.conditions.empty())
            return fault(phrase("this is never closed"), reading.first);
        Item item = reading.head.item();
        std::ranges::copy(reading.absorbed, std::back_inserter(item.binds));
        add(std::move(item), reading.first);
        return {};
    }

    Result<void> takeDirective(Reading& reading) {
        const Branching kind = branchingOf(m_tokens[m_at]);
        if (kind == Branching::If)
            reading.conditions.push_back(reading.depth);
        if (kind == Branching::None || kind == Branching::If)
            return {};
        if (reading.conditions.empty()) {
            if (!isIn({ItemKind::If, ItemKind::Else}))
                return fault(phrase("this `#{}` does not pair with an `#if`", directiveName(m_tokens[m_at])), m_at);
            absorbCondition(reading);
        }
        if (kind == Branching::Else)
            reading.depth = reading.conditions.back();
        else
            reading.conditions.pop_back();
        return {};
    }

    /// The declaration began under an `#if` and goes on past it, as when two signatures share a body.
    void absorbCondition(Reading& reading) {
        std::size_t start = m_open.back();
        while (m_unit.items[start].kind == ItemKind::Else)
            start = m_unit.items[start].parent.value_or(0);
        for (std::size_t i = start; i < m_unit.items.size(); ++i)
            std::ranges::copy(m_unit.items[i].binds, std::back_inserter(reading.absorbed));
        reading.first = m_firstTokens[start];
        reading.conditions.push_back(0);
        m_unit.items.resize(start);
        m_firstTokens.resize(start);
        m_open.pop_back();
    }

    Result<void> takeCode(Reading& reading) {
        const Token& token = m_tokens[m_at];
        const bool closes = isOneOf(token.text, {")", "]", "}"});
        if (closes && reading.depth == 0)
            return fault(phrase("this bracket closes nothing"), m_at);
        reading.depth -= closes ? 1 : 0;
        if (reading.depth == 0)
            reading.head.take(token);
        reading.depth += isOneOf(token.text, {"(", "[", "{"}) ? 1 : 0;
        reading.complete = reading.depth == 0 && (token.text == ";" || (token.text == "}" && reading.head.inBody()) ||
                                                  (reading.head.isMacroCall() && nextStartsItem()));
        return {};
    }

    /// A macro call needs no semicolon. One before a function that it qualifies is taken to be on the same line.
    bool nextStartsItem() const {
        return m_at + 1 == m_tokens.size() ||
               (!isOneOf(textAt(m_at + 1), {"{", ".", ";", ":"}) &&
                m_text.find('\n', m_tokens[m_at].span.end) < m_tokens[m_at + 1].span.begin);
    }

    std::string_view m_text;
    const std::string& m_path;
    Expansion m_expansion;
    std::span<const Token> m_tokens;
    std::size_t m_at = 0;
    Unit m_unit;
    std::vector<std::size_t> m_firstTokens; ///< One for each item.
    std::vector<std::size_t> m_open;
};

} // namespace

Result<Unit> splitUnit(std::string_view text, const std::string& path) {
    return Splitter(text, path).run();
}

} // namespace kshelf::ascendc
