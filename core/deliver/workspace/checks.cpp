#include "core/deliver/workspace/checks.h"

#include "core/base/files.h"
#include "core/base/paths.h"

#include <algorithm>

namespace kshelf::workspace {

Outcome& Inspection::outcome(std::string_view rule) {
    return *std::ranges::find_if(outcomes, [&](const Outcome& each) { return each.rule.name == rule; });
}

void Inspection::skip(std::string_view rule, const std::string& reason) {
    Outcome& skipping = outcome(rule);
    skipping.inconclusive = true;
    if (skipping.skipped.empty())
        skipping.skipped = reason;
}

void Inspection::report(std::string_view rule, const std::string& path, const std::string& words, std::string message) {
    const std::string text = readText(joinPath(folder, path), path).value_or(DecodedText()).text;
    const auto at = text.find('"' + words + '"');
    const LineIndex lines(text);
    const bool found = at != std::string::npos;
    outcome(rule).report(path, found ? lines.lineAt(at) : 0, found ? lines.columnAt(at) : 0, std::move(message));
}

} // namespace kshelf::workspace
