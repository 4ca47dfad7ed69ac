#pragma once

#include "core/base/text.h"

#include <QWidget>

namespace kshelf::ui {

class ItemList;
class Settings;

/// The bookmarked pages of the open knowledge base. It hides itself while there are none.
class Bookmarks final : public QWidget {
    Q_OBJECT

public:
    explicit Bookmarks(Settings& settings);

    void present(const std::string& folder);
    bool has(const std::string& path) const;
    void toggle(const std::string& path);

signals:
    void chosen(const std::string& path);

private:
    Settings& m_settings;
    QString m_prefix;
    ItemList* m_list;
};

} // namespace kshelf::ui
