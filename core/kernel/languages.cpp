#include "core/kernel/languages.h"

#include "core/base/paths.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {

const Strings& dialectNames() {
    static const Strings names{"pypto", "pyasc", "triton", ascendcDialect};
    return names;
}

std::string dialectTitle(std::string_view name) {
    if (name == "pypto")
        return "PyPTO-Pro";
    if (name == "triton")
        return "Triton-Ascend";
    return name == ascendcDialect ? "Ascend C" : std::string(name);
}

std::string dialectNamed(std::string_view spelling) {
    const auto letters = [](std::string_view text) { return boost::join(wordsOf(text), ""); };
    const auto known = std::ranges::find_if(
        dialectNames(), [&](const std::string& name) { return letters(dialectTitle(name)) == letters(spelling); });
    return known != dialectNames().end() ? *known : lower(squeeze(spelling));
}

bool isCppPath(std::string_view path) {
    return isOneOf(extensionOf(path), {"asc", "cce", "cpp", "cc", "h", "hpp"});
}

bool isSourcePath(std::string_view path) {
    return isOneOf(extensionOf(path), {"py", "asc", "cce", "cpp"});
}

} // namespace kshelf
