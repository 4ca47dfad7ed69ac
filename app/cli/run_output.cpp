#include "app/cli/run_output.h"

#include "app/cli/console.h"
#include "app/cli/findings_output.h"
#include "app/cli/json_output.h"
#include "core/anatomy/describe.h"

#include <fmt/core.h>

#include <algorithm>

namespace kshelf::cli {
namespace {

using run::Filling;
using run::SessionTensor;

std::string describeFilling(const SessionTensor& tensor, const run::Request& request) {
    switch (tensor.filling) {
    case Filling::Random:
        return fmt::format("random, seed {}", request.seed);
    case Filling::Zeros:
        return "from zeros";
    case Filling::File:
        return request.inputs.at(tensor.name);
    case Filling::Nothing:
        break;
    }
    return {};
}

StyledLine tensorRow(const SessionTensor& tensor, const run::Request& request) {
    std::string account = describeFilling(tensor, request);
    const auto add = [&](const std::string& text) { account += (account.empty() ? "" : "; ") + text; };
    if (tensor.output)
        add(fmt::format("{} of {} elements written", tensor.output->written, tensor.output->elements));
    if (tensor.comparison)
        add(fmt::format("largest error {:.3g}", tensor.comparison->largestError));
    return {tensor.name,
            std::string(run::nameOf(tensor.dtype)),
            run::shapeText(tensor.shape),
            {describeDirection(tensor.use), Colour::Dim},
            account};
}

void printCounts(const run::Report& report, Console& console) {
    std::vector<StyledLine> bytes{
        {{"Space", Colour::Dim}, {"Bytes read", Colour::Dim}, {"Bytes written", Colour::Dim}}};
    for (const auto& [space, traffic] : report.bytes)
        bytes.push_back(
            {ir::spaceName(space), fmt::format("{:10}", traffic.read), fmt::format("{:13}", traffic.written)});
    std::vector<StyledLine> operations{{{"Pipe", Colour::Dim}, {"Operations", Colour::Dim}}};
    for (const auto& [pipe, count] : report.operations)
        operations.push_back({ir::pipeName(pipe), fmt::format("{:10}", count)});
    for (const auto& rows : {bytes, operations}) {
        if (rows.size() == 1)
            continue;
        console.line({});
        console.table(rows, "  ");
    }
}

void printAccount(const run::Session& session, const run::Request& request, Console& console) {
    console.line({"Dry run of ",
                  {session.function->name, Colour::Bold},
                  session.cores == 1 ? " on 1 core" : fmt::format(" on {} cores", session.cores),
                  session.launchLine > 0 ? fmt::format(", as launched on line {}", session.launchLine) : "",
                  "\n"});
    std::vector<StyledLine> rows;
    rows.reserve(session.tensors.size());
    for (const SessionTensor& tensor : session.tensors)
        rows.push_back(tensorRow(tensor, request));
    console.table(rows, "  ");
    printCounts(session.report, console);
    if (!session.report.printed.empty())
        console.line({"\n", {"The kernel printed:\n", Colour::Bold}, std::string(trimEnd(session.report.printed))});
    console.line({});
}

void printBrokenConditions(const run::Session& session, Console& console) {
    for (const ShapeCondition& condition : session.brokenConditions)
        console.line({{"Past a limit: ", Colour::Yellow},
                      fmt::format("{}. {} (line {})", describeCondition(*session.function, condition),
                                  explainCondition(condition), condition.line)});
}

Json sessionTensorJson(const SessionTensor& tensor) {
    return {{"name", tensor.name},
            {"dtype", run::nameOf(tensor.dtype)},
            {"shape", tensor.shape},
            {"direction", directionName(tensor.use.direction)},
            {"filled_with", run::fillingName(tensor.filling)}};
}

Json sessionJson(const run::Session& session, const run::Request& request) {
    const run::Report& report = session.report;
    Json outputs = Json::array();
    for (const SessionTensor& tensor : session.tensors) {
        if (!tensor.output)
            continue;
        outputs.push_back(
            {{"name", tensor.name}, {"elements", tensor.output->elements}, {"written", tensor.output->written}});
        if (tensor.comparison) {
            outputs.back()["max_abs_error"] = tensor.comparison->largestError;
            outputs.back()["outside_tolerance"] = tensor.comparison->outside;
        }
    }
    const auto trafficJson = [](const auto& each) {
        return Json{{"space", ir::spaceName(each.first)}, {"read", each.second.read}, {"written", each.second.written}};
    };
    const auto pipeJson = [](const auto& each) {
        return Json{{"pipe", ir::pipeName(each.first)}, {"count", each.second}};
    };
    const auto conditionJson = [&](const ShapeCondition& each) {
        return Json{{"condition", describeCondition(*session.function, each)},
                    {"reason", explainCondition(each)},
                    {"line", each.line}};
    };
    return {{"verdict", run::verdictName(report.verdict())},
            {"path", request.path},
            {"kernel", session.function->name},
            {"cores", session.cores},
            {"seed", request.seed},
            {"finished", report.isFinished},
            {"tensors", listOf(session.tensors, sessionTensorJson)},
            {"outputs", outputs},
            {"bytes", listOf(report.bytes, trafficJson)},
            {"operations", listOf(report.operations, pipeJson)},
            {"broken_conditions", listOf(session.brokenConditions, conditionJson)},
            {"printed", report.printed}};
}

} // namespace

Exit printSession(const run::Session& session, const run::Request& request, const std::string& folder,
                  const Arguments& arguments, Console& console) {
    const run::Verdict verdict = session.report.verdict();
    const bool isText = arguments.format() == "text";
    if (isText)
        printAccount(session, request, console);
    printOutcomes(session.outcomes(), folder, arguments, console, sessionJson(session, request));
    if (isText)
        printBrokenConditions(session, console);
    constexpr std::array colours{Colour::Green, Colour::Red, Colour::Yellow};
    if (isText)
        console.line({"Verdict: ",
                      {run::verdictName(verdict), colours.at(static_cast<std::size_t>(verdict))},
                      ". A dry run is a model on the CPU: no NPU ran, and it validates nothing."});
    else if (verdict == run::Verdict::Unknown)
        console.error(request.path + ": the verdict is unknown, since not all of the kernel could be modelled");
    return verdict == run::Verdict::Clean ? Exit::Done : Exit::Refused;
}

} // namespace kshelf::cli
