#include "core/select/fit.h"

#include "core/run/session/session.h"

namespace kshelf {

const char* fitName(Fit fit) {
    constexpr std::array names{"fits", "caution", "fails", "unknown"};
    return names.at(static_cast<std::size_t>(fit));
}

} // namespace kshelf
