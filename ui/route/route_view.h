#pragma once

#include "core/deliver/selection_file.h"
#include "core/select/catalogue.h"
#include "core/select/shortfall.h"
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
class TextBlock;

/// From a request to its constraints, patterns and samples, and on to the selection file.
class RouteView final : public View {
    Q_OBJECT

public:
    explicit RouteView(Settings& settings);

    void present(CataloguePtr catalogue) override;
    void focusSearch() override;
    QVariantMap state() const override;
    void restore(const QVariantMap& state) override;

    /// Loads a selection file to revise it.
    void load(const QString& path);

private:
    QWidget* footer();
    Selection selection() const;
    void adopt(const Selection& chosen);
    void reroute();
    void replan();
    void presentPlan();
    void chooseSelectionFile();
    void write();
    void apply(const ExportWrite& planned);

    Settings& m_settings;
    CataloguePtr m_catalogue;
    Result<ExportWrite> m_plan = refusal({});
    RequestForm* m_form;
    RoutingPane* m_routing;
    CandidatesPane* m_samples;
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
