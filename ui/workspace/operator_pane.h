#pragma once

#include "core/deliver/workspace/status.h"

#include <QWidget>

class QTabWidget;

namespace kshelf::ui {

class CodeView;
class FindingBrowser;
class Sheet;

/// One operator: its exports, selection, usage file and audit, and the findings beside the code.
class OperatorPane final : public QWidget {
    Q_OBJECT

public:
    OperatorPane();

    void present(const OperatorStatus& op, const std::string& folder);

signals:
    void editRequested(const QString& diskPath, int line);
    void selectionRequested(const QString& diskPath);
    void sampleRequested(const std::string& path, const std::string& kernel, int line);

private:
    void summarise(const OperatorStatus& op);

    std::string m_folder;
    Sheet* m_summary;
    QTabWidget* m_tabs;
    FindingBrowser* m_findings;
    CodeView* m_diff;
};

} // namespace kshelf::ui
