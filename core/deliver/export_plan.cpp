#include "core/deliver/export_plan.h"

#include "core/ascendc/lexer.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/sha256.h"
#include "core/deliver/ascendc/ascend_export.h"
#include "core/deliver/claim_scrub.h"
#include "core/deliver/origin_line.h"
#include "core/kb/stamp.h"
#include "core/kernel/languages.h"
#include "core/python/words.h"

#include <algorithm>

namespace kshelf {
namespace {

Result<void> checkName(const std::string& name, const Sample& sample, const Kernel& kernel, const Closure& closure) {
    if (!python::isIdentifier(name))
        return refusal(python::isKeyword(name)
                           ? phrase("\"{}\" is a Python keyword, so it cannot name a kernel", name)
                           : phrase("\"{}\" is not a Python identifier, so it cannot name a kernel", name));
    const auto binds = [&](std::size_t index) {
        const Statement& statement = sample.source->code()->statements[index];
        return statement.role != Role::Import && contains(statement.names.binds, name);
    };
    if (name != kernel.name && (closure.reads(name) || std::ranges::any_of(closure.statements, binds)))
        return refusal(phrase("\"{}\" already names something that the kernel needs", name), sample.path());
    return {};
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
std::string preamble(const Sample& sample, const Kernel& kernel, const std::string& name, const Excerpt& excerpt) {
    const bool shelved = sample.snapshot && sample.snapshot->isKnowledgeBase();
    const Origin origin{.shelf = !shelved          ? "file"
                                 : sample.isDemo() ? "demo"
                                                   : "kb",
                        .source = shelved ? sample.path() : fs::path(sample.path()).filename().string(),
                        .kernel = kernel.name,
                        .line = kernel.line,
                        .name = name,
                        .sourceHash = originHash(sha256(sample.source->text())),
                        .codeHash = exportedCodeHash(sample.path(), excerpt.licence + excerpt.code)};
    return fmt::format("{0}{1} Exported by Kernel Shelf from {2}{3}.\n"
                       "{1} This copy inherits no validation: test it on your own target.\n{1}{4}\n\n",
                       excerpt.licence, isCppPath(sample.path()) ? "//" : "#", sample.isDemo() ? "its demo's " : "",
                       commentSafe(origin.source), formatOrigin(origin).substr(1));
}

Result<Extraction> extractPythonKernel(const Sample& sample, const Kernel& kernel, const std::string& name) {
    const SourceFile& source = *sample.source;
    const auto closure = closureOf(*source.code(), kernel, source.text(), source.path());
    if (!closure)
        return Failure(closure.error());
    if (auto checked = checkName(name, sample, kernel, *closure); !checked)
        return Failure(checked.error());
    Extraction extraction{.excerpt = excerptOf(source, kernel, *closure, name), .cautions = closure->cautions};
    extraction.leftOut = leftOutOf(source, kernel, *closure, extraction.excerpt);
    if (const auto parsed = python::parse(extraction.excerpt.licence + extraction.excerpt.code, {}); !parsed)
        return refusal(phrase("`{}` cannot be taken out as valid Python: {}", kernel.name, parsed.error().cause),
                       source.path(), kernel.line);
    return extraction;
}

} // namespace

Result<ExportPlan> planExport(const Sample& sample, const Kernel& kernel, const std::optional<std::string>& newName) {
    const std::string name = newName.value_or(kernel.name);
    return planExportOf(sample, kernel, name,
                        kernel.dialect == ascendcDialect ? extractAscendKernel(sample, kernel, name)
                                                         : extractPythonKernel(sample, kernel, name));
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
                      .text = preamble(sample, kernel, name, excerpt) + excerpt.code,
                      .code = excerpt.code,
                      .sourceDiskPath = sample.diskPath,
                      .standing = standingOf(sample.evidence, &kernel),
                      .takenLines = excerpt.takenLines,
                      .leftOut = std::move(extraction->leftOut),
                      .cautions = std::move(extraction->cautions),
                      .driverSteps = kernel.driverSteps,
                      .notes = sample.source->header().notes()};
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
