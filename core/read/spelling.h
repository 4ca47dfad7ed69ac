#pragma once

#include <string>
#include <string_view>
#include <vector>

// Finds one word or phrase in a text, whatever the case of its ASCII letters.
namespace kshelf {

class Spelling final {
public:
    enum class Match { Anywhere, WholeWord };

    /// `text` is not empty, and has its ASCII letters in lower case.
    explicit Spelling(std::string text, Match match = Match::Anywhere);

    const std::string& text() const { return m_text; }
    bool occursIn(std::string_view text) const;
    /// In order.
    std::vector<std::size_t> offsetsIn(std::string_view text) const;

private:
    /// Stops, and gives true, once `found(offset)` does.
    template <typename Found>
    bool scan(std::string_view text, Found found) const;

    std::string m_text;
    Match m_match;
    std::size_t m_rarest; ///< The offset of the byte to look for first.
};

/// Offsets stay as they are, which Unicode's case folding would not promise.
std::string foldAscii(std::string_view text);

/// An ASCII letter, a digit or an underscore.
bool isWordByte(char byte);

} // namespace kshelf
