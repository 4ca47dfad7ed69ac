#include "core/ir/api_names.h"

#include "core/base/files.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

namespace kshelf::ir {
namespace {

using Json = nlohmann::ordered_json;

const Json& api() {
    static const Json data = Json::parse(resourceText("data/api.json"));
    return data;
}

std::pair<std::string, OnlyVersion> nameAndVersion(std::string_view word) {
    const std::size_t mark = word.find('?');
    return {std::string(word.substr(0, mark)),
            std::string(mark == std::string_view::npos ? "" : word.substr(mark + 1))};
}

std::map<std::string, OnlyVersion, std::less<>> loadNames() {
    std::map<std::string, OnlyVersion, std::less<>> names;
    for (const Json& list : api().at("names")) {
        for (const auto& word : split(list.get_ref<const std::string&>(), ' '))
            names.insert(nameAndVersion(word));
    }
    for (const auto& [key, members] : api().at("enums").items()) {
        const auto [type, typeVersion] = nameAndVersion(key);
        names.emplace(type, typeVersion);
        for (const auto& word : split(members.get_ref<const std::string&>(), ' ')) {
            const auto [member, version] = nameAndVersion(word);
            names.emplace(fmt::format("{}.{}", type, member), version.empty() ? typeVersion : version);
        }
    }
    return names;
}

} // namespace

const std::string& versionTitle(const OnlyVersion& version) {
    return api().at("versions").at(version).get_ref<const std::string&>();
}

const std::map<std::string, OnlyVersion, std::less<>>& apiNames() {
    static const auto names = loadNames();
    return names;
}

bool isEnum(std::string_view name) {
    const std::string prefix = std::string(name) + '.';
    const auto member = apiNames().lower_bound(prefix);
    // Namespaces, such as `pipeline`, start in lower case.
    return member != apiNames().end() && member->first.starts_with(prefix) && name.front() <= 'Z';
}

Space spaceCalled(std::string_view member) {
    constexpr std::array<std::string_view, 10> members{"DDR", "Mat",  "Left",    "Right",     "Acc",
                                                       "Vec", "Bias", "Scaling", "ScaleLeft", "ScaleRight"};
    static_assert(members.size() == static_cast<std::size_t>(Space::Unknown));
    return static_cast<Space>(std::ranges::find(members, member) - members.begin());
}

std::optional<Pipe> pipeCalled(std::string_view member) {
    for (const Pipe pipe : {Pipe::Mte1, Pipe::Mte2, Pipe::Mte3, Pipe::Matrix, Pipe::Vector, Pipe::Fix, Pipe::Scalar}) {
        if (member == pipeName(pipe))
            return pipe;
    }
    return std::nullopt;
}

std::optional<int> dtypeBits(std::string_view dtype) {
    static const auto bits = api().at("dtype_bits").get<std::map<std::string, int, std::less<>>>();
    const auto found = bits.find(dtype);
    return found != bits.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<std::string> dtypesIn(std::string_view list) {
    const Json& sets = api().at("dtype_sets");
    std::vector<std::string> dtypes;
    for (const auto& word : split(list, ' ')) {
        if (const auto set = sets.find(word); set != sets.end())
            std::ranges::move(dtypesIn(set->get_ref<const std::string&>()), std::back_inserter(dtypes));
        else
            dtypes.emplace_back(word);
    }
    return dtypes;
}

} // namespace kshelf::ir
