#pragma once

#include "core/base/rule.h"
#include "core/review/matrix.h"
#include "ui/widgets/job.h"
#include "ui/widgets/view.h"

class QStackedWidget;
class QTabWidget;

namespace kshelf::ui {

class ChangesPane;
class FindingBrowser;
class PatternsPane;
class Sheet;
class StampsPane;

/// The reviewer's desk: which claims hold, and what the rules find.
class ReviewView final : public View {
    Q_OBJECT
public:
    ReviewView();

    void present(CataloguePtr catalogue) override;
    void focusSearch() override;
    void setPlatform(const std::shared_ptr<const ir::Target>& platform) override;
    QVariantMap state() const override;
    void restore(const QVariantMap& state) override;

private:
    struct Review {
        CataloguePtr catalogue;
        Result<Outcomes> outcomes;
        EvidenceMatrix matrix;
    };
    void presentChecking();
    void presentReview(Review review);
    void presentOverview();
    QLayout* tallies();
    void presentRules(const Outcomes& outcomes);
    void open(const std::string& path, int line);
    void chooseReportFile();

    CataloguePtr m_latest;
    std::shared_ptr<const ir::Target> m_platform;
    Review m_review;
    QStackedWidget* m_pages;
    QTabWidget* m_tabs;
    Sheet* m_overview;
    FindingBrowser* m_findings;
    StampsPane* m_stamps;
    PatternsPane* m_patterns;
    Sheet* m_rules;
    ChangesPane* m_changes;
    QAction* m_reporting;
    QAction* m_stamping;
    Job m_checking;
};

} // namespace kshelf::ui
