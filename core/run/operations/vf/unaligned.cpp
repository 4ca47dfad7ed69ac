// Loads and stores at any address, and `vf.squeeze`, whose count such a store can take.
#include "core/run/operations/vf/buffer.h"
#include "core/run/operations/vf/families.h"

#include <map>

namespace kshelf::run::vf {
namespace {

/// The part of a block that an unaligned run carries from one instruction to the next.
struct Carried {
    std::array<long long, 2> blocks{-1, -1}; ///< Where a load may start.
    Register held{};                         ///< What a store has not yet written.
    int count = 0;
    long long end = 0; ///< The address after the held bytes.
};

/// By the number of the operation that declared the register, which is also what the kernel holds.
using AlignRegisters = std::map<long long, Carried>;

/// The special register AR.
struct Squeezed {
    long long total = 0;       ///< In bytes.
    std::optional<int> latest; ///< What the last squeeze added, until a store takes it.
    Origin origin = 0;
};

void declareAlignRegister(Step& step) {
    const auto number = static_cast<long long>(step.operationNumber());
    step.callState<AlignRegisters>()[number] = {};
    step.yield(Scalar::ofInteger(number));
}

Carried& carriedBy(Step& step, std::string_view parameter) {
    const long long number = step.integer(parameter);
    AlignRegisters& registers = step.callState<AlignRegisters>();
    if (!registers.contains(number))
        lacksOption(step, parameter, step.function().textOf(step.operation().find(parameter)->span));
    return registers[number];
}

/// A stride makes the pointer a cursor, whatever `post_update` says.
Pointer sourceOf(Step& step, Dtype dtype) {
    step.find("post_update");
    if (step.find("stride") == nullptr)
        return pointerOf(step, "src");
    return advance(step, "src", bytesOf(step, step.integer("stride"), widthOf(dtype)));
}

void loadAnywhere(Step& step) {
    Result result = newResult(step, step.tile("src").dtype);
    loadBytes(step, sourceOf(step, result->dtype), *result, 0, registerBytes);
    yieldResult(step, std::move(result));
}

void loadInRun(Step& step) {
    Result result = newResult(step, step.tile("src").dtype);
    const Pointer from = sourceOf(step, result->dtype);
    Carried& carried = carriedBy(step, "ureg");
    const long long block = from.address() / blockBytes;
    loadBytes(step, from, *result, 0, registerBytes);
    // The first bytes come from the align register, so they are junk unless that holds their block.
    if (const auto skipped = static_cast<int>(from.address() % blockBytes);
        skipped > 0 && block != carried.blocks[0] && block != carried.blocks[1])
        taint(*result, 0, blockBytes - skipped, step.undefinedHere());
    const long long stride = bytesOf(step, step.integer("stride", 0), widthOf(result->dtype));
    carried.blocks = {(from.address() + registerBytes) / blockBytes, (from.address() + stride) / blockBytes};
    yieldResult(step, std::move(result));
}

int lengthOf(Step& step, std::string_view parameter, Dtype dtype) {
    const long long count = step.integer(parameter, lanesOf(dtype));
    if (count < 0 || count > lanesOf(dtype))
        lacksOption(step, parameter, std::to_string(count));
    return static_cast<int>(count) * widthOf(dtype);
}

void storeAnywhere(Step& step) {
    const Register& source = dataOf(step, "src");
    const int length = lengthOf(step, "count", source.dtype);
    const Pointer to = advance(step, "dst", length);
    // The compiler moves the pointer on even without `post_update`, and the manual says that it does not.
    if (step.integer("post_update", 0) == 0 && to.at != pointerOf(step, "dst").at)
        step.lacks("post_update=False");
    storeBytes(step, to, source, 0, length);
}

/// Writes the held bytes, which end where `next` points.
void release(Step& step, Pointer next, Carried& carried) {
    if (carried.count > 0 && carried.end != next.address())
        step.lacks(step.function().textOf(step.operation().span));
    storeBytes(step, next + -carried.count, carried.held, 0, carried.count);
    carried.count = 0;
}

/// Writes up to the last boundary between blocks, and holds the rest.
void append(Step& step, Pointer to, const Register& source, int length) {
    Carried& carried = carriedBy(step, "align_reg");
    const long long end = to.address() + length;
    const int written = std::max(length - static_cast<int>(end & (blockBytes - 1)), 0);
    if (written > 0 || carried.end != to.address())
        release(step, to, carried);
    storeBytes(step, to, source, 0, written);
    for (int byte = written; byte < length; ++byte)
        copyLane(carried.held, carried.count++, source, byte, 1);
    carried.held.variable = source.variable;
    carried.end = end;
}

void storeInRun(Step& step) {
    const Register& source = step.vector("src");
    const bool moves = step.integer("post_update", 0) != 0;
    if (source.isMask) {
        const int width = widthOf(source.dtype) <= 2 ? 2 : 4;
        const int length = registerBytes / width / 8;
        return append(step, advance(step, "dst", length), packedBits(source, width), length);
    }
    if (step.find("stride") != nullptr) {
        if (!moves)
            step.lacks("post_update=False");
        const int length = lengthOf(step, "stride", source.dtype);
        return append(step, advance(step, "dst", length), source, length);
    }
    Squeezed& squeezed = step.coreState<Squeezed>();
    if (!squeezed.latest)
        step.lacks("stride=None");
    step.requireDefined(squeezed.origin);
    append(step, advance(step, "dst", 0) + (squeezed.total - *squeezed.latest), source, *squeezed.latest);
    squeezed.latest.reset();
}

void finishRun(Step& step) {
    Carried& carried = carriedBy(step, "align_reg");
    const bool moves = step.integer("post_update", 0) != 0;
    if (step.find("stride") == nullptr) {
        const Pointer start = pointerOf(step, "dst");
        return release(step, start + (carried.end - start.address()), carried);
    }
    const long long stride = bytesOf(step, step.integer("stride"), widthOf(step.tile("dst").dtype));
    release(step, moves ? advance(step, "dst", stride) : advance(step, "dst", 0) + stride, carried);
}

void squeezeLanes(Step& step) {
    const Register& source = dataOf(step, "src");
    const Register& mask = maskOf(step);
    Result result = newResult(step, source.dtype);
    const int width = widthOf(result->dtype);
    int count = 0;
    int certain = registerBytes / width;
    Origin origin = 0;
    for (int lane = 0; lane < registerBytes / width; ++lane) {
        origin = std::max(origin, maskOriginAt(mask, lane, width));
        if (origin != 0)
            certain = std::min(certain, count);
        if (isActive(mask, lane, width))
            copyLane(*result, count++, source, lane, width);
    }
    for (int lane = certain; lane < registerBytes / width; ++lane)
        taint(*result, lane, width, origin);
    // The compiler's default, which the example of `get_spr` relies on.
    if (step.option("gather_mode", "STORE_REG") == "STORE_REG") {
        Squeezed& squeezed = step.coreState<Squeezed>();
        squeezed.latest = count * width;
        squeezed.total += *squeezed.latest;
        squeezed.origin = std::max(squeezed.origin, origin);
    }
    yieldResult(step, std::move(result));
}

} // namespace

void addUnalignedMoves(Operations& operations) {
    operations["vf.load"] = loadAnywhere;
    operations["vf.store"] = storeAnywhere;
    operations["vf.load_unalign_init"] = declareAlignRegister;
    operations["vf.load_unalign_pre"] = [](Step& step) {
        carriedBy(step, "ureg").blocks = {pointerOf(step, "src").address() / blockBytes, -1};
    };
    operations["vf.load_unalign"] = loadInRun;
    operations["vf.unalign_reg_for_store"] = declareAlignRegister;
    operations["vf.store_unalign"] = storeInRun;
    operations["vf.squeeze_store_unalign"] = storeInRun;
    operations["vf.store_unalign_post"] = finishRun;
    operations["vf.squeeze_store_unalign_post"] = finishRun;
    operations["vf.squeeze"] = squeezeLanes;
    operations["vf.clear_spr"] = [](Step& step) { step.coreState<Squeezed>() = {}; };
    operations["get_spr"] = [](Step& step) {
        const Squeezed& squeezed = step.coreState<Squeezed>();
        step.yield(Scalar{.integer = squeezed.total, .isTyped = true, .origin = squeezed.origin});
    };
}

} // namespace kshelf::run::vf
