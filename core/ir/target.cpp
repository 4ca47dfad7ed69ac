#include "core/ir/target.h"

#include "core/base/files.h"
#include "core/base/phrase.h"

#include <QString>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

namespace kshelf::ir {
namespace {

using Json = nlohmann::ordered_json;

const Json& data() {
    static const Json table = Json::parse(resourceText("data/targets.json"));
    return table;
}

Target::Capacities capacitiesFrom(const Json& bytesBySpace) {
    Target::Capacities capacities;
    for (const auto& [space, bytes] : bytesBySpace.items())
        capacities[spaceCalled(space)] = bytes.get<long long>();
    return capacities;
}

std::vector<Target> loadTargets() {
    std::vector<Target> targets;
    for (const Json& row : data().at("targets")) {
        Target target{.name = row.at("name").get<std::string>(),
                      .aliases = row.at("aliases").get<Strings>(),
                      .capacities = capacitiesFrom(row.at("capacities"))};
        const Json versions = row.value("capacities_by_version", Json::object());
        for (const auto& [version, capacities] : versions.items())
            target.capacitiesByVersion[version] = capacitiesFrom(capacities);
        targets.push_back(std::move(target));
    }
    return targets;
}

Space spaceWithKey(const std::string& key) {
    for (const auto& [space, row] : data().at("spaces").items()) {
        if (row.contains("key") && row["key"] == key)
            return spaceCalled(space);
    }
    return Space::Unknown;
}

} // namespace

std::optional<long long> Target::capacityOf(Space space) const {
    const auto found = capacities.find(space);
    return found != capacities.end() ? std::optional(found->second) : std::nullopt;
}

std::string Target::describe() const {
    return isConfirmed() ? phrase("{}, from {}", name, std::filesystem::path(path).filename().string())
                         : phrase("{}, built-in and unconfirmed", name);
}

const std::vector<Target>& builtInTargets() {
    static const std::vector<Target> targets = loadTargets();
    return targets;
}

const Target* findTarget(std::string_view alias) {
    const std::string chip = lower(alias.substr(0, alias.find('_')));
    const auto found =
        std::ranges::find_if(builtInTargets(), [&](const Target& target) { return contains(target.aliases, chip); });
    return found != builtInTargets().end() ? &*found : nullptr;
}

const Target& targetFor(std::string_view arch, const Target* given) {
    const Target* target = given != nullptr ? given : findTarget(arch);
    return target != nullptr ? *target : builtInTargets().front();
}

Result<Target> readTarget(const std::string& path) {
    const auto content = readText(path, path);
    return content ? parseTarget(content->text, path) : Failure(content.error());
}

// QSettings would read the file itself, in its own encoding, and could not name a bad line.
Result<Target> parseTarget(std::string_view text, const std::string& path) {
    Target target{.name = std::filesystem::path(path).stem().string(), .path = path};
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
            target.name = shorten(value, 60);
        const Space space = section == "[aicorespec]" ? spaceWithKey(key) : Space::Unknown;
        if (space == Space::Unknown)
            continue;
        bool isNumber = false;
        const long long bytes = QString::fromUtf8(value).toLongLong(&isNumber, 0);
        if (!isNumber || bytes < 0)
            return badInput(phrase("`{}` must be a number of bytes, not `{}`", key, shorten(value, 40)), path, number);
        target.capacities[space] = bytes;
    }
    if (target.capacities.empty())
        return badInput(phrase("is no platform file: it has no `[AICoreSpec]` section with a size such as `ub_size`"),
                        path);
    return target;
}

long long alignmentOf(Space space) {
    static const Target::Capacities alignments = [] {
        Target::Capacities bySpace;
        for (const auto& [name, row] : data().at("spaces").items())
            bySpace[spaceCalled(name)] = row.value("alignment", 1LL);
        return bySpace;
    }();
    const auto found = alignments.find(space);
    return found != alignments.end() ? found->second : 1;
}

} // namespace kshelf::ir
