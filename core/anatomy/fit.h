// Whether a concrete shape meets a kernel's signature and its shape conditions.
#pragma once

#include "core/anatomy/anatomy.h"

namespace kshelf {

struct Fit {
    /// Each is worse than the one before.
    enum class Verdict {
        Fits,    ///< Nothing known speaks against it.
        Unknown, ///< It breaks nothing, but how the kernel goes through some open axis is not known.
        Caution, ///< It breaks only a condition that the author may have meant.
        Fails,
    };

    Verdict verdict = Verdict::Unknown;
    std::string reason; ///< Empty if it fits.
};

/// `shape` is that of one parameter. The conditions of axes that go in step with its own count too.
Fit fitOf(const Anatomy& anatomy, std::size_t parameter, const std::vector<long long>& shape);

} // namespace kshelf
