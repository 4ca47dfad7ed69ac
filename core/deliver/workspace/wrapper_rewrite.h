// Regenerating the wrapper in a file on disk: a plan to show, and then to apply with `applyWrite`.
#pragma once

#include "core/deliver/export_write.h"

namespace kshelf {

struct WrapperRewrite {
    std::string wrapper;
    ExportWrite write;

    /// Names this very change: it differs if the file, or what would be written, does.
    std::string id() const;
};

/// The file keeps its line ends and its byte-order mark.
Result<WrapperRewrite> planWrapperRewrite(const std::string& path);

} // namespace kshelf
