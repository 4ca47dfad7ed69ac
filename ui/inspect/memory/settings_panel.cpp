#include "ui/inspect/memory/settings_panel.h"

#include "core/base/text.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>

namespace kshelf::ui {

SettingsPanel::SettingsPanel() : Sheet({20, 2, 20, 8}) {
    setObjectName("settings");
    setAccessibleName(say("Values to try"));
}

void SettingsPanel::present(const std::vector<ir::Setting>& settings) {
    constexpr int perRow = 4;
    constexpr int rowHeight = 56;
    m_overrides.clear();
    rebuild([&] {
        auto* grid = new QGridLayout;
        grid->setHorizontalSpacing(10);
        for (int at = 0; at < static_cast<int>(settings.size()); ++at) {
            auto* name = new TextBlock(qs(shorten(settings[at].name, 18)), Face::SmallCode, Ink::Muted);
            name->setToolTip(plainToolTip(qs(settings[at].name)));
            grid->addLayout(column({name, fieldFor(settings[at])}, 2), at / perRow, at % perRow);
        }
        for (int at = 0; at < perRow; ++at)
            grid->setColumnStretch(at, 1);
        section({})->addLayout(grid);
    });
    setFixedHeight(
        10 + std::min(rowHeight * ((static_cast<int>(settings.size()) + perRow - 1) / perRow), rowHeight * 5 / 2));
}

QWidget* SettingsPanel::fieldFor(const ir::Setting& setting) {
    QWidget* field = nullptr;
    if (setting.choices.empty()) {
        auto* line = new QLineEdit(qs(setting.value));
        line->setPlaceholderText(setting.value.empty() ? say("open") : qs(setting.value));
        connect(line, &QLineEdit::textChanged, this,
                [this, setting, line](const QString& text) { set(setting, text, line); });
        field = line;
    } else {
        QComboBox* box = choice("", {});
        box->addItem(setting.value.empty() ? say("open") : qs(setting.value), QString());
        for (const std::string& value : setting.choices) {
            if (value != setting.value)
                box->addItem(qs(value), qs(value));
        }
        connect(box, &QComboBox::currentIndexChanged, this,
                [this, setting, box] { set(setting, box->currentData().toString(), box); });
        field = box;
    }
    field->setObjectName(qs("setting:" + setting.name));
    field->setAccessibleName(qs(setting.name));
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return field;
}

void SettingsPanel::set(const ir::Setting& setting, const QString& text, QWidget* field) {
    const std::string value = text.trimmed().toStdString();
    const std::string fault = value.empty() ? value : ir::faultOfOverride(setting, value);
    restyle(field, "invalid", !fault.empty());
    field->setToolTip(proseToolTip(qs(fault)));
    m_overrides.erase(setting.name);
    if (fault.empty() && !value.empty() && value != setting.value)
        m_overrides[setting.name] = value;
    emit changed();
}

} // namespace kshelf::ui
