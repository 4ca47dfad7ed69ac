#include "app/cli/sarif_output.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/sha256.h"
#include "core/base/version.h"
#include "core/review/fingerprint.h"

#include <QUrl>

#include <boost/algorithm/string/join.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

// Section numbers are those of the OASIS specification.
namespace kshelf::cli {
namespace {

/// Braces would be placeholders (3.11.5), and `[text](uri)` a link (3.11.6). Outside a link there is no escape for a
/// bracket, so a space breaks that form up.
Json message(const std::string& text) {
    return {{"text",
             QString::fromStdString(text).replace("{", "{{").replace("}", "}}").replace("](", "] (").toStdString()}};
}

std::string uriOf(const std::string& path) {
    if (path.starts_with(":/")) // the demo
        return "qrc" + path;
    return (path.starts_with('/') ? "file://" : "") +
           QUrl::toPercentEncoding(QString::fromStdString(path), "/").toStdString();
}

Json artifactLocation(const std::string& prefix, const std::string& relative) {
    const std::string path = joinPath(prefix, relative);
    Json location{{"uri", uriOf(path.empty() ? "." : path)}};
    if (!path.starts_with('/'))
        location["uriBaseId"] = "ROOT";
    return location;
}

/// Forges show no result without a line, so one about a whole file stands on the first.
Json region(Range range) {
    Json json{{"startLine", std::max(range.begin.line, 1)}, {"startColumn", std::max(range.begin.column, 1)}};
    if (range.end.line > 0)
        json["endLine"] = range.end.line;
    if (range.end.line > 0 && range.end.column > 0)
        json["endColumn"] = range.end.column;
    return json;
}

Json location(const std::string& prefix, const std::string& path, Range range) {
    return {{"physicalLocation", {{"artifactLocation", artifactLocation(prefix, path)}, {"region", region(range)}}}};
}

Json fixOf(const Fix& fix, const Json& file) {
    Json replacements = Json::array();
    for (const TextEdit& edit : fix.edits)
        replacements.push_back({{"deletedRegion", region(edit.range)}, {"insertedContent", {{"text", edit.text}}}});
    return {{"description", message(fix.title)},
            {"artifactChanges", Json::array({{{"artifactLocation", file}, {"replacements", replacements}}})}};
}

Json resultOf(const Finding& finding, std::size_t ruleIndex, const std::string& prefix) {
    Json result{
        {"ruleId", finding.rule},
        {"ruleIndex", ruleIndex},
        {"level", severityName(finding.severity)},
        {"message", message(finding.message)},
        {"locations", Json::array({location(prefix, finding.path, {{finding.line, finding.column}, finding.end})})}};
    for (const RelatedPlace& place : finding.related) {
        Json related = location(prefix, place.path.empty() ? finding.path : place.path, place.range);
        related["id"] = result["relatedLocations"].size(); // which also keeps them unique (3.27.22)
        if (!place.message.empty())
            related["message"] = message(place.message);
        result["relatedLocations"].push_back(std::move(related));
    }
    if (finding.fix && !finding.fix->edits.empty())
        result["fixes"] = Json::array({fixOf(*finding.fix, artifactLocation(prefix, finding.path))});
    result["properties"] = {{"remedy", finding.remedy}};
    return result;
}

Json resultsOf(const Outcomes& outcomes, const std::string& root, const std::string& prefix, const IsNew& isNew) {
    std::map<std::string, std::size_t> ruleIndexes;
    for (std::size_t i = 0; i < outcomes.size(); ++i)
        ruleIndexes.emplace(outcomes[i].rule.name, i);
    const Findings findings = findingsOf(outcomes);
    const auto fingerprints = fingerprintsOf(findings, [&](const Finding& finding) {
        return std::make_shared<const SourceFile>(finding.path,
                                                  readText(joinPath(joinPath(root, prefix), finding.path), {}));
    });
    std::map<Fingerprint, int> occurrences;
    Json results = Json::array();
    for (std::size_t i = 0; i < findings.size(); ++i) {
        Json result = resultOf(findings[i], ruleIndexes[findings[i].rule], prefix);
        const Fingerprint& print = fingerprints[i];
        const std::string hash = sha256(
            boost::join(Strings{print.rule, print.path, print.lineHash, boost::join(print.subjects, "\n")}, "\n"));
        result["partialFingerprints"] = {{"findingHash/v1", fmt::format("{:.32}:{}", hash, ++occurrences[print])}};
        if (isNew)
            result["baselineState"] = isNew(findings[i]) ? "new" : "unchanged";
        results.push_back(std::move(result));
    }
    return results;
}

Json descriptorOf(const Outcome& outcome) {
    const Rule& rule = outcome.rule;
    return {{"id", rule.name},
            {"shortDescription", message(rule.summary)},
            {"fullDescription", message(rule.reason)},
            {"help", message(rule.remedy)},
            {"defaultConfiguration", {{"level", severityName(rule.severity)}}},
            {"properties", {{"result", verdictName(outcome.verdict())}}}};
}

} // namespace

Json sarifOf(const Outcomes& outcomes, const std::string& root, const std::string& prefix, const IsNew& isNew) {
    Json rules = Json::array();
    Json skips = Json::array();
    for (const Outcome& outcome : outcomes) {
        if (const std::string reason = outcome.skipReason(); !reason.empty())
            skips.push_back({{"level", "note"},
                             {"message", message("Skipped: " + reason)},
                             {"associatedRule", {{"id", outcome.rule.name}, {"index", rules.size()}}}});
        rules.push_back(descriptorOf(outcome));
    }
    const Json run{
        {"tool",
         {{"driver", {{"name", "kshelf"}, {"version", version()}, {"semanticVersion", version()}, {"rules", rules}}}}},
        {"originalUriBaseIds", {{"ROOT", {{"uri", uriOf(root.ends_with('/') ? root : root + '/')}}}}},
        {"columnKind", "unicodeCodePoints"},
        {"newlineSequences", Json::array({"\r\n", "\n", "\r"})},
        {"invocations", Json::array({{{"executionSuccessful", true}, {"toolExecutionNotifications", skips}}})},
        {"results", resultsOf(outcomes, root, prefix, isNew)}};
    return {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
            {"version", "2.1.0"},
            {"runs", Json::array({run})}};
}

} // namespace kshelf::cli
