#include "core/kb/stamp.h"

#include "core/base/regex.h"
#include "core/base/sha256.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <array>

namespace kshelf {
namespace {

bool endsLine(char32_t character) {
    return (character >= 0x0A && character <= 0x0D) || (character >= 0x1C && character <= 0x1E) || character == 0x85 ||
           character == 0x2028 || character == 0x2029;
}

/// The lines of C++ that are left without its comments, preprocessor lines included. This is a stored format, so it
/// does not use the tokenizer, which may change.
Strings cppCodeLines(std::string_view text) {
    static const Regex literalOrComment(
        R"((?s)(R\x22([^\s()\\]{0,16})\(.*?\)\2\x22|\x22(?:[^\x22\\\n]|\\.)*+\x22|\x27(?:[^\x27\\\n]|\\.)\x27)|//(?:[^\\\n]|\\.?)*+|/\*.*?\*/)");
    const std::string code = literalOrComment.replaced(text, R"(\1)");
    Strings lines;
    bool isContinued = false;
    for (const std::string_view line : splitLines(code)) {
        const std::string_view content = trim(line);
        if (!content.empty() && (isContinued || !content.starts_with('#') || isDirective(content)))
            lines.emplace_back(trimEnd(line));
        isContinued = content.ends_with('\\');
    }
    return lines;
}

std::string recordedCppHash(std::string_view text) {
    static const Regex stamp(
        R"((*LF)(?m)^[ \t]*(?://|#|/?\*)[ \t#]*VALIDATED-CODE-SHA256:\s*([0-9a-f]{64})\s*(?:\*/\s*)?$)");
    return stamp.first(text).value_or(Strings(2))[1];
}

Stamp readCppStamp(std::string_view text) {
    static const Regex toolkitInclude(
        R"(^\s*#\s*(?:include\s*(?:<[^>]+>|\x22(?:kernel_operator\.h|acl/[\w/.]+)\x22)|pragma once)$)");
    const Strings lines = cppCodeLines(text);
    Stamp stamp{HashState::Absent, recordedCppHash(text), sha256(boost::join(lines, "\n"))};
    if (stamp.recorded.empty())
        return stamp;
    stamp.state =
        stamp.recorded == stamp.actual || stamp.recorded == codeHash(text) ? HashState::Match : HashState::Mismatch;
    if (stamp.state == HashState::Match && stamp.recorded != stamp.actual) {
        const bool onlyIncludes = std::ranges::all_of(lines, [](const std::string& line) {
            return !trimStart(line).starts_with('#') || toolkitInclude.finds(line);
        });
        stamp.cover = onlyIncludes ? StampCover::AllButToolkitIncludes : StampCover::AllButDirectives;
    }
    return stamp;
}

} // namespace

const char* hashStateName(HashState state) {
    constexpr std::array names{"match", "absent", "unreadable", "mismatch"};
    return names.at(static_cast<std::size_t>(state));
}

Stamp readStamp(std::string_view text, std::string_view path) {
    if (isCppPath(path))
        return readCppStamp(text);
    Stamp stamp{HashState::Absent, recordedHash(text), codeHash(text)};
    if (!stamp.recorded.empty())
        stamp.state = stamp.recorded == stamp.actual ? HashState::Match : HashState::Mismatch;
    return stamp;
}

std::string stampLine(std::string_view hash, std::string_view path) {
    return std::string(isCppPath(path) ? "//" : "#").append(" VALIDATED-CODE-SHA256: ").append(hash);
}

bool isDirective(std::string_view line) {
    static const Regex directive(
        R"(^\s*#\s*(?:include(?:_next)?|define|undef|(?:el)?if(?:n?def)?|else|endif|pragma|error|warning|line|embed)\b|^\s*#\s*\\$)");
    return directive.finds(line);
}

std::vector<std::string_view> pythonLines(std::string_view text) {
    std::vector<std::string_view> lines;
    std::size_t start = 0;
    for (std::size_t offset = 0; offset < text.size();) {
        while (offset + 1 < text.size() && text[offset] >= ' ' && text[offset] <= '~')
            ++offset;
        const std::size_t end = offset;
        if (!endsLine(nextCharacter(text, offset)))
            continue;
        if (text.substr(end).starts_with("\r\n"))
            ++offset;
        lines.push_back(text.substr(start, end - start));
        start = offset;
    }
    if (start < text.size())
        lines.push_back(text.substr(start));
    return lines;
}

std::string codeHash(std::string_view text) {
    std::string code;
    code.reserve(text.size());
    for (const std::string_view line : pythonLines(text)) {
        const std::string_view content = trimStart(line);
        if (content.empty() || content.front() == '#')
            continue;
        if (!code.empty())
            code += '\n';
        code += trimEnd(line);
    }
    return sha256(code);
}

std::string recordedHash(std::string_view text) {
    static const Regex stamp(R"((*LF)(?m)^#\s*VALIDATED-CODE-SHA256:\s*([0-9a-f]{64})\s*$)");
    return stamp.first(text).value_or(Strings(2))[1];
}

} // namespace kshelf
