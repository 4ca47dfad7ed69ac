#include "core/kb/topology_map.h"

#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/kb/source_file.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace kshelf {
namespace {

constexpr int oldestSchema = 2;
constexpr int newestSchema = 3;

class MapReader final {
public:
    MapReader(const SourceFile& file, Findings& findings) : m_file(file), m_lines(file.text()), m_findings(findings) {}

    TopologyMap run() {
        const auto parsed = parseJson(m_file.text(), m_file.path());
        if (!parsed || !parsed->is_object()) {
            report(parsed ? 0 : parsed.error().line, parsed ? phrase("is not a JSON object") : parsed.error().cause);
            return {};
        }
        const Json& json = *parsed;
        if (!memberOf(json, "topologies").is_object())
            report(0, phrase("has no \"topologies\" object"));
        return {.schemaVersion = schemaOf(json),
                .demo = isTrue(memberOf(json, "kernel_shelf_demo")),
                .propertyKeys = stringsOf(memberOf(json, "contract", "property_keys")),
                .topologies = routesIn(json, "topologies"),
                .modifiers = routesIn(json, "property_modifiers"),
                .targetGated = pagesIn(json, "target_gated"),
                .mandatory = pagesIn(json, "mandatory_constraints"),
                .json = std::make_shared<const Json>(json)};
    }

private:
    int schemaOf(const Json& json) {
        const long long version = integerOf(memberOf(json, "schema_version")).value_or(0);
        if (version < oldestSchema || version > newestSchema)
            report(lineOf("schema_version", "schema_version"),
                   phrase("schema_version is not {} or {}, so the map is read as far as possible", oldestSchema,
                          newestSchema),
                   Severity::Warning);
        return version > 0 && version < 1000 ? static_cast<int>(version) : 0;
    }

    std::vector<Route> routesIn(const Json& json, const std::string& section) {
        std::vector<Route> routes;
        for (const std::string& key : keysOf(memberOf(json, section))) {
            const Json& entry = memberOf(json, section, key);
            const int line = lineOf(section, key);
            if (!entry.is_object())
                report(line, phrase("\"{}\" is not an object with \"patterns\" and \"constraints\"", key));
            routes.push_back({key, line, stringOf(entry, "note"), pathsIn(memberOf(entry, "patterns"), key, line),
                              pathsIn(memberOf(entry, "constraints"), key, line)});
        }
        return routes;
    }

    Strings pathsIn(const Json& list, const std::string& key, int line) {
        Strings paths = stringsOf(list);
        if (!list.is_null() && (!list.is_array() || paths.size() != itemsOf(list).size()))
            report(line, phrase("\"{}\" routes to something that is not a list of paths", key));
        for (std::string& path : paths)
            path = joinPath("", path);
        return paths;
    }

    std::vector<RoutedPage> pagesIn(const Json& json, const std::string& section) const {
        std::vector<RoutedPage> pages;
        for (const std::string& path : keysOf(memberOf(json, section))) {
            const Json& entry = memberOf(json, section, path);
            pages.push_back({joinPath("", path), lineOf(section, path), stringOf(entry) + stringOf(entry, "reason"),
                             stringOf(entry, "applies_to").empty() ? stringsOf(memberOf(entry, "applies_to"))
                                                                   : Strings{stringOf(entry, "applies_to")}});
        }
        return pages;
    }

    /// The JSON parser keeps no positions, so the key is looked for in the text, from its section on.
    int lineOf(const std::string& section, const std::string& key) const {
        const std::string_view text = m_file.text();
        const std::string quoted = '"' + key + '"';
        for (auto at = text.find(quoted, text.find('"' + section + '"')); at != std::string_view::npos;
             at = text.find(quoted, at + 1)) {
            if (trimStart(text.substr(at + quoted.size())).starts_with(':'))
                return m_lines.lineAt(at);
        }
        return 0;
    }

    void report(int line, std::string message, Severity severity = Severity::Error) {
        m_findings.push_back({.rule = "topology-map",
                              .severity = severity,
                              .path = m_file.path(),
                              .line = line,
                              .message = std::move(message)});
    }

    const SourceFile& m_file;
    LineIndex m_lines;
    Findings& m_findings;
};

} // namespace

const Json& TopologyMap::contract() const {
    static const Json null;
    return json ? memberOf(*json, "contract") : null;
}

Strings TopologyMap::topologyKeys() const {
    Strings keys;
    for (const Route& topology : topologies)
        keys.push_back(topology.key);
    return keys;
}

int TopologyMap::contractVersion() const {
    return static_cast<int>(
        std::clamp(integerOf(memberOf(contract(), "contract_version")).value_or(schemaVersion), 0LL, 1000LL));
}

Strings TopologyMap::routedPaths() const {
    Strings paths;
    for (const auto* routes : {&topologies, &modifiers}) {
        for (const Route& route : *routes) {
            std::ranges::copy(route.patterns, std::back_inserter(paths));
            std::ranges::copy(route.constraints, std::back_inserter(paths));
        }
    }
    for (const auto* pages : {&targetGated, &mandatory}) {
        for (const RoutedPage& page : *pages)
            paths.push_back(page.path);
    }
    return paths;
}

TopologyMap readTopologyMap(const SourceFile& file, Findings& findings) {
    return file.problem() == nullptr ? MapReader(file, findings).run() : TopologyMap();
}

} // namespace kshelf
