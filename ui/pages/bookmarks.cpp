#include "ui/pages/bookmarks.h"

#include "core/base/paths.h"
#include "ui/widgets/item_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/settings.h"

namespace kshelf::ui {
namespace {

constexpr const char* bookmarksKey = "reader/bookmarks"; // of all knowledge bases, each as folder/path

} // namespace

Bookmarks::Bookmarks(Settings& settings) : m_settings(settings), m_list(new ItemList("bookmarks", say("Bookmarks"))) {
    setLayout(column({m_list}, 0, {0, 6, 0, 0}));
    hide();
}

void Bookmarks::present(const std::string& folder) {
    constexpr int mostRows = 8;
    m_prefix = qs(folder) + '/';
    std::vector<ListItem> items{listHeading(phrase("Bookmarks"))};
    for (const QString& bookmark : m_settings.value(bookmarksKey).toStringList()) {
        if (!bookmark.startsWith(m_prefix))
            continue;
        const std::string path = bookmark.mid(m_prefix.size()).toStdString();
        items.push_back({.title = {fs::path(path).filename().string()},
                         .icon = "bookmark",
                         .tone = Tone::Accent,
                         .open = [this, path] { emit chosen(path); }});
    }
    const auto rows = static_cast<int>(items.size());
    m_list->setItems(std::move(items), true);
    m_list->setFixedHeight(std::min(rows, mostRows) * m_list->sizeHintForRow(0) + 2);
    setVisible(rows > 1);
}

bool Bookmarks::has(const std::string& path) const {
    return m_settings.value(bookmarksKey).toStringList().contains(m_prefix + qs(path));
}

void Bookmarks::toggle(const std::string& path) {
    QStringList all = m_settings.value(bookmarksKey).toStringList();
    if (all.removeAll(m_prefix + qs(path)) == 0)
        all << m_prefix + qs(path);
    m_settings.set(bookmarksKey, all);
    present(m_prefix.chopped(1).toStdString());
}

} // namespace kshelf::ui
