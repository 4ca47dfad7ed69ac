#include "core/read/word_sieve.h"

#include <algorithm>
#include <array>
#include <bit>

namespace kshelf {

namespace {

std::uint32_t scrambled(std::uint32_t key) {
    return (key * 0x9E3779B1U) >> 10U;
}

template <typename Visit>
void forEachTrigram(std::string_view text, Visit visit) {
    std::uint32_t window = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        window = (window << 8U | static_cast<unsigned char>(text[at])) & 0xFFFFFFU;
        if (at >= 2)
            visit(window);
    }
}

/// A word's key ignores any "s" at its end.
template <typename Visit>
void forEachWord(std::string_view text, Visit visit) {
    std::uint32_t key = 0;
    std::uint32_t stem = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
        if (at < text.size() && isWordByte(text[at])) {
            key = key * 31 + static_cast<unsigned char>(text[at]);
            stem = text[at] == 's' ? stem : key;
        } else if (at > 0 && isWordByte(text[at - 1])) {
            visit(~stem);
            key = stem = 0;
        }
    }
}

} // namespace

WordSieve::WordSieve(std::string_view folded)
    : m_bits(std::bit_ceil(std::clamp<std::size_t>(folded.size() / 48, 8, 1U << 16U))) {
    forEachTrigram(folded, [this](std::uint32_t key) { add(key); });
    forEachWord(folded, [this](std::uint32_t key) { add(key); });
}

void WordSieve::add(std::uint32_t key) {
    m_bits[scrambled(key) / 64 & (m_bits.size() - 1)] |= std::uint64_t{1} << scrambled(key) % 64;
}

bool WordSieve::has(std::uint32_t key) const {
    return m_bits.empty() || (m_bits[scrambled(key) / 64 & (m_bits.size() - 1)] >> scrambled(key) % 64 & 1U) != 0;
}

bool WordSieve::mayHold(std::string_view part) const {
    bool may = true;
    forEachTrigram(part, [&](std::uint32_t key) { may = may && has(key); });
    return may;
}

bool WordSieve::mayHoldWhole(std::string_view phrase) const {
    bool may = mayHold(phrase);
    forEachWord(phrase, [&](std::uint32_t key) { may = may && has(key); });
    return may;
}

std::uint64_t lettersOf(std::string_view text) {
    static constexpr auto bits = [] {
        std::array<std::uint64_t, 256> table{};
        for (unsigned letter = 0; letter < 26; ++letter)
            table['a' + letter] = table['A' + letter] = std::uint64_t{1} << letter;
        for (unsigned digit = 0; digit < 10; ++digit)
            table['0' + digit] = std::uint64_t{1} << (26 + digit);
        for (unsigned byte = 0x80; byte < table.size(); ++byte)
            table[byte] = std::uint64_t{1} << (36 + byte % 28);
        return table;
    }();
    std::uint64_t letters = 0;
    for (const char byte : text)
        letters |= bits[static_cast<unsigned char>(byte)];
    return letters;
}

} // namespace kshelf
