#include "core/deliver/origin_kernel.h"

namespace kshelf {

const Kernel* kernelOf(const SourceFile& file, const Origin& origin) {
    if (!file.code())
        return nullptr;
    const Kernel* nearest = nullptr;
    for (const Kernel& kernel : file.code()->definitions) {
        if (kernel.name == origin.kernel &&
            (nearest == nullptr || std::abs(kernel.line - origin.line) < std::abs(nearest->line - origin.line)))
            nearest = &kernel;
    }
    return nearest;
}

} // namespace kshelf
