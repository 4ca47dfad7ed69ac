#include "core/deliver/adapt/adaptation.h"

#include "core/base/phrase.h"
#include "core/ir/evaluator/settings.h"
#include "core/kernel/dtype.h"

#include <boost/algorithm/string/join.hpp>

namespace kshelf {
namespace {

/// Both are empty unless there is something on each side of a `=`.
std::pair<std::string, std::string> sidesOf(std::string_view text) {
    const std::size_t equals = text.find('=');
    const std::string_view left = trim(text.substr(0, equals));
    const std::string_view right = equals != std::string_view::npos ? trim(text.substr(equals + 1)) : "";
    return left.empty() || right.empty() ? std::pair<std::string, std::string>()
                                         : std::pair(std::string(left), std::string(right));
}

} // namespace

Result<Adaptation> parseAdaptation(const Strings& assignments, const Strings& retypes, bool casts, bool repacks) {
    Adaptation adaptation{.casts = casts, .repacks = repacks};
    for (const std::string& assignment : assignments) {
        const auto [name, value] = sidesOf(assignment);
        if (name.empty())
            return badInput(phrase("--set takes NAME=VALUE, not `{}`", assignment));
        adaptation.values[name] = value;
    }
    for (const std::string& retype : retypes) {
        const auto [from, to] = sidesOf(retype);
        if (!contains(ir::tileDtypes(), knownDtype(from)) || !contains(ir::tileDtypes(), knownDtype(to)) ||
            knownDtype(from) == knownDtype(to))
            return badInput(phrase("--retype takes OLD=NEW, not `{}`. They are two of: {}", retype,
                                   boost::join(ir::tileDtypes(), ", ")));
        adaptation.dtypes[knownDtype(from)] = knownDtype(to);
    }
    if (casts && retypes.empty())
        return badInput(phrase("--cast goes with --retype"));
    return adaptation;
}

std::string flagsOf(const Adaptation& adaptation) {
    Strings flags;
    for (const auto& [name, value] : adaptation.values)
        flags.push_back(fmt::format("--set {}={}", name, value));
    for (const auto& [from, to] : adaptation.dtypes)
        flags.push_back(fmt::format("--retype {}={}", from, to));
    if (adaptation.casts)
        flags.emplace_back("--cast");
    if (adaptation.repacks)
        flags.emplace_back("--repack");
    return boost::join(flags, " ");
}

} // namespace kshelf
