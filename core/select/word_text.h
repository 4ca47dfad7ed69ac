// Finds a typed word in names and short texts, however either is divided: `layer_norm`, `layer norm`, `LayerNorm`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kshelf {

class WordText final {
public:
    /// From worst to best.
    enum class Closeness { None, Inside, Start, Whole };

    WordText() = default;
    /// A line end keeps what stands before it apart from what follows.
    explicit WordText(std::string_view text);

    /// In lower case, without spaces, hyphens and underscores.
    const std::string& letters() const { return m_letters; }
    Closeness find(const WordText& typed) const;

private:
    bool isDividedWithin(std::size_t begin, std::size_t end) const;

    std::string m_letters;
    std::vector<bool> m_edges{true}; ///< Whether a word starts or ends before each letter, and after the last.
};

} // namespace kshelf
