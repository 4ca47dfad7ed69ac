// Making masks: from a pattern, a count, a register's bits or the core's vector mask.
#include "core/run/operations/vf/families.h"
#include "core/run/operations/vf/lanes.h"

#include <algorithm>
#include <charconv>

namespace kshelf::run::vf {
namespace {

/// The register that `set_vec_mask` writes. Tile operations set their own, and never read it.
struct VectorMask {
    std::array<std::uint64_t, 2> halves{~0ULL, ~0ULL}; ///< The low one first.
    bool isCount = false;
};

void yieldEvery(Step& step, Dtype dtype, int width, long long count, int period = 1) {
    Result mask = newResult(step, dtype, true);
    mask->dtype = dtype;
    const long long end = std::min<long long>(count * width, registerBytes);
    for (int bit = 0; bit < end; bit += width * period)
        mask->data[bit] = 1;
    yieldResult(step, std::move(mask));
}

void createMask(Step& step) {
    const Dtype dtype = step.dtype("dtype").value_or(Dtype::Fp32);
    const std::string_view pattern = step.option("pattern", "ALL");
    const int width = widthOf(dtype);
    const int lanes = lanesOf(dtype);
    // For 64 bits the compiler makes a 16-bit mask, which is what the manual describes only if it is all or none.
    if (pattern == "ALL" || pattern == "ALLF")
        return yieldEvery(step, dtype, width == 8 ? 2 : width, pattern == "ALL" ? registerBytes : 0);
    if (width == 8)
        lacksDtype(step, dtype);
    if (pattern == "H" || pattern == "Q")
        return yieldEvery(step, dtype, width, lanes / (pattern == "H" ? 2 : 4));
    if (pattern == "M3" || pattern == "M4")
        return yieldEvery(step, dtype, width, lanes, pattern == "M3" ? 3 : 4);
    int count = 0;
    if (pattern.starts_with("VL"))
        std::from_chars(pattern.data() + 2, pattern.data() + pattern.size(), count);
    if (count < 1 || count > lanes)
        lacksOption(step, "pattern", pattern);
    yieldEvery(step, dtype, width, count);
}

void updateMask(Step& step) {
    const Dtype dtype = step.dtype("dtype").value_or(Dtype::Fp32);
    // For these the compiler makes a 32-bit mask, against the manual.
    if (bitsOf(dtype) == 64 || (bitsOf(dtype) < 16 && dtype != Dtype::Int8 && dtype != Dtype::Uint8))
        lacksDtype(step, dtype);
    // The count is taken as unsigned, so a negative one turns every lane on.
    yieldEvery(step, dtype, widthOf(dtype), static_cast<std::uint32_t>(step.integer("scalar")));
}

void maskFromRegister(Step& step) {
    const Register& source = dataOf(step, "src");
    const int width = widthOf(source.dtype);
    if (width != 2 && width != 4)
        lacksDtype(step, source.dtype);
    const long long part = step.integer("offset", 0);
    if (part < 0 || part >= 8LL * width)
        lacksOption(step, "offset", std::to_string(part));
    Result mask = newResult(step, source.dtype, true);
    for (int bit = 0; bit < registerBytes; ++bit) {
        const long long from = (part * registerBytes + bit) / width;
        mask->data[bit] = source.data[from / 8] >> (from % 8) & 1;
        mask->origins[bit] = source.origins[from / 8];
    }
    yieldResult(step, std::move(mask));
}

void maskFromCore(Step& step) {
    const VectorMask& state = step.coreState<VectorMask>();
    if (state.isCount)
        step.lacks("set_mask_count()");
    const Dtype dtype = step.option("width", "B32") == "B16" ? Dtype::Uint16 : Dtype::Uint32;
    Result mask = newResult(step, dtype, true);
    const int width = widthOf(dtype);
    for (int bit = 0; bit < registerBytes; ++bit)
        mask->data[bit] = state.halves[bit / width / 64] >> (bit / width % 64) & 1;
    yieldResult(step, std::move(mask));
}

} // namespace

void addMasks(Operations& operations) {
    operations["vf.create_mask"] = createMask;
    operations["vf.update_mask"] = updateMask;
    operations["vf.mask_gen_with_reg_tensor"] = maskFromRegister;
    operations["vf.get_mask_spr"] = maskFromCore;
    operations["set_vec_mask"] = [](Step& step) {
        step.coreState<VectorMask>().halves = {static_cast<std::uint64_t>(step.integer("mask_low")),
                                               static_cast<std::uint64_t>(step.integer("mask_high"))};
    };
    operations["reset_mask"] = [](Step& step) { step.coreState<VectorMask>().halves = VectorMask().halves; };
    operations["set_mask_count"] = [](Step& step) { step.coreState<VectorMask>().isCount = true; };
    operations["set_mask_norm"] = [](Step& step) { step.coreState<VectorMask>().isCount = false; };
}

} // namespace kshelf::run::vf
