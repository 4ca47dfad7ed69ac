#include "core/base/finding.h"

namespace kshelf {

const char* severityName(Severity severity) {
    switch (severity) {
    case Severity::Error:
        return "error";
    case Severity::Warning:
        return "warning";
    case Severity::Note:
        break;
    }
    return "note";
}

std::string placeOf(const std::string& path, int line) {
    return line > 0 ? path + ':' + std::to_string(line) : path;
}

} // namespace kshelf
