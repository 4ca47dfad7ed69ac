// The base protocol: messages behind a Content-Length header, on standard input and output.
#pragma once

#include "core/base/result.h"

#include <optional>

namespace kshelf::lsp {

class Transport final {
public:
    /// The next message's content, or why it cannot be read. Reading then resumes at the next header.
    /// Nothing if the input has ended, or if no whole message has arrived and `waits` is false.
    std::optional<Result<std::string>> receive(bool waits);
    static void send(std::string_view content);

private:
    bool read(bool waits);
    std::optional<Result<std::string>> take();

    std::string m_input;
    bool m_isLost = false; ///< What precedes the next header belongs to a message that has had its error.
};

} // namespace kshelf::lsp
