#pragma once

#include "core/base/text.h"

#include <QTreeWidget>

#include <map>

namespace kshelf::ui {

/// The files of the knowledge base, folders first.
class FileTree final : public QTreeWidget {
    Q_OBJECT

public:
    FileTree();

    /// Keeps what is unfolded and selected.
    void present(const Strings& paths);
    /// Selects and shows that file, or nothing.
    void mark(const std::string& path);

signals:
    void chosen(const std::string& path);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void fill(const Strings& paths);
    QTreeWidgetItem* itemFor(const std::string& path, bool isFolder);
    void choose(QTreeWidgetItem* item);

    Strings m_paths;
    Strings m_wanted; ///< Thousands of items are not made before they can be seen.
    std::string m_marked;
    std::map<std::string, QTreeWidgetItem*> m_items;
};

} // namespace kshelf::ui
