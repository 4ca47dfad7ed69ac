#include "core/markdown/headings.h"

#include "core/markdown/document.h"

#include <algorithm>

namespace kshelf::markdown {

namespace {

constexpr auto npos = std::string_view::npos;

std::size_t runOf(std::string_view text, std::string_view bytes) {
    return std::min(text.find_first_not_of(bytes), text.size());
}

bool isFence(std::string_view rest) {
    return rest.starts_with("```") || rest.starts_with("~~~");
}

class Skimmer final {
public:
    /// False if this line needs the real parser.
    bool take(std::string_view line) {
        ++m_line;
        const bool followsText = std::exchange(m_afterText, !line.empty());
        // Most lines start with a letter.
        if (line.empty() ||
            (m_fence.empty() && (line[0] & 0xC0) != 0 && line[0] != '`' && line[0] != '~' && line[0] != '['))
            return true;
        const std::size_t indent = runOf(line, " ");
        const std::string_view rest = line.substr(indent);
        if (!m_fence.empty())
            return takeInFence(rest, indent);
        if (isFence(rest)) {
            m_fence = rest.substr(0, runOf(rest, rest.substr(0, 1)));
            m_fenceIndent = indent;
            return indent < 4 && rest.find('`', m_fence.size()) == npos;
        }
        if (line[0] == '#')
            return takeHeading(line);
        const std::string_view inner = rest.substr(runOf(rest, ">-*+0123456789.) \t"));
        const bool mayUnderline = inner.find_first_not_of("= \t") == npos && rest.find_first_of("-=") != npos;
        return !(mayUnderline && followsText) && !isFence(inner) && !inner.starts_with('#') &&
               !inner.starts_with('<') && !inner.starts_with("[^") && !(m_line == 1 && line == "---");
    }

    std::vector<HeadingLine> headings() && { return std::move(m_headings); }

private:
    bool takeInFence(std::string_view rest, std::size_t indent) {
        if (rest.empty())
            return true;
        const bool closes =
            rest.starts_with(m_fence) && rest.find_first_not_of(" \t", runOf(rest, m_fence.substr(0, 1))) == npos;
        if (closes)
            m_fence = {};
        // Less indentation may end the list that the fence is in, and more may make this line code.
        return closes ? indent == m_fenceIndent : indent >= m_fenceIndent && !rest.starts_with('\t');
    }

    bool takeHeading(std::string_view line) {
        const std::size_t level = runOf(line, "#");
        const std::string_view words = line.substr(level);
        if (level > 6 || (!words.empty() && words[0] != ' ' && words[0] != '\t'))
            return true;
        const bool isPlain = words.find_first_of(std::string_view("*_<\\&`~#\0", 9)) == npos;
        m_headings.push_back({isPlain ? std::string(trim(words)) : parse(line).headings.at(0).text, m_line});
        return words.find('[') == npos; // a link's definition may stand elsewhere
    }

    std::vector<HeadingLine> m_headings;
    std::string_view m_fence;
    std::size_t m_fenceIndent = 0;
    int m_line = 0;
    bool m_afterText = false;
};

} // namespace

std::optional<std::vector<HeadingLine>> skimHeadings(std::string_view text) {
    Skimmer skimmer;
    for (const std::string_view line : splitLines(text)) {
        if (!skimmer.take(line))
            return std::nullopt;
    }
    return std::move(skimmer).headings();
}

} // namespace kshelf::markdown
