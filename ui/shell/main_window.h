#pragma once

#include "ui/shell/library.h"

#include <QMainWindow>

class QPushButton;

namespace kshelf::ui {

class KernelsView;
class Notices;
class Settings;
class StatusBar;

/// The shell: it opens knowledge bases and is the only place where views meet.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Settings& settings);

    /// Opens `path`; if that is empty, the last knowledge base; and if there is none or it fails, the demo.
    void start(const QString& path);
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
    void exportSelected();
    void exportFile(const QString& path);
    void offerExport(const Sample& sample, const QString& kernelReference);

    Settings& m_settings;
    Library m_library;
    Job m_readingFile;
    QPushButton* m_switcher;
    Notices* m_notices;
    KernelsView* m_kernels;
    StatusBar* m_status;
};

} // namespace kshelf::ui
