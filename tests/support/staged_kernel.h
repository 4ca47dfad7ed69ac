#pragma once

#include "tests/support/tiles.h"

namespace kshelf::test {

/// Two stages. The first runs a `vf` helper from `start` to `middle`, and the second adds `bias` to that.
inline std::string stagedKernel() {
    return tileKernel(R"(start = pl.make_tile(T, addr=0)
middle = pl.make_tile(T, addr=2048)
bias = pl.make_tile(T, addr=4096)
end = pl.make_tile(T, addr=6144)
with pl.section_vector():
    first(x, start, middle)
    second(x, y, end, middle, bias))",
                      R"(from pypto_pro.language import Vf as vf
@pl.vector_function
def grow(source, target):
    mask = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_FP32)
    total = vf.full(0.0, mask)
    for row in pl.range(0, 8):
        value = vf.load_align(source, row * 64)
        power = vf.exp(value, mask)
        total = vf.add(total, power, mask)
    vf.store_align(target, total, mask)
def first(x, start, middle):
    pl.load(start, x, [0, 0])
    grow(start, middle)
def second(x, y, end, middle, bias):
    pl.load(bias, x, [8, 0])
    pl.add(end, middle, bias)
    pl.store(y, end, [0, 0]))");
}

} // namespace kshelf::test
