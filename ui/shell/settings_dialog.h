#pragma once

#include <QDialog>

namespace kshelf::ui {

class Settings;

/// Language, theme, editor and platform file. They apply when it is accepted.
class SettingsDialog final : public QDialog {
public:
    SettingsDialog(Settings& settings, QWidget* parent);
};

} // namespace kshelf::ui
