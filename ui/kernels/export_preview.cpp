#include "ui/kernels/export_preview.h"

#include "core/base/diff.h"
#include "core/base/paths.h"
#include "ui/widgets/say.h"

#include <algorithm>

namespace kshelf::ui {

namespace {

ExportPreview ofKernel(const Sample& sample, const Kernel& kernel, const std::string& name, const std::string& folder,
                       const AdaptedPtr& adapted) {
    ExportPreview preview{.plan = planExport(sample, kernel, name, adapted)};
    if (preview.plan) {
        preview.firstText = preview.plan->text;
        preview.files.push_back({qs(preview.plan->fileName), CodeText::of(preview.plan->fileName, preview.plan->text)});
    }
    if (preview.plan && !folder.empty())
        preview.writes =
            planWrite(*preview.plan, folder + '/').map([](const ExportWrite& write) { return std::vector{write}; });
    return preview;
}

ExportPreview ofScaffold(const Result<Scaffold>& scaffold, const std::string& folder) {
    if (!scaffold)
        return {.plan = Failure(scaffold.error())};
    ExportPreview preview{.plan = scaffold->kernel, .firstText = scaffold->files.front().text, .gaps = scaffold->gaps};
    for (const Scaffold::File& file : scaffold->files)
        preview.files.push_back({qs(fs::path(file.path).filename().string()), CodeText::of(file.path, file.text)});
    if (!folder.empty())
        preview.writes = planWrites(*scaffold, folder);
    return preview;
}

} // namespace

Strings ExportPreview::replacedPaths() const {
    Strings paths;
    for (const ExportWrite& write : writes.value_or(std::vector<ExportWrite>())) {
        if (write.existing && !write.changesNothing())
            paths.push_back(write.path);
    }
    return paths;
}

bool ExportPreview::changesNothing() const {
    return writes && std::ranges::all_of(*writes, [](const ExportWrite& write) { return write.changesNothing(); });
}

ExportPreview previewExport(const Sample& sample, const Kernel& kernel, const std::string& name,
                            std::optional<ScaffoldOptions> scaffold, const std::string& folder, AdaptPreview adapting) {
    if (scaffold) {
        scaffold->workspace = folder;
        scaffold->adapted = adapting.adapted;
    }
    if (scaffold && !isNamedAfterOperator(kernel))
        scaffold->kernelName = name;
    ExportPreview preview = adapting.refusal ? ExportPreview{.plan = Failure(*adapting.refusal)}
                            : scaffold       ? ofScaffold(planScaffold(sample, kernel, *scaffold), folder)
                                             : ofKernel(sample, kernel, name, folder, adapting.adapted);
    std::string changes = preview.plan ? preview.plan->changes : "";
    // While a name or a value is half typed, the preview stays up without it.
    if (const auto plain = preview.plan
                               ? Result<ExportPlan>(refusal({}))
                               : planExport(sample, kernel, {}, adapting.refusal ? nullptr : adapting.adapted)) {
        preview.onlyNameIsWrong = !adapting.refusal;
        changes = plain->changes;
        preview.files.push_back({qs(plain->fileName), CodeText::of(plain->fileName, plain->text)});
    }
    for (auto& file : preview.files)
        file.code.openAt(kernel.name).openAt(preview.plan ? preview.plan->name : kernel.name);
    std::string diffs;
    for (const ExportWrite& write : preview.writes.value_or(std::vector<ExportWrite>()))
        diffs += write.diff;
    preview.diff = CodeText::diff(diffs);
    if (adapting.refusal && adapting.adapted)
        changes = unifiedDiff(sample.source->text(), adapting.adapted->source->text(), sample.path(), sample.path());
    preview.changes = CodeText::diff(changes);
    if (adapting.trial.kernel != nullptr)
        preview.ran = CodeText::python(adapting.trial.source->text());
    preview.adapting = std::move(adapting);
    return preview;
}

} // namespace kshelf::ui
