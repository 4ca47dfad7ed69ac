#pragma once

#include "core/read/page.h"

#include <QSplitter>

namespace kshelf::ui {

class ItemList;

/// Beside a page: its outline, the routes that lead to it, and the pages that link to it.
class PageContext final : public QSplitter {
    Q_OBJECT

public:
    PageContext();

    void present(const Page& page);
    /// Marks the section that holds the line.
    void follow(int line);

signals:
    void placeRequested(const kshelf::Place& place);
    void queryRequested(const QString& query);

private:
    void presentOutline(const Page& page, bool keepPosition);
    void presentRelations(const Page& page, bool keepPosition);

    std::string m_path;
    std::vector<int> m_headingLines;
    ItemList* m_outline;
    ItemList* m_relations;
};

} // namespace kshelf::ui
