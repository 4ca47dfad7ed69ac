#include "core/ascendc/unit.h"

#include "core/ascendc/head.h"
#include "core/ascendc/references.h"
#include "core/ascendc/words.h"
#include "core/base/input_limits.h"
#include "core/base/phrase.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf::ascendc {
namespace {

using Kind = Item::Kind;

std::optional<Kind> conditionKind(const Token& token) {
    const std::string_view name = token.kind == Token::Kind::Directive ? directiveName(token) : "";
    if (name.starts_with("if"))
        return Kind::If;
    if (name.starts_with("el"))
        return Kind::Else;
    return name == "endif" ? std::optional(Kind::EndIf) : std::nullopt;
}

/// Without comments, and without what stands under `#if 0`, which need not be code at all.
std::vector<Token> liveTokens(std::string_view text) {
    std::vector<Token> live;
    int dead = 0;
    for (const Token& token : tokenize(text)) {
        const auto kind = conditionKind(token);
        if (dead > 0)
            dead += kind == Kind::If ? 1 : kind == Kind::EndIf || (kind == Kind::Else && dead == 1) ? -1 : 0;
        if (dead > 0 || token.kind == Token::Kind::Comment)
            continue;
        live.push_back(token);
        if (const auto condition = kind == Kind::If ? directiveTokens(token) : std::vector<Token>();
            condition.size() == 1)
            dead = condition.front().text == "0" ? 1 : 0;
    }
    return live;
}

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
    Splitter(std::string_view text, const std::string& path) : m_text(text), m_path(path), m_tokens(liveTokens(text)) {}

