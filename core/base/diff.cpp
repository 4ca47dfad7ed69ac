#include "core/base/diff.h"

#include "core/base/text.h"

#include <dtl/dtl.hpp>

#include <sstream>

namespace kshelf {

std::string unifiedDiff(std::string_view before, std::string_view after, const std::string& beforeName,
                        const std::string& afterName) {
    const auto oldLines = splitLines(before);
    const auto newLines = splitLines(after);
    if (oldLines == newLines)
        return {};
    dtl::Diff<std::string_view> difference(oldLines, newLines);
    difference.compose();
    difference.composeUnifiedHunks();
    std::ostringstream text;
    text << "--- " << beforeName << "\n+++ " << afterName << '\n';
    difference.printUnifiedFormat(text);
    return text.str();
}

} // namespace kshelf
