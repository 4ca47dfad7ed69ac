#include "tests/fuzz/targets.h"

#include "core/anatomy/anatomy.h"
#include "core/anatomy/dataflow.h"
#include "core/anatomy/flow_graph.h"
#include "core/anatomy/memory_table.h"
#include "core/checks/kernel/kernel_checks.h"
#include "core/deliver/audit/package_audit.h"
#include "core/deliver/audit/wrapper_audit.h"
#include "core/deliver/origin_line.h"
#include "core/deliver/scaffold/scaffold.h"
#include "core/kb/snapshot.h"
#include "core/kb/stamp.h"
#include "core/read/search.h"
#include "core/run/session/npy.h"
#include "core/run/session/session.h"
#include "core/run/session/trace.h"
#include "core/select/query.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <stdexcept>

namespace kshelf::test {

namespace {

void require(bool holds, const char* promise) {
    if (!holds)
        throw std::logic_error(promise);
}

SourcePtr fileOf(const char* path, std::string_view bytes) {
    return std::make_shared<const SourceFile>(path, decode(bytes, path));
}

void header(std::string_view bytes) {
    const SourcePtr file = fileOf("a.py", bytes);
    require(!file->header().record || file->header().record->line > 0, "a record has a line");
    require(file->problem() != nullptr || file->stamp().actual.size() == 64, "a text has a hash");
    if (const auto origin = readOrigin(file->text()))
        require(readOrigin(formatOrigin(*origin)).has_value(), "an origin line can be written again");
}

void table(std::string_view bytes) {
    const SourcePtr file = fileOf("examples/kernel-index.md", bytes);
    Findings findings;
    for (const KernelRow& row : readKernelIndex(*file, findings))
        require(row.line > 0, "a row has a line");
    readValidationRecords(*file, readPatternIndex(*file, findings), findings);
    readRouter(*file, findings);
    for (const markdown::LostLink& link : file->page().lostLinks)
        require(link.position.line > 0, "a lost link has a place");
}

void query(std::string_view bytes) {
    constexpr std::string_view line = "Tail masks: 尾块 and `pl.load(a)`.";
    const Query filter(bytes);
    require(Query(filter.text()).terms().size() == filter.terms().size(), "a query can be written again");
    const SearchQuery words(bytes, {{{"tail"}, {"尾块"}}});
    words.scoreTitle(line);
    require(words.scoreLine(line) <= words.bestLineScore(line), "no line beats the bound of its text");
    snippetOf(line, words.spellingsIn(line));
}

void exportAll(const SourcePtr& file) {
    constexpr std::size_t mostKernels = 3;
    Sample sample{.source = file};
    analyse(sample);
    for (std::size_t i = 0; i < sample.kernels.size() && i < mostKernels; ++i) {
        const Kernel& kernel = *sample.kernels[i];
        if (const auto plan = planExport(sample, kernel, "renamed"))
            require(recordedHash(plan->text).empty() && readOrigin(plan->text),
                    "an export has an origin, and no stamp");
        if (const auto made =
                planScaffold(sample, kernel, {.op = "op", .kernelType = needsKernelType(kernel) ? "mix" : ""}))
            require(!made->gaps.empty(), "a scaffold leaves the reference to its author");
        if (const AnatomyPtr& anatomy = file->anatomyOf(kernel)) {
            flowGraphOf(*anatomy->function, {0, 1});
            memoryMarkdown(*anatomy->function, ir::builtInTargets().front());
            kernelFindings(*file, kernel, nullptr);
        }
    }
}

void ascendC(std::string_view bytes) {
    const SourcePtr file = fileOf("a.asc", bytes);
    exportAll(file);
    if (file->code())
        auditPackageFiles({file});
}

void audit(std::string_view bytes) {
    if (const auto result = auditWrappers(*fileOf("custom/op/test_op.py", bytes)))
        require(result->outcomes.size() == wrapperRules().size(), "every rule has an outcome");
}

void npy(std::string_view bytes) {
    const auto file = run::parseNpy(bytes);
    for (int number = 0; file && number <= static_cast<int>(run::Dtype::Fp32); ++number) {
        const auto dtype = static_cast<run::Dtype>(number);
        if (file->canBeReferenceFor(dtype))
            require(file->referenceFor(dtype).shape() == file->shape, "a reference has its file's shape");
        if (!file->canHold(dtype))
            continue;
        const std::string written = run::formatNpy(file->valuesAs(dtype));
        const auto again = run::parseNpy(written);
        require(again && again->shape == file->shape && again->canHold(dtype), "a tensor can be saved and read");
    }
}

/// Something for all that the kernel leaves open. `pick` varies the sizes and the cores.
run::Request smallRequest(const ir::Function& function, std::size_t pick) {
    constexpr std::array extents{1, 37, 64, 128, 256};
    const std::string extent = std::to_string(extents.at(pick % extents.size()));
    run::Request request{
        .path = "a.py", .trace = "kept", .cores = 1 + pick % 3, .mostSteps = 3000, .mostBytes = 1 << 20};
    for (const ir::Parameter& parameter : function.parameters) {
        Strings shape(parameter.kind == ir::Parameter::Kind::Pointer ? 2 : 0, extent);
        for (const ir::Dimension& axis : parameter.shape)
            shape.push_back(axis.kind == ir::Dimension::Kind::Fixed ? std::to_string(axis.size) : extent);
        if (parameter.isMemory())
            request.shapes[parameter.name] = boost::join(shape, "x");
        else if (parameter.kind != ir::Parameter::Kind::Tiling)
            request.values[parameter.name] = parameter.dtype == "bool" ? "1" : extent;
        for (const ir::TilingField& field : parameter.fields)
            request.values[parameter.name + '.' + field.name] = boost::join(
                Strings(field.dtype.empty() ? 1 : std::max(field.count, 1LL), field.dtype == "bool" ? "1" : extent),
                ",");
    }
    for (const ir::Setting& setting : function.settings) {
        if (setting.kind != ir::Setting::Kind::Constant && !setting.choices.empty())
            request.values[setting.name] = setting.choices[pick % setting.choices.size()];
    }
    return request;
}

void dryRun(std::string_view bytes) {
    const SourcePtr file = fileOf("a.py", bytes);
    const auto kernels = file->code() ? file->code()->kernels() : std::vector<const Kernel*>();
    const Kernel* const kernel = kernels.empty() ? nullptr : kernels[bytes.size() / 15 % kernels.size()];
    if (kernel == nullptr || !file->anatomyOf(*kernel))
        return;
    const run::Request request = smallRequest(*file->anatomyOf(*kernel)->function, bytes.size());
    const auto session = run::runSession(*file->code(), *kernel, request);
    if (!session)
        return require(!session.error().cause.empty(), "a refusal has a cause");
    const run::Report& report = session->report;
    require(report.isFinished || !report.findings.empty(), "a run that stops says why");
    require(findingsOf(session->outcomes()).size() == report.findings.size(), "each finding is of a rule");
    for (const run::Output& output : report.outputs)
        require(output.written >= 0 && output.written <= output.elements, "no more is written than there is");
    run::formatTrace(*session->function, report);
}

} // namespace

const std::map<std::string, FuzzTarget>& fuzzTargets() {
    static const std::map<std::string, FuzzTarget> targets{
        {"header", header},
        {"table", table},
        {"query", query},
        {"ascendc", ascendC},
        {"export", [](std::string_view bytes) { exportAll(fileOf("a.py", bytes)); }},
        {"audit", audit},
        {"npy", npy},
        {"run", dryRun}};
    return targets;
}

} // namespace kshelf::test
