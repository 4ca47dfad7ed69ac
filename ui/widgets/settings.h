#pragma once

#include <QSettings>

namespace kshelf::ui {

/// What the window remembers, in an INI file. Keys that this release does not know are left as they are.
class Settings final : public QObject {
    Q_OBJECT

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
    /// All the keys of one section.
    QVariantMap section(const QString& name);
    void setSection(const QString& name, const QVariantMap& values);

    static constexpr const char* workspace = "export/workspace";
    static constexpr const char* theme = "appearance/theme";
    static constexpr const char* geometry = "window/geometry";
    static constexpr const char* language = "appearance/language";
    static constexpr const char* editor = "tools/editor";
    static constexpr const char* python = "tools/python";     ///< For `kshelf test`; empty for its default.
    static constexpr const char* platform = "tools/platform"; ///< A platform `.ini`; empty for the built-in figures.

signals:
    void changed(const QString& key);

private:
    QSettings m_file;
};

} // namespace kshelf::ui
