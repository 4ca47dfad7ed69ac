#include "core/base/error.h"

#include "core/base/finding.h"

namespace kshelf {

std::string Error::message() const {
    return path.empty() ? cause : placeOf(path, line) + ": " + cause;
}

} // namespace kshelf
