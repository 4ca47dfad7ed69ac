#include "app/cli/json_output.h"

#include "app/cli/anatomy_output.h"
#include "app/cli/fit_output.h"
#include "core/anatomy/signature_text.h"
#include "core/deliver/adapt/adapt.h"
#include "core/evidence/coverage.h"
#include "core/select/ranking.h"

#include <nlohmann/json.hpp>

namespace kshelf::cli {
namespace {

Json lineOrNull(int line) {
    return line > 0 ? Json(line) : Json();
}

Json topologyJson(const TopologyMatch& match) {
    return Json{{"key", match.key}, {"basis", match.basis()}, {"reason", match.reason}, {"kernels", match.kernels}};
}

Json sampleJson(const Sample& sample) {
    return Json{{"path", sample.path()},
                {"shelf", stringOrNull(sample.shelf)},
                {"technique", sample.technique},
                {"dtypes", sample.dtypes},
                {"claimed_state", sample.row != nullptr ? claimName(sample.row->claim) : Json()},
                {"state", stateName(sample.evidence.state)},
                {"why", sample.evidence.why},
                {"reservations", sample.evidence.reservations()},
                {"hash", hashStateName(sample.evidence.hash)},
                {"index_line", lineOrNull(sample.row != nullptr ? sample.row->line : 0)},
                {"kernels", sample.kernelNames()},
                {"dialects", sample.dialects()},
                {"topologies", listOf(sample.topologies, topologyJson)}};
}

Json fileJson(const SourcePtr& file) {
    const auto& stamp = file->stamp();
    return Json{{"path", file->path()},
                {"hash", hashStateName(stamp.state)},
                {"recorded", stringOrNull(stamp.recorded)},
                {"actual", stringOrNull(stamp.actual)}};
}

Json noteJson(const HeaderPart& note) {
    return Json{{"label", note.label}, {"text", squeeze(note.text)}, {"line", note.lines.first}};
}

Json provenanceJson(const Header& header) {
    if (!header.record)
        return {};
    const Record& record = *header.record;
    return Json{{"target", stringOrNull(record.target)},
                {"date", stringOrNull(record.date)},
                {"names_sdk", record.namesSdk},
                {"line", record.line},
                {"record", record.text},
                {"notes", listOf(header.notes(), noteJson)}};
}

Json recordJson(const PatternRecord* record) {
    return Json{{"name", record->name},     {"target", record->target},         {"scope", record->scope},
                {"result", record->result}, {"exclusions", record->exclusions}, {"line", record->line}};
}

Json patternJson(const RelatedPattern& related) {
    return Json{{"path", related.pattern->path},
                {"validation", patternLevelName(related.pattern->level)},
                {"validation_text", related.pattern->validationText},
                {"relation", related.cites() ? "cites" : "mentions"},
                {"records", listOf(related.records, recordJson)}};
}

Json parametersJson(const Kernel& kernel, const Anatomy* anatomy) {
    Json list = Json::array();
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const Parameter& parameter = kernel.parameters[index];
        Json json{{"name", parameter.name},
                  {"dtype", stringOrNull(parameter.dtype)},
                  {"annotation", parameter.annotation},
                  {"direction", directionName(directionOf(kernel, anatomy, index))}};
        if (anatomy != nullptr)
            addParameterJson(anatomy->function->parameters.at(index), json);
        list.push_back(std::move(json));
    }
    return list;
}

Json launchJson(const ir::TestedLaunch& launch) {
    const auto tensorJson = [](const ir::TestedLaunch::Tensor& tensor) {
        return Json{{"name", tensor.name},
                    {"shape", tensor.shape ? Json(*tensor.shape) : Json()},
                    {"dtype", stringOrNull(tensor.dtype)}};
    };
    return Json{{"line", launch.line},
                {"tensors", listOf(launch.tensors, tensorJson)},
                {"cores", launch.cores ? Json(*launch.cores) : Json()}};
}

Json coverageJson(const CoverageRow& row) {
    const auto testJson = [](const KernelTest& test) {
        return Json{{"name", test.name},
                    {"line", test.line},
                    {"can_fail", test.canFail},
                    {"launches", listOf(test.launches, launchJson)}};
    };
    return Json{{"record_words", row.evidence->words},
                {"accuracy_result", row.evidence->hasAccuracyResult},
                {"tests", listOf(row.tests, testJson)},
                {"cautions", row.cautions}};
}

Json kernelJson(const Sample& sample, const ShownKernel& shown, const std::vector<CoverageRow>& coverage) {
    const Kernel& kernel = *shown.kernel;
    const KernelEvidence* evidence = evidenceOf(sample.evidence, kernel);
    Json json{{"name", kernel.name},
              {"dialect", kernel.dialect},
              {"line", kernel.line},
              {"state", stateName(standingOf(sample.evidence, &kernel).state)},
              {"why", standingOf(sample.evidence, &kernel).why},
              {"coverage", coverageName(evidence != nullptr ? evidence->coverage : Coverage::LeftOut)},
              {"factory", stringOrNull(kernel.factory)},
              {"launch_form", stringOrNull(kernel.launchForm)},
              {"qualifiers", kernel.qualifiers},
              {"tuning", kernel.tuning},
              {"parameters", parametersJson(kernel, shown.anatomy.get())}};
    if (evidence != nullptr)
        json.update(coverageJson(coverage.at(evidence - sample.evidence.kernels.data())));
    if (shown.anatomy)
        addAnatomyJson(shown, json);
    return json;
}

Json matchingKernelsJson(const std::vector<Match>& matches) {
    return listOf(bestFirst(matches), [](const auto& each) {
        const auto& [sample, kernel] = each;
        return merged(rankedKernelJson(*sample, kernel->kernel(), kernel->evidence->state, kernel->fit),
                      Json{{"why", kernel->evidence->why}});
    });
}

} // namespace

