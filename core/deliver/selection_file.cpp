#include "core/deliver/selection_file.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/base/sha256.h"
#include "core/deliver/project_files.h"

#include <boost/algorithm/string/join.hpp>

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
    const std::string& name = map.json["contract"][key].text();
    return isPlainName(name) && name.ends_with(".json") ? name : usual;
}

Result<Data> referenceJson(const Snapshot& snapshot, const std::string& path, const std::string& reason,
                           const Data& oldList) {
    static const Regex generated(
        R"(^(?:(?:(?:topology|property|target) [^;]+|mandatory for every operator)(?:; |$))*$)");
    const auto hash = pageHash(snapshot, path);
    if (!hash)
        return refusal(phrase("is routed to and cannot be hashed ({}), so no selection is written", hash.error().cause),
                       path);
    const auto old =
        std::ranges::find_if(oldList.items(), [&](const Data& item) { return item["path"].text() == path; });
    const bool keepsReason =
        old != oldList.items().end() && generated.finds(reason) && !generated.finds(trim((*old)["reason"].text()));
    return (old != oldList.items().end() ? Data(*old) : Data::object())
        .set("path", path)
        .set("sha256", *hash)
        .set("reason", keepsReason ? (*old)["reason"].text() : reason);
}

Result<Data> patternsJson(const Snapshot& snapshot, const Selection& selection, const Routing& routing,
                          const Data& old) {
    if (const auto checked = checkKeptPatterns(selection, routing); !checked)
        return Failure(checked.error());
    Data list = Data::list();
    for (const auto& [path, reason] : selection.keptPatterns) {
        auto item = referenceJson(snapshot, path, std::string(trim(reason)), old["optional_patterns"]);
        if (!item)
            return item;
        list.add(std::move(*item));
    }
    return list;
}

Data targetJson(const Request& request) {
    Data gates = Data::object();
    for (const auto& [path, open] : request.gates)
        gates.set(path, open);
    return Data::object().set("version", 1).set("target", request.target).set("gates", gates);
}

Result<Data> selectionJson(const Snapshot& snapshot, const Selection& selection, const Data& old) {
    const Request& request = selection.request;
    const Routing routing = routeOf(snapshot, request);
    auto patterns = patternsJson(snapshot, selection, routing, old);
    if (!patterns)
        return patterns;
    Data constraints = Data::list();
    for (const RoutedReference& page : routing.constraints) {
        auto item = referenceJson(snapshot, page.path, page.reason(), old["required_constraints"]);
        if (!item)
            return item;
        constraints.add(std::move(*item));
    }
    const int version = snapshot.map().contractVersion();
    Data json =
        Data::object().set("schema_version", version).set("op", selection.op).set("class_id", selection.classId);
    json.set(version == 2 ? "topology" : "topologies",
             version == 2 ? Data(request.topologies.front()) : Data(request.topologies));
    json.set("properties", request.properties)
        .set("optional_patterns", *patterns)
        .set("required_constraints", constraints)
        .set("no_matching_pattern", patterns->items().empty());
    if (lower(request.target) != Request::defaultTarget || !request.gates.empty())
        json.set(ownKey, targetJson(request));
    for (const std::string& key : old.keys()) {
        if (!contains(json.keys(), key) && !isOneOf(key, {"topology", "topologies", ownKey}))
            json.set(key, old[key]);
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

Result<Data> readJsonObject(const std::string& diskPath, const std::string& shownAs) {
    auto json = readText(diskPath, shownAs).and_then([&](const DecodedText& file) {
        return Data::parse(file.text, shownAs, Data::Repeats::Refused);
    });
    return !json || json->type() == Data::Type::Object ? json : badInput(phrase("is not a JSON object"), shownAs);
}

Selection selectionIn(const Data& json) {
    Selection selection{json["op"].text(), json["class_id"].text().empty() ? "." : json["class_id"].text()};
    Request& request = selection.request;
    request.topologies =
        json["topology"].text().empty() ? json["topologies"].texts() : Strings{json["topology"].text()};
    request.noTopology = request.topologies.empty() && json["topologies"].type() == Data::Type::List;
    if (json["properties"].type() == Data::Type::Object)
        request.properties = json["properties"];
    if (!json[ownKey]["target"].text().empty())
        request.target = json[ownKey]["target"].text();
    for (const std::string& path : json[ownKey]["gates"].keys())
        request.gates[path] = json[ownKey]["gates"][path].isTrue();
    for (const Data& pattern : json["optional_patterns"].items())
        selection.keptPatterns[pattern["path"].text()] = pattern["reason"].text();
    return selection;
}

Data draftOf(const Selection& selection) {
    const Request& request = selection.request;
    Data patterns = Data::list();
    for (const auto& [path, reason] : selection.keptPatterns)
        patterns.add(Data::object().set("path", path).set("reason", reason));
    return Data::object()
        .set("op", selection.op)
        .set("class_id", selection.classId)
        .set("topologies", request.topologies.empty() && !request.noTopology ? Data() : Data(request.topologies))
        .set("properties", request.properties)
        .set("optional_patterns", patterns)
        .set(ownKey, targetJson(request));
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
    const auto old = pathExists(*path) ? readJsonObject(*path, *path) : Data::object();
    if (!old)
        return refusal(phrase("{}, so it is not replaced", old.error().cause), *path, old.error().line);
    return selectionJson(snapshot, selection, *old).and_then([&](const Data& json) {
        return planFile(*path, json.toJson());
    });
}

Result<ExportWrite> reviseSelection(const Snapshot& snapshot, const std::string& workspace, const Selection& named,
                                    const std::function<Result<Selection>(const Data& old)>& revise) {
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
            (pathExists(*path) ? readJsonObject(*path, *path) : Data())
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
