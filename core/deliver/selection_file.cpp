#include "core/deliver/selection_file.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/base/sha256.h"
#include "core/deliver/project_files.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace kshelf {
namespace {

/// Upstream's eight keys have no place for the target, on which the gates depend.
constexpr const char* ownKey = "kshelf";

bool isPlainName(std::string_view name) {
    static const Regex plain(R"(^\w[\w.-]*\z)");
    return plain.finds(name);
}

std::string nameInContract(const TopologyMap& map, const char* key, const char* usual) {
    const std::string name = stringOf(map.contract(), key);
    return isPlainName(name) && name.ends_with(".json") ? name : usual;
}

Result<Json> referenceJson(const Snapshot& snapshot, const std::string& path, const std::string& reason,
                           const Json& oldList) {
    static const Regex generated(
        R"(^(?:(?:(?:topology|property|target) [^;]+|mandatory for every operator)(?:; |$))*$)");
    const auto hash = pageHash(snapshot, path);
    if (!hash)
        return refusal(phrase("is routed to and cannot be hashed ({}), so no selection is written", hash.error().cause),
                       path);
    const auto old =
        std::ranges::find_if(itemsOf(oldList), [&](const Json& item) { return stringOf(item, "path") == path; });
    const bool keepsReason =
        old != itemsOf(oldList).end() && generated.finds(reason) && !generated.finds(trim(stringOf(*old, "reason")));
    return merged(old != itemsOf(oldList).end() && old->is_object() ? *old : Json::object(),
                  {{"path", path}, {"sha256", *hash}, {"reason", keepsReason ? stringOf(*old, "reason") : reason}});
}

Result<Json> patternsJson(const Snapshot& snapshot, const Selection& selection, const Routing& routing,
                          const Json& old) {
    if (const auto checked = checkKeptPatterns(selection, routing); !checked)
        return Failure(checked.error());
    Json list = Json::array();
    for (const auto& [path, reason] : selection.keptPatterns) {
        auto item = referenceJson(snapshot, path, std::string(trim(reason)), memberOf(old, "optional_patterns"));
        if (!item)
            return item;
        list.push_back(std::move(*item));
    }
    return list;
}

Json propertiesJson(const Request& request) {
    Json json = Json::object();
    for (const auto& [key, value] : request.properties) {
        json[key] = value.flag ? Json(*value.flag) : value.items ? Json::array() : Json();
        for (const std::string& item : value.items.value_or(Strings()))
            json[key].push_back(isNumberProperty(key) ? Json::parse(item, nullptr, false) : Json(item));
    }
    return json;
}

PropertyValue propertyIn(const std::string& key, const Json& json) {
    const auto fits = [&](const Json& item) {
        return isNumberProperty(key) ? item.is_number_integer() : item.is_string();
    };
    if (!json.is_array() || !std::all_of(json.begin(), json.end(), fits))
        return {.flag = json.is_boolean() ? std::optional(isTrue(json)) : std::nullopt};
    Strings items;
    for (const Json& item : json)
        items.push_back(item.is_string() ? stringOf(item) : item.dump());
    return {.items = items};
}

Json targetJson(const Request& request) {
    Json gates = Json::object();
    for (const auto& [path, open] : request.gates)
        gates[path] = open;
    return Json{{"version", 1}, {"target", request.target}, {"gates", gates}};
}

Result<Json> selectionJson(const Snapshot& snapshot, const Selection& selection, const Json& old) {
    const Request& request = selection.request;
    const Routing routing = routeOf(snapshot, request);
    auto patterns = patternsJson(snapshot, selection, routing, old);
    if (!patterns)
        return patterns;
    Json constraints = Json::array();
    for (const RoutedReference& page : routing.constraints) {
        auto item = referenceJson(snapshot, page.path, page.reason(), memberOf(old, "required_constraints"));
        if (!item)
            return item;
        constraints.push_back(std::move(*item));
    }
    const int version = snapshot.map().contractVersion();
    Json json{{"schema_version", version}, {"op", selection.op}, {"class_id", selection.classId}};
    json[version == 2 ? "topology" : "topologies"] =
        version == 2 ? Json(request.topologies.front()) : Json(request.topologies);
    json.update(Json{{"properties", propertiesJson(request)},
                     {"optional_patterns", *patterns},
                     {"required_constraints", constraints},
                     {"no_matching_pattern", itemsOf(*patterns).empty()}});
    if (lower(request.target) != Request::defaultTarget || !request.gates.empty())
        json[ownKey] = targetJson(request);
    for (const std::string& key : keysOf(old)) {
        if (!contains(keysOf(json), key) && !isOneOf(key, {"topology", "topologies", ownKey}))
            json[key] = memberOf(old, key);
    }
    return json;
}

/// Upstream refuses an operator that has both one selection and one for each class.
Result<void> checkLayout(const std::string& path, bool isFlat) {
    const std::string folder = isFlat ? fs::path(path).parent_path().string()
                                      : fs::path(fs::path(path).parent_path().string()).parent_path().string();
    for (const std::string& other : isFlat ? subfolders(folder) : Strings{""}) {
        if (const std::string rival = joinPath(joinPath(folder, other), fs::path(path).filename().string());
            isFile(rival))
            return refusal(phrase("exists, and an operator has either one selection or one for each class"), rival);
    }
    return {};
}

} // namespace

std::string selectionFileName(const TopologyMap& map) {
    return nameInContract(map, "selection_filename", "KB_SELECTION.json");
}

std::string usageFileName(const TopologyMap& map) {
    return nameInContract(map, "usage_filename", "KB_USAGE.json");
}

