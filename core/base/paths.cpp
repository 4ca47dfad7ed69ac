#include "core/base/paths.h"

#include "core/base/text.h"

namespace kshelf {

std::string joinPath(std::string_view folder, std::string_view relative) {
    if (relative.starts_with('/'))
        folder = {};
    const bool absolute = (folder.empty() ? relative : folder).starts_with('/');
    std::vector<std::string_view> segments;
    for (const std::string_view part : {folder, relative}) {
        for (const auto segment : split(part, '/')) {
            if (segment == ".." && !segments.empty() && segments.back() != "..")
                segments.pop_back();
            else if (!segment.empty() && segment != "." && !(absolute && segment == ".."))
                segments.push_back(segment);
        }
    }
    std::string joined = absolute ? "/" : "";
    for (const std::string_view& segment : segments)
        joined.append(&segment == segments.data() ? "" : "/").append(segment);
    return joined;
}

std::string folderOf(std::string_view path) {
    const auto slash = path.rfind('/');
    if (slash == std::string_view::npos)
        return {};
    return std::string(path.substr(0, slash == 0 ? 1 : slash));
}

std::string fileNameOf(std::string_view path) {
    return std::string(path.substr(path.rfind('/') + 1));
}

std::string stemOf(std::string_view path) {
    const std::string name = fileNameOf(path);
    const auto dot = name.rfind('.');
    return dot == 0 ? name : name.substr(0, dot);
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
