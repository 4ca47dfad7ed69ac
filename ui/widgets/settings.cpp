#include "ui/widgets/settings.h"

#include <QFile>
#include <QStandardPaths>

namespace kshelf::ui {
namespace {

constexpr int formatVersion = 1;
constexpr const char* versionKey = "version";
constexpr const char* recentKey = "recent/folders";
constexpr int mostRecentFolders = 8;

QString setAsideIfDamaged(const QString& path) {
    if (!QFile::exists(path))
        return path;
    const QSettings trial(path, QSettings::IniFormat);
    // Sections are parsed on demand, and only then is a fault in them noticed.
    const bool readable = trial.allKeys().isEmpty() ? QFile(path).size() == 0 : trial.value(versionKey).toInt() > 0;
    if (trial.status() == QSettings::FormatError || !readable) {
        QFile::remove(path + ".damaged");
        QFile::rename(path, path + ".damaged");
    }
    return path;
}

} // namespace

Settings::Settings(const QString& path) : m_file(setAsideIfDamaged(path), QSettings::IniFormat) {}

QString Settings::defaultPath() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/kernel-shelf/settings.ini";
}

QStringList Settings::recentFolders() const {
    QStringList folders = m_file.value(recentKey).toStringList();
    folders.removeAll(QString());
    return folders;
}

void Settings::addRecentFolder(const QString& folder) {
    QStringList folders = recentFolders();
    folders.removeAll(folder);
    folders.prepend(folder);
    set(recentKey, folders.first(std::min<qsizetype>(folders.size(), mostRecentFolders)));
}

void Settings::clearRecentFolders() {
    m_file.remove(recentKey);
}

void Settings::set(const char* key, const QVariant& value) {
    if (!m_file.contains(versionKey))
        m_file.setValue(versionKey, formatVersion);
    const bool differs = m_file.value(key) != value;
    m_file.setValue(key, value);
    if (differs)
        emit changed(key);
}

QVariantMap Settings::section(const QString& name) {
    QVariantMap values;
    m_file.beginGroup(name);
    for (const QString& key : m_file.childKeys())
        values[key] = m_file.value(key);
    m_file.endGroup();
    return values;
}

void Settings::setSection(const QString& name, const QVariantMap& values) {
    for (const auto& [key, value] : values.asKeyValueRange())
        set(qPrintable(name + '/' + key), value);
}

} // namespace kshelf::ui
