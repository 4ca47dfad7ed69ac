#pragma once

#include "core/select/shortfall.h"
#include "ui/widgets/sheet.h"

namespace kshelf::ui {

/// The kernels for a request under their samples, the best first, each with its fit and how its evidence falls short.
class CandidatesPane final : public Sheet {
    Q_OBJECT

public:
    CandidatesPane();

    void present(const RoutedKernels& kernels, const Extents& shape);

signals:
    void sampleRequested(const std::string& path, const std::string& kernel, int line);
    void scaffoldRequested(const std::string& path, const std::string& kernel);

private:
    QWidget* sampleCard(const RoutedKernels& kernels, bool withFits);
    QLayout* kernelLines(const RoutedKernel& each, bool withFits);
};

} // namespace kshelf::ui
