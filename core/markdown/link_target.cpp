#include "core/markdown/link_target.h"

#include "core/base/paths.h"
#include "core/base/text.h"

#include <QUrl>

namespace kshelf::markdown {
namespace {

bool hasScheme(std::string_view target) {
    const auto end = target.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+.-");
    return end != 0 && end != std::string_view::npos && target[end] == ':';
}

/// Unlike `QUrl::fromPercentEncoding`, this leaves the `%` of "100%.md" alone.
std::string decoded(std::string_view part) {
    if (part.find('%') == std::string_view::npos)
        return std::string(part);
    QUrl url;
    url.setFragment(QString::fromUtf8(part), QUrl::TolerantMode);
    return url.fragment(QUrl::FullyDecoded).toStdString();
}

} // namespace

Destination resolveLink(const std::string& pagePath, std::string_view target) {
    target = trim(target);
    if (hasScheme(target) || target.starts_with("//"))
        return {.external = true};
    const auto hash = target.find('#');
    const std::string path = decoded(target.substr(0, target.find_first_of("?#")));
    return {.path = path.empty() ? pagePath : joinPath(fs::path(pagePath).parent_path().string(), path),
            .fragment = hash == std::string_view::npos ? std::string() : decoded(target.substr(hash + 1))};
}

} // namespace kshelf::markdown
