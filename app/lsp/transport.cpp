#include "app/lsp/transport.h"

#include "core/base/regex.h"

#include <boost/algorithm/string/find.hpp>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <utility>

namespace kshelf::lsp {
namespace {

constexpr std::string_view headerEnd = "\r\n\r\n";
constexpr std::size_t longestHeader = 4096;
constexpr std::size_t longestContent = 128U << 20U;

/// Where the header starts in a text that ends with it. Anything before that is out of place.
std::size_t headerStartIn(std::string_view text) {
    static const Regex fields(R"(\A(?:[\w-]+:[^\r\n]*\r\n)+\z)");
    if (text.size() <= longestHeader && fields.finds(text))
        return 0;
    const auto length = boost::ifind_last(text, "Content-Length:");
    return length ? static_cast<std::size_t>(length.begin() - text.begin()) : 0;
}

} // namespace

std::optional<Result<std::string>> Transport::receive(bool waits) {
    auto message = take();
    while (!message && read(waits))
        message = take();
    return message;
}

bool Transport::read(bool waits) {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    int ready = poll(&input, 1, waits ? -1 : 0);
    while (ready < 0 && errno == EINTR)
        ready = poll(&input, 1, waits ? -1 : 0);
    std::array<char, 1U << 16U> bytes{};
    const ssize_t count = ready > 0 ? ::read(STDIN_FILENO, bytes.data(), bytes.size()) : 0;
    if (count > 0)
        m_input.append(bytes.data(), static_cast<std::size_t>(count));
    return count > 0;
}

std::optional<Result<std::string>> Transport::take() {
    static const Regex lengthField(R"((?im)^Content-Length:[ \t]*([0-9]{1,18})[ \t]*\r$)");
    static const Regex otherCharset(R"((?im)^Content-Type:.*charset=(?!"?utf-?8\b))");
    const auto skip = [this](std::size_t bytes, const char* cause) {
        m_input.erase(0, bytes);
        m_isLost = true;
        return badInput(cause);
    };
    const std::size_t end = m_input.find(headerEnd);
    if (end == std::string::npos) {
        // Text without a header is answered when the next header arrives; until then only its end is kept.
        m_input.erase(0, m_input.size() - std::min(m_input.size(), 2 * longestHeader));
        return std::nullopt;
    }
    const std::string_view front = std::string_view(m_input).substr(0, end + 2);
    const std::size_t start = headerStartIn(front);
    if (start > 0 && !m_isLost)
        return skip(start, "text stands where a header should");
    const auto field = lengthField.first(front.substr(start));
    const std::size_t content = end + headerEnd.size();
    if (!field)
        return skip(content, "the header has no valid Content-Length");
    const std::size_t length = std::stoull(field->at(1));
    if (length > longestContent)
        return skip(content, "the message is longer than the limit of 128 MiB");
    if (m_input.size() < content + length)
        return std::nullopt;
    Result<std::string> message = m_input.substr(content, length);
    if (otherCharset.finds(front))
        message = badInput("the only charset is utf-8");
    m_input.erase(0, content + length);
    m_isLost = false;
    return message;
}

void Transport::send(std::string_view content) {
    fmt::print("Content-Length: {}{}{}", content.size(), headerEnd, content);
    std::fflush(stdout);
}

} // namespace kshelf::lsp
