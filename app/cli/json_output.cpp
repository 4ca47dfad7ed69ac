#include "app/cli/json_output.h"

#include "app/cli/anatomy_output.h"
#include "core/kernel/anatomy/signature_text.h"

namespace kshelf::cli {
namespace {

Data lineOrNull(int line) {
    return line > 0 ? Data(line) : Data();
}

Data topologyJson(const TopologyMatch& match) {
    return Data::object()
        .set("key", match.key)
        .set("basis", match.basis())
        .set("reason", match.reason)
        .set("kernels", match.kernels);
}

Data sampleJson(const Sample& sample) {
    return Data::object()
        .set("path", sample.path())
        .set("technique", sample.technique)
        .set("dtypes", sample.dtypes)
        .set("claimed_state", sample.row != nullptr ? claimName(sample.row->claim) : Data())
        .set("state", stateName(sample.evidence.state))
        .set("why", sample.evidence.why)
        .set("hash", hashStateName(sample.evidence.hash))
        .set("index_line", lineOrNull(sample.row != nullptr ? sample.row->line : 0))
        .set("kernels", sample.kernelNames())
        .set("dialects", sample.dialects())
        .set("topologies", listOf(sample.topologies, topologyJson));
}

Data fileJson(const SourcePtr& file) {
    const auto& stamp = file->stamp();
    return Data::object()
        .set("path", file->path())
        .set("hash", hashStateName(stamp.state))
        .set("recorded", Data::textOrNull(stamp.recorded))
        .set("actual", Data::textOrNull(stamp.actual));
}

Data noteJson(const HeaderPart& note) {
    return Data::object().set("label", note.label).set("text", squeeze(note.text)).set("line", note.lines.first);
}

Data provenanceJson(const Header& header) {
    if (!header.record)
        return {};
    const Record& record = *header.record;
    return Data::object()
        .set("target", Data::textOrNull(record.target))
        .set("date", Data::textOrNull(record.date))
        .set("names_sdk", record.namesSdk)
        .set("line", record.line)
        .set("record", record.text)
        .set("notes", listOf(header.notes(), noteJson));
}

Data recordJson(const PatternRecord* record) {
    return Data::object()
        .set("name", record->name)
        .set("target", record->target)
        .set("scope", record->scope)
        .set("result", record->result)
        .set("exclusions", record->exclusions)
        .set("line", record->line);
}

Data patternJson(const RelatedPattern& related) {
    return Data::object()
        .set("path", related.pattern->path)
        .set("validation", patternLevelName(related.pattern->level))
        .set("validation_text", related.pattern->validationText)
        .set("relation", related.cites() ? "cites" : "mentions")
        .set("records", listOf(related.records, recordJson));
}

Data parametersJson(const Kernel& kernel, const Anatomy* anatomy) {
    Data list = Data::list();
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const Parameter& parameter = kernel.parameters[index];
        Data json = Data::object()
                        .set("name", parameter.name)
                        .set("dtype", Data::textOrNull(parameter.dtype))
                        .set("annotation", parameter.annotation)
                        .set("direction", directionName(directionOf(kernel, index)));
        if (anatomy != nullptr)
            addPortJson(anatomy->ports.at(index), json);
        list.add(std::move(json));
    }
    return list;
}

Data kernelJson(const Sample& sample, const ShownKernel& shown) {
    const Kernel& kernel = *shown.kernel;
    Data json = Data::object()
                    .set("name", kernel.name)
                    .set("dialect", kernel.dialect)
                    .set("line", kernel.line)
                    .set("state", stateName(standingOf(sample.evidence, &kernel).state))
                    .set("coverage", coverageName(coverageOf(*sample.source, kernel)))
                    .set("factory", Data::textOrNull(kernel.factory))
                    .set("launch_form", Data::textOrNull(kernel.launchForm))
                    .set("qualifiers", kernel.qualifiers)
                    .set("tuning", kernel.tuning)
                    .set("parameters", parametersJson(kernel, shown.anatomy.get()));
    if (shown.anatomy)
        addAnatomyJson(shown, json);
    return json;
}

} // namespace

Data problemJson(const Finding& finding) {
    return Data::object()
        .set("severity", severityName(finding.severity))
        .set("path", finding.path)
        .set("line", lineOrNull(finding.line))
        .set("message", finding.message);
}

Data listJson(const Catalogue& catalogue, const std::vector<const Sample*>& samples) {
    const Snapshot& snapshot = *catalogue.snapshot;
    Data patterns = Data::object();
    for (const PatternLevel level : {PatternLevel::Validated, PatternLevel::Partial, PatternLevel::Conceptual})
        patterns.set(patternLevelName(level), snapshot.patternCount(level));
    const Data counts = Data::object()
                            .set("rows", snapshot.rows().size())
                            .set("router_tasks", snapshot.tasks().size())
                            .set("topologies", snapshot.map().topologies.size())
                            .set("records", snapshot.records().size())
                            .set("patterns", patterns);
    return Data::object()
        .set("samples", listOf(samples, [](const Sample* sample) { return sampleJson(*sample); }))
        .set("demo", snapshot.isDemo())
        .set("counts", counts)
        .set("problems", listOf(catalogue.findings, problemJson));
}

Data showJson(const Sample& sample, const std::vector<ShownKernel>& kernels) {
    return sampleJson(sample)
        .set("demo", sample.isDemo())
        .set("files", listOf(sample.evidence.files, fileJson))
        .set("provenance", provenanceJson(sample.source->header()))
        .set("cautions", sample.evidence.cautions)
        .set("patterns", listOf(sample.patterns, patternJson))
        .set("kernels", listOf(kernels, [&](const ShownKernel& shown) { return kernelJson(sample, shown); }));
}

Data exportJson(const Sample& sample, const Kernel& kernel, const ExportPlan& plan, const ExportWrite* write,
                bool written) {
    const auto leftOutJson = [](const LeftOut& item) {
        return Data::object()
            .set("line", item.lines.first)
            .set("end_line", item.lines.last)
            .set("what", item.what)
            .set("why", item.why);
    };
    const auto cautionJson = [](const Caution& caution) {
        return Data::object().set("line", caution.line).set("message", caution.message);
    };
    const auto stepJson = [](const DriverStep& step) {
        return Data::object().set("line", step.line).set("meaning", step.meaning).set("code", step.code);
    };
    return Data::object()
        .set("path", sample.path())
        .set("kernel", kernel.name)
        .set("name", plan.name)
        .set("source_state", stateName(plan.standing.state))
        .set("demo", sample.isDemo())
        .set("to", write != nullptr ? Data(write->path) : Data())
        .set("written", written)
        .set("diff", write != nullptr && write->existing ? Data(write->diff) : Data())
        .set("warnings", listOf(plan.cautions, cautionJson))
        .set("driver_steps", listOf(plan.driverSteps, stepJson))
        .set("notes", listOf(plan.notes, noteJson))
        .set("left_out", listOf(plan.leftOut, leftOutJson))
        .set("text", plan.text);
}

} // namespace kshelf::cli
