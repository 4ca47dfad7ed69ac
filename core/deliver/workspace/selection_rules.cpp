#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/base/sha256.h"
#include "core/deliver/selection_file.h"
#include "core/deliver/workspace/checks.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace kshelf::workspace {
namespace {

constexpr const char* shapeRule = "selection-shape";

class SelectionCheck final {
public:
    SelectionCheck(Inspection& inspection, const std::string& path, const Json& json)
        : m_inspection(inspection), m_map(inspection.snapshot->map()), m_path(path), m_json(json) {}

    void checkShape() {
        const int version = m_map.contractVersion();
        const char* topologies = version == 2 ? "topology" : "topologies";
        for (const char* key : {"schema_version", "op", "class_id", topologies, "properties", "optional_patterns",
                                "required_constraints", "no_matching_pattern"}) {
            if (!contains(keysOf(m_json), key))
                fault(key, phrase("has no \"{}\"", key));
        }
        expect("schema_version", integerOf(memberOf(m_json, "schema_version")) == version,
               phrase("\"schema_version\" is not the map's, {}", version));
        if (version != 2)
            expect("topology", false, phrase("\"topology\" belongs to schema 2; write a list \"topologies\""));
        checkPlace();
        const Strings keys = selectionIn(m_json).request.topologies;
        expect(topologies,
               version == 2 ? keys.size() == 1
                            : isList("topologies") && keys.size() == itemsOf(memberOf(m_json, "topologies")).size(),
               version == 2 ? phrase("\"topology\" is not one topology")
                            : phrase("\"topologies\" is not a list of topologies"));
        for (const std::string& key : keys) {
            if (!contains(m_map.topologyKeys(), key) || std::count(keys.begin(), keys.end(), key) > 1)
                fault(key, phrase("the topology \"{}\" is repeated, or is none of: {}", key,
                                  boost::join(m_map.topologyKeys(), ", ")));
        }
        expect("properties", memberOf(m_json, "properties").is_object(), phrase("\"properties\" is not an object"));
        const Selection selection = selectionIn(m_json);
        for (const auto& [key, value] : selection.request.properties) {
            if (const std::string why = faultOfProperty(m_map, key, value); !why.empty())
                fault(key, why);
        }
        checkReferences("optional_patterns", "patterns/");
        checkReferences("required_constraints", "constraints/");
        expect("no_matching_pattern",
               memberOf(m_json, "no_matching_pattern").is_boolean() &&
                   isTrue(memberOf(m_json, "no_matching_pattern")) ==
                       itemsOf(memberOf(m_json, "optional_patterns")).empty(),
               phrase("\"no_matching_pattern\" must be true exactly when no pattern is kept"));
    }

    void checkComplete() {
        for (const RoutedReference& page : routeOf(*m_inspection.snapshot, selectionIn(m_json).request).constraints) {
            if (std::ranges::none_of(itemsOf(memberOf(m_json, "required_constraints")),
                                     [&](const Json& item) { return stringOf(item, "path") == page.path; }))
                m_inspection.report("selection-incomplete", m_path, "required_constraints",
                                    phrase("{} is required ({}), and is not listed", page.path, page.reason()));
        }
    }

    void checkFresh() {
        for (const char* list : {"optional_patterns", "required_constraints"}) {
            for (const Json& item : itemsOf(memberOf(m_json, list))) {
                const std::string page = stringOf(item, "path");
                const auto hash = pageHash(*m_inspection.snapshot, page);
                if (page.empty() || leavesFolder(joinPath("", page)) ||
                    stringOf(item, "sha256") == hash.value_or("none"))
                    continue;
                m_inspection.report("selection-stale", m_path, page,
                                    !hash ? phrase("{} is gone from the knowledge base", page)
                                    : differsInLineEnds(page, stringOf(item, "sha256"))
                                        ? phrase("{} differs from the selected page only in its line ends", page)
                                        : phrase("{} has changed since it was selected", page));
            }
        }
    }

private:
    void fault(const std::string& words, std::string message) {
        m_inspection.report(shapeRule, m_path, words, std::move(message));
    }
    bool isList(const char* key) const { return memberOf(m_json, key).is_array(); }

    /// A key that is missing has been reported as that.
    void expect(const char* key, bool holds, std::string message) {
        if (!holds && contains(keysOf(m_json), key))
            fault(key, std::move(message));
    }

