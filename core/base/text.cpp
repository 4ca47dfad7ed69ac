#include "core/base/text.h"

#include <QRegularExpression>
#include <QString>

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/utf8.h>

#include <algorithm>

namespace kshelf {
namespace {

constexpr char32_t replacementCharacter = 0xFFFD;

/// White space as Python's `str.isspace` knows it, since stamps depend on that.
const icu::UnicodeSet& spaces() {
    static const icu::UnicodeSet set = [] {
        UErrorCode status = U_ZERO_ERROR;
        icu::UnicodeSet made(u"[[:White_Space:]\\x1C-\\x1F]", status);
        made.freeze(); // for speed, and to be shared between threads
        return made;
    }();
    return set;
}

bool steersTerminal(char32_t character) {
    const bool control = character < 0x20 || (character >= 0x7F && character <= 0x9F);
    const bool bidirectional =
        (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
    return (control && character != '\n' && character != '\t') || bidirectional;
}

} // namespace

char32_t nextCharacter(std::string_view text, std::size_t& offset) {
    UChar32 character = 0;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion" // inside ICU's macro
    U8_NEXT_OR_FFFD(text.data(), offset, text.size(), character);
#pragma GCC diagnostic pop
    return character;
}

std::string_view trimStart(std::string_view text) {
    return text.substr(spaces().spanUTF8(text.data(), static_cast<int>(text.size()), USET_SPAN_CONTAINED));
}

std::string_view trimEnd(std::string_view text) {
    return text.substr(0, spaces().spanBackUTF8(text.data(), static_cast<int>(text.size()), USET_SPAN_CONTAINED));
}

std::string_view trim(std::string_view text) {
    return trimEnd(trimStart(text));
}

std::string squeeze(std::string_view text) {
    return QString::fromUtf8(text).simplified().toStdString();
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
    return QString::fromUtf8(text).toLower().toStdString();
}

std::size_t characterCount(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return !U8_IS_TRAIL(byte); });
}

std::string composed(std::string_view text) {
    return QString::fromUtf8(text).normalized(QString::NormalizationForm_C).toStdString();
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
    static const QRegularExpression between(R"([^\p{L}\p{N}]+)");
    Strings words;
    for (const QString& word : QString::fromUtf8(text).toLower().split(between, Qt::SkipEmptyParts))
        words.push_back(word.toStdString());
    return words;
}

bool contains(const Strings& list, std::string_view item) {
    return std::ranges::find(list, item) != list.end();
}

bool isOneOf(std::string_view item, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, item) != choices.end();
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

std::string escapedHtml(std::string_view text) {
    return QString::fromUtf8(text).toHtmlEscaped().toStdString();
}

} // namespace kshelf
