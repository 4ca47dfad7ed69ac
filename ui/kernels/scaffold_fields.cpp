#include "ui/kernels/scaffold_fields.h"

#include "core/kernel/languages.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace kshelf::ui {

ScaffoldFields::ScaffoldFields(const QString& op)
    : m_wanted(checkBox("exportScaffold", say("Also generate the host side, for the operator"))),
      m_op(textField("exportOp", say("Operator"), say("such as {}", "rms_norm"))),
      m_arch(choice("exportArch", say("NPU architecture"))), m_type(choice("exportKernelType", say("Kernel type"))) {
    m_wanted->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    m_wanted->setChecked(!op.isEmpty());
    m_op->setText(op);
    m_op->setFixedWidth(220);
    m_arch->addItem(say("Architecture from the code"));
    for (const std::string& arch : npuArches())
        m_arch->addItem(qs(arch), qs(arch));
    m_type->addItem(say("Kernel type"));
    for (const std::string& type : kernelTypes())
        m_type->addItem(qs(type), qs(type));
    setLayout(row({m_wanted, m_op, m_arch, m_type, stretch}));
    for (QWidget* input : std::initializer_list<QWidget*>{m_op, m_arch, m_type}) {
        input->setEnabled(m_wanted->isChecked());
        connect(m_wanted, &QCheckBox::toggled, input, &QWidget::setEnabled);
    }
    connect(m_wanted, &QCheckBox::toggled, this, [this] {
        m_op->setFocus();
        emit changed();
    });
    connect(m_op, &QLineEdit::textChanged, this, &ScaffoldFields::changed);
    connect(m_arch, &QComboBox::currentIndexChanged, this, &ScaffoldFields::changed);
    connect(m_type, &QComboBox::currentIndexChanged, this, &ScaffoldFields::changed);
}

void ScaffoldFields::present(const Kernel& kernel) {
    m_arch->setVisible(kernel.dialect == ascendcDialect);
    m_type->setVisible(needsKernelType(kernel));
}

std::optional<ScaffoldOptions> ScaffoldFields::options() const {
    if (!m_wanted->isChecked())
        return std::nullopt;
    return ScaffoldOptions{.op = m_op->text().trimmed().toStdString(),
                           .npuArch = m_arch->isHidden() ? "" : m_arch->currentData().toString().toStdString(),
                           .kernelType = m_type->isHidden() ? "" : m_type->currentData().toString().toStdString()};
}

} // namespace kshelf::ui
