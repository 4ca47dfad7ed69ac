#pragma once

#include "core/select/selection.h"
#include "ui/widgets/fit_finder.h"
#include "ui/widgets/view.h"

class QStackedWidget;

namespace kshelf::ui {

class DetailPane;
class EmptyState;
class FacetPanel;
class KernelList;
class SearchField;
class ShapeField;

/// The selector: facets, a query and a shape, the kernels that match, and the chosen one in detail.
class KernelsView final : public View {
    Q_OBJECT

public:
    KernelsView();

    /// A newer reading of the same knowledge base keeps the query, the selection and the scroll position.
    void present(CataloguePtr catalogue) override;
    void focusSearch() override;
    void setPlatform(const std::shared_ptr<const ir::Target>& platform) override;
    QVariantMap state() const override;
    /// Does nothing while `isInUse`.
    void restore(const QVariantMap& state) override;
    /// Whether the user has typed or chosen anything, which they can before the first reading is done.
    bool isInUse() const;

    void filter(const QString& query);
    /// As the user typed it. It need not be well formed.
    QString shapeText() const;
    void setShapeText(const QString& shape);
    /// Selects the kernel, clearing the query if that hides it. False if no sample has that id.
    bool reveal(const std::string& id, const std::string& kernel, int line);

    DetailPane* detail() const { return m_detail; }

private:
    void takeQuery();
    void takeShape();
    void applyQuery();
    void presentMatches();
    void presentSelected();
    void presentFit();
    void addDetailCommands(QWidget* facets, QWidget* results);
    void explainEmptyTable(const Query& query);

    CataloguePtr m_catalogue;
    Query m_applied;
    std::vector<Match> m_matches; ///< Not ranked.
    FitFinder m_fits;
    FacetPanel* m_facets;
    SearchField* m_query;
    ShapeField* m_shape;
    KernelList* m_list;
    EmptyState* m_empty;
    QStackedWidget* m_results;
    DetailPane* m_detail;
    QAction* m_enlarging = nullptr;
};

} // namespace kshelf::ui
