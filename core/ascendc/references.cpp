#include "core/ascendc/references.h"

#include "core/ascendc/code.h"
#include "core/ascendc/words.h"

#include <algorithm>
#include <map>
#include <set>

namespace kshelf::ascendc {
namespace {

using Use = Reference::Use;

bool isClassKey(std::string_view word) {
    return isOneOf(word, {"struct", "class", "union", "enum"});
}

bool isFundamentalType(std::string_view word) {
    return isOneOf(word, {"auto", "bool", "char", "double", "float", "int", "long", "short", "signed", "unsigned",
                          "void", "decltype"});
}

bool isSpecifier(std::string_view word) {
    return isAttribute(word) || isClassKey(word) ||
           isOneOf(word, {"const", "constexpr", "extern", "friend", "inline", "mutable", "static", "typedef",
                          "typename", "volatile", "__restrict"});
}

class Finder final {
public:
    Finder(std::span<const Token> tokens, Item& item) : m_code({tokens.begin(), tokens.end()}), m_item(item) {
        int conditions = 0;
        for (const Token& token : tokens) {
            if (token.kind != Token::Kind::Directive) {
                m_conditional.push_back(conditions > 0);
                continue;
            }
            conditions += branchingOf(token) == Branching::If ? 1 : branchingOf(token) == Branching::EndIf ? -1 : 0;
            readDirective(token);
        }
    }

    void run() {
        for (std::size_t i = 0; i < m_code.size(); ++i) {
            if (!m_open.empty() && m_code.partner(m_open.back()) == i)
                m_open.pop_back();
            findDeclarations(i);
            noteMarks(m_code[i]);
            const auto local = m_locals.find(m_code[i]);
            if (local == m_locals.end() || !local->second.holds(i) || m_code[i - 1] == "::")
                read(m_code, i, Use::Plain);
            if (m_code.opens(i))
                m_open.push_back(i);
        }
    }

private:
    void noteMarks(std::string_view word) {
        m_item.hasDeviceCode = m_item.hasDeviceCode || marksDeviceCode(word);
        m_item.launches = m_item.launches || word == "<<<";
    }

    void readDirective(const Token& directive) {
        const std::string_view kind = directiveName(directive);
        const Code code(directiveTokens(directive));
        if (isOneOf(kind, {"error", "warning"}) || (kind == "include" && !code.isName(0)))
            return;
        const bool hasParameters =
            kind == "define" && code[1] == "(" && code.token(1).span.begin == code.token(0).span.end;
        std::set<std::string_view> own{"defined"};
        for (std::size_t i = 0; isOneOf(kind, {"define", "undef"}) && i <= (hasParameters ? code.partner(1) : 0); ++i)
            own.insert(code[i]);
        if (isOneOf(kind, {"define", "undef"}))
            appendOnce(m_item.binds, code[0]);
        const Use use = branchingOf(directive) == Branching::None ? Use::Possible : Use::Tested;
        for (std::size_t i = 0; i < code.size(); ++i) {
            noteMarks(code[i]);
            if (code[i] == "__has_include")
                i = code.partner(i + 1);
            else if (!own.contains(code[i]))
                read(code, i, code[i - 1] == "##" || code[i + 1] == "##" ? Use::Pasted : use);
        }
    }

    void read(const Code& code, std::size_t i, Use use) {
        const bool isMember = isOneOf(code[code[i - 1] == "template" ? i - 2 : i - 1], {".", "->"});
        // After a parameter list, `->` may start a return type.
        const bool mayBeType = code[i - 1] == "->" && isOneOf(code[i - 2], {")", "const", "noexcept", "mutable"});
        if (!code.isName(i) || m_declarators.contains(i) || (isMember && !mayBeType) ||
            (isKeyword(code[i]) && use != Use::Pasted) || code[i - 1] == "\"\"")
            return;
        const std::size_t colons = code[i - 1] == "template" ? i - 2 : i - 1;
        const bool qualified = code[colons] == "::" && (isOneOf(code[colons - 1], {">", ")"}) ||
                                                        (code.isName(colons - 1) && !isKeyword(code[colons - 1])));
        // In `if (a) ::f()` and `a > ::n`, the name is a global one after all.
        const bool isSpaced = qualified && !code.isName(colons - 1) && !code.touchesPrevious(colons);
        const Reference reference{std::string(qualified && !isSpaced ? code[colons - 1] : ""), std::string(code[i]),
                                  code.token(i).span.begin, isMember ? Use::Possible : use};
        if (m_known.emplace(reference.qualifier, reference.name, reference.use).second)
            m_item.reads.push_back(reference);
    }

