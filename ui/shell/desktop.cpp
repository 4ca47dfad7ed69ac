#include "ui/shell/desktop.h"

#include "ui/shell/language.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/settings.h"
#include "ui/widgets/theme.h"

namespace kshelf::ui {

Desktop::Desktop(Settings& settings, const QStringList& paths) : m_settings(settings) {
    prepareTheme(settings.text(Settings::theme));
    openWindow(paths);
    connect(
        &settings, &Settings::changed, this,
        [this](const QString& key) {
            if (key != Settings::language)
                return;
            m_window->saveSession();
            openWindow(m_window->folders());
        },
        Qt::QueuedConnection);
}

Desktop::~Desktop() = default;

void Desktop::openWindow(const QStringList& paths) {
    applyLanguage(m_settings.text(Settings::language));
    // The old one goes last, or the program would end with it.
    const auto old = std::exchange(m_window, std::make_unique<MainWindow>(m_settings, paths));
    applyTheme(m_settings.text(Settings::theme));
    m_window->show();
}

} // namespace kshelf::ui
