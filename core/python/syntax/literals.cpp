#include "core/python/syntax/literals.h"

#include <QByteArray>
#include <QString>

#include <charconv>

namespace kshelf::python {
namespace {

bool hasAny(std::string_view text, std::string_view letters) {
    return text.find_first_of(letters) != std::string_view::npos;
}

/// Appends what the escape at the start of `rest` stands for, and returns its length.
std::size_t decodeEscape(std::string_view rest, bool isBytes, std::string& text) {
    constexpr std::string_view letters = "\\'\"abfnrtv";
    constexpr std::string_view meanings = "\\'\"\a\b\f\n\r\t\v";
    const char letter = rest[1];
    if (letter == '\n')
        return 2;
    if (const std::size_t index = letters.find(letter); index != std::string_view::npos) {
        text += meanings[index];
        return 2;
    }
    const std::size_t hexDigits = letter == 'x' ? 2 : isBytes ? 0 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    const std::string_view digits = hexDigits > 0 ? rest.substr(2, hexDigits) : rest.substr(1, 3);
    std::uint32_t code = 0;
    const auto [end, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), code, hexDigits > 0 ? 16 : 8);
    if (error != std::errc()) {
        text += '\\';
        return 1;
    }
    const char32_t character = code;
    text += isBytes ? std::string(1, static_cast<char>(code)) : QString::fromUcs4(&character, 1).toStdString();
    return static_cast<std::size_t>(end - rest.data());
}

} // namespace

bool readNumber(std::string_view literal, Constant& constant) {
    std::string digits(literal);
    std::erase(digits, '_');
    const std::string_view mark = std::string_view(digits).substr(1, 1);
    const int base = hasAny(mark, "xX") ? 16 : hasAny(mark, "oO") ? 8 : hasAny(mark, "bB") ? 2 : 10;
    if (base == 10 && hasAny(digits, ".eEjJ")) {
        constant.type = hasAny(digits, "jJ") ? Constant::Type::Complex : Constant::Type::Float;
        constant.real = QByteArray::fromStdString(digits.substr(0, digits.find_first_of("jJ"))).toDouble();
        return true;
    }
    constant.type = Constant::Type::Integer;
    long long value = 0;
    if (std::from_chars(digits.data() + (base == 10 ? 0 : 2), digits.data() + digits.size(), value, base).ec ==
        std::errc())
        constant.integer = value;
    return !hasAny(digits, "lL") && (base != 10 || digits[0] != '0' || constant.integer == 0);
}

std::string decodeString(std::string_view content, std::string_view prefix) {
    const bool isRaw = hasAny(prefix, "rR");
    const bool isFormatted = hasAny(prefix, "fF");
    std::string text;
    text.reserve(content.size());
    for (std::size_t at = 0; at < content.size();) {
        const char byte = content[at];
        if (byte == '\\' && !isRaw && at + 1 < content.size()) {
            at += decodeEscape(content.substr(at), hasAny(prefix, "bB"), text);
        } else {
            text += byte;
            at += isFormatted && (byte == '{' || byte == '}') ? 2 : 1;
        }
    }
    return text;
}

} // namespace kshelf::python