Result<std::string> selectionPath(const TopologyMap& map, const std::string& workspace, const Selection& selection) {
    for (const std::string& name :
         selection.classId == "." ? Strings{selection.op} : Strings{selection.op, selection.classId}) {
        if (!isPlainName(name))
            return badInput(
                phrase("\"{}\" cannot name an operator or a class: use letters, digits, `_` and `-`", name));
    }
    return joinPath(
        workspace, boost::join(Strings{operatorsFolder, selection.op, selection.classId, selectionFileName(map)}, "/"));
}

Result<Json> readJsonObject(const std::string& diskPath, const std::string& shownAs) {
    auto json = readText(diskPath, shownAs).and_then([&](const DecodedText& file) {
        return parseJson(file.text, shownAs, RepeatedKeys::Refused);
    });
    return !json || json->is_object() ? json : badInput(phrase("is not a JSON object"), shownAs);
}

Selection selectionIn(const Json& json) {
    Selection selection{stringOf(json, "op"), stringOf(json, "class_id").empty() ? "." : stringOf(json, "class_id")};
    Request& request = selection.request;
    request.topologies = stringOf(json, "topology").empty() ? stringsOf(memberOf(json, "topologies"))
                                                            : Strings{stringOf(json, "topology")};
    request.noTopology = request.topologies.empty() && memberOf(json, "topologies").is_array();
    for (const std::string& key : keysOf(memberOf(json, "properties")))
        request.properties[key] = propertyIn(key, memberOf(json, "properties", key));
    if (!stringOf(json, ownKey, "target").empty())
        request.target = stringOf(json, ownKey, "target");
    for (const std::string& path : keysOf(memberOf(json, ownKey, "gates")))
        request.gates[path] = isTrue(memberOf(json, ownKey, "gates", path));
    for (const Json& pattern : itemsOf(memberOf(json, "optional_patterns")))
        selection.keptPatterns[stringOf(pattern, "path")] = stringOf(pattern, "reason");
    return selection;
}

Json draftOf(const Selection& selection) {
    const Request& request = selection.request;
    Json patterns = Json::array();
    for (const auto& [path, reason] : selection.keptPatterns)
        patterns.push_back(Json{{"path", path}, {"reason", reason}});
    return Json{{"op", selection.op},
                {"class_id", selection.classId},
                {"topologies", request.topologies.empty() && !request.noTopology ? Json() : Json(request.topologies)},
                {"properties", propertiesJson(request)},
                {"optional_patterns", patterns},
                {ownKey, targetJson(request)}};
}

std::optional<std::string> workspaceOfSelection(const std::string& path, const Selection& selection) {
    const std::string folder = fs::path(path).parent_path().string();
    const std::string tail = '/' + joinPath(operatorsFolder, selection.op + '/' + selection.classId);
    return folder.ends_with(tail)
               ? std::optional(folder.substr(0, std::max<std::size_t>(folder.size() - tail.size(), 1)))
               : std::nullopt;
}

Result<std::string> pageHash(const Snapshot& snapshot, const std::string& path) {
    if (const Error* problem = snapshot.file(path)->problem())
        return Failure(*problem);
    return readBytes(joinPath(snapshot.folder(), path), path).map([](const std::string& bytes) {
        return "sha256:" + sha256(bytes);
    });
}

Result<void> checkKeptPatterns(const Selection& selection, const Routing& routing) {
    Strings candidates;
    for (const RoutedReference& page : routing.patterns)
        candidates.push_back(page.path);
    for (const auto& [path, reason] : selection.keptPatterns) {
        if (!contains(candidates, path))
            return badInput(phrase("{} is no candidate for this request; the candidates are: {}", path,
                                   candidates.empty() ? phrase("none") : boost::join(candidates, ", ")));
        if (trim(reason).empty())
            return badInput(phrase("say how {} changes the design, or do not keep it", path));
    }
    return {};
}

Result<ExportWrite> planSelection(const Snapshot& snapshot, const Selection& selection, const std::string& workspace) {
    const auto path = checkRequest(snapshot.map(), selection.request).and_then([&] {
        return selectionPath(snapshot.map(), workspace, selection);
    });
    const auto layout = path ? checkLayout(*path, selection.classId == ".") : Failure(path.error());
    if (!layout)
        return Failure(layout.error());
    const auto old = pathExists(*path) ? readJsonObject(*path, *path) : Json::object();
    if (!old)
        return refusal(phrase("{}, so it is not replaced", old.error().cause), *path, old.error().line);
    return selectionJson(snapshot, selection, *old).and_then([&](const Json& json) {
        return planFile(*path, formatJson(json));
    });
}

Result<ExportWrite> reviseSelection(const Snapshot& snapshot, const std::string& workspace, const Selection& named,
                                    const std::function<Result<Selection>(const Json& old)>& revise) {
    const auto path = selectionPath(snapshot.map(), workspace, named);
    if (!path)
        return Failure(path.error());
    const auto onDisk = [&] {
        auto bytes = readBytes(*path, *path);
        return bytes ? std::optional(std::move(*bytes)) : std::nullopt;
    };
    // Each further round means that another writer has finished, so the rounds come to an end.
    for (;;) {
        const auto before = onDisk();
        auto write =
            (pathExists(*path) ? readJsonObject(*path, *path) : Json())
                .and_then(revise)
                .and_then([&](const Selection& revised) { return planSelection(snapshot, revised, workspace); });
        if (write && write->existing != before)
            continue;
        const auto applied = write ? applyWrite(*write, Overwrite::Confirmed) : Failure(write.error());
        if (applied)
            return write;
        if (onDisk() == before)
            return Failure(applied.error());
    }
}

} // namespace kshelf
