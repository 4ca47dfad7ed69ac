#pragma once

#include <string>
#include <string_view>

namespace kshelf::markdown {

/// Where a link leads.
struct Destination {
    bool external = false; ///< It has a scheme or a host, such as a web address.
    std::string path;      ///< Decoded, and relative to the same folder as the page's own path.
    std::string fragment;  ///< Decoded, without the `#`.
};

Destination resolveLink(const std::string& pagePath, std::string_view target);

} // namespace kshelf::markdown
