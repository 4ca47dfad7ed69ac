#include "core/deliver/workspace/test_report.h"

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace kshelf {
namespace {

std::string pathInProject(const Json& place, const std::string& folder) {
    const std::string path = place.value("path", "");
    return path.empty() ? path : pathBelow(realPath(folder), realPath(path)).value_or(path);
}

Finding dryRunFinding(const Json& given, const std::string& folder) {
    Finding finding{.rule = given.at("rule"),
                    .path = pathInProject(given, folder),
                    .line = given.at("line"),
                    .message = given.at("message"),
                    .remedy = given.value("remedy", "")};
    for (const Severity severity : {Severity::Warning, Severity::Note}) {
        if (given.at("severity") == severityName(severity))
            finding.severity = severity;
    }
    return finding;
}

TestResult testResultOf(const Json& given, const std::string& folder) {
    using enum TestResult::Outcome;
    const std::string outcome = given.at("outcome");
    TestResult result{.id = given.at("id"),
                      .outcome = outcome == "passed"    ? Passed
                                 : outcome == "skipped" ? Skipped
                                                        : Failed,
                      .message = given.value("message", ""),
                      .details = given.value("reason", ""),
                      .path = pathInProject(given, folder),
                      .line = given.value("line", 0),
                      .launches = given.at("launches").size()};
    for (const Json& launch : given.at("launches")) {
        for (const Json& finding : launch.at("findings"))
            result.findings.push_back(dryRunFinding(finding, folder));
    }
    return result;
}

} // namespace

std::string TestResult::name() const {
    const std::size_t parting = id.find("::");
    return parting == std::string::npos ? id : id.substr(parting + 2);
}

void TestReport::read(std::string_view line, const std::string& folder) {
    const auto put = [&](TestResult result) {
        const auto known = std::ranges::find(tests, result.id, &TestResult::id);
        (known != tests.end() ? *known : tests.emplace_back()) = std::move(result);
    };
    try {
        const Json event = Json::parse(line);
        for (const Json& id : event.value("collected", Json::array()))
            put({.id = id});
        if (event.contains("test"))
            put(testResultOf(event["test"], folder));
    } catch (const Json::exception&) {
        // Whatever the user's Python prints as it starts comes the same way.
        return;
    }
}

std::size_t TestReport::count(TestResult::Outcome outcome) const {
    return std::ranges::count(tests, outcome, &TestResult::outcome);
}

std::string TestReport::describe() const {
    using enum TestResult::Outcome;
    Strings parts;
    if (count(Passed) > 0)
        parts.push_back(phrase("{} passed", count(Passed)));
    if (count(Failed) > 0)
        parts.push_back(phrase("{} failed", count(Failed)));
    if (count(Skipped) > 0)
        parts.push_back(phrase("{} skipped", count(Skipped)));
    if (count(Pending) > 0)
        parts.push_back(phrase("{} not run", count(Pending)));
    return parts.empty() ? phrase("no test ran") : boost::join(parts, ", ");
}

Strings testArguments(const std::string& file, const std::string& python) {
    Strings words{"test", "--format", "jsonl"};
    if (!python.empty())
        words.insert(words.end(), {"--python", python});
    // Without its cache, pytest leaves nothing in the project.
    words.insert(words.end(), {file, "--", "--tb=short", "-p", "no:cacheprovider"});
    return words;
}

} // namespace kshelf
