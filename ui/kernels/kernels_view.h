#pragma once

#include "core/select/catalogue.h"
#include "core/select/query.h"
#include "ui/widgets/view.h"

class QStackedWidget;
class QTreeView;

namespace kshelf::ui {

class DetailPane;
class EmptyState;
class FacetPanel;
class SampleModel;
class SearchField;

/// The selector: facets and a query box, the samples that fit, and the chosen one in detail.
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
    /// Selects the sample, clearing the query if that hides it. False if there is none at that path.
    bool reveal(const std::string& path, const std::string& kernel, int line);

    DetailPane* detail() const { return m_detail; }

private:
    void applyQuery();
    void addDetailCommands(QWidget* facets, QWidget* results);
    void explainEmptyTable(const Query& query);

    CataloguePtr m_catalogue;
    std::string m_wanted; ///< The sample to select, which outlasts a reading that lacks it.
    int m_wantedPosition = 0;
    bool m_presenting = false;
    FacetPanel* m_facets;
    SearchField* m_query;
    SampleModel* m_model;
    QTreeView* m_table;
    EmptyState* m_empty;
    QStackedWidget* m_results;
    DetailPane* m_detail;
    QAction* m_enlarging = nullptr;
};

} // namespace kshelf::ui
