#include "core/base/paths.h"

#include "core/base/text.h"

#include <QDir>

namespace kshelf {

std::string joinPath(std::string_view folder, std::string_view relative) {
    const std::string whole = folder.empty() || relative.starts_with('/')
                                  ? std::string(relative)
                                  : std::string(folder) + '/' + std::string(relative);
    const QString clean = QDir::cleanPath(QString::fromStdString(whole));
    return clean == u'.' ? std::string() : clean.toStdString();
}

std::string extensionOf(std::string_view path) {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    const auto dot = name.rfind('.');
    return dot == 0 || dot == std::string_view::npos ? std::string() : lower(name.substr(dot + 1));
}

bool leavesFolder(std::string_view path) {
    return path.starts_with('/') || path == ".." || path.starts_with("../");
}

std::optional<std::string> pathBelow(std::string_view folder, std::string_view path) {
    if (folder.ends_with('/'))
        folder.remove_suffix(1);
    if (!path.starts_with(folder) || !path.substr(folder.size()).starts_with('/'))
        return std::nullopt;
    return std::string(path.substr(folder.size() + 1));
}

} // namespace kshelf
