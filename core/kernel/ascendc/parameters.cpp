#include "core/kernel/ascendc/parameters.h"

#include "core/ascendc/code.h"
#include "core/ascendc/words.h"
#include "core/base/regex.h"
#include "core/kernel/dtype.h"

namespace kshelf {

using ascendc::Code;
using ascendc::Token;

namespace {

std::vector<Token> firstBranches(std::string_view list) {
    std::vector<Token> kept;
    int skipping = 0;
    for (const Token& token : ascendc::tokenize(list)) {
        const std::string_view name = token.kind == Token::Kind::Directive ? ascendc::directiveName(token) : "";
        if (skipping > 0)
            skipping += name.starts_with("if") ? 1 : name == "endif" ? -1 : 0;
        else if (name.starts_with("el"))
            skipping = 1;
        else
            kept.push_back(token);
    }
    return kept;
}

Parameter parameterOf(const Code& code, ascendc::Range item) {
    std::size_t end = item.begin;
    while (end < item.end && !isOneOf(code[end], {"=", "["}))
        ++end;
    const bool named = end > item.begin + 1 && code.isName(end - 1) && !ascendc::isKeyword(code[end - 1]) &&
                       !ascendc::isAttribute(code[end - 1]) && code[end - 2] != "::";
    Parameter parameter{.name = std::string(named ? code[end - 1] : ""),
                        .annotation = code.text({item.begin, named ? end - 1 : end}) + (code[end] == "[" ? "*" : ""),
                        .defaultValue = code[end] == "=" ? code.text({end + 1, item.end}) : ""};
    const std::string type = hostTypeOf(parameter.annotation);
    parameter.isTensor = type.ends_with('*');
    // `uint8_t*` is how an untyped address is spelled.
    if (const std::string element = pointeeOf(type); !parameter.isTensor || element != "uint8_t")
        parameter.dtype = element == "int" ? "int32" : ascendc::isUpperCase(element) ? "" : knownDtype(element);
    return parameter;
}

} // namespace

std::vector<Parameter> ascendParameters(std::string_view list) {
    const Code code(firstBranches(list));
    std::vector<Parameter> parameters;
    for (const ascendc::Range item : code.items({0, code.size()})) {
        if (code.text(item) == "void")
            continue;
        parameters.push_back(parameterOf(code, item));
        if (parameters.back().name.empty())
            parameters.back().name = "unnamed" + std::to_string(parameters.size());
    }
    return parameters;
}

std::string hostTypeOf(std::string_view type) {
    static const Regex attribute(R"(\b(?:__\w+__|__restrict)\b)");
    static const Regex address(R"(\bGM_ADDR\b)");
    static const Regex star(R"(\s*\*(?:\s*const\b)?)");
    return squeeze(star.replaced(address.replaced(attribute.replaced(type, ""), "uint8_t*"), "*"));
}

std::string pointeeOf(std::string_view hostType) {
    static const Regex decoration(R"(\b(?:const|volatile)\b|[*&]\s*$)");
    return squeeze(decoration.replaced(hostType, ""));
}

} // namespace kshelf
