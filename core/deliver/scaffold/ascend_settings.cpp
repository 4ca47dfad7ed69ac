#include "core/deliver/scaffold/ascend_settings.h"

#include "core/ascendc/code.h"
#include "core/ascendc/macros.h"
#include "core/base/regex.h"
#include "core/deliver/ascendc/sides.h"
#include "core/kernel/launch_form.h"

namespace kshelf::scaffold {

using ascendc::Branching;
using ascendc::Code;
using ascendc::Token;

namespace {

/// Reads the values of a host function's expressions, as far as they are fixed.
class Constants final {
public:
    Constants(const Program& program, const Code& function) : m_program(program), m_function(function) {}

    /// The expression with each name replaced by its value; nothing if one has no single value.
    std::optional<std::string> folded(const Code& code, ascendc::Range range) {
        constexpr int mostNames = 50;
        std::string text;
        for (std::size_t i = range.begin; i < range.end; ++i) {
            std::optional<std::string> part(code[i]);
            if (code.isName(i) && !isOneOf(code[i], {"sizeof", "float", "int", "char", "double"}) &&
                !(code[i].ends_with("_t") && code[i].substr(0, 4).find("int") != std::string_view::npos))
                part = ++m_names < mostNames ? valueOf(code[i], &code == &m_function) : std::nullopt;
            if (!part || isOneOf(code[i], {".", "->", "::", "["}))
                return std::nullopt;
            const bool isCompound =
                code.isName(i) && range.end > range.begin + 1 && part->find(' ') != std::string::npos;
            text += (i > range.begin && !code.touchesPrevious(i) ? " " : "") + (isCompound ? '(' + *part + ')' : *part);
        }
        return text;
    }

private:
    std::optional<std::string> valueOf(std::string_view name, bool mayBeLocal) {
        const auto& items = m_program.items;
        const auto binds = [&](const ascendc::Item& item) { return std::ranges::count(item.binds, name) > 0; };
        const auto item = std::ranges::find_if(items, binds);
        if (item == items.end())
            return mayBeLocal ? initialValue(m_function, name) : std::nullopt;
        for (std::size_t i = 0; mayBeLocal && i < m_function.size(); ++i) {
            if (m_function[i] == name && m_function.isName(i - 1)) // a local hides the file's name
                return initialValue(m_function, name);
        }
        if (std::ranges::count_if(items, binds) > 1 || item->span.in(*m_program.text).find("#if") != std::string::npos)
            return std::nullopt;
        if (item->kind != ascendc::Item::Kind::Macro)
            return item->has("constexpr") || item->has("const") ? initialValue({*m_program.text, item->span}, name)
                                                                : std::nullopt;
        const Code body(*m_program.text, {item->nameSpan.end, item->span.end});
        // Its parentheses would change how a bare `a + b` binds.
        const bool isWhole = body.size() == 1 || (body[0] == "(" && body.partner(0) + 1 == body.size());
        return isWhole ? folded(body, {0, body.size()}) : std::nullopt;
    }

    /// Of a whole number that is declared with a value, and that nothing can change.
    std::optional<std::string> initialValue(const Code& code, std::string_view name) {
        std::optional<ascendc::Range> value;
        bool isConstant = false;
        for (std::size_t i = 0; i < code.size(); ++i) {
            if (code[i] != name || isOneOf(code[i - 1], {".", "->"}))
                continue;
            if (!value && code[i + 1] == "=" && code.isName(i - 1) &&
                !isOneOf(code[i - 1], {"float", "double", "bool"})) {
                value = {i + 2, i + 2};
                while (value->end < code.size() && !isOneOf(code[value->end], {";", ",", ")"}))
                    value->end = (code.opens(value->end) ? code.partner(value->end) : value->end) + 1;
                isConstant = isOneOf(code[i - 2], {"const", "constexpr"});
                if (code[value->end] != ";")
                    return std::nullopt;
            } else if (!value || code.isName(i - 1) || !(isConstant || isInLaunch(code, i))) {
                return std::nullopt;
            }
        }
        return value ? folded(code, *value) : std::nullopt;
    }

    static bool isInLaunch(const Code& code, std::size_t i) {
        return std::ranges::any_of(code.launches(),
                                   [&](const ascendc::Launch& launch) { return i > launch.name && i < launch.end; });
    }

    const Program& m_program;
    const Code& m_function;
    int m_names = 0;
};

} // namespace

ArchSign archNeededBy(std::string_view code) {
    static const Regex testsArch("ARCH|__CCE_AICORE__|__DAV_");
    static const Regex onlyFor(R"(\A#\s*(?:el)?if\b[^|!]*__NPU_ARCH__\s*==\s*(\d+)[^|!]*\z)");
    const ascendc::Expansion expansion = ascendc::expandMacros(ascendc::liveTokens(code));
    std::vector<std::string_view> conditions; // an empty one is about something else
    for (const Token& token : expansion.tokens) {
        const Branching kind = branchingOf(token);
        if (kind == Branching::If)
            conditions.emplace_back();
        if (kind == Branching::EndIf && !conditions.empty())
            conditions.pop_back();
        else if (kind != Branching::None && !conditions.empty() &&
                 (testsArch.finds(token.text) || !conditions.back().empty()))
            conditions.back() = token.text;
        const auto guard = std::ranges::find_if_not(conditions, &std::string_view::empty);
        if (const auto number =
                guard != conditions.end() && token.text == "__global__" ? onlyFor.first(*guard) : std::nullopt)
            return {"dav-" + number->at(1), squeeze(*guard)};
        const bool isInclude = token.kind == Token::Kind::Directive && directiveName(token) == "include";
        const std::string word = isInclude ? spelled(directiveTokens(token)) : std::string(token.text);
        if (guard == conditions.end() && !word.empty() && needsAscend950(isInclude ? word.substr(1) : word))
            return {"dav-3510", word};
    }
    return {};
}

std::string archOfBuildFile(std::string_view text) {
    static const Regex setting(R"((?:--npu-arch=|set\s*\(\s*CMAKE_ASC_ARCHITECTURES\s+"?)(dav-\d+))");
    Strings arches;
    for (const Strings& match : setting.all(text))
        appendOnce(arches, match[1]);
    return arches.size() == 1 ? arches.front() : "";
}

DynamicUb dynamicUbOf(const Program& program, const Kernel& kernel, std::string_view code) {
    static const Regex dynamicArray(R"(\bextern\s[^;(]*__ubuf__|__ubuf__\s+extern\b)");
    const std::size_t position = entryTypeOf(kernel) == "simt" ? 2 : 1;
    DynamicUb size;
    Strings values;
    for (const ascendc::Item& item : program.items) {
        const Code function(*program.text, item.launches ? item.span : Span());
        for (const ascendc::Launch& launch : function.launches()) {
            if (function[launch.name] != kernel.name)
                continue;
            const ascendc::Range given =
                position < launch.configuration.size() ? launch.configuration[position] : ascendc::Range();
            const bool isNone = isOneOf(function.text(given), {"", "nullptr", "NULL"});
            appendOnce(size.given, isNone ? "0" : function.text(given));
            appendOnce(values, isNone ? "0" : Constants(program, function).folded(function, given).value_or(""));
        }
    }
    size.bytes = values.size() == 1 ? values.front() : values.empty() && !dynamicArray.finds(code) ? "0" : "";
    return size;
}

} // namespace kshelf::scaffold
