#include "ui/kernels/adapt/adapt_preview.h"

#include "core/checks/kernel/kernel_checks.h"

namespace kshelf::ui {

AdaptPreview previewAdaptation(const SourcePtr& source, const Kernel& kernel, const Adaptation& adaptation,
                               const ir::Target* platform) {
    const auto draft = adapt::Draft::of(source, kernel);
    if (!draft)
        return {};
    AdaptPreview preview{.constants = adapt::constantsOf(*draft), .anatomy = source->anatomyOf(kernel)};
    preview.dtypes = preview.anatomy->dtypes;
    if (!adaptation.isEmpty()) {
        const auto adapted = tryAdaptation(source, kernel, adaptation, platform);
        preview.adapted = adapted.value_or(nullptr);
        preview.refusal = adapted ? preview.adapted->objection : adapted.error();
    }
    if (preview.refusal && preview.refusal->kind == Error::Kind::Refusal)
        preview.alternatives = alternativesTo(source, kernel, adaptation, platform);
    if (preview.adapted)
        preview.anatomy = preview.adapted->anatomy;
    if (preview.adapted || !preview.refusal)
        preview.trial = preview.adapted ? Trial::of(*preview.adapted) : Trial{source, &kernel};
    const ir::Function& function = *preview.anatomy->function;
    preview.memory = memoryOf(function, ir::targetFor(function.arch(), platform));
    preview.findings = preview.adapted ? preview.adapted->findings : kernelFindings(*source, kernel, platform);
    return preview;
}

} // namespace kshelf::ui
