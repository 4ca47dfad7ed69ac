#include "core/ir/operation_table.h"

#include "core/base/files.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace kshelf::ir {
namespace {

using Json = nlohmann::ordered_json;
using Passing = ParameterInfo::Passing;

/// `words` lists an enum's members in order. A word that is not there is a fault of the built-in table.
template <typename Enum>
Enum enumCalled(std::string_view word, std::initializer_list<std::string_view> words) {
    const auto* found = std::ranges::find(words, word);
    if (found == words.end())
        throw std::logic_error("the operation table has the unknown word " + std::string(word));
    return static_cast<Enum>(found - words.begin());
}

std::vector<Space> spacesIn(std::string_view list) {
    std::vector<Space> spaces;
    for (const auto& member : split(list, '|'))
        spaces.push_back(spaceCalled(member));
    return spaces;
}

void readSorts(std::string_view list, ParameterInfo& parameter) {
    parameter.isOptional = parameter.isOptional || list.ends_with('?');
    for (const auto& word : split(list.substr(0, list.find('?')), '|')) {
        if (isEnum(word))
            parameter.enums.emplace_back(word);
        parameter.sorts.push_back(isEnum(word) ? Sort::Enum
                                               : enumCalled<Sort>(word, {"any", "tile", "group", "tensor", "register",
                                                                         "scalar", "list", "text", "dtype", "type"}));
    }
}

/// Reads `name|alias: role sort|sort? in Space|Space only version`, where only the name and a sort are needed.
ParameterInfo parameterFrom(std::string_view text, Passing passing) {
    static const std::map<std::string_view, Role> roles{{"write", Role::Write},
                                                        {"update", Role::ReadWrite},
                                                        {"scratch", Role::Scratch},
                                                        {"describe", Role::Described},
                                                        {"view", Role::Viewed}};
    const std::size_t stars = text.find_first_not_of('*');
    const std::size_t colon = text.find(':');
    const auto names = split(text.substr(stars, colon - stars), '|');
    ParameterInfo parameter{.name = std::string(names.front()),
                            .alias = std::string(names.size() > 1 ? names.back() : ""),
                            .passing = std::array{passing, Passing::OtherPositions, Passing::OtherKeywords}.at(stars),
                            .isOptional = stars > 0};
    const auto words = split(text.substr(colon + 2), ' ');
    for (std::size_t index = 0; index < words.size(); ++index) {
        if (roles.contains(words[index]))
            parameter.role = roles.at(words[index]);
        else if (words[index] == "in")
            parameter.spaces = spacesIn(words.at(++index));
        else if (words[index] == "only")
            parameter.only = words.at(++index);
        else
            readSorts(words[index], parameter);
    }
    if (parameter.role == Role::Option && (parameter.takes(Sort::Tile) || parameter.takes(Sort::Tensor)))
        parameter.role = Role::Read;
    return parameter;
}

/// `/` and `*` mean what they do in Python. `spaces` is for the tiles that name none.
std::vector<ParameterInfo> parametersFrom(std::string_view list, const std::vector<Space>& spaces) {
    std::vector<ParameterInfo> parameters;
    Passing passing = Passing::Either;
    for (const auto& item : split(list, ',')) {
        const std::string_view text = trim(item);
        if (text == "/") {
            for (ParameterInfo& earlier : parameters)
                earlier.passing = Passing::Position;
        } else if (text.size() > 1) {
            ParameterInfo& parameter = parameters.emplace_back(parameterFrom(text, passing));
            if (parameter.spaces.empty() && parameter.takes(Sort::Tile))
                parameter.spaces = spaces;
        }
        if (text.starts_with('*'))
            passing = Passing::Keyword;
    }
    return parameters;
}

DtypeRule dtypeRuleFrom(std::string_view text) {
    const std::size_t colon = text.find(':');
    const std::string_view dtypes = text.substr(colon + 2);
    const auto names = split(text.substr(0, colon), ' ');
    return {{names.begin(), names.end()}, dtypes == "one width" ? Strings() : dtypesIn(dtypes)};
}

/// A row takes from its group each field that it leaves out.
OperationInfo operationFrom(const Json& row, const Json& group) {
    const auto field = [&](const char* key) -> const Json& {
        static const Json absent;
        return row.contains(key) ? row[key] : group.contains(key) ? group[key] : absent;
    };
    const auto text = [&](const char* key, std::string_view otherwise = {}) {
        return field(key).is_null() ? otherwise : std::string_view(field(key).get_ref<const std::string&>());
    };
    OperationInfo info{.name = std::string(text("name")),
                       .description = std::string(text("about")),
                       .family = enumCalled<OperationInfo::Family>(
                           text("family"), {"transfer", "element", "elementwise", "convert", "reduce", "broadcast",
                                            "fill", "rearrange", "sort", "matmul", "declaration", "descriptor",
                                            "control", "scalar", "setting", "sync", "debug", "simt", "tensor"}),
                       .only = std::string(text("only")),
                       .when = std::string(text("when")),
                       .parameters = parametersFrom(
                           text("parameters"), text("space").empty() ? std::vector<Space>() : spacesIn(text("space"))),
                       .result = enumCalled<OperationInfo::Result>(
                           text("result", "none"), {"none", "scalar", "register", "accumulator", "pair", "mask", "tile",
                                                    "group", "tensor", "type", "other"}),
                       .pipe = pipeCalled(text("pipe")),
                       .section = enumCalled<Section>(text("section", "any"), {"any", "cube", "vector"}),
                       .shape = enumCalled<OperationInfo::Shape>(text("shape", "none"),
                                                                 {"none", "same", "reduce", "broadcast", "matmul",
                                                                  "transpose", "move", "insert", "offsets", "window"}),
                       .dim = field("dim").is_null() ? 0 : field("dim").get<int>()};
    for (const auto& [ends, pipe] : field("routes").items()) {
        const auto spaces = split(ends, ' ');
        info.routes.push_back({spaceCalled(spaces.at(0)), spaceCalled(spaces.at(1)),
                               pipeCalled(pipe.get_ref<const std::string&>()).value_or(Pipe::Scalar)});
    }
    for (const Json& rule : field("dtypes"))
        info.dtypes.push_back(dtypeRuleFrom(rule.get_ref<const std::string&>()));
    return info;
}

std::vector<OperationInfo> loadTable() {
    std::vector<OperationInfo> table;
    for (const std::string& file : entriesIn(":/data/operations")) {
        for (const Json& group : Json::parse(resourceText("data/operations/" + file))) {
            for (const Json& row : group.at("operations"))
                table.push_back(operationFrom(row, group));
        }
    }
    std::ranges::sort(table, {}, [](const OperationInfo& info) { return std::tie(info.name, info.when); });
    return table;
}

} // namespace

bool ParameterInfo::takes(Sort sort) const {
    return std::ranges::find(sorts, sort) != sorts.end();
}

const ParameterInfo* OperationInfo::parameter(std::string_view keyword) const {
    const auto found = std::ranges::find_if(parameters, [&](const ParameterInfo& each) {
        return !keyword.empty() && (each.name == keyword || each.alias == keyword);
    });
    return found != parameters.end() ? &*found : nullptr;
}

const std::vector<OperationInfo>& operationTable() {
    static const std::vector<OperationInfo> table = loadTable();
    return table;
}

const OperationInfo* findOperation(std::string_view name) {
    const auto found = std::ranges::lower_bound(operationTable(), name, {},
                                                [](const OperationInfo& info) { return std::string_view(info.name); });
    return found != operationTable().end() && found->name == name ? &*found : nullptr;
}

} // namespace kshelf::ir
