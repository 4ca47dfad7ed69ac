// What a user asks to have changed in a kernel.
#pragma once

#include "core/base/result.h"
#include "core/base/text.h"

#include <map>

namespace kshelf {

struct Adaptation {
    using Pairs = std::map<std::string, std::string, std::less<>>;

    Pairs values; ///< By the name of a constant or of a factory's parameter.
    Pairs dtypes; ///< The new dtype, by the old one. Both are known names, such as "fp32".
    /// Vector tiles keep their dtype, and convert what they load from or store to a retyped tensor.
    bool casts = false;
    bool repacks = false;

    bool isEmpty() const { return values.empty() && dtypes.empty() && !repacks; }
    bool operator==(const Adaptation&) const = default;
};

/// From the values of `--set` and of `--retype`.
Result<Adaptation> parseAdaptation(const Strings& assignments, const Strings& retypes, bool casts, bool repacks);

/// "--set ROWS=32 --retype fp32=fp16 --repack".
std::string flagsOf(const Adaptation& adaptation);

} // namespace kshelf
