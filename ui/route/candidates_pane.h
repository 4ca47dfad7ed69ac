#pragma once

#include "core/select/shortfall.h"
#include "ui/widgets/sheet.h"

namespace kshelf::ui {

/// The samples that fit a request, the nearest first, each with how its evidence falls short.
class CandidatesPane final : public Sheet {
    Q_OBJECT

public:
    CandidatesPane();

    void present(const std::vector<RoutedSample>& samples);

signals:
    void sampleRequested(const std::string& path, const std::string& kernel, int line);
    void scaffoldRequested(const std::string& path, const std::string& kernel);

private:
    QWidget* sampleCard(const RoutedSample& each);
};

} // namespace kshelf::ui
