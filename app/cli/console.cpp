#include "app/cli/console.h"

#include <fmt/core.h>
#include <unicode/uchar.h>

#include <cstdio>
#include <cstdlib>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace kshelf::cli {
namespace {

bool isTerminal(std::FILE* file) {
    return isatty(fileno(file)) != 0;
}

bool wantsColour(std::FILE* file) {
    const char* noColour = std::getenv("NO_COLOR");
    const char* terminal = std::getenv("TERM");
    return isTerminal(file) && (noColour == nullptr || *noColour == '\0') &&
           (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void write(std::FILE* file, std::string_view bytes) {
    if (file == stderr)
        std::fflush(stdout); // keeps the order when both go to one place
    std::fwrite(bytes.data(), 1, bytes.size(), file);
}

} // namespace

Colour colourOf(State state) {
    constexpr std::array colours{Colour::Green, Colour::Red, Colour::Yellow, Colour::Blue, Colour::Dim, Colour::Dim};
    return colours.at(static_cast<std::size_t>(state));
}

std::size_t displayWidth(std::string_view text) {
    std::size_t width = 0;
    for (std::size_t offset = 0; offset < text.size();) {
        const auto character = static_cast<UChar32>(nextCharacter(text, offset));
        const int kind = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
        const bool takesNoColumn = (U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0;
        width += takesNoColumn ? 0 : kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
    }
    return width;
}

void Console::line(const StyledLine& parts, Stream stream) {
    constexpr std::array codes{"", "1", "2", "32", "33", "31", "34"};
    std::FILE* file = stream == Stream::Results ? stdout : stderr;
    const bool coloured = wantsColour(file);
    std::string text;
    for (const Styled& part : parts) {
        if (coloured && part.colour != Colour::None)
            text +=
                fmt::format("\033[{}m{}\033[0m", codes.at(static_cast<std::size_t>(part.colour)), printable(part.text));
        else
            text += printable(part.text);
    }
    write(file, text + '\n');
}

void Console::table(const std::vector<StyledLine>& rows, const std::string& indent, Stream stream) {
    std::vector<std::size_t> widths;
    for (const StyledLine& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column + 1 < row.size(); ++column)
            widths[column] = std::max(widths[column], displayWidth(printable(row[column].text)));
    }
    for (const StyledLine& row : rows) {
        StyledLine padded{indent};
        for (std::size_t column = 0; column < row.size(); ++column) {
            padded.push_back(row[column]);
            if (column + 1 < row.size())
                padded.emplace_back(std::string(widths[column] + 2 - displayWidth(printable(row[column].text)), ' '));
        }
        line(padded, stream);
    }
}

void Console::document(std::string_view text) {
    write(stdout, isTerminal(stdout) ? printable(text) : text);
}

void Console::warning(const std::string& text) {
    line({{"warning: ", Colour::Yellow}, text}, Stream::Notices);
}

void Console::error(const std::string& text) {
    line({{"kshelf: ", Colour::Red}, text}, Stream::Notices);
}

void Console::warnings(const Findings& findings) {
    constexpr std::size_t most = 8;
    for (std::size_t i = 0; i < findings.size() && i < most; ++i)
        warning(placeOf(findings[i].path, findings[i].line) + ": " + findings[i].message);
    if (findings.size() > most)
        warning(fmt::format("{} more; `kshelf list --format json` has them all", findings.size() - most));
}

void Console::progress(const std::string& text) {
    constexpr unsigned callsPerLine = 10;
    if (wantsColour(stderr))
        write(stderr, "\r\033[K" + printable(text));
    else if (m_progressCalls % callsPerLine == 0)
        notice(text);
    ++m_progressCalls;
}

void Console::endProgress() {
    if (m_progressCalls > 0 && wantsColour(stderr))
        write(stderr, "\r\033[K");
    m_progressCalls = 0;
}

bool Console::flush() {
    return std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
}

} // namespace kshelf::cli
