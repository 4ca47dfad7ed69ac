#pragma once

#include "core/deliver/excerpt.h"

namespace kshelf {

struct LeftOut {
    LineRange lines;
    std::string what;
    std::string why;
};

/// Everything in the source that the excerpt does not take, in line order.
std::vector<LeftOut> leftOutOf(const SourceFile& source, const Kernel& kernel, const Closure& closure,
                               const Excerpt& excerpt);

} // namespace kshelf
