#include "core/base/atomic_write.h"

#include "core/base/files.h"
#include "core/base/phrase.h"

#include <QDir>
#include <QRandomGenerator>
#include <QSaveFile>

namespace kshelf {
namespace {

Failure notWritten(const QString& cause, const std::string& path) {
    return badInput(phrase("cannot be written: {}", cause.toStdString()), path);
}

Result<void> save(const QString& file, std::string_view bytes, const std::string& shownAs) {
    QSaveFile output(file);
    const auto size = static_cast<qint64>(bytes.size());
    // Unbuffered, because QSaveFile 6.4 commits even when its last flush fails.
    if (!output.open(QIODevice::WriteOnly | QIODevice::Unbuffered) || output.write(bytes.data(), size) != size ||
        !output.commit())
        return notWritten(output.errorString(), shownAs);
    return {};
}

} // namespace

Result<void> createFile(const std::string& path, std::string_view bytes) {
    const QFileInfo target(QString::fromStdString(path));
    if (!QDir().mkpath(target.absolutePath()))
        return badInput(phrase("cannot be written: its folder cannot be created"), path);
    QFile staged(
        target.absoluteDir().filePath(".kshelf-" + QString::number(QRandomGenerator::system()->generate64(), 36)));
    if (auto saved = save(staged.fileName(), bytes, path); !saved)
        return saved;
    // QFile::rename never replaces.
    if (staged.rename(target.absoluteFilePath()))
        return {};
    const QString cause = staged.errorString();
    staged.remove();
    if (pathExists(path))
        return refusal(phrase("already exists"), path);
    return notWritten(cause, path);
}

Result<void> replaceFile(const std::string& path, std::string_view bytes) {
    return save(QString::fromStdString(path), bytes, path);
}

} // namespace kshelf
