#pragma once

#include <string>
#include <vector>

namespace kshelf {

enum class Severity { Error, Warning, Note };

/// Something wrong with one file, which the rest of the work survives.
struct Finding {
    std::string rule;
    Severity severity = Severity::Error;
    std::string path;
    int line = 0; ///< 0 for the file as a whole.
    std::string message;
    int column = 0; ///< In characters; 0 for the line as a whole.
    std::string remedy;
};

using Findings = std::vector<Finding>;

const char* severityName(Severity severity);

/// "path:line", or the path alone for line 0.
std::string placeOf(const std::string& path, int line);

} // namespace kshelf
