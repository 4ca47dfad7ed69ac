#pragma once

#include "ui/kernels/export_preview.h"
#include "ui/widgets/sheet.h"

namespace kshelf::ui {

/// What the exported file will not tell its reader: the source's state, the driver's steps, and what is left out.
class ExportBriefing final : public Sheet {
public:
    ExportBriefing();

    void present(const Sample& sample, const Kernel* kernel, const ExportPreview& preview);

private:
    void addPreconditions(const ExportPlan& plan);
    void addLeftOut(const ExportPlan& plan);
};

} // namespace kshelf::ui
