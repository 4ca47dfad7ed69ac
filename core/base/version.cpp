#include "core/base/version.h"

namespace kshelf {

const char* version() {
    return KSHELF_VERSION;
}

} // namespace kshelf
