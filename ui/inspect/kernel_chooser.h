#pragma once

#include "core/select/sample.h"

#include <QComboBox>

namespace kshelf::ui {

/// The kernels of one sample.
class KernelChooser final : public QComboBox {
public:
    explicit KernelChooser(const char* name);

    /// Chooses the kernel called `preferred` (as `referenceTo` gives it) if there is one. Emits no signal.
    void present(const Sample& sample, const QString& preferred);
    /// Chooses by name or `NAME@LINE`; with no name, the kernel that holds `line`. Emits no signal.
    void choose(const Sample& sample, const std::string& reference, int line);
    /// Null if the sample has none.
    const Kernel* kernel() const;

private:
    std::vector<const Kernel*> m_kernels;
};

} // namespace kshelf::ui
