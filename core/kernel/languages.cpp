#include "core/kernel/languages.h"

#include "core/base/algorithms.h"
#include "core/base/paths.h"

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
    const auto letters = [](std::string_view text) { return join(wordsOf(text), ""); };
    const std::string* known = findIf(
        dialectNames(), [&](const std::string& name) { return letters(dialectTitle(name)) == letters(spelling); });
    return known != nullptr ? *known : lower(squeeze(spelling));
}

bool isCppPath(std::string_view path) {
    return isOneOf(extensionOf(path), {"asc", "cce", "cpp", "cc", "h", "hpp"});
}

bool isSourcePath(std::string_view path) {
    return isOneOf(extensionOf(path), {"py", "asc", "cce", "cpp"});
}

bool mayHoldKernel(std::string_view path, std::string_view text) {
    if (!isCppPath(path))
        return contains(text, "jit");
    const bool ascend = extensionOf(path) == "asc" || contains(text, "__aicore__") || contains(text, "__gm__") ||
                        contains(text, "GM_ADDR");
    return ascend && contains(text, "__global__");
}

} // namespace kshelf
