#pragma once

#include "core/deliver/selection_file.h"
#include "core/select/catalogue.h"
#include "core/select/shortfall.h"
#include "ui/widgets/fit_finder.h"
#include "ui/widgets/job.h"
#include "ui/widgets/view.h"

class QLineEdit;
class QPushButton;
class QStackedWidget;

namespace kshelf::ui {

class CandidatesPane;
class EmptyState;
class FolderField;
class RequestForm;
class RoutingPane;
class Settings;
class ShapeField;
class TextBlock;
class TopologyGuide;

/// From a request to its constraints, patterns and samples, and on to the selection file.
class RouteView final : public View {
    Q_OBJECT

public:
    explicit RouteView(Settings& settings);

    void present(CataloguePtr catalogue) override;
    void setPlatform(const std::shared_ptr<const ir::Target>& platform) override;
    void focusSearch() override;
    QVariantMap state() const override;
    void restore(const QVariantMap& state) override;

    /// Loads a selection file to revise it.
    void load(const QString& path);
    /// As the user typed it. It need not be well formed.
    QString shapeText() const;

private:
    struct Answer {
        CataloguePtr catalogue; ///< What the other two point into.
        Routing routing;
        RoutedKernels kernels;
    };

    QWidget* footer();
    Selection selection() const;
    void adopt(const Selection& chosen);
    void reroute();
    void presentKernels();
    void replan();
    void presentPlan();
    void chooseSelectionFile();
    void write();
    void apply(const ExportWrite& planned);

    Settings& m_settings;
    CataloguePtr m_catalogue;
    Result<ExportWrite> m_plan = refusal({});
    std::optional<Answer> m_answer; ///< While it is shown.
    FitFinder m_fits;
    RequestForm* m_form;
    RoutingPane* m_routing;
    CandidatesPane* m_samples;
    ShapeField* m_shape;
    TopologyGuide* m_guide;
    EmptyState* m_empty;
    QStackedWidget* m_results;
    FolderField* m_workspace;
    QLineEdit* m_op;
    QLineEdit* m_class;
    TextBlock* m_outcome;
    QPushButton* m_write;
    Job m_routingJob;
    Job m_planning;
    Job m_fileJob;
};

} // namespace kshelf::ui
