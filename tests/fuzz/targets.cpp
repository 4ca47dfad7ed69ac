#include "tests/fuzz/targets.h"

#include "core/anatomy/anatomy.h"
#include "core/anatomy/dataflow.h"
#include "core/anatomy/memory_table.h"
#include "core/checks/kernel/kernel_checks.h"
#include "core/deliver/audit/package_audit.h"
#include "core/deliver/audit/wrapper_audit.h"
#include "core/deliver/origin_line.h"
#include "core/deliver/scaffold/scaffold.h"
#include "core/kb/snapshot.h"
#include "core/kb/stamp.h"
#include "core/read/search.h"
#include "core/select/query.h"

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
            dataflowOf(*anatomy->function);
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

} // namespace

const std::map<std::string, FuzzTarget>& fuzzTargets() {
    static const std::map<std::string, FuzzTarget> targets{
        {"header", header},
        {"table", table},
        {"query", query},
        {"ascendc", ascendC},
        {"export", [](std::string_view bytes) { exportAll(fileOf("a.py", bytes)); }},
        {"audit", audit}};
    return targets;
}

} // namespace kshelf::test
