#include "ui/kernels/export_preview.h"

#include "core/base/paths.h"
#include "ui/widgets/say.h"

#include <algorithm>

namespace kshelf::ui {

namespace {

ExportPreview ofKernel(const Sample& sample, const Kernel& kernel, const std::string& name, const std::string& folder) {
    ExportPreview preview{.plan = planExport(sample, kernel, name)};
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
                            std::optional<ScaffoldOptions> scaffold, const std::string& folder) {
    if (scaffold)
        scaffold->workspace = folder;
    if (scaffold && !isNamedAfterOperator(kernel))
        scaffold->kernelName = name;
    ExportPreview preview =
        scaffold ? ofScaffold(planScaffold(sample, kernel, *scaffold), folder) : ofKernel(sample, kernel, name, folder);
    // While a name is half typed, the preview stays up under the kernel's own name.
    if (const auto plain = preview.plan ? Result<ExportPlan>(refusal({})) : planExport(sample, kernel)) {
        preview.onlyNameIsWrong = true;
        preview.files.push_back({qs(plain->fileName), CodeText::of(plain->fileName, plain->text)});
    }
    std::string diffs;
    for (const ExportWrite& write : preview.writes.value_or(std::vector<ExportWrite>()))
        diffs += write.diff;
    preview.diff = CodeText::diff(diffs);
    return preview;
}

} // namespace kshelf::ui
