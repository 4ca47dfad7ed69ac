#include "core/deliver/export_plan.h"

#include "core/base/algorithms.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/sha256.h"
#include "core/deliver/claim_scrub.h"
#include "core/deliver/origin_line.h"
#include "core/kb/stamp.h"
#include "core/python/words.h"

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
    if (name != kernel.name && (closure.reads(name) || anyOf(closure.statements, binds)))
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
    const Origin origin{.shelf = !sample.snapshot  ? "file"
                                 : sample.isDemo() ? "demo"
                                                   : "kb",
                        .source = sample.snapshot ? sample.path() : fileNameOf(sample.path()),
                        .kernel = kernel.name,
                        .line = kernel.line,
                        .name = name,
                        .sourceHash = originHash(sha256(sample.source->text())),
                        .codeHash = originHash(codeHash(excerpt.licence + excerpt.code))};
    return fmt::format("{}# Exported by Kernel Shelf from {}{}.\n"
                       "# This copy inherits no validation: test it on your own target.\n{}\n\n",
                       excerpt.licence, sample.isDemo() ? "its demo's " : "", commentSafe(origin.source),
                       formatOrigin(origin));
}

} // namespace

Result<ExportPlan> planExport(const Sample& sample, const Kernel& kernel, const std::optional<std::string>& newName) {
    const SourceFile& source = *sample.source;
    const auto closure = closureOf(*source.code(), kernel, source.text(), source.path());
    if (!closure)
        return Failure(closure.error());
    const std::string name = newName.value_or(kernel.name);
    if (auto checked = checkName(name, sample, kernel, *closure); !checked)
        return Failure(checked.error());
    const Excerpt excerpt = excerptOf(source, kernel, *closure, name);
    if (auto checked = checkNoClaim(excerpt, sample, kernel); !checked)
        return Failure(checked.error());

    ExportPlan plan{.name = name,
                    .fileName = name + ".py",
                    .text = preamble(sample, kernel, name, excerpt) + excerpt.code,
                    .sourceDiskPath = sample.diskPath,
                    .standing = standingOf(sample.evidence, &kernel),
                    .takenLines = excerpt.takenLines,
                    .leftOut = leftOutOf(source, kernel, *closure, excerpt),
                    .cautions = closure->cautions,
                    .driverSteps = kernel.driverSteps,
                    .notes = source.header().notes()};
    if (const auto parsed = python::parse(plan.text, {}); !parsed)
        return refusal(phrase("`{}` cannot be taken out as valid Python: {}", kernel.name, parsed.error().cause),
                       source.path(), kernel.line);
    return plan;
}

std::string inheritsNothing() {
    return phrase("The export inherits no validation: test it on your own target.");
}

} // namespace kshelf