    /// The name at `at` is declared. It hides the file's name of that spelling in `scope`, which is empty in doubt.
    void declare(std::size_t at, Span scope = {}) {
        if (!m_code.isName(at) || isKeyword(m_code[at]))
            return;
        m_item.declares.emplace_back(m_code[at]);
        // Under an `#if`, the other branch may mean the file's name.
        if (scope.end == 0 || m_conditional[at])
            return;
        m_declarators.insert(at);
        if (Span& known = m_locals[m_code[at]]; known.end < scope.end)
            known = scope;
    }

    void declareInBlock(std::size_t at, Span scope = {}) {
        if (m_open.empty() && m_code.isName(at))
            appendOnce(m_item.binds, m_code[at]);
        declare(at, m_open.empty() ? Span() : scope);
    }

    void findDeclarations(std::size_t i) {
        const std::string_view word = m_code[i];
        const bool inList = !m_open.empty() && m_code[m_open.back()] != "{";
        if (word == "template" && m_code[i + 1] == "<")
            takeTemplateList(i);
        else if (isClassKey(word) && m_code[i - 1] != "enum")
            takeClassHead(i);
        else if (isOneOf(word, {"using", "namespace"}) && m_code[i + 1] != "namespace" && m_code[i - 1] != "using")
            declareInBlock(m_code[i + 2] == "=" ? i + 1 : endOfName(i + 1) - 1);
        else if (m_code.isName(i) && isUpperCase(word) && m_code[i + 1] == "(" && !m_open.empty())
            takeMacroArguments(i + 1);
        else if (word == "[" ? m_code[i - 1] == "[" : word == "(" && m_code[i - 2] == "__attribute__")
            takeAttributes(i);
        else if (!inList && m_code[i + 1] == ":" && isOneOf(m_code[i - 1], {";", "{", "}"}))
            declare(i); // a label
        const bool afterLabel = m_code[i - 1] == ":" && isOneOf(m_code[i - 2], {"public", "private", "protected"});
        if (inList && isOneOf(m_code[i - 1], {"(", ","}))
            takeParameter(i);
        else if (!inList && (i == m_afterTemplate || afterLabel || isOneOf(m_code[i - 1], {"", ";", "{", "}"})))
            takeStatement(i);
        else if (m_code.isName(i - 1) && (isFundamentalType(m_code[i - 1]) || !isKeyword(m_code[i - 1])) &&
                 !isAttribute(m_code[i - 1]) && isOneOf(m_code[i + 1], {"=", ";", "(", "["}))
            declare(i);
    }

    void takeTemplateList(std::size_t keyword) {
        const std::size_t close = m_code.closingAngle(keyword + 1).value_or(keyword);
        for (const Range parameter : m_code.items({keyword + 2, close})) {
            std::size_t end = parameter.begin;
            while (end < parameter.end && m_code[end] != "=")
                ++end;
            if (end > parameter.begin + 1 && m_code[end - 2] != "::")
                declare(end - 1, {end, keyword == 0 ? m_code.size() : 0});
        }
        m_afterTemplate = std::max(m_afterTemplate, close + 1);
    }

    /// Where the body of the class at this key opens, if it has one.
    std::optional<std::size_t> classBody(std::size_t key) const {
        std::size_t i = key + 1;
        while (m_code.isName(i) || isOneOf(m_code[i], {"::", ":", ",", "..."})) {
            const bool isMacro = m_code[i + 1] == "(" && (isAttribute(m_code[i]) || isUpperCase(m_code[i]));
            i = (isMacro ? m_code.partner(i + 1) : m_code.closingAngle(i + 1).value_or(i)) + 1;
            if (m_code[i] != "{" && isClassKey(m_code[i]))
                break;
        }
        return m_code[i] == "{" ? std::optional(i) : std::nullopt;
    }

    void takeClassHead(std::size_t key) {
        const bool isScoped = isClassKey(m_code[key + 1]);
        const auto body = classBody(isScoped ? key + 1 : key);
        if (body || m_code[key + 2] == ";")
            declare(key + (isScoped ? 2 : 1));
        for (const Range item : body&& m_code[key] == "enum" ? m_code.itemsIn(*body) : std::vector<Range>())
            isScoped ? declare(item.begin) : declareInBlock(item.begin);
    }

    void takeAttributes(std::size_t open) {
        for (const Range attribute : m_code.itemsIn(open))
            declare(attribute.begin);
    }

    /// A macro of the SDK may declare a name that it is given, as `GET_TILING_DATA(data, address)` does.
    void takeMacroArguments(std::size_t open) {
        for (const Range argument : m_code.itemsIn(open)) {
            if (argument.end == argument.begin + 1 && !isUpperCase(m_code[argument.begin]))
                declare(argument.begin);
        }
    }

    /// Past `a::b<c>::d`.
    std::size_t endOfName(std::size_t i) const {
        for (i += m_code[i] == "::" ? 1 : 0; m_code.isName(i); ++i) {
            i += isOneOf(m_code[i], {"template", "typename"}) ? 1 : 0;
            i = m_code.closingAngle(i + 1).value_or(i) + 1;
            if (m_code[i] != "::")
                break;
        }
        return i;
    }

