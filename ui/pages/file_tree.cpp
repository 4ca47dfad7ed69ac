#include "ui/pages/file_tree.h"

#include "core/base/paths.h"
#include "core/kb/links.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/say.h"

#include <QKeyEvent>
#include <QScrollBar>

#include <set>

namespace kshelf::ui {

FileTree::FileTree() {
    setObjectName("fileTree");
    setAccessibleName(say("Files"));
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setIndentation(16);
    setIconSize({15, 15});
    setExpandsOnDoubleClick(false);
    setVerticalScrollMode(ScrollPerPixel);
    connect(this, &QTreeWidget::itemClicked, this, &FileTree::choose);
}

void FileTree::present(const Strings& paths) {
    m_wanted = paths;
    if (isVisible())
        fill(m_wanted);
}

void FileTree::showEvent(QShowEvent* event) {
    fill(m_wanted);
    QTreeWidget::showEvent(event);
}

void FileTree::fill(const Strings& paths) {
    if (paths == m_paths)
        return;
    std::set<std::string> unfolded;
    for (const auto& [path, item] : m_items) {
        if (item->isExpanded())
            unfolded.insert(path);
    }
    if (m_paths.empty())
        unfolded = {"constraints", "patterns"};
    const int position = verticalScrollBar()->value();
    m_paths = paths;
    m_items.clear();
    clear();
    for (const std::string& path : paths)
        itemFor(fs::path(path).parent_path().string(), true);
    for (const std::string& path : paths)
        itemFor(path, false);
    for (const auto& [path, item] : m_items)
        item->setExpanded(unfolded.contains(path));
    mark(m_marked);
    doItemsLayout();
    verticalScrollBar()->setValue(position);
}

QTreeWidgetItem* FileTree::itemFor(const std::string& path, bool isFolder) {
    if (path.empty())
        return invisibleRootItem();
    QTreeWidgetItem*& item = m_items[path];
    if (item == nullptr) {
        item = new QTreeWidgetItem(itemFor(fs::path(path).parent_path().string(), true),
                                   {qs(printable(fs::path(path).filename().string()))});
        item->setIcon(0, icon(isFolder ? "folder" : isPage(path) ? "page" : path.ends_with(".py") ? "kernel" : "text"));
        item->setData(0, Qt::UserRole, qs(path));
        item->setToolTip(0, plainToolTip(qs(path)));
    }
    return item;
}

void FileTree::mark(const std::string& path) {
    m_marked = path;
    const auto found = m_items.find(path);
    setCurrentItem(found != m_items.end() ? found->second : nullptr);
    if (found != m_items.end())
        scrollToItem(found->second);
}

void FileTree::choose(QTreeWidgetItem* item) {
    if (item->childCount() > 0)
        item->setExpanded(!item->isExpanded());
    else
        emit chosen(item->data(0, Qt::UserRole).toString().toStdString());
}

void FileTree::keyPressEvent(QKeyEvent* event) {
    if (currentItem() != nullptr && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        choose(currentItem());
    else
        QTreeWidget::keyPressEvent(event);
}

} // namespace kshelf::ui