    void checkPlace() {
        const auto parts = split(m_path, '/');
        if (parts.size() < 3 || parts.size() > 4)
            return fault("class_id", phrase("lies neither in an operator's folder nor in a class's"));
        expect("op", stringOf(m_json, "op") == parts[1], phrase("\"op\" is not its folder's name, \"{}\"", parts[1]));
        const std::string_view classId = parts.size() == 3 ? "." : parts[2];
        expect("class_id", stringOf(m_json, "class_id") == classId,
               phrase("\"class_id\" must be \"{}\" in this folder", classId));
        if (parts.size() == 4 && contains(m_inspection.paths, joinPath(fs::path(m_path).parent_path().string(),
                                                                       "../" + fs::path(m_path).filename().string())))
            fault("class_id",
                  phrase("an operator has either one selection or one for each class, and this one has both"));
    }

    void checkReferences(const char* list, std::string_view folder) {
        static const Regex digest(R"(^sha256:[0-9a-f]{64}\z)");
        expect(list, isList(list), phrase("\"{}\" is not a list", list));
        Strings seen;
        for (const Json& item : itemsOf(memberOf(m_json, list))) {
            const std::string page = stringOf(item, "path");
            if (!page.starts_with(folder) || joinPath("", page) != page || contains(seen, page))
                fault(page.empty() ? list : page, phrase("\"{}\" is repeated, or is no path below {}", page, folder));
            else if (trim(stringOf(item, "reason")).empty())
                fault(page, phrase("{} has no reason", page));
            else if (!digest.finds(stringOf(item, "sha256")))
                fault(page, phrase("the hash of {} is not \"sha256:\" and 64 hexadecimal digits", page));
            seen.push_back(page);
        }
    }

    bool differsInLineEnds(const std::string& page, const std::string& hash) const {
        const SourcePtr file = m_inspection.snapshot->file(page);
        return std::ranges::any_of(Strings{"\n", "\r\n", "\r"}, [&](const std::string& end) {
            std::string text;
            for (const char byte : file->text())
                text += byte == '\n' ? end : std::string(1, byte);
            return "sha256:" + sha256(text) == hash;
        });
    }

    Inspection& m_inspection;
    const TopologyMap& m_map;
    const std::string& m_path;
    const Json& m_json;
};

} // namespace

Rules selectionRules() {
    return {
        {.name = shapeRule,
         .summary = phrase("A selection file is not in the form that the map's contract gives."),
         .reason = phrase("Upstream's validator refuses it, and nothing can be built on what it says."),
         .remedy = phrase("Correct it, or write it anew with `kshelf route` or the Route view.")},
        {.name = "selection-incomplete",
         .summary = phrase("A selection lacks a constraint that its topologies, properties or target require."),
         .reason = phrase(
             "Constraints are obligations, and upstream's validator does not notice a missing one. A selection that records no target is taken to be for a5."),
         .remedy = phrase("Read that page, and revise the selection with `kshelf route` or the Route view.")},
        {.name = "selection-stale",
         .summary = phrase("A selected page has changed, or is gone."),
         .reason = phrase(
             "The design rests on what the page said then. The hash is over raw bytes, so other line ends change it too."),
         .remedy = phrase("Read that page, and revise the selection with `kshelf route` or the Route view.")}};
}

SelectionStatus inspectSelection(Inspection& inspection, const std::string& path) {
    SelectionStatus status{path};
    const auto json = readJsonObject(joinPath(inspection.folder, path), path);
    if (!json) {
        inspection.outcome(shapeRule).report(path, json.error().line, 0, json.error().cause);
        return status;
    }
    status.checked = inspection.snapshot->isKnowledgeBase();
    SelectionCheck check(inspection, path, *json);
    const auto passes = [&](const char* rule, void (SelectionCheck::*run)()) {
        if (!status.checked) {
            inspection.skip(rule, noKnowledgeBaseOpen());
            return false;
        }
        const std::size_t before = inspection.outcome(rule).findings.size();
        ++inspection.outcome(rule).examined;
        (check.*run)();
        return inspection.outcome(rule).findings.size() == before;
    };
    status.valid = passes(shapeRule, &SelectionCheck::checkShape);
    status.complete = passes("selection-incomplete", &SelectionCheck::checkComplete);
    status.fresh = passes("selection-stale", &SelectionCheck::checkFresh);
    if (const std::string usage =
            joinPath(fs::path(path).parent_path().string(), usageFileName(inspection.snapshot->map()));
        contains(inspection.paths, usage)) {
        status.usagePath = usage;
        status.usageHolds = inspectUsage(inspection, usage, *json);
    }
    return status;
}

} // namespace kshelf::workspace
