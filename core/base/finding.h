#pragma once

#include "core/base/lines.h"

#include <optional>
#include <string>
#include <vector>

namespace kshelf {

enum class Severity { Error, Warning, Note };

/// Another place that explains a finding, such as the other end of a race.
struct RelatedPlace {
    std::string path;
    Range range;
    std::string message;
};

struct TextEdit {
    Range range;
    std::string text;
};

/// Edits to the finding's own file that mend it.
struct Fix {
    std::string title;
    std::vector<TextEdit> edits;
};

/// Something wrong with one file, which the rest of the work survives.
struct Finding {
    std::string rule;
    Severity severity = Severity::Error;
    std::string path;
    int line = 0; ///< 0 for the file as a whole.
    std::string message;
    int column = 0; ///< In characters; 0 for the line as a whole.
    std::string remedy;
    Position end; ///< Just past what is at fault. Line 0 if only the start is known.
    std::vector<RelatedPlace> related;
    std::optional<Fix> fix;
};

using Findings = std::vector<Finding>;

const char* severityName(Severity severity);

/// "path:line", or the path alone for line 0.
std::string placeOf(const std::string& path, int line);

} // namespace kshelf
