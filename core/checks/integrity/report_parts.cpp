#include "core/checks/integrity/report_parts.h"

#include "core/base/regex.h"

#include <climits>

namespace kshelf::integrity {

std::vector<ReportPart> partsOf(const SourceFile& page) {
    static const Regex title(R"(^Part ([IVX]+)\b)");
    std::vector<ReportPart> parts;
    for (const markdown::Heading& heading : page.page().headings) {
        const auto match =
            heading.level == 1 && heading.text.starts_with("Part") ? title.first(heading.text) : std::nullopt;
        if (!match)
            continue;
        if (!parts.empty())
            parts.back().lines.last = heading.line - 1;
        parts.push_back({(*match)[1], {heading.line, INT_MAX}});
    }
    return parts;
}

} // namespace kshelf::integrity
