#pragma once

#include "core/deliver/adapt/adaptation.h"
#include "core/ir/target.h"
#include "core/read/place.h"
#include "ui/shell/library.h"
#include "ui/shell/views.h"

#include <QMainWindow>

class QMenu;
class QPushButton;
class QStackedWidget;

namespace kshelf::ui {

class Palette;
class SideBar;
class Notices;
class Settings;
class ShelfChooser;
class StatusBar;

/// The shell: it opens shelves and is the only place where views meet.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    /// Opens `paths`; without any, the last shelves; and if there are none or all fail, the demo.
    MainWindow(Settings& settings, const QStringList& paths);

    /// Of the shelf that Pages and Review are about. Empty until something is open.
    QString folder() const;
    /// Of every open shelf.
    QStringList folders() const;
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
    void fillAddingMenu(QMenu* menu);
    void fillClosingMenu();
    void listShelves(QMenu* menu);

    static Library libraryFor(const Settings& settings, QStringList paths);
    void connectLibrary();
    void rememberShelves();
    void open(const QStringList& paths);
    void add(const QString& path);
    void chooseFolder();
    void chooseFurtherFolder();
    bool showsOneShelf(const View* view) const;
    void sayWhichShelf(const View* view);
    /// `SHELF:PATH` among several shelves. A view's bare path lies on the shelf that the view is about.
    std::string idFrom(const View* view, const std::string& path) const;
    void presentShelves();
    void presentCatalogue();
    void presentText();

    void chooseFile();
    void loadPlatform();
    void restoreSession();
    void connectView(View* view);
    View* currentView() const;
    void showView(View* view);
    void showPlace(Place place);
    void showSample(const std::string& id, const std::string& kernel, int line);
    void edit(const QString& path, int line);
    void exportFile(const QString& path);
    void offerExport(const Sample& sample, const QString& kernelReference, const QString& op = {},
                     const Adaptation& adaptation = {}, const std::vector<long long>& firstShape = {});

    Settings& m_settings;
    Library m_library;
    CataloguePtr m_shownShelf; ///< In Pages and Review.
    CorpusPtr m_shownText;
    Job m_readingFile;
    Job m_readingPlatform;
    std::shared_ptr<const ir::Target> m_platform;
    QPushButton* m_switcher;
    ShelfChooser* m_chooser;
    QMenu* m_closing = nullptr;
    Notices* m_notices;
    Views m_views;
    SideBar* m_sideBar;
    QStackedWidget* m_stack;
    Palette* m_palette;
    StatusBar* m_status;
    bool m_restored = false;
};

} // namespace kshelf::ui
