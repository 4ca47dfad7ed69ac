#include "core/kernel/dtype.h"

#include "core/base/json.h"
#include "core/base/regex.h"

#include <nlohmann/json.hpp>

#include <charconv>
#include <map>

namespace kshelf {
namespace {

std::map<std::string, std::string> loadSpellings() {
    const Json table = builtInJson("dtypes.json");
    std::map<std::string, std::string> names;
    for (const std::string& name : keysOf(memberOf(table, "dtypes"))) {
        names[name] = name;
        for (const std::string& spelling : stringsOf(memberOf(table, "dtypes", name)))
            names[spelling] = name;
    }
    return names;
}

} // namespace

std::string knownDtype(std::string_view spelling) {
    static const auto names = loadSpellings();
    std::string word = lower(spelling.substr(spelling.rfind('.') + 1));
    if (word.starts_with("dt_"))
        word.erase(0, 3);
    if (word.ends_with("_t"))
        word.resize(word.size() - 2);
    const auto found = names.find(word);
    return found != names.end() ? found->second : std::string();
}

std::string dtypeName(std::string_view spelling) {
    const std::string known = knownDtype(spelling);
    return known.empty() ? lower(spelling) : known;
}

int dtypeBits(std::string_view name) {
    if (name == "bool")
        return 8;
    // The first number in a dtype's name is its width.
    int bits = 0;
    if (const std::size_t digit = name.find_first_of("123456789");
        digit != std::string_view::npos && knownDtype(name) == name)
        std::from_chars(name.data() + digit, name.data() + name.size(), bits);
    return bits;
}

Strings dtypesIn(std::string_view text) {
    static const Regex word(R"([A-Za-z][A-Za-z0-9_]*(?:\.[A-Za-z0-9_]+)*)");
    static const Regex looksLikeDtype(R"((?i)(?:fp|float|int|bf|hf|complex)\d)");
    Strings dtypes;
    for (const Strings& match : word.all(text)) {
        if (!knownDtype(match[0]).empty() || looksLikeDtype.finds(match[0]))
            appendOnce(dtypes, dtypeName(match[0]));
    }
    return dtypes;
}

} // namespace kshelf
