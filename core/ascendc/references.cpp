#include "core/ascendc/references.h"

#include "core/ascendc/code.h"
#include "core/ascendc/words.h"

#include <map>
#include <set>

namespace kshelf::ascendc {
namespace {

using NameSet = std::set<std::string_view>;

/// Whether the name is being declared, as far as its neighbours show beyond doubt.
bool declares(const Code& code, std::size_t i) {
    const std::string_view before = code[i - 1];
    if (isOneOf(before, {"*", "&", ">"}))
        return code[i + 1] == "=" && (before == ">" || code.isName(i - 2) || code[i - 2] == ">") &&
               code[i - 2] != "else";
    const bool afterType = code.isName(i - 1) && !isAttribute(before) &&
                           (!isKeyword(before) || isOneOf(before, {"auto", "bool", "char", "double", "float", "int",
                                                                   "long", "short", "unsigned", "using", "void"}));
    return afterType && isOneOf(code[i + 1], {"=", ";", ",", ")", "(", "[", "{", ">", ":"});
}

/// The last name of each item in a list of parameters or of template parameters.
void addParameters(const Code& code, Range list, NameSet& names) {
    for (const Range item : code.items(list)) {
        std::size_t end = item.begin;
        while (end < item.end && !isOneOf(code[end], {"=", "["}))
            ++end;
        if (end > item.begin + 1 && code.isName(end - 1) && !isOneOf(code[end - 2], {"::", "const", "struct"}))
            names.insert(code[end - 1]);
    }
}

NameSet membersOf(const Code& code) {
    NameSet members;
    std::size_t i = 0;
    while (i < code.size() && code[i] != "{")
        ++i;
    bool inValue = false;
    for (++i; i < code.size() && code[i] != "}"; ++i) {
        const bool afterType = isOneOf(code[i - 1], {"*", "&", ">"}) && isOneOf(code[i + 1], {"(", ";", "["});
        if (code.isName(i) && !inValue && (declares(code, i) || afterType))
            members.insert(code[i]);
        inValue = code[i] == "=" ? code[i - 1] != "operator" : inValue && code[i] != ";";
        i = code.opens(i) ? code.partner(i) : inValue ? i : code.closingAngle(i).value_or(i);
    }
    return members;
}

class Finder final {
public:
    Finder(const std::vector<Token>& tokens, Item& item) : m_code(tokens), m_item(item) {
        int conditions = 0;
        for (const Token& token : tokens) {
            if (token.kind != Token::Kind::Directive) {
                m_conditional.push_back(conditions > 0);
                continue;
            }
            const std::string_view name = directiveName(token);
            conditions += name.starts_with("if") ? 1 : name == "endif" ? -1 : 0;
            readDirective(token);
        }
    }

    void run() {
        if (m_item.kind == Item::Kind::Type) {
            m_members = membersOf(m_code);
            m_item.members.assign(m_members.begin(), m_members.end());
        }
        for (std::size_t i = 0; i < m_code.size(); ++i) {
            m_item.hasDeviceCode = m_item.hasDeviceCode || marksDeviceCode(m_code[i]);
            m_item.launches = m_item.launches || m_code[i] == "<<<";
            if (m_code.isName(i))
                takeName(i);
            else
                takeSign(i);
        }
    }

private:
    void readDirective(const Token& directive) {
        const std::string_view kind = directiveName(directive);
        const Code code(directiveTokens(directive));
        if (isOneOf(kind, {"include", "error", "warning"}))
            return;
        const bool hasParameters =
            kind == "define" && code[1] == "(" && code.token(1).span.begin == code.token(0).span.end;
        NameSet own{"defined"};
        for (std::size_t i = 0; isOneOf(kind, {"define", "undef"}) && i <= (hasParameters ? code.partner(1) : 0); ++i)
            own.insert(code[i]);
        for (std::size_t i = 0; i < code.size(); ++i) {
            m_item.hasDeviceCode = m_item.hasDeviceCode || marksDeviceCode(code[i]);
            m_item.launches = m_item.launches || code[i] == "<<<";
            if (code.isName(i) && !own.contains(code[i]) && !isKeyword(code[i]) && !isOneOf(code[i - 1], {".", "->"}))
                add(code, i);
        }
    }

    void takeSign(std::size_t i) {
        const std::string_view sign = m_code[i];
        m_parentheses += sign == "(" ? 1 : sign == ")" ? -1 : 0;
        if (sign == "(" && m_code.token(i).span.end == m_item.parameterList.begin)
            addParameters(m_code, {i + 1, m_code.partner(i)}, m_pending);
        if (const auto close = m_code[i - 1] == "template" ? m_code.closingAngle(i) : std::nullopt)
            addParameters(m_code, {i + 1, *close}, m_pending);
        if (sign == "{") {
            m_scopes.emplace_back();
            for (const std::string_view name : m_pending)
                declare(name);
            // A constructor's initialisers have braces of their own, before its body.
            if (m_item.kind != Item::Kind::Function || m_scopes.size() > 1)
                m_pending.clear();
        } else if (sign == "}" && !m_scopes.empty()) {
            for (const std::string_view name : m_scopes.back())
                --m_locals[name];
            m_scopes.pop_back();
        } else if (sign == ";" && m_parentheses <= 0) {
            m_pending.clear();
        }
    }

    void declare(std::string_view name) {
        m_scopes.back().push_back(name);
        ++m_locals[name];
    }

    void takeName(std::size_t i) {
        const std::string_view name = m_code[i];
        if (isKeyword(name) || isOneOf(m_code[i - 1], {".", "->"}) ||
            (m_code.token(i).span.begin == m_item.nameSpan.begin && m_item.kind != Item::Kind::MacroCall &&
             m_code[0] != "using"))
            return;
        const bool isQualified = m_code[i - 1] == "::";
        if (!isQualified && (m_pending.contains(name) || m_members.contains(name) || m_locals[name] > 0))
            return;
        if (isQualified || !declares(m_code, i)) {
            add(m_code, i);
        } else if (m_parentheses > 0 && !m_conditional[i]) {
            m_pending.insert(name);
        } else if (!m_scopes.empty() && !m_conditional[i]) {
            declare(name); // under an `#if`, the other branch may mean the file's name
        }
    }

    void add(const Code& code, std::size_t i) {
        const bool qualified =
            code[i - 1] == "::" && (code[i - 2] == ">" || (code.isName(i - 2) && !isKeyword(code[i - 2])));
        const std::string_view qualifier = qualified ? code[i - 2] : "";
        const auto [known, isNew] = m_known.emplace(std::pair(qualifier, code[i]), m_item.reads.size());
        if (isNew)
            m_item.reads.push_back({std::string(qualifier), std::string(code[i]), code.token(i).span.begin});
        if (code[code.closingAngle(i + 1).value_or(i) + 1] == "(")
            m_item.reads[known->second].called = true;
    }

    Code m_code;
    Item& m_item;
    std::vector<bool> m_conditional;
    NameSet m_members;
    NameSet m_pending; ///< Parameters, which belong to the next block.
    std::vector<std::vector<std::string_view>> m_scopes;
    std::map<std::string_view, int> m_locals;
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> m_known;
    int m_parentheses = 0;
};

} // namespace

void findReferences(const std::vector<Token>& tokens, Item& item) {
    Finder(tokens, item).run();
}

} // namespace kshelf::ascendc
