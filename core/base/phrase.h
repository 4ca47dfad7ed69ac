#pragma once

#include <fmt/core.h>

#include <string>

namespace kshelf {

/// `english` in the user's language, with its `{}` fields filled in.
std::string formatPhrase(const char* english, fmt::format_args arguments);

/// Every sentence meant for a person is made here. Arguments are data: they are never expanded again.
template <typename... Arguments>
std::string phrase(const char* english, const Arguments&... arguments) {
    return formatPhrase(english, fmt::make_format_args(arguments...));
}

} // namespace kshelf
