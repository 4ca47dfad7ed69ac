#pragma once

#include "core/deliver/scaffold/scaffold.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace kshelf::ui {

/// The export dialog's choice to generate the host side too. It is off unless an operator is named.
class ScaffoldFields final : public QWidget {
    Q_OBJECT

public:
    explicit ScaffoldFields(const QString& op);

    /// Offers what a scaffold of this kernel needs to know.
    void present(const Kernel& kernel);
    /// Nothing while the choice is off.
    std::optional<ScaffoldOptions> options() const;

signals:
    void changed();

private:
    QCheckBox* m_wanted;
    QLineEdit* m_op;
    QComboBox* m_arch;
    QComboBox* m_type;
};

} // namespace kshelf::ui
