#include "app/cli/sarif_output.h"

#include "app/cli/json_output.h"
#include "core/base/paths.h"
#include "core/base/version.h"

#include <QUrl>

namespace kshelf::cli {
namespace {

Data listWith(Data item) {
    return Data::list().add(std::move(item));
}

Data message(const std::string& text) {
    return Data::object().set("text", text);
}

std::string uriOf(const std::string& path) {
    return (path.starts_with('/') ? "file://" : "") +
           QUrl::toPercentEncoding(QString::fromStdString(path), "/").toStdString();
}

Data descriptorOf(const Outcome& outcome) {
    const Rule& rule = outcome.rule;
    return Data::object()
        .set("id", rule.name)
        .set("shortDescription", message(rule.summary))
        .set("fullDescription", message(rule.reason))
        .set("help", message(rule.remedy))
        .set("defaultConfiguration", Data::object().set("level", severityName(rule.severity)))
        .set("properties", Data::object().set("result", verdictName(outcome.verdict())));
}

Data resultOf(const Finding& finding, const std::string& prefix) {
    const std::string path = joinPath(prefix, finding.path);
    Data file = Data::object().set("uri", uriOf(path.empty() ? "." : path));
    if (!path.starts_with('/'))
        file.set("uriBaseId", "ROOT");
    const Data region =
        Data::object().set("startLine", std::max(finding.line, 1)).set("startColumn", std::max(finding.column, 1));
    return Data::object()
        .set("ruleId", finding.rule)
        .set("level", severityName(finding.severity))
        .set("message", message(finding.message))
        .set("locations", listWith(Data::object().set(
                              "physicalLocation", Data::object().set("artifactLocation", file).set("region", region))))
        .set("properties", Data::object().set("remedy", finding.remedy));
}

Data invocationOf(const Outcomes& outcomes) {
    Data skips = Data::list();
    for (const Outcome& outcome : outcomes) {
        if (const std::string reason = outcome.skipReason(); !reason.empty())
            skips.add(Data::object()
                          .set("level", "note")
                          .set("message", message("Skipped: " + reason))
                          .set("associatedRule", Data::object().set("id", outcome.rule.name)));
    }
    return Data::object().set("executionSuccessful", true).set("toolExecutionNotifications", skips);
}

} // namespace

Data sarifOf(const Outcomes& outcomes, const std::string& root, const std::string& prefix) {
    const Data driver =
        Data::object().set("name", "kshelf").set("version", version()).set("rules", listOf(outcomes, descriptorOf));
    const Data run =
        Data::object()
            .set("tool", Data::object().set("driver", driver))
            .set("originalUriBaseIds",
                 Data::object().set("ROOT", Data::object().set("uri", uriOf(root.ends_with('/') ? root : root + '/'))))
            .set("columnKind", "unicodeCodePoints")
            .set("invocations", listWith(invocationOf(outcomes)))
            .set("results",
                 listOf(findingsOf(outcomes), [&](const Finding& finding) { return resultOf(finding, prefix); }));
    return Data::object()
        .set("$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json")
        .set("version", "2.1.0")
        .set("runs", listWith(run));
}

} // namespace kshelf::cli
