#pragma once

#include "core/deliver/workspace/status.h"
#include "core/select/catalogue.h"
#include "ui/widgets/job.h"
#include "ui/widgets/view.h"

#include <QTimer>

class QComboBox;
class QStackedWidget;

namespace kshelf::ui {

class EmptyState;
class FindingsPanel;
class FolderField;
class ItemList;
class OperatorPane;
class OperatorSummary;
class Settings;
class TestRunner;

/// The user's project against today's knowledge base, live as they save.
class WorkspaceView final : public View {
    Q_OBJECT

public:
    explicit WorkspaceView(Settings& settings);

    void present(CataloguePtr catalogue) override;
    void setPlatform(const std::shared_ptr<const ir::Target>& platform) override;
    void focusSearch() override;
    QVariantMap state() const override;
    void restore(const QVariantMap& state) override;

private:
    /// Reads the workspace if it has changed since the last reading, or if `always`.
    void look(bool always);
    void presentStatus(Result<WorkspaceStatus> status);
    void listOperators();
    void presentOperator(int row);
    void addCommands();
    /// Null if there is none.
    const OperatorStatus* current() const;

    Settings& m_settings;
    Shelves m_shelves;
    std::shared_ptr<const ir::Target> m_platform;
    WorkspaceStatus m_status;
    std::string m_version;
    std::string m_current; ///< The chosen operator's name.
    FolderField* m_folder;
    QComboBox* m_profile;
    EmptyState* m_empty;
    ItemList* m_operators;
    TestRunner* m_runner;
    OperatorSummary* m_summary;
    FindingsPanel* m_findings;
    OperatorPane* m_pane;
    QStackedWidget* m_body;
    Job m_looking;
    QTimer m_pause;
};

} // namespace kshelf::ui
