#pragma once

#include "ui/inspect/run/run_result.h"

#include <QWidget>

class QVBoxLayout;

namespace kshelf::ui {

class TimelineView;

/// One dry run from top to bottom: its findings, outputs, timeline and counts.
class RunReport final : public QWidget {
    Q_OBJECT

public:
    explicit RunReport(RunResultPtr result);

signals:
    void lineRequested(int line);
    /// To scroll to one of its parts.
    void revealRequested(QWidget* part);

private:
    QVBoxLayout* addSection(const QString& title, QLayout* tools = nullptr);
    void addFindings();
    void addBrokenConditions();
    QWidget* cardOf(std::size_t index);
    void addOutput(std::size_t index);
    void addTimeline();
    void addCounts();

    RunResultPtr m_result;
    QVBoxLayout* m_body;
    TimelineView* m_timeline = nullptr;
};

} // namespace kshelf::ui