Json problemJson(const Finding& finding) {
    return Json{{"severity", severityName(finding.severity)},
                {"path", finding.path},
                {"line", lineOrNull(finding.line)},
                {"message", finding.message}};
}

Json listJson(const Catalogue& catalogue, const std::vector<Match>& matches, const KnownFits& fits) {
    const Snapshot& snapshot = *catalogue.snapshot;
    Json patterns = Json::object();
    for (const PatternLevel level : {PatternLevel::Validated, PatternLevel::Partial, PatternLevel::Conceptual})
        patterns[patternLevelName(level)] = snapshot.patternCount(level);
    const Json counts{{"rows", snapshot.rows().size()},
                      {"router_tasks", snapshot.tasks().size()},
                      {"topologies", snapshot.map().topologies.size()},
                      {"records", snapshot.records().size()},
                      {"patterns", patterns}};
    return Json{{"samples", listOf(matches, [](const Match& match) { return sampleJson(*match.sample); })},
                {"kernels", matchingKernelsJson(ranked(matches, fits))},
                {"demo", snapshot.isDemo()},
                {"counts", counts},
                {"problems", listOf(catalogue.findings, problemJson)}};
}

Json showJson(const Sample& sample, const std::vector<ShownKernel>& kernels) {
    const std::vector<CoverageRow> coverage = coverageRows(sample.evidence);
    return merged(sampleJson(sample), Json{{"demo", sample.isDemo()},
                                           {"files", listOf(sample.evidence.files, fileJson)},
                                           {"provenance", provenanceJson(sample.source->header())},
                                           {"cautions", sample.evidence.cautions},
                                           {"patterns", listOf(sample.patterns, patternJson)},
                                           {"kernels", listOf(kernels, [&](const ShownKernel& shown) {
                                                return kernelJson(sample, shown, coverage);
                                            })}});
}

Json adaptationJson(const Adaptation& adaptation) {
    if (adaptation.isEmpty())
        return {};
    return Json{{"set", adaptation.values},
                {"retype", adaptation.dtypes},
                {"cast", adaptation.casts},
                {"repack", adaptation.repacks}};
}

Json exportJson(const Sample& sample, const Kernel& kernel, const ExportPlan& plan, const ExportWrite* write,
                bool written) {
    const auto leftOutJson = [](const LeftOut& item) {
        return Json{{"line", item.lines.first}, {"end_line", item.lines.last}, {"what", item.what}, {"why", item.why}};
    };
    const auto cautionJson = [](const Caution& caution) {
        return Json{{"line", caution.line}, {"message", caution.message}};
    };
    const auto stepJson = [](const DriverStep& step) {
        return Json{{"line", step.line}, {"meaning", step.meaning}, {"code", step.code}};
    };
    return Json{{"path", sample.path()},
                {"shelf", stringOrNull(sample.shelf)},
                {"kernel", kernel.name},
                {"name", plan.name},
                {"source_state", stateName(plan.standing.state)},
                {"demo", sample.isDemo()},
                {"to", write != nullptr ? Json(write->path) : Json()},
                {"written", written},
                {"diff", write != nullptr && write->existing ? Json(write->diff) : Json()},
                {"warnings", listOf(plan.cautions, cautionJson)},
                {"driver_steps", listOf(plan.driverSteps, stepJson)},
                {"notes", listOf(plan.notes, noteJson)},
                {"left_out", listOf(plan.leftOut, leftOutJson)},
                {"adaptation", plan.adapted ? adaptationJson(plan.adapted->adaptation) : Json()},
                {"changes", stringOrNull(plan.changes)},
                {"remarks", plan.adapted ? plan.adapted->remarks : Strings()},
                {"text", plan.text}};
}

} // namespace kshelf::cli
