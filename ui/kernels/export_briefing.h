#pragma once

#include "core/deliver/export_plan.h"
#include "core/ir/target.h"
#include "ui/widgets/sheet.h"

namespace kshelf::ui {

/// What the exported file will not tell its reader: the source's state, the driver's steps, and what is left out.
class ExportBriefing final : public Sheet {
public:
    explicit ExportBriefing(std::shared_ptr<const ir::Target> platform);

    /// `plan` is null if the export is refused. `gaps` are a scaffold's.
    void present(const Sample& sample, const Kernel* kernel, const ExportPlan* plan, const Strings& gaps);

private:
    void addPreconditions(const ExportPlan& plan);
    void addLeftOut(const ExportPlan& plan);

    std::shared_ptr<const ir::Target> m_platform;
};

} // namespace kshelf::ui
