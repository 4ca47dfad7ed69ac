#pragma once

#include "core/deliver/export_plan.h"
#include "ui/widgets/sheet.h"

namespace kshelf::ui {

/// What the exported file will not tell its reader: the source's state, the driver's steps, and what is left out.
class ExportBriefing final : public Sheet {
public:
    ExportBriefing();

    /// `plan` is null if the export is refused.
    void present(const Sample& sample, const Kernel* kernel, const ExportPlan* plan);

private:
    void addPreconditions(const ExportPlan& plan);
    void addLeftOut(const ExportPlan& plan);
};

} // namespace kshelf::ui
