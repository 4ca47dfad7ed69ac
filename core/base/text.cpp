#include "core/base/text.h"

#include <QString>

#include <fmt/core.h>

#include <algorithm>

namespace kshelf {
namespace {

constexpr char32_t replacementCharacter = 0xFFFD;

bool isContinuationByte(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

bool steersTerminal(char32_t character) {
    const bool control = character < 0x20 || (character >= 0x7F && character <= 0x9F);
    const bool bidirectional =
        (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
    return (control && character != '\n' && character != '\t') || bidirectional;
}

} // namespace

char32_t nextCharacter(std::string_view text, std::size_t& offset) {
    const auto lead = static_cast<unsigned char>(text[offset++]);
    if (lead < 0x80)
        return lead;
    if (lead < 0xC2 || lead > 0xF4)
        return replacementCharacter;
    const std::size_t following = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    char32_t character = lead & (0x3FU >> following);
    for (std::size_t i = 0; i < following; ++i) {
        if (offset + i >= text.size() || !isContinuationByte(text[offset + i]))
            return replacementCharacter;
        character = character << 6U | (static_cast<unsigned char>(text[offset + i]) & 0x3FU);
    }
    offset += following;
    return character;
}

bool isSpace(char32_t character) {
    if (character < 0x80)
        return (character >= 0x09 && character <= 0x0D) || (character >= 0x1C && character <= 0x20);
    return character == 0x85 || character == 0xA0 || character == 0x1680 ||
           (character >= 0x2000 && character <= 0x200A) || character == 0x2028 || character == 0x2029 ||
           character == 0x202F || character == 0x205F || character == 0x3000;
}

std::string_view trimStart(std::string_view text) {
    while (!text.empty()) {
        std::size_t next = 0;
        if (!isSpace(nextCharacter(text, next)))
            break;
        text.remove_prefix(next);
    }
    return text;
}

std::string_view trimEnd(std::string_view text) {
    while (!text.empty()) {
        std::size_t start = text.size() - 1;
        while (start > 0 && isContinuationByte(text[start]))
            --start;
        std::size_t next = start;
        if (!isSpace(nextCharacter(text, next)) || next != text.size())
            break;
        text = text.substr(0, start);
    }
    return text;
}

std::string_view trim(std::string_view text) {
    return trimEnd(trimStart(text));
}

std::string squeeze(std::string_view text) {
    text = trim(text);
    std::string result;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::size_t start = offset;
        if (!isSpace(nextCharacter(text, offset)))
            result += text.substr(start, offset - start);
        else if (result.back() != ' ')
            result += ' ';
    }
    return result;
}

std::string shorten(std::string_view text, std::size_t characters) {
    std::size_t offset = 0;
    std::size_t lastKept = 0;
    for (std::size_t count = 0; count < characters && offset < text.size(); ++count) {
        lastKept = offset;
        nextCharacter(text, offset);
    }
    return offset == text.size() ? std::string(text) : std::string(text.substr(0, lastKept)) + "…";
}

std::string lower(std::string_view text) {
    std::string result(text);
    for (char& byte : result) {
        if (static_cast<unsigned char>(byte) >= 0x80)
            return QString::fromUtf8(text).toLower().toStdString();
        if (byte >= 'A' && byte <= 'Z')
            byte = static_cast<char>(byte - 'A' + 'a');
    }
    return result;
}

std::size_t characterCount(std::string_view text) {
    return text.size() - std::count_if(text.begin(), text.end(), isContinuationByte);
}

std::string composed(std::string_view text) {
    const bool ascii =
        std::all_of(text.begin(), text.end(), [](char byte) { return static_cast<unsigned char>(byte) < 0x80; });
    return ascii ? std::string(text) : QString::fromUtf8(text).normalized(QString::NormalizationForm_C).toStdString();
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::vector<std::string_view> splitLines(std::string_view text) {
    auto lines = split(text, '\n');
    if (lines.back().empty())
        lines.pop_back();
    return lines;
}

Strings wordsOf(std::string_view text) {
    const std::string lowered = lower(text);
    Strings words;
    bool inWord = false;
    for (std::size_t offset = 0; offset < lowered.size();) {
        const std::size_t start = offset;
        const bool wasInWord = inWord;
        inWord = QChar::isLetterOrNumber(nextCharacter(lowered, offset));
        if (inWord && !wasInWord)
            words.emplace_back();
        if (inWord)
            words.back().append(lowered, start, offset - start);
    }
    return words;
}

std::string join(const Strings& parts, std::string_view separator) {
    std::string result;
    for (const auto& part : parts) {
        if (&part != parts.data())
            result += separator;
        result += part;
    }
    return result;
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

bool contains(const Strings& list, std::string_view item) {
    return std::find(list.begin(), list.end(), item) != list.end();
}

bool isOneOf(std::string_view item, std::initializer_list<std::string_view> choices) {
    return std::find(choices.begin(), choices.end(), item) != choices.end();
}

void appendOnce(Strings& list, std::string_view item) {
    if (!contains(list, item))
        list.emplace_back(item);
}

std::string printable(std::string_view text) {
    std::string result;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::size_t start = offset;
        const char32_t character = nextCharacter(text, offset);
        if (steersTerminal(character))
            result += fmt::format("\\u{:04x}", static_cast<unsigned>(character));
        else if (character == replacementCharacter)
            result += "\uFFFD";
        else
            result += text.substr(start, offset - start);
    }
    return result;
}

std::string percentDecoded(std::string_view text) {
    const auto hexAt = [&](std::size_t at) { return at < text.size() && std::isxdigit(text[at] & 0xFF) != 0; };
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '%' && hexAt(at + 1) && hexAt(at + 2)) {
            result += static_cast<char>(std::stoi(std::string(text.substr(at + 1, 2)), nullptr, 16));
            at += 2;
        } else {
            result += text[at];
        }
    }
    return result;
}

std::string escapedHtml(std::string_view text) {
    std::string result;
    for (const char byte : text) {
        const char* entity = byte == '&'   ? "&amp;"
                             : byte == '<' ? "&lt;"
                             : byte == '>' ? "&gt;"
                             : byte == '"' ? "&quot;"
                                           : nullptr;
        if (entity != nullptr)
            result += entity;
        else
            result += byte;
    }
    return result;
}

} // namespace kshelf
