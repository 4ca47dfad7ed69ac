#pragma once

#include <QObject>

#include <memory>

namespace kshelf::ui {

class MainWindow;
class Settings;

/// Keeps a window open, and makes it anew, in the same state, when the language changes.
class Desktop final : public QObject {
public:
    /// Shows the window on the shelves at `paths`, of which there may be none.
    Desktop(Settings& settings, const QStringList& paths);
    ~Desktop() override;

    MainWindow& window() const { return *m_window; }

private:
    void openWindow(const QStringList& paths);

    Settings& m_settings;
    std::unique_ptr<MainWindow> m_window;
};

} // namespace kshelf::ui
