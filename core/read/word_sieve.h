#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace kshelf {

/// A Bloom filter of one text, which spares a search the files that cannot match. It errs only towards "may".
class WordSieve final {
public:
    /// Lets everything through.
    WordSieve() = default;
    explicit WordSieve(std::string_view folded);

    bool mayHold(std::string_view part) const;
    /// With no letter before it, and at most an "s" after it.
    bool mayHoldWhole(std::string_view phrase) const;

private:
    void add(std::uint32_t key);
    bool has(std::uint32_t key) const;

    std::vector<std::uint64_t> m_bits;
};

/// Of text whose ASCII letters are in lower case.
inline bool isWordByte(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte == '_';
}

/// One bit for each letter or digit in the text, in either case, and a few for all other scripts.
std::uint64_t lettersOf(std::string_view text);

} // namespace kshelf
