#pragma once

#include "core/base/finding.h"
#include "core/base/text.h"
#include "core/evidence/state.h"

namespace kshelf::cli {

enum class Colour { None, Bold, Dim, Green, Yellow, Red, Blue };

Colour colourOf(State state);

struct Styled {
    Styled(std::string words, Colour shade = Colour::None) : text(std::move(words)), colour(shade) {}
    Styled(const char* words, Colour shade = Colour::None) : text(words), colour(shade) {}

    std::string text;
    Colour colour;
};

using StyledLine = std::vector<Styled>;

/// The only way to the terminal, so no control character from a file reaches it raw.
class Console final {
public:
    enum class Stream { Results, Notices };

    void line(const StyledLine& parts, Stream stream = Stream::Results);
    /// Cells padded into columns.
    void table(const std::vector<StyledLine>& rows, const std::string& indent = {}, Stream stream = Stream::Results);
    /// A file's content: exact when piped, made printable on a terminal.
    void document(std::string_view text);

    void notice(const std::string& text) { line({text}, Stream::Notices); }
    void warning(const std::string& text);
    void error(const std::string& text);
    /// What could not be read. A long list is cut short.
    void warnings(const Findings& findings);

    /// To call each second. A terminal has one line that changes; a log gets a line now and then.
    void progress(const std::string& text);
    void endProgress();

    /// False if the results could not all be written.
    bool flush();

private:
    unsigned m_progressCalls = 0;
};

/// The terminal columns that text takes: Chinese characters take two.
std::size_t displayWidth(std::string_view text);

} // namespace kshelf::cli
