#pragma once

#include "ui/pages/page_canvas.h"
#include "ui/widgets/job.h"
#include "ui/widgets/view.h"

class QStackedWidget;

namespace kshelf::ui {

class Bookmarks;
class FileTree;
class PageContext;
class PageTabs;
class Reader;
class Settings;
class StartPage;

/// The reader: files and bookmarks, tabs of pages, and what surrounds each page.
class PagesView final : public View {
    Q_OBJECT

public:
    explicit PagesView(Settings& settings);

    void present(CataloguePtr catalogue) override;
    void presentText(const CorpusPtr& corpus) override;
    void focusSearch() override;
    QVariantMap state() const override;
    void restore(const QVariantMap& state) override;

    void open(const Place& place, bool inNewTab = false);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* toolBar();
    void addReadingCommands();
    void connectParts();
    void follow(const PageLink& link, bool inNewTab);
    void showVisit();
    void presentPage(PagePtr page);
    void updateControls();
    /// 0 goes back to 100%.
    void zoom(int steps);

    Settings& m_settings;
    std::string m_folder;
    CorpusPtr m_corpus;
    CorpusPtr m_shownCorpus; ///< The one that the reader's page was made from.
    int m_topLine = 0;
    PageTabs* m_tabs;
    FileTree* m_files;
    Bookmarks* m_bookmarks;
    StartPage* m_start;
    Reader* m_reader;
    PageContext* m_context;
    QStackedWidget* m_stack;
    QAction* m_back = nullptr;
    QAction* m_forward = nullptr;
    QAction* m_bookmark = nullptr;
    QAction* m_edit = nullptr;
    Job m_job;
};

} // namespace kshelf::ui
