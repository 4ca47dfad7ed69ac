#pragma once

#include "core/deliver/adapt/adaptation.h"
#include "core/ir/target.h"
#include "core/read/place.h"
#include "ui/shell/library.h"
#include "ui/shell/views.h"

#include <QMainWindow>

class QPushButton;
class QStackedWidget;

namespace kshelf::ui {

class Palette;
class SideBar;
class Notices;
class Settings;
class StatusBar;

/// The shell: it opens knowledge bases and is the only place where views meet.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    /// Opens `path`; if that is empty, the last knowledge base; and if there is none or it fails, the demo.
    MainWindow(Settings& settings, const QString& path);

    /// Empty until something is open.
    QString folder() const;
    /// Stores what the next start on the same knowledge base comes back to.
    void saveSession();
    Library& library() { return m_library; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addMenus();
    void fillRecentMenu(QMenu* menu);
    void open(const QString& path);
    void chooseFolder();
    void chooseFile();
    void presentLibrary();
    void loadPlatform();
    void restoreSession();
    void connectView(View* view);
    View* currentView() const;
    void showView(View* view);
    void showPlace(const Place& place);
    void showSample(const std::string& path, const std::string& kernel, int line);
    void edit(const QString& path, int line);
    void exportFile(const QString& path);
    void offerExport(const Sample& sample, const QString& kernelReference, const QString& op = {},
                     const Adaptation& adaptation = {}, const std::vector<long long>& firstShape = {});

    Settings& m_settings;
    Library m_library;
    Job m_readingFile;
    Job m_readingPlatform;
    std::shared_ptr<const ir::Target> m_platform;
    QPushButton* m_switcher;
    Notices* m_notices;
    Views m_views;
    SideBar* m_sideBar;
    QStackedWidget* m_stack;
    Palette* m_palette;
    StatusBar* m_status;
    bool m_restored = false;
};

} // namespace kshelf::ui