    Result<Unit> run() {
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

    bool isIn(std::initializer_list<Kind> kinds) const {
        return !m_open.empty() &&
               std::ranges::any_of(kinds, [&](Kind kind) { return m_unit.items[m_open.back()].kind == kind; });
    }

    /// The item is the tokens from `first` up to the current one.
    void add(Item item, std::size_t first) {
        item.span = {m_tokens[first].span.begin, m_tokens[m_at - 1].span.end};
        if (!m_open.empty()) {
            const Item& outer = m_unit.items[m_open.back()];
            item.parent = m_open.back();
            item.scope = outer.scope + (outer.kind == Kind::Open && !outer.name.empty() ? outer.name + "::" : "");
        }
        if (item.kind != Kind::Open)
            findReferences({m_tokens.begin() + static_cast<std::ptrdiff_t>(first),
                            m_tokens.begin() + static_cast<std::ptrdiff_t>(m_at)},
                           item);
        if (item.kind == Kind::Else || item.kind == Kind::EndIf || item.kind == Kind::Close)
            m_open.pop_back();
        if (item.kind == Kind::If || item.kind == Kind::Else || item.kind == Kind::Open)
            m_open.push_back(m_unit.items.size());
        m_unit.items.push_back(std::move(item));
        m_firstTokens.push_back(first);
    }

    Result<void> readItem() {
        if (m_tokens[m_at].kind == Token::Kind::Directive)
            return readDirective();
        if (textAt(m_at) == ";") {
            ++m_at;
        } else if (textAt(m_at) == "}") {
            // In `#ifdef __cplusplus` and `}`, the brace closes what another condition opened.
            if (!isIn({Kind::Open}) && m_looseLinkages == 0)
                return fault(phrase("this brace closes nothing"), m_at);
            if (++m_at; isIn({Kind::Open}))
                add({.kind = Kind::Close}, m_at - 1);
            else
                --m_looseLinkages;
        } else if (!readOpening() && !readTilingDefinition()) {
            return readDeclaration();
        }
        return {};
    }

    Result<void> readDirective() {
        const Token& token = m_tokens[m_at++];
        const std::string_view name = directiveName(token);
        const auto words = directiveTokens(token);
        Item item{.kind = conditionKind(token).value_or(Kind::Directive), .name = std::string(name)};
        const bool continues = item.kind == Kind::Else || item.kind == Kind::EndIf;
        if (continues && isIn({Kind::Open}) && m_open.back() + 1 == m_unit.items.size() &&
            textAt(m_firstTokens.back()) == "extern") {
            truncate(m_open.back());
            ++m_looseLinkages;
        }
        if (continues && !isIn({Kind::If, Kind::Else}))
            return fault(phrase("this `#{}` does not pair with an `#if`", name), m_at - 1);
        if (name == "include" && !words.empty()) {
            const std::string_view header = Span{words.front().span.begin, words.back().span.end}.in(m_text);
            item = {.kind = Kind::Include, .name = std::string(header), .isQuoted = header.starts_with('"')};
            if (header.size() > 2 && (item.isQuoted || header.starts_with('<')))
                item.name = header.substr(1, header.size() - 2);
        } else if (isOneOf(name, {"define", "undef"}) && !words.empty()) {
            item = {.kind = Kind::Macro, .name = std::string(words.front().text), .nameSpan = words.front().span};
            item.binds = {item.name};
        }
        add(std::move(item), m_at - 1);
        return {};
    }

    bool readOpening() {
        std::size_t end = m_at + (textAt(m_at) == "inline" ? 1 : 0);
        std::string name;
        if (textAt(end) == "namespace") {
            for (++end; end < m_tokens.size() && (m_tokens[end].kind == Token::Kind::Name || textAt(end) == "::");
                 ++end)
                name += textAt(m_at) == "inline" ? "" : textAt(end);
        } else if (textAt(end) == "extern" && textAt(end + 1).starts_with('"')) {
            end += 2;
        }
        if (end == m_at || textAt(end) != "{")
            return false;
        add({.kind = Kind::Open, .name = name}, std::exchange(m_at, end + 1));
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
        add({.kind = Kind::Type, .name = name, .nameSpan = m_tokens[m_at + 2].span, .binds = {name}},
            std::exchange(m_at, end + (textAt(end + 1) == ";" ? 2 : 1)));
        return true;
    }

    Result<void> readDeclaration() {
        Reading reading{.first = m_at};
        for (; m_at < m_tokens.size() && !(reading.complete && reading.conditions.empty()); ++m_at) {
            auto taken = m_tokens[m_at].kind == Token::Kind::Directive ? takeDirective(reading) : takeCode(reading);
            if (!taken)
                return taken;
        }
        if (reading.depth > 0 || !reading.conditions.empty())
            return fault(phrase("this is never closed"), reading.first);
        Item item;
        reading.head.describe(item);
        std::ranges::copy(reading.absorbed, std::back_inserter(item.binds));
        add(std::move(item), reading.first);
        return {};
    }

    void truncate(std::size_t count) {
        m_unit.items.resize(count);
        m_firstTokens.resize(count);
        m_open.pop_back();
    }

    Result<void> takeDirective(Reading& reading) {
        const auto kind = conditionKind(m_tokens[m_at]);
        if (kind == Kind::If)
            reading.conditions.push_back(reading.depth);
        if (!kind || kind == Kind::If)
            return {};
        if (reading.conditions.empty()) {
            if (!isIn({Kind::If, Kind::Else}))
                return fault(phrase("this `#{}` does not pair with an `#if`", directiveName(m_tokens[m_at])), m_at);
            absorbCondition(reading);
        }
        if (kind == Kind::Else)
            reading.depth = reading.conditions.back();
        else
            reading.conditions.pop_back();
        return {};
    }

    /// The declaration began under an `#if` and goes on past it, as when two signatures share a body.
    void absorbCondition(Reading& reading) {
        std::size_t start = m_open.back();
        while (m_unit.items[start].kind == Kind::Else)
            start = m_unit.items[start].parent.value_or(0);
        for (std::size_t i = start; i < m_unit.items.size(); ++i)
            std::ranges::copy(m_unit.items[i].binds, std::back_inserter(reading.absorbed));
        reading.first = m_firstTokens[start];
        reading.conditions.push_back(0);
        truncate(start);
    }

    Result<void> takeCode(Reading& reading) {
        const Token& token = m_tokens[m_at];
        const bool closes = isOneOf(token.text, {")", "]", "}"});
        if (closes && reading.depth == 0)
            return fault(phrase("this bracket closes nothing"), m_at);
        reading.depth -= closes ? 1 : 0;
        if (reading.depth == 0)
            reading.head.take(token, textAt(m_at + 1));
        else if (reading.depth == 1)
            reading.head.takeInner(token, textAt(m_at - 1));
        reading.depth += isOneOf(token.text, {"(", "[", "{"}) ? 1 : 0;
        reading.complete = reading.depth == 0 && (token.text == ";" || (token.text == "}" && reading.head.inBody()) ||
                                                  (reading.head.isMacroCall() && nextStartsItem()));
        return {};
    }

    /// A macro call needs no semicolon.
    bool nextStartsItem() const {
        return m_at + 1 == m_tokens.size() ||
               (!isOneOf(textAt(m_at + 1), {"{", ".", ";", ":"}) &&
                boost::contains(Span{m_tokens[m_at].span.end, m_tokens[m_at + 1].span.begin}.in(m_text), "\n"));
    }

    std::string_view m_text;
    const std::string& m_path;
    std::vector<Token> m_tokens;
    std::size_t m_at = 0;
    Unit m_unit;
    std::vector<std::size_t> m_firstTokens; ///< One for each item.
    std::vector<std::size_t> m_open;
    int m_looseLinkages = 0;
};

} // namespace

Result<Unit> splitUnit(std::string_view text, const std::string& path) {
    return Splitter(text, path).run();
}

} // namespace kshelf::ascendc
