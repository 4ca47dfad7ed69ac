#include "core/ascendc/macros.h"

#include "core/base/input_limits.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace kshelf::ascendc {
namespace {

using Tokens = std::vector<Token>;

constexpr std::size_t mostSteps = 2'000'000; // a few lines of macros can double their size without end

struct Macro {
    bool takesArguments = false;
    bool isVariadic = false;
    std::vector<std::string_view> parameters;
    Tokens body;
    int branch = 0;
    bool isDoubtful = false;
};

Macro macroOf(const Tokens& words) {
    Macro macro{.takesArguments = words.size() > 1 && words[1].text == "(" && words[1].span.begin == words[0].span.end};
    auto word = words.begin() + 1;
    for (bool inList = macro.takesArguments; inList && word != words.end(); ++word) {
        macro.isVariadic = macro.isVariadic || word->text == "...";
        if (word->kind == Token::Kind::Name)
            macro.parameters.push_back(word->text);
        else if (word->text == "..." && word[-1].kind != Token::Kind::Name)
            macro.parameters.emplace_back("__VA_ARGS__");
        inList = word->text != ")";
    }
    macro.body.assign(word, words.end());
    return macro;
}

/// A macro's call: how many tokens follow its name, and its arguments.
struct Call {
    std::size_t length = 0;
    std::vector<Tokens> arguments;
};

class Expander final {
public:
    Expansion run(const Tokens& tokens) {
        m_result.tokens = expand(tokens, 0);
        return std::move(m_result);
    }

private:
    /// Stands in the input after a macro's replacement, inside which that macro is not expanded again.
    static bool endsMacro(const Token& token) { return token.kind == Token::Kind::Comment; }

    Tokens expand(const Tokens& tokens, std::size_t depth) {
        Tokens input(tokens.rbegin(), tokens.rend());
        Tokens output;
        while (!input.empty() && !m_result.tooLargeAt) {
            const Token token = pop(input);
            if (token.kind == Token::Kind::Directive)
                takeDirective(token);
            if (!endsMacro(token) && !replace(token, input, depth))
                output.push_back(token);
        }
        return output;
    }

    Token pop(Tokens& input) {
        const Token token = input.back();
        input.pop_back();
        if (endsMacro(token))
            m_active.pop_back();
        return token;
    }

    void takeDirective(const Token& directive) {
        const std::string_view kind = directiveName(directive);
        m_branch += branchingOf(directive) == Branching::None ? 0 : 1;
        const Tokens words = kind == "define" || kind == "undef" ? directiveTokens(directive) : Tokens();
        if (words.empty())
            return;
        const auto known = m_macros.find(words[0].text);
        Macro macro = macroOf(words);
        macro.branch = m_branch;
        macro.isDoubtful = known != m_macros.end();
        if (known != m_macros.end() && kind == "undef" && known->second.branch == m_branch && !known->second.isDoubtful)
            m_macros.erase(known);
        else if (known != m_macros.end() && macro.body.empty())
            known->second.isDoubtful = true;
        else if (kind == "define")
            m_macros[words[0].text] = std::move(macro);
    }

    /// `input` is in reverse. Nothing if no whole list of arguments comes next.
    std::optional<Call> callOf(const Macro& macro, const Tokens& input) {
        Call call{.arguments = {{}}};
        int depth = 0;
        for (const Token& token : input | std::views::reverse) {
            ++call.length;
            ++m_steps;
            if (endsMacro(token))
                continue;
            if (token.kind == Token::Kind::Directive || (depth == 0 && token.text != "("))
                break;
            if (token.text == ")" && --depth == 0)
                return call;
            const bool inVariadic = macro.isVariadic && call.arguments.size() >= macro.parameters.size();
            if (token.text == "," && depth == 1 && !inVariadic)
                call.arguments.emplace_back();
            else if (token.text != "(" || depth++ > 0)
                call.arguments.back().push_back(token);
        }
        return std::nullopt;
    }

    /// Puts a macro's replacement back into the input, to be read again.
    bool replace(Token name, Tokens& input, std::size_t depth) {
        const auto found = m_macros.find(name.text);
        if (found == m_macros.end() || std::ranges::count(m_active, name.text) > 0)
            return false;
        if (m_steps > mostSteps || depth + m_active.size() > limits::bracketDepth) {
            m_result.tooLargeAt = name.span;
            return false;
        }
        const Macro& macro = found->second;
        auto call = macro.takesArguments ? callOf(macro, input) : Call();
        if (!call)
            return false;
        for (std::size_t i = 0; i < call->length; ++i)
            name.span.end = std::max(name.span.end, pop(input).span.end);
        m_result.consumed.push_back({name});
        call->arguments.resize(std::max(call->arguments.size(), macro.parameters.size()));
        for (Token& token : call->arguments | std::views::join) {
            token.span = name.span;
            if (token.kind == Token::Kind::Name)
                m_result.consumed.push_back({token});
        }
        const Tokens replacement = substitute(macro, call->arguments, name.span, depth);
        m_active.push_back(name.text);
        input.push_back({.kind = Token::Kind::Comment});
        for (Token token : replacement | std::views::reverse) {
            token.span = name.span;
            token.isDoubtful = token.isDoubtful || macro.isDoubtful || name.isDoubtful;
            input.push_back(token);
        }
        return true;
    }

    Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments, Span span, std::size_t depth) {
        const auto textAt = [&](std::size_t i) { return i < macro.body.size() ? macro.body[i].text : ""; };
        Tokens output;
        bool canPaste = false; // an empty argument leaves nothing to paste to
        for (std::size_t i = 0; i < macro.body.size() && m_steps <= mostSteps; ++i) {
            if (isOneOf(textAt(i), {"#", "##"}))
                continue;
            const auto parameter = std::ranges::find(macro.parameters, textAt(i));
            const bool follows = textAt(i - 1) == "##";
            Tokens part{macro.body[i]};
            if (textAt(i - 1) == "#") {
                part = {{.kind = Token::Kind::String, .text = "\"\""}};
            } else if (parameter != macro.parameters.end()) {
                const Tokens& argument = arguments[parameter - macro.parameters.begin()];
                part = follows || textAt(i + 1) == "##" ? argument : expand(argument, depth + 1);
            }
            const bool joins = follows && canPaste && !part.empty() && paste(output.back(), part.front(), span);
            canPaste = !part.empty() || (follows && canPaste);
            output.insert(output.end(), part.begin() + (joins ? 1 : 0), part.end());
            m_steps += part.size() + 1;
        }
        if (m_steps > mostSteps)
            m_result.tooLargeAt = span;
        return output;
    }

    bool paste(Token& left, const Token& right, Span span) {
        if (left.kind > Token::Kind::Number || right.kind > Token::Kind::Number)
            return false;
        for (const Token& operand : {left, right}) {
            if (operand.kind == Token::Kind::Name)
                m_result.consumed.push_back({{operand.kind, span, operand.text}, true});
        }
        left.text = m_result.pasted.emplace_back(std::string(left.text).append(right.text));
        left.isDoubtful = left.isDoubtful || right.isDoubtful;
        m_steps += left.text.size();
        return true;
    }

    std::map<std::string_view, Macro> m_macros;
    std::vector<std::string_view> m_active;
    int m_branch = 0; ///< Changes at each conditional directive.
    std::size_t m_steps = 0;
    Expansion m_result;
};

} // namespace

Expansion expandMacros(const std::vector<Token>& tokens) {
    return Expander().run(tokens);
}

} // namespace kshelf::ascendc
