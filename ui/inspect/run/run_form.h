#pragma once

#include "core/run/session/form.h"

#include <QWidget>

class QGridLayout;
class QPushButton;

namespace kshelf::ui {

class TextBlock;

/// The fields of a dry run's request. An empty one shows the value that stands in for it.
class RunForm final : public QWidget {
    Q_OBJECT

public:
    RunForm();

    const run::FormEntries& entries() const { return m_entries; }
    /// Drops the fields and their entries.
    void clear();
    void forget(run::FieldKind kind);
    /// A field keeps its text and the focus, unless the fields are others than before.
    void present(const run::Form& form, bool showsFaults);
    /// Null if no fault is shown.
    QWidget* firstFaulty() const;

signals:
    void edited();
    void submitted();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Control {
        run::FieldKey key;
        QWidget* input = nullptr;
        TextBlock* label = nullptr;
        TextBlock* fault = nullptr;
    };

    void rebuild(const run::Form& form);
    void addControl(QGridLayout& grid, int& place, const run::FormField& field);
    QWidget* inputFor(const run::FormField& field);
    void enter(const run::FieldKey& key, const QString& text);

    run::FormEntries m_entries;
    std::vector<Control> m_controls;
    QWidget* m_values = nullptr;
    QWidget* m_files = nullptr;
    TextBlock* m_origin;
    QPushButton* m_showFiles;
};

} // namespace kshelf::ui
