#pragma once

#include "core/anatomy/anatomy.h"
#include "tests/support/exporting.h"

namespace kshelf::test {

/// A file with one kernel `k(x, y)`. `body` is its lines without their indent, and `before` stands above it.
/// `T` is a type of 8 by 64 floats in UB, which takes 2048 bytes.
inline std::string tileKernel(const std::string& body, const std::string& before = {},
                              const std::string& options = {}) {
    std::string text =
        importLine + before + "\n@pl.jit(" + options +
        ")\ndef k(x: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32], y: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32]):\n"
        "    T = pl.TileType(shape=[8, 64], dtype=pl.DT_FP32)\n";
    for (const std::string_view line : splitLines(body))
        text.append("    ").append(line).append("\n");
    return text;
}

inline Anatomy anatomyOf(const std::string& text) {
    const Sample sample = sampleWith(text);
    return *sample.source->anatomyOf(*sample.kernels.at(0));
}

} // namespace kshelf::test
