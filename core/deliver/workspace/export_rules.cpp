#include "core/base/diff.h"
#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/sha256.h"
#include "core/deliver/adapt/adapt.h"
#include "core/deliver/export_plan.h"
#include "core/deliver/origin_kernel.h"
#include "core/deliver/workspace/checks.h"
#include "core/deliver/workspace/source_shelf.h"
#include "core/select/sample_ref.h"

#include <boost/algorithm/string/predicate.hpp>

namespace kshelf::workspace {
namespace {

using Source = ExportStatus::Source;

Result<ExportPlan> exportAgain(const Sample& sample, const Kernel& kernel, const Origin& origin) {
    if (origin.adaptation.isEmpty())
        return planExport(sample, kernel, origin.name);
    // The export may have been made for a chip that holds more than the built-in ones.
    const ir::Target boundless;
    return tryAdaptation(sample.source, kernel, origin.adaptation, &boundless).and_then([&](const AdaptedPtr& adapted) {
        return planExport(sample, kernel, origin.name, adapted);
    });
}

/// A change to the sample's driver or comments changes nothing in an export of it.
void compareWithSource(const SnapshotPtr& shelf, std::string_view exported, ExportStatus& status) {
    const Origin& origin = status.origin;
    const Sample sample = sampleOf(shelf, nullptr, pathOnShelf(origin), {});
    const Kernel* kernel = kernelOf(*sample.source, origin);
    if (kernel == nullptr) {
        const bool isReadable = sample.source->code() && sample.source->code()->syntaxError() == nullptr;
        status.source = isReadable || !shelf->has(sample.path()) ? Source::Gone : Source::Changed;
        return;
    }
    const auto today = exportAgain(sample, *kernel, origin);
    // The hash covers the files that were copied from. An older export copied from none, whatever today's does.
    const bool isSameSource = origin.sourceHash == originHash(sha256(sample.source->text())) ||
                              (today && origin.sourceHash == today->sourceHash);
    if (!isSameSource && (!today || exportedCodeHash(status.path, today->text) != origin.codeHash))
        status.source = Source::Changed;
    if (today && (status.edited || status.source == Source::Changed))
        status.diff =
            unifiedDiff(today->code, codeAfterOrigin(exported), phrase("{} today", status.sourceId), status.path);
}

} // namespace

Rules exportRules() {
    return {{.name = "export-edited",
             .severity = Severity::Note,
             .summary = phrase("An export's code has been edited."),
             .reason = phrase(
                 "That is what exports are for. It is told so that an edit here is never taken for a change upstream."),
             .remedy = phrase("Nothing is needed. The Workspace view shows the difference.")},
            {.name = "export-outdated",
             .severity = Severity::Warning,
             .summary = phrase("The kernel that was exported has since changed in the knowledge base."),
             .reason = phrase("The change may correct a fault that the copy still has."),
             .remedy = phrase("Read the difference, and carry it over or export again.")},
            {.name = "export-source-missing",
             .severity = Severity::Warning,
             .summary = phrase("The kernel that was exported is no longer in the knowledge base."),
             .reason = phrase("It may have been withdrawn for being wrong, or this may be another knowledge base."),
             .remedy = phrase("Find out why it went. Delete the origin line once the copy is your own.")}};
}

std::optional<ExportStatus> inspectExport(Inspection& inspection, const std::string& path) {
    const std::string text = readText(joinPath(inspection.folder, path), path).value_or(DecodedText()).text;
    const auto origin = readOrigin(text);
    if (!origin)
        return std::nullopt;
    const std::string_view exported = exportedPart(text);
    ExportStatus status{path, *origin, LineIndex(text).lineAt(text.find(originLabel)),
                        exportedCodeHash(path, exported) != origin->codeHash};
    status.sourceId = onShelf(origin->fromShelf, pathOnShelf(*origin));
    if (origin->shelf == "file" && origin->fromShelf.empty()) {
        status.source = Source::Untracked;
    } else if (const auto shelf = sourceShelf(*origin, inspection.shelves)) {
        status.sourceId = onShelf(inspection.shelves.size() > 1 ? shelf->name : "", pathOnShelf(*origin));
        compareWithSource(shelf->snapshot, exported, status);
    } else {
        status.source = Source::Unknown;
        status.whyUnknown = shelf.error().cause;
        for (const char* rule : {"export-outdated", "export-source-missing"})
            inspection.skip(rule, path + ": " + status.whyUnknown);
    }

    const auto apply = [&](const char* rule, bool isExamined, bool fires, std::string message) {
        inspection.outcome(rule).examined += isExamined ? 1 : 0;
        if (fires)
            inspection.outcome(rule).report(path, status.line, 0, std::move(message));
    };
    const bool isTracked = status.source != Source::Untracked && status.source != Source::Unknown;
    apply("export-edited", true, status.edited, phrase("`{}` has been edited since it was exported", origin->name));
    apply("export-outdated", isTracked, status.source == Source::Changed,
          phrase("`{}` has changed in {} since it was exported", origin->kernel, status.sourceId));
    apply("export-source-missing", isTracked, status.source == Source::Gone,
          origin->shelf == "file"
              ? phrase("its shelf no longer has `{}` in {}", origin->kernel, status.sourceId)
              : phrase("the knowledge base no longer has `{}` in {}", origin->kernel, status.sourceId));
    return status;
}

} // namespace kshelf::workspace
