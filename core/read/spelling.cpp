#include "core/read/spelling.h"

#include <algorithm>

namespace kshelf {
namespace {

constexpr char toCapital = 'A' - 'a';

char folded(char byte) {
    return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - toCapital) : byte;
}

std::size_t rarestByteOf(std::string_view text) {
    constexpr std::string_view commonestFirst = " etaoinsrl\xE4\xE5\xE6\xE7\xE8\xE9hdcp_um.f,(g)wybv";
    return std::ranges::max_element(text, {}, [&](char byte) { return commonestFirst.find(byte); }) - text.begin();
}

/// A plural "s" may follow.
bool standsAlone(std::string_view text, std::size_t at, std::size_t size) {
    const std::size_t end = at + size + (at + size < text.size() && folded(text[at + size]) == 's' ? 1 : 0);
    return (at == 0 || !isWordByte(text[at - 1]) || !isWordByte(text[at])) &&
           (end >= text.size() || !isWordByte(text[end]) || !isWordByte(text[at + size - 1]));
}

} // namespace

Spelling::Spelling(std::string text, Match match)
    : m_text(std::move(text)), m_match(match), m_rarest(rarestByteOf(m_text)) {}

template <typename Found>
bool Spelling::scan(std::string_view text, Found found) const {
    const auto scanFor = [&](char byte) {
        for (auto at = text.find(byte, m_rarest); at != std::string_view::npos; at = text.find(byte, at + 1)) {
            const std::size_t start = at - m_rarest;
            if (std::ranges::equal(text.substr(start, m_text.size()), m_text, {},
                                   [](char each) { return folded(each); }) &&
                (m_match == Match::Anywhere || standsAlone(text, start, m_text.size())) && found(start))
                return true;
        }
        return false;
    };
    const char rarest = m_text[m_rarest];
    return scanFor(rarest) || (rarest >= 'a' && rarest <= 'z' && scanFor(static_cast<char>(rarest + toCapital)));
}

bool Spelling::occursIn(std::string_view text) const {
    return scan(text, [](std::size_t) { return true; });
}

std::vector<std::size_t> Spelling::offsetsIn(std::string_view text) const {
    std::vector<std::size_t> offsets;
    scan(text, [&](std::size_t offset) {
        offsets.push_back(offset);
        return false;
    });
    std::ranges::sort(offsets);
    return offsets;
}

std::string foldAscii(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), folded);
    return result;
}

bool isWordByte(char byte) {
    return (folded(byte) >= 'a' && folded(byte) <= 'z') || (byte >= '0' && byte <= '9') || byte == '_';
}

} // namespace kshelf
