#include "ui/kernels/anatomy/knob_panel.h"

#include "core/kernel/anatomy/dissector.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>

namespace kshelf::ui {

KnobPanel::KnobPanel() : Sheet({20, 2, 20, 8}) {
    setObjectName("knobs");
    setAccessibleName(say("Values to try"));
}

void KnobPanel::present(const std::vector<Knob>& knobs) {
    constexpr int perRow = 4;
    constexpr int rowHeight = 56;
    m_trial.clear();
    rebuild([&] {
        auto* grid = new QGridLayout;
        grid->setHorizontalSpacing(10);
        for (int at = 0; at < static_cast<int>(knobs.size()); ++at) {
            auto* name = new TextBlock(qs(shorten(knobs[at].name, 18)), Face::SmallCode, Ink::Muted);
            name->setToolTip(plainToolTip(qs(knobs[at].name)));
            grid->addLayout(column({name, fieldFor(knobs[at])}, 2), at / perRow, at % perRow);
        }
        for (int at = 0; at < perRow; ++at)
            grid->setColumnStretch(at, 1);
        section({})->addLayout(grid);
    });
    setFixedHeight(10 +
                   std::min(rowHeight * ((static_cast<int>(knobs.size()) + perRow - 1) / perRow), rowHeight * 5 / 2));
}

QWidget* KnobPanel::fieldFor(const Knob& knob) {
    QWidget* field = nullptr;
    if (knob.choices.empty()) {
        auto* line = new QLineEdit(qs(knob.value));
        line->setPlaceholderText(knob.value.empty() ? say("open") : qs(knob.value));
        connect(line, &QLineEdit::textChanged, this,
                [this, knob, line](const QString& text) { set(knob, text, line); });
        field = line;
    } else {
        QComboBox* box = choice("", {});
        box->addItem(knob.value.empty() ? say("open") : qs(knob.value), QString());
        for (const std::string& value : knob.choices) {
            if (value != knob.value)
                box->addItem(qs(value), qs(value));
        }
        connect(box, &QComboBox::currentIndexChanged, this,
                [this, knob, box] { set(knob, box->currentData().toString(), box); });
        field = box;
    }
    field->setObjectName(qs("knob:" + knob.name));
    field->setAccessibleName(qs(knob.name));
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return field;
}

void KnobPanel::set(const Knob& knob, const QString& text, QWidget* field) {
    const std::string value = text.trimmed().toStdString();
    const std::string fault = value.empty() ? value : faultOfSetting(knob, value);
    restyle(field, "invalid", !fault.empty());
    field->setToolTip(plainToolTip(qs(fault)));
    m_trial.erase(knob.name);
    if (fault.empty() && !value.empty() && value != knob.value)
        m_trial[knob.name] = value;
    emit changed();
}

} // namespace kshelf::ui
