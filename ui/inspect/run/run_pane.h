#pragma once

#include "core/deliver/adapt/trial.h"
#include "core/run/session/form.h"
#include "ui/widgets/badge.h"
#include "ui/widgets/job.h"

#include <QStackedWidget>

class QProgressBar;
class QPushButton;
class QScrollArea;
class QTimer;
class QVBoxLayout;

namespace kshelf::ui {

class EmptyState;
class RunForm;
class RunReport;
class TextBlock;
struct RunResult;

/// A kernel's dry run: the form that asks for it, its verdict and its report.
class RunPane final : public QStackedWidget {
    Q_OBJECT

public:
    RunPane();

    /// With no kernel, `whyNone` is shown. A new text of the same kernel keeps the form's values, and is
    /// run again if the old one was run.
    void present(Trial trial, const QString& whyNone);
    /// Null for none.
    void setPlatform(std::shared_ptr<const ir::Target> platform);
    /// What the user asked of the first input. Empty for nothing.
    void setFirstShape(const std::vector<long long>& shape);
    /// Runs each kernel that is presented, and each edit of the form, unasked.
    void runAutomatically() { m_isAutomatic = true; }
    /// That one, unless the form has been given another.
    const run::Shape& firstShape() const { return m_givenShape; }

signals:
    void lineRequested(int line);
    /// The verdict, or why there is none.
    void statusChanged(const kshelf::ui::Mark& mark, const QString& text);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Checks the form, and then starts the dry run if one is wanted.
    void refill();
    void requestRun();
    void start(const run::Request& request);
    void stop();
    void finish(const Result<std::shared_ptr<const RunResult>>& result);
    void restart();
    void onEdited();
    void presentProgress();
    void setStatus(const Mark& mark, const QString& text);

    Trial m_trial;
    std::string m_identity; ///< Of the kernel that the form is for.
    std::shared_ptr<const ir::Target> m_platform;
    run::Shape m_firstShape;
    run::Shape m_givenShape;
    bool m_isAutomatic = false;
    bool m_isFormStale = false;
    bool m_wasRun = false; ///< A dry run was asked of this kernel, and not cancelled.
    bool m_wantsRun = false;
    bool m_followsUser = false; ///< The user asked for this run, so the focus and the view may move for it.
    Badge* m_verdict;
    TextBlock* m_status;
    QProgressBar* m_progress;
    QPushButton* m_start;
    QPushButton* m_cancel;
    RunForm* m_form;
    TextBlock* m_notice;
    RunReport* m_report = nullptr;
    QVBoxLayout* m_body;
    QScrollArea* m_scroll;
    EmptyState* m_empty;
    QTimer* m_ticker;
    QTimer* m_pause;
    Job m_filling;
    Job m_running;
};

} // namespace kshelf::ui
