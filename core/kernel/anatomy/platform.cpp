#include "core/kernel/anatomy/platform.h"

#include "core/base/algorithms.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/kernel/anatomy/arithmetic.h"

#include <nlohmann/json.hpp>

#include <array>

namespace kshelf {
namespace {

constexpr std::array<std::pair<std::string_view, Space>, 5> capacityKeys{{{"ub_size", Space::Ub},
                                                                          {"l1_size", Space::L1},
                                                                          {"l0_a_size", Space::L0A},
                                                                          {"l0_b_size", Space::L0B},
                                                                          {"l0_c_size", Space::L0C}}};

std::vector<Platform> loadPlatforms() {
    const Json table = builtInJson("platforms.json");
    std::vector<Platform> platforms;
    for (const Json& entry : itemsOf(memberOf(table, "platforms"))) {
        Platform platform{.name = stringOf(entry, "name"), .arches = stringsOf(memberOf(entry, "arches"))};
        for (const auto& [key, space] : capacityKeys)
            platform.capacities[space] = integerOf(memberOf(entry, key)).value_or(0);
        platforms.push_back(std::move(platform));
    }
    return platforms;
}

} // namespace

std::optional<long long> Platform::capacityOf(Space space) const {
    const auto found = capacities.find(space);
    return found != capacities.end() ? std::optional(found->second) : std::nullopt;
}

std::string Platform::describe() const {
    return isConfirmed() ? phrase("{}, from {}", name, fileNameOf(path)) : phrase("{}, built-in and unconfirmed", name);
}

const std::vector<Platform>& builtInPlatforms() {
    static const std::vector<Platform> platforms = loadPlatforms();
    return platforms;
}

const Platform& platformFor(const Anatomy& anatomy, const Platform* given) {
    if (given != nullptr)
        return *given;
    const Platform* named =
        findIf(builtInPlatforms(), [&](const Platform& platform) { return contains(platform.arches, anatomy.arch); });
    return named != nullptr ? *named : builtInPlatforms().front();
}

Result<Platform> readPlatform(const std::string& path) {
    const auto content = readText(path, path);
    return content ? parsePlatform(content->text, path) : Failure(content.error());
}

// QSettings would read the file itself, in its own encoding, and could not name a bad line.
Result<Platform> parsePlatform(std::string_view text, const std::string& path) {
    Platform platform{.name = stemOf(path), .path = path};
    std::string section;
    int number = 0;
    for (const std::string_view written : splitLines(text)) {
        ++number;
        const std::string_view line = trim(written.substr(0, written.find_first_of("#;")));
        if (line.starts_with('['))
            section = lower(line);
        const std::size_t equals = line.find('=');
        if (equals == std::string_view::npos)
            continue;
        const std::string key = lower(trim(line.substr(0, equals)));
        const std::string_view value = trim(line.substr(equals + 1));
        if (section == "[version]" && key == "soc_version" && !value.empty())
            platform.name = shorten(value, 60);
        const auto* known = findIf(capacityKeys, [&](const auto& entry) { return entry.first == key; });
        if (section != "[aicorespec]" || known == nullptr)
            continue;
        const auto bytes = folding::numberFrom(value).asInteger();
        if (!bytes || *bytes < 0)
            return badInput(phrase("`{}` must be a number of bytes, not `{}`", key, shorten(value, 40)), path, number);
        platform.capacities[known->second] = *bytes;
    }
    if (platform.capacities.empty())
        return badInput(phrase("is no platform file: it has no `[AICoreSpec]` section with a size such as `ub_size`"),
                        path);
    return platform;
}

long long alignmentOf(Space space) {
    static const std::map<Space, long long> alignments{{Space::Ub, 32},        {Space::L1, 32},  {Space::L0A, 512},
                                                       {Space::L0B, 512},      {Space::L0C, 64}, {Space::ScaleLeft, 32},
                                                       {Space::ScaleRight, 32}};
    return alignments.contains(space) ? alignments.at(space) : 1;
}

} // namespace kshelf
