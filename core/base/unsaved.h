// Text that an editor holds and has not saved. `readText` and `versionOf` take it for the file's own.
#pragma once

#include "core/base/encoding.h"

#include <optional>

namespace kshelf {

/// Stands in for a file on disk while it lives. A later one for the same file takes its place.
class UnsavedFile final {
public:
    struct Content {
        Result<DecodedText> text;
        std::size_t serial = 0; ///< No two have the same.
    };

    UnsavedFile(const std::string& path, Result<DecodedText> text);
    UnsavedFile(const UnsavedFile&) = delete;
    UnsavedFile& operator=(const UnsavedFile&) = delete;
    ~UnsavedFile();

    /// By any path that leads to the file.
    static std::optional<Content> at(const std::string& path);

private:
    std::string m_realPath;
    std::size_t m_serial = 0;
};

} // namespace kshelf
