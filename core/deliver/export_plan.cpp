#include "core/deliver/export_plan.h"

#include "core/ascendc/lexer.h"
#include "core/base/diff.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/sha256.h"
#include "core/deliver/adapt/adapt.h"
#include "core/deliver/ascendc/ascend_export.h"
#include "core/deliver/claim_scrub.h"
#include "core/deliver/origin_line.h"
#include "core/deliver/python_export.h"
#include "core/kb/stamp.h"
#include "core/kernel/languages.h"

namespace kshelf {
namespace {

std::string sourceHashOf(const Sample& sample, const Extraction& extraction) {
    std::string texts(sample.source->text());
    for (const SourcePtr& copied : extraction.copiedFrom)
        texts.append(1, '\0').append(copied->text());
    return originHash(sha256(texts));
}

/// What is left is code or a string's value, which cannot be cut without changing the kernel.
Result<void> checkNoClaim(const Excerpt& excerpt, const Sample& sample, const Kernel& kernel) {
    if (!holdsFormalClaim(excerpt.licence + excerpt.code))
        return {};
    const LineIndex lines(sample.source->text());
    int line = 1;
    while (line <= lines.count() && !(excerpt.takenLines[line] && holdsFormalClaim(lines.text(line))))
        ++line;
    return refusal(phrase("`{}` needs code that reads as a validation claim, and an export carries none", kernel.name),
                   sample.path(), line <= lines.count() ? line : 0);
}

/// In English whatever the user's language, so that one source always gives one export.
std::string preamble(const Sample& sample, const Kernel& kernel, const std::string& name,
                     const Extraction& extraction) {
    const Excerpt& excerpt = extraction.excerpt;
    const bool shelved = sample.snapshot && sample.snapshot->isKnowledgeBase();
    const bool namesShelf = sample.snapshot && !sample.isDemo() && (!shelved || sample.amongShelves);
    const Origin origin{.shelf = !shelved          ? "file"
                                 : sample.isDemo() ? "demo"
                                                   : "kb",
                        .source = shelved ? sample.path() : fs::path(sample.path()).filename().string(),
                        .kernel = kernel.name,
                        .line = kernel.line,
                        .name = name,
                        .sourceHash = sourceHashOf(sample, extraction),
                        .codeHash = exportedCodeHash(sample.path(), excerpt.licence + excerpt.code),
                        .adaptation = extraction.adapted ? extraction.adapted->adaptation : Adaptation(),
                        .fromShelf = namesShelf ? sample.shelf : std::string(),
                        .fromPath = namesShelf ? sample.path() : std::string()};
    return fmt::format("{0}{1} Exported by Kernel Shelf from {2}{3}{5}.\n"
                       "{1} This copy inherits no validation: test it on your own target.\n{1}{4}\n\n",
                       excerpt.licence, isCppPath(sample.path()) ? "//" : "#", sample.isDemo() ? "its demo's " : "",
                       commentSafe(origin.source), formatOrigin(origin).substr(1),
                       extraction.adapted ? ", and adapted" : "");
}

/// All but the code itself speaks of the sample's own lines, so that comes from the sample as it is.
Result<Extraction> withAdaptedCode(Extraction extraction, Sample sample, const std::string& name,
                                   const AdaptedPtr& adapted) {
    if (adapted->objection)
        return Failure(*adapted->objection);
    if (adapted->omission)
        return Failure(*adapted->omission);
    sample.source = adapted->source;
    return extractPythonKernel(sample, *adapted->kernel, name).map([&](Extraction rewritten) {
        extraction.excerpt.code = std::move(rewritten.excerpt.code);
        extraction.adapted = adapted;
        return std::move(extraction);
    });
}

} // namespace

Result<ExportPlan> planExport(const Sample& sample, const Kernel& kernel, const std::optional<std::string>& newName,
                              const AdaptedPtr& adapted) {
    const std::string name = newName.value_or(kernel.name);
    auto extraction = kernel.dialect == ascendcDialect ? extractAscendKernel(sample, kernel, name)
                                                       : extractPythonKernel(sample, kernel, name);
    if (!extraction || !adapted)
        return planExportOf(sample, kernel, name, std::move(extraction));
    auto plan = planExportOf(sample, kernel, name, withAdaptedCode(*extraction, sample, name, adapted));
    if (plan)
        plan->changes = unifiedDiff(extraction->excerpt.code, plan->code, sample.path(), plan->fileName);
    return plan;
}

Result<ExportPlan> planExportOf(const Sample& sample, const Kernel& kernel, const std::string& name,
                                Result<Extraction> extraction) {
    if (!extraction)
        return Failure(extraction.error());
    const Excerpt& excerpt = extraction->excerpt;
    if (auto checked = checkNoClaim(excerpt, sample, kernel); !checked)
        return Failure(checked.error());
    return ExportPlan{.name = name,
                      .fileName = name + (kernel.dialect == ascendcDialect ? ".asc" : ".py"),
                      .text = preamble(sample, kernel, name, *extraction) + excerpt.code,
                      .code = excerpt.code,
                      .sourceDiskPath = sample.diskPath,
                      .sourceHash = sourceHashOf(sample, *extraction),
                      .factory = extraction->factory,
                      .standing = standingOf(sample.evidence, &kernel),
                      .takenLines = excerpt.takenLines,
                      .leftOut = std::move(extraction->leftOut),
                      .cautions = std::move(extraction->cautions),
                      .driverSteps = kernel.driverSteps,
                      .notes = sample.source->header().notes(),
                      .adapted = extraction->adapted};
}

std::string exportedCodeHash(std::string_view path, std::string_view text) {
    if (!isCppPath(path))
        return originHash(codeHash(text));
    std::string code;
    for (const ascendc::Token& token : ascendc::tokenize(text)) {
        if (token.kind != ascendc::Token::Kind::Comment)
            code.append(token.text).append("\n");
    }
    return originHash(sha256(code));
}

std::string inheritsNothing() {
    return phrase("The export inherits no validation: test it on your own target.");
}

} // namespace kshelf
