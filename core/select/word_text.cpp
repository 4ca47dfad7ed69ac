#include "core/select/word_text.h"

#include "core/base/text.h"

#include <algorithm>

namespace kshelf {
namespace {

bool isSmallLetter(char byte) {
    return byte >= 'a' && byte <= 'z';
}

bool isCapitalLetter(char byte) {
    return byte >= 'A' && byte <= 'Z';
}

bool isLetterOrDigit(char byte) {
    return isSmallLetter(byte) || isCapitalLetter(byte) || (byte >= '0' && byte <= '9');
}

} // namespace

WordText::WordText(std::string_view text) {
    char before = ' ';
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t start = at;
        const char byte = text[at];
        nextCharacter(text, at);
        if (byte != ' ' && byte != '_' && byte != '-') {
            m_edges.back() =
                !isLetterOrDigit(before) || !isLetterOrDigit(byte) || (isSmallLetter(before) && isCapitalLetter(byte));
            if (at - start > 1)
                m_letters += lower(text.substr(start, at - start));
            else
                m_letters += isCapitalLetter(byte) ? static_cast<char>(byte - 'A' + 'a') : byte;
            m_edges.resize(m_letters.size() + 1);
        }
        before = byte;
    }
    m_edges.back() = true;
}

bool WordText::isDividedWithin(std::size_t begin, std::size_t end) const {
    for (std::size_t at = begin + 1; at < end; ++at) {
        if (m_edges[at])
            return true;
    }
    return false;
}

WordText::Closeness WordText::find(const WordText& typed) const {
    const std::size_t size = typed.m_letters.size();
    Closeness best = Closeness::None;
    for (auto at = m_letters.find(typed.m_letters); at != std::string::npos;
         at = m_letters.find(typed.m_letters, at + 1)) {
        const std::size_t end = at + size;
        if (m_edges[at] && (m_edges[end] || (m_letters[end] == 's' && m_edges[end + 1])))
            return Closeness::Whole;
        // The end of one word and the start of the next spell many things by chance.
        if (m_edges[at] || !isDividedWithin(at, end) || typed.isDividedWithin(0, size))
            best = std::max(best, m_edges[at] ? Closeness::Start : Closeness::Inside);
    }
    return best;
}

} // namespace kshelf
