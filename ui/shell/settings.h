#pragma once

#include <QSettings>

namespace kshelf::ui {

/// What the window remembers, in an INI file. Keys that this release does not know are left as they are.
class Settings final {
public:
    /// A damaged file is set aside as `<path>.damaged`, and the defaults apply.
    explicit Settings(const QString& path);

    static QString defaultPath();

    /// The newest first.
    QStringList recentFolders() const;
    void addRecentFolder(const QString& folder);
    void clearRecentFolders();

    QString text(const char* key) const { return m_file.value(key).toString(); }
    QVariant value(const char* key) const { return m_file.value(key); }
    void set(const char* key, const QVariant& value);

    static constexpr const char* workspace = "export/workspace";
    static constexpr const char* theme = "appearance/theme";
    static constexpr const char* geometry = "window/geometry";

private:
    QSettings m_file;
};

} // namespace kshelf::ui
