#include "core/kb/stamp.h"

#include "core/base/regex.h"
#include "core/base/sha256.h"

namespace kshelf {
namespace {

bool endsLine(char32_t character) {
    return (character >= 0x0A && character <= 0x0D) || (character >= 0x1C && character <= 0x1E) || character == 0x85 ||
           character == 0x2028 || character == 0x2029;
}

} // namespace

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
    const auto label = text.find("VALIDATED-CODE-SHA256");
    // It is nearly always the first label, so the rest of the file need not be converted for the pattern.
    auto match = label != std::string_view::npos ? stamp.first(text.substr(0, text.find('\n', label))) : std::nullopt;
    if (!match && label != std::string_view::npos)
        match = stamp.first(text);
    return match ? (*match)[1] : std::string();
}

} // namespace kshelf
