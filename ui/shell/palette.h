#pragma once

#include "core/read/corpus.h"
#include "core/read/search.h"
#include "ui/widgets/job.h"
#include "ui/widgets/search_field.h"

#include <QPointer>

namespace kshelf::ui {

class EmptyState;
class ItemList;

struct ListItem;

/// The search box of the header. Its results drop down over the window, and commands are among them.
class Palette final : public QObject {
    Q_OBJECT

public:
    /// Each shelf's text, under its name; the name is empty if it is the only shelf.
    using Texts = std::vector<std::pair<std::string, CorpusPtr>>;

    /// The commands are those of the window's menus.
    explicit Palette(QWidget* window);

    QWidget* field() const { return m_field; }
    void setTexts(Texts texts);
    void begin();

signals:
    void placeRequested(const kshelf::Place& place);
    void sampleRequested(const std::string& path, const std::string& kernel, int line);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();
    void present(const SearchResults& results);
    ListItem itemOf(const SearchResult& result);
    ListItem itemOf(QAction* command, const SearchQuery& query);
    void place();
    void end();

    QWidget* m_window;
    SearchField* m_field;
    ItemList* m_list;
    EmptyState* m_empty;
    QWidget* m_cutShort;
    QWidget* m_popup;
    QPointer<QWidget> m_focusBefore;
    Texts m_texts;
    bool m_openWhenFound = false;
    Job m_job;
};

} // namespace kshelf::ui