    /// Past the type that starts at `i`, with its specifiers; nothing if none starts there.
    std::optional<std::size_t> endOfType(std::size_t i) const {
        for (bool hasType = false;;) {
            const std::string_view word = m_code[i];
            const auto body = isClassKey(word) ? classBody(i) : std::nullopt;
            if (body || (word == "[" && isOneOf(m_code[i + 1], {"[", "host", "aicore"})))
                i = m_code.partner(body.value_or(i)) + 1;
            else if (isSpecifier(word) || isFundamentalType(word) || word == "\"C\"")
                i = (isAttribute(word) && m_code[i + 1] == "(" ? m_code.partner(i + 1) : i) + 1;
            else if (hasType || (word != "::" && (!m_code.isName(i) || isKeyword(word))))
                return hasType ? std::optional(i) : std::nullopt;
            else
                i = endOfName(i), hasType = true;
            hasType = hasType || body || isFundamentalType(word);
        }
    }

    /// Past the `*`, `&` and `(*` before a declarator's name.
    std::size_t declaratorName(std::size_t i) const {
        while (isOneOf(m_code[i], {"*", "&", "&&", "..."}) || isSpecifier(m_code[i]) ||
               (m_code[i] == "(" && isOneOf(m_code[i + 1], {"*", "&"}) &&
                isOneOf(m_code[m_code.partner(i) + 1], {"(", "["})))
            ++i;
        return i;
    }

    void takeStatement(std::size_t start) {
        const auto type = endOfType(start);
        if (!type)
            return;
        const std::size_t name = declaratorName(*type);
        if (m_code[name] == "[" && isOneOf(m_code[name - 1], {"auto", "&", "&&"})) {
            for (const Range binding : m_code.itemsIn(name))
                declareInBlock(binding.begin);
        }
        const std::size_t blockEnd = m_open.empty() ? m_code.size() : m_code.partner(m_open.back());
        std::size_t end = *type;
        while (end < blockEnd && m_code[end] != ";" && !(m_code[end] == "{" && m_code[name + 1] == "("))
            end = (m_code.opens(end) ? m_code.partner(end) : end) + 1;
        const bool isWhole = end < blockEnd && m_code[end] == ";"; // `{a * b, c}` is a list of values
        for (const Range item : isWhole ? m_code.items({*type, end}) : std::vector<Range>{{*type, end}}) {
            const std::size_t at = declaratorName(item.begin);
            const bool isVariable = isOneOf(m_code[at + 1], {"=", ";", ",", "[", "{", ":"}) && isWhole;
            if (isVariable || m_code[at + 1] == "(" || (m_code[at + 1] == ")" && isWhole) ||
                isAttribute(m_code[at + 1]))
                declareInBlock(at, {item.end, isVariable && m_code[start] != "extern" ? blockEnd : 0});
        }
    }

    /// Also what a `for` or an `if` declares. `f(a * b)` looks the same, so the list's neighbours decide.
    void takeParameter(std::size_t start) {
        const std::size_t open = m_open.back();
        if (m_code[open] == "[")
            return;
        const std::size_t at = declaratorName(endOfType(start).value_or(m_code.size()));
        std::size_t body = m_code.partner(open) + 1;
        while (isOneOf(m_code[body], {"const", "noexcept", "override", "mutable"}))
            ++body;
        const bool isControl = isOneOf(m_code[open - 1], {"for", "if", "while", "switch", "constexpr"});
        if (isControl && m_code[start + 1] == "=" && m_code[start - 1] == ",")
            declare(start);
        if (isControl ? !isOneOf(m_code[at + 1], {"=", ":", "{"}) : !isOneOf(m_code[at + 1], {"=", ",", ")", "["}))
            return;
        if (m_code[body] == "{" && !isUpperCase(m_code[open - 1]))
            declare(at, {at + 1, m_code.partner(body)});
        else if (isControl || m_code.isName(at - 1) || isOneOf(m_code[body], {":", "->", "="}) ||
                 (m_code.isName(open - 2) && m_code[open - 2] != "return"))
            declare(at);
    }

    Code m_code;
    Item& m_item;
    std::vector<bool> m_conditional;
    std::vector<std::size_t> m_open; ///< The brackets around the current token.
    std::size_t m_afterTemplate = 0;
    std::set<std::size_t> m_declarators;
    std::map<std::string_view, Span> m_locals; ///< Spans of tokens.
    std::set<std::tuple<std::string, std::string, Use>> m_known;
};

} // namespace

void findReferences(std::span<const Token> tokens, Item& item) {
    Finder(tokens, item).run();
    std::ranges::sort(item.declares);
    item.declares.erase(std::ranges::unique(item.declares).begin(), item.declares.end());
}

} // namespace kshelf::ascendc
