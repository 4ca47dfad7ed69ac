#pragma once

#include "core/review/comparison.h"
#include "core/select/catalogue.h"
#include "ui/widgets/job.h"

#include <QDialog>

class QComboBox;

namespace kshelf::ui {

class CodeView;
class Sheet;

/// Two kernels of the catalogue side by side.
class CompareDialog final : public QDialog {
public:
    /// Starts with `kernel` on the left, and on the right the kernel that is most like it.
    CompareDialog(CataloguePtr catalogue, const Kernel* kernel, std::shared_ptr<const ir::Target> platform,
                  QWidget* parent);

private:
    void compare();
    void present(const Comparison& comparison);

    CataloguePtr m_catalogue;
    std::shared_ptr<const ir::Target> m_platform;
    std::vector<ComparedKernel> m_kernels;
    QComboBox* m_left;
    QComboBox* m_right;
    Sheet* m_table;
    CodeView* m_diff;
    Job m_job;
};

} // namespace kshelf::ui
