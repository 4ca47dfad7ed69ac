// The one entry point through which `kshelf test` reaches the dry run. kshelf_pytest/launch.py writes the requests.
#include "core/base/json.h"
#include "core/base/phrase.h"
#include "core/checks/kernel/kernel_checks.h"
#include "core/kernel/dtype.h"
#include "core/kernel/kernel_file.h"
#include "core/run/specialise.h"

#include <QtGlobal>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>

namespace kshelf::run {
namespace {

Operand operandOf(const Json& json) {
    if (json.is_null())
        return {};
    if (json.contains("items")) {
        auto record = std::make_shared<Record>(Record{.names = stringsOf(memberOf(json, "names"))});
        std::ranges::transform(json.at("items"), std::back_inserter(record->items), operandOf);
        return record;
    }
    Scalar scalar = json.contains("real") ? Scalar::ofReal(std::bit_cast<double>(json.at("real").get<std::int64_t>()))
                                          : Scalar::ofInteger(json.at("integer"));
    if (const auto dtype = dtypeCalled(stringOf(json, "dtype"))) {
        scalar = scalar.as(*dtype);
        scalar.isTyped = true;
    }
    return scalar;
}

Result<Argument> argumentOf(const Json& json, void* address) {
    if (!json.contains("tensor"))
        return operandOf(json);
    const std::string name = dtypeName(stringOf(json, "dtype"));
    const auto dtype = dtypeCalled(name);
    if (!dtype)
        return badInput(phrase("`{}` is {}, which no kernel takes.", stringOf(json, "tensor"), name));
    return Tensor{.dtype = *dtype,
                  .shape = json.at("shape"),
                  .bytes = {static_cast<std::uint8_t*>(address), json.at("bytes").get<std::size_t>()},
                  .isDefined = json.at("defined"),
                  .isContiguous = json.at("contiguous")};
}

Json placeJson(Position position, const std::string& message) {
    return {{"line", position.line}, {"column", position.column}, {"message", message}};
}

Json reportJson(const Report& report) {
    Json findings = Json::array();
    for (const Finding& finding : report.findings) {
        Json related = Json::array();
        for (const RelatedPlace& place : finding.related)
            related.push_back(placeJson(place.range.begin, place.message));
        findings.push_back(merged({{"rule", finding.rule},
                                   {"severity", severityName(finding.severity)},
                                   {"remedy", finding.remedy},
                                   {"related", related}},
                                  placeJson({finding.line, finding.column}, finding.message)));
    }
    return {{"verdict", verdictName(report.verdict())}, {"findings", findings}, {"printed", report.printed}};
}

/// The model lacks what the API forbids. Where a kernel rule says that this is why a run stopped, the compiler would
/// have raised an error, and a test may expect one.
Result<Report> runOrRefuse(const ir::Function& function, const Launch& launch) {
    Report report = dryRun(function, launch);
    if (report.verdict() != Verdict::Unknown)
        return report;
    for (const Finding& fault : kernelFindings(launch.path, function, launch.target)) {
        if (isOneOf(fault.rule, {"operand-space", "operand-dtype", "operand-shape", "wrong-arguments"}) &&
            std::ranges::count(report.findings, fault.line, &Finding::line) > 0)
            return Failure(Error{.cause = fault.message, .line = fault.line});
    }
    return report;
}

Result<Report> launchAsAsked(const Json& request, void* const* addresses) {
    Launch launch{.path = "kernel.py", .blocks = request.at("blocks"), .suppliesOutputs = true};
    const auto file = readKernelFile(stringOf(request, "source"), launch.path);
    if (!file)
        return Failure(file.error());
    if (const Error* const error = file->syntaxError())
        return Failure(*error);
    const auto kernel = std::ranges::find(file->definitions.rbegin(), file->definitions.rend(),
                                          stringOf(request, "kernel"), &Kernel::name);
    if (kernel == file->definitions.rend())
        throw std::invalid_argument("the source lacks the kernel");
    for (const Json& given : request.at("arguments")) {
        auto argument = argumentOf(given, addresses[launch.arguments.size()]);
        if (!argument)
            return Failure(argument.error());
        launch.arguments.push_back(std::move(*argument));
    }
    return specialise(*file, *kernel, request.at("settings").get<ir::Overrides>(), launch.arguments)
        .and_then([&](const auto& function) { return runOrRefuse(*function, launch); });
}

Json answerTo(const char* request, void* const* addresses) {
    try {
        const auto report = launchAsAsked(Json::parse(request), addresses);
        return report ? reportJson(*report)
                      : Json{{"refusal", placeJson({report.error().line, 0}, report.error().cause)}};
    } catch (const std::exception& error) {
        return {{"failure", error.what()}};
    }
}

} // namespace
} // namespace kshelf::run

/// Takes JSON, and the address of each argument that is a tensor. The answer lasts until this thread's next call.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" Q_DECL_EXPORT const char* kshelf_launch(const char* request, void* const* addresses) {
    thread_local std::string answer;
    answer = kshelf::run::answerTo(request, addresses).dump(-1, ' ', false, kshelf::Json::error_handler_t::replace);
    return answer.c_str();
}
