// The Changes tab: what the work tree changes in the evidence since a base that the reviewer picks.
#pragma once

#include "core/review/changes/changes.h"
#include "ui/widgets/item_list.h"
#include "ui/widgets/job.h"

#include <QWidget>

class QComboBox;
class QPushButton;
class QStackedWidget;

namespace kshelf::ui {

class CodeView;
class EmptyState;
class TextBlock;

class ChangesPane final : public QWidget {
    Q_OBJECT
public:
    ChangesPane();

    /// The comparison is made while the pane is shown. `outcomes` are those of the check with these options.
    void present(CataloguePtr catalogue, Outcomes outcomes, CheckOptions options);
    /// The base that the user has chosen. Empty for the likeliest one.
    const QString& base() const { return m_base; }
    void setBase(const QString& ref);
    /// The base of the last comparison that was shown. Empty if there was none, or it failed.
    const std::string& comparedBase() const { return m_comparedBase; }

signals:
    /// Its line may be 0.
    void opened(const std::string& path, int line);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Entry;
    struct Comparison;

    static std::vector<Entry> entriesOf(const Changes& changes, const Snapshot& snapshot);
    void compare();
    void presentComparison(Comparison comparison);
    void presentEntry();
    const Entry* currentEntry() const;

    CataloguePtr m_catalogue;
    Outcomes m_outcomes;
    CheckOptions m_options;
    QString m_base;
    std::string m_comparedBase;
    std::shared_ptr<const std::vector<Entry>> m_entries; ///< One for each row of the list.
    QComboBox* m_picker;
    TextBlock* m_summary;
    QStackedWidget* m_pages;
    EmptyState* m_empty;
    ItemList* m_list;
    TextBlock* m_title;
    TextBlock* m_text;
    QPushButton* m_open;
    CodeView* m_code;
    Job m_comparing;
    Job m_highlighting;
};

} // namespace kshelf::ui
