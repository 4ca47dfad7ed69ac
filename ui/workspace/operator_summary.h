#pragma once

#include "ui/widgets/sheet.h"
#include "ui/workspace/test_runner.h"

namespace kshelf::ui {

/// A line for each part of an operator: its exports, audit, TODOs, tests, selection and usage file.
class OperatorSummary final : public Sheet {
    Q_OBJECT

public:
    OperatorSummary();

    /// `run` is null if the tests have not been run.
    void present(const OperatorStatus& op, const TestRun* run);

signals:
    void selectionRequested(const std::string& path);
    void sampleRequested(const std::string& path, const std::string& kernel, int line);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    class Parts;

    void addExports(const OperatorStatus& op, Parts& parts);
    void addSelections(const OperatorStatus& op, Parts& parts);
    void fitHeight();
};

} // namespace kshelf::ui
