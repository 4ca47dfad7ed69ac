#include "ui/kernels/adapt/adapt_panel.h"

#include "core/deliver/adapt/retype.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace kshelf::ui {
namespace {

constexpr int inputWidth = 104;

QLayout* named(const std::string& name, QWidget* input) {
    input->setObjectName(qs("adapt:" + name));
    input->setFixedWidth(inputWidth);
    QHBoxLayout* line = row({column({stretch, new TextBlock(qs(name), Face::SmallCode), stretch}), input}, 6);
    line->setStretch(0, 1);
    return line;
}

} // namespace

AdaptPanel::AdaptPanel() : Sheet({20, 14, 14, 16}) {
    setObjectName("adaptPanel");
    setAccessibleName(say("Adapt the kernel"));
    setMinimumWidth(220);
}

Adaptation AdaptPanel::adaptation() const {
    Adaptation adaptation = m_adaptation;
    adaptation.casts = adaptation.casts && !adaptation.dtypes.empty();
    return adaptation;
}

void AdaptPanel::setAdaptation(Adaptation adaptation) {
    m_adaptation = std::move(adaptation);
    m_isCurrent = false;
}

void AdaptPanel::present(const AdaptPreview& preview) {
    if (std::exchange(m_isCurrent, true))
        return;
    rebuild(
        [&] {
            addDtypes(preview.dtypes);
            addChoice(section(say("Addresses"), 6), checkBox("adaptRepack", say("Lay the tiles out again")),
                      say("Tiles that share bytes on purpose stay together."), &Adaptation::repacks);
            addConstants(preview.constants);
        },
        true);
}

void AdaptPanel::addChoice(QVBoxLayout* list, QCheckBox* box, const QString& note, bool Adaptation::*choice) {
    box->setChecked(m_adaptation.*choice);
    list->addLayout(explained(box, note));
    connect(box, &QCheckBox::toggled, this, [this, choice](bool isOn) {
        m_adaptation.*choice = isOn;
        emit changed();
    });
}

void AdaptPanel::addDtypes(const Strings& dtypes) {
    if (dtypes.empty())
        return;
    QVBoxLayout* list = section(say("Dtype"), 6);
    QCheckBox* casts = checkBox("adaptCast", say("Cast at loads and stores"));
    casts->setEnabled(!m_adaptation.dtypes.empty());
    for (const std::string& dtype : dtypes) {
        QComboBox* box = choice("", say("In place of {}", dtype));
        box->addItem(say("keep"));
        for (const std::string& other : adapt::replacementsFor(dtype))
            box->addItem(qs(other));
        if (m_adaptation.dtypes.contains(dtype))
            box->setCurrentText(qs(m_adaptation.dtypes.at(dtype)));
        list->addLayout(named(dtype, box));
        connect(box, &QComboBox::currentIndexChanged, this, [this, box, casts, dtype](int index) {
            m_adaptation.dtypes.erase(dtype);
            if (index > 0)
                m_adaptation.dtypes[dtype] = box->currentText().toStdString();
            casts->setEnabled(!m_adaptation.dtypes.empty());
            emit changed();
        });
    }
    addChoice(list, casts, say("The vector tiles keep their dtype."), &Adaptation::casts);
}

void AdaptPanel::addConstants(const std::vector<adapt::Constant>& constants) {
    QVBoxLayout* list = nullptr;
    for (const adapt::Constant& constant : constants) {
        const auto given = m_adaptation.values.find(constant.name);
        const bool isGiven = given != m_adaptation.values.end();
        if (!isGiven && (constant.isDerived || constant.isAddress))
            continue;
        list = list != nullptr ? list : section(say("Constants"), 6);
        QLineEdit* input = textField({}, qs(constant.name), constant.value.empty() ? say("open") : qs(constant.value));
        input->setText(qs(isGiven ? given->second : constant.value));
        input->setCursorPosition(0);
        list->addLayout(named(constant.name, input));
        connect(input, &QLineEdit::textChanged, this, [this, constant](const QString& text) {
            m_adaptation.values.erase(constant.name);
            if (const std::string value = text.trimmed().toStdString(); !value.empty() && value != constant.value)
                m_adaptation.values[constant.name] = value;
            emit changed();
        });
    }
}

} // namespace kshelf::ui
