// `vf.load_align` and `vf.store_align`, and the address registers that they take.
#include "core/run/operations/vf/buffer.h"
#include "core/run/operations/vf/families.h"

#include <algorithm>

namespace kshelf::run::vf {
namespace {

constexpr int blocks = registerBytes / blockBytes;
constexpr int maskBytes = registerBytes / 8;

/// An address register is a struct with one field, its offset in bytes.
void createAddressRegister(Step& step) {
    std::vector<const Operand*> terms = step.all("more");
    terms.insert(terms.begin(), &operandOf(step, "first"));
    if (terms.size() % 2 != 0 || terms.size() > 8)
        step.lacks(step.function().textOf(step.operation().span));
    const int width = widthOf(step.dtype("dtype").value_or(Dtype::Fp32));
    long long bytes = 0;
    for (std::size_t index = 0; index < terms.size(); index += 2)
        bytes += bytesOf(step, step.integerOf(*terms[index]), bytesOf(step, step.integerOf(*terms[index + 1]), width));
    step.yield(std::make_shared<const Record>(Record{{Scalar::ofInteger(bytes)}, {"bytes"}}));
}

const Record* recordIn(const Operand* operand) {
    const auto* const record = std::get_if<std::shared_ptr<const Record>>(operand);
    return record != nullptr ? record->get() : nullptr;
}

bool isAddressRegister(const Operand* operand) {
    return recordIn(operand) != nullptr && recordIn(operand)->names == std::vector<std::string>{"bytes"};
}

/// In bytes, of a count of the tile's elements, a `[row, column]` or an address register.
long long offsetOf(Step& step, const TileView& tile, const Operand* offset) {
    if (offset == nullptr)
        return 0;
    const Record* const record = recordIn(offset);
    if (isAddressRegister(offset))
        return bytesOf(step, step.integerOf(record->items[0]), 1);
    if (record == nullptr || record->items.size() != 2)
        return bytesOf(step, step.integerOf(*offset), widthOf(tile.dtype));
    const long long elements = bytesOf(step, step.integerOf(record->items[0]), tile.columns) +
                               bytesOf(step, step.integerOf(record->items[1]), 1);
    return elements * widthOf(tile.dtype);
}

/// With `post_update`, the offset is the step to the next place.
Pointer placeOf(Step& step, std::string_view parameter, const Operand* offset, bool isOfMask) {
    const Pointer start = pointerOf(step, parameter);
    const long long bytes = offsetOf(step, *start.tile, offset);
    const bool moves = step.integer("post_update", 0) != 0;
    if (isAddressRegister(offset))
        return start + bytes;
    // The manual counts the tile's elements. The compiler counts bytes for a mask, and halves for 64 bits.
    if (const int width = widthOf(start.tile->dtype); bytes != 0 && (isOfMask ? width != 1 : width == 8 && !moves))
        lacksDtype(step, start.tile->dtype);
    return moves ? advance(step, parameter, bytes) : start + bytes;
}

bool movesBlocks(Step& step) {
    if (step.option("data_copy_mode", "NORM") != "NORM")
        return true;
    step.find("block_stride");
    step.find("repeat_stride");
    return false;
}

/// Moves each block of the register in which the mask has any bit. Strides count blocks.
template <typename Move>
void moveBlocks(Step& step, std::string_view parameter, const Register& mask, std::array<const Operand*, 2> strides,
                Move move) {
    const auto strideOf = [&](const Operand* given, std::string_view name) {
        const long long stride = given != nullptr ? step.integerOf(*given) : step.integer(name, 0);
        if (stride < 0 || stride > 0x7fff)
            lacksOption(step, name, std::to_string(stride));
        return stride * blockBytes;
    };
    const long long between = strideOf(strides[0], "block_stride");
    const long long onwards = strideOf(strides[1], "repeat_stride");
    if (const std::string_view dist = step.option("dist", "NORM"); !dist.starts_with("NORM"))
        lacksOption(step, "dist", dist);
    const Pointer start =
        step.integer("post_update", 0) != 0 ? advance(step, parameter, onwards) : pointerOf(step, parameter);
    requireAligned(step, start, blockBytes);
    step.requireDefined(originOf(mask));
    for (int block = 0; block < blocks; ++block) {
        const int first = block * blockBytes;
        if (std::any_of(&mask.data[first], &mask.data[first] + blockBytes, std::identity()))
            move(start + block * between, first);
    }
}

/// A `LoadDist` or a `StoreDist`, such as "BRC_B16". One without a width takes that of the register.
struct Distribution {
    Distribution(Step& step, Dtype dtype, std::string_view otherwise) : name(step.option("dist", otherwise)) {
        const std::size_t suffix = name.find("_B");
        kind = name.substr(0, suffix);
        width = suffix == std::string_view::npos ? widthOf(dtype)
                : name.ends_with("8")            ? 1
                : name.ends_with("16")           ? 2
                                                 : 4;
    }

    std::string_view name;
    std::string_view kind;
    int width;
};

/// How a load spreads what it reads: each lane is repeated, and then followed by lanes of zeros.
struct Spread {
    int width = 1;
    int copies = 1;
    int zeros = 0;
};

Spread spreadOf(Step& step, const Distribution& dist) {
    const int width = std::min(dist.width, 4);
    if (dist.kind == "BRC")
        return {width, registerBytes / width};
    if (dist.kind == "BLK")
        return {blockBytes, blocks};
    if (dist.kind == "US")
        return {std::min(width, 2), 2};
    if (dist.kind == "UNPK")
        return {width, 1, 1};
    if (dist.kind == "UNPK4")
        return {1, 1, 3};
    if (dist.kind != "E2B")
        lacksOption(step, "dist", dist.name);
    return width == 2 ? Spread{2, blockBytes / 2} : Spread{4, blockBytes / 4};
}

void loadSpread(Step& step, Pointer from, Spread spread, Register& result) {
    const int period = spread.copies + spread.zeros;
    const int length = registerBytes / period;
    Register read{.variable = result.variable};
    requireAligned(step, from, std::min(length, blockBytes));
    loadBytes(step, from, read, 0, length);
    for (int lane = 0; lane < length / spread.width; ++lane) {
        for (int copy = 0; copy < spread.copies; ++copy)
            copyLane(result, lane * period + copy, read, lane, spread.width);
    }
}

/// Reads two registers' worth. The even lanes go to one, and the odd ones to the other if there is one.
void loadAlternate(Step& step, Pointer from, int width, Register& even, Register* odd) {
    const int pairs = registerBytes / width / 2;
    requireAligned(step, from, blockBytes);
    for (int half = 0; half < 2; ++half) {
        Register read{.variable = even.variable};
        loadBytes(step, from + (half == 0 ? 0 : registerBytes), read, 0, registerBytes);
        for (int pair = 0; pair < pairs; ++pair) {
            copyLane(even, half * pairs + pair, read, 2 * pair, width);
            if (odd != nullptr)
                copyLane(*odd, half * pairs + pair, read, 2 * pair + 1, width);
        }
    }
}

void loadMask(Step& step) {
    const Pointer from = placeOf(step, "src", step.find("offset"), true);
    const std::string_view dist = step.option("dist", "NORM");
    if (dist != "NORM" && dist != "US" && dist != "DS")
        lacksOption(step, "dist", dist);
    const int length = dist == "NORM" ? maskBytes : dist == "US" ? maskBytes / 2 : maskBytes * 2;
    Result mask = newResult(step, from.tile->dtype, true);
    Register read{.variable = mask->variable};
    requireAligned(step, from, std::min(length, blockBytes));
    loadBytes(step, from, read, 0, length);
    for (int bit = 0; bit < registerBytes; ++bit) {
        const int source = bit * length / maskBytes;
        mask->data[bit] = read.data[source / 8] >> (source % 8) & 1;
        mask->origins[bit] = read.origins[source / 8];
    }
    yieldResult(step, std::move(mask));
}

void loadAligned(Step& step) {
    if (const Register* const target = targetOf(step); target != nullptr && target->isMask)
        return loadMask(step);
    Result result = newResult(step, step.tile("src").dtype);
    if (movesBlocks(step)) {
        moveBlocks(step, "src", maskOf(step, "offset"), {},
                   [&](Pointer from, int first) { loadBytes(step, from, *result, first, blockBytes); });
        return yieldResult(step, std::move(result));
    }
    const Pointer from = placeOf(step, "src", step.find("offset"), false);
    const Distribution dist(step, result->dtype, step.targets().size() == 2 ? "DINTLV" : "NORM");
    if (dist.kind == "DINTLV") {
        Result odd = newResult(step, result->dtype, false, 1);
        loadAlternate(step, from, std::min(dist.width, 4), *result, odd.get());
        return yieldResults(step, std::move(result), std::move(odd));
    }
    if (dist.kind == "NORM") {
        requireAligned(step, from, blockBytes);
        loadBytes(step, from, *result, 0, registerBytes);
    } else if (dist.kind == "DS") {
        loadAlternate(step, from, std::min(dist.width, 2), *result, nullptr);
    } else {
        loadSpread(step, from, spreadOf(step, dist), *result);
    }
    yieldResult(step, std::move(result));
}

/// Stores the first `kept` bytes of each active lane, side by side.
void storeActive(Step& step, Pointer to, const Register& source, const Register& mask, int width, int kept) {
    requireAligned(step, to, blockBytes);
    if (kept == width && isFull(mask, width))
        return storeBytes(step, to, source, 0, registerBytes);
    Register packed{.variable = source.variable};
    const int lanes = registerBytes / width;
    int first = 0;
    for (int lane = 0; lane <= lanes; ++lane) {
        // Where the mask is undefined, so is what the memory then holds.
        if (lane < lanes && (isActive(mask, lane, width) || maskOriginAt(mask, lane, width) != 0)) {
            copyLane(packed, lane, source, lane * (width / kept), kept);
            taint(packed, lane, kept, maskOriginAt(mask, lane, width));
            continue;
        }
        storeBytes(step, to + static_cast<long long>(first) * kept, packed, first * kept, (lane - first) * kept);
        first = lane + 1;
    }
}

void storeInterleaved(Step& step, Pointer to, std::array<const Register*, 2> sources, const Register& mask, int width) {
    // The manual has this store masked, but a device was seen to write every lane.
    if (!isFull(mask, width))
        step.lacks("dist=INTLV, mask != ALL");
    requireAligned(step, to, blockBytes);
    const int lanes = registerBytes / width;
    for (int half = 0; half < 2; ++half) {
        Register woven{.variable = sources[0]->variable};
        for (int lane = 0; lane < lanes; ++lane)
            copyLane(woven, lane, *sources[lane % 2], (half * lanes + lane) / 2, width);
        storeBytes(step, to + (half == 0 ? 0 : registerBytes), woven, 0, registerBytes);
    }
}

void storeMask(Step& step, const Register& mask, const Operand* offset) {
    const std::string_view dist = step.option("dist", "NORM");
    if (dist != "NORM" && dist != "PACK")
        lacksOption(step, "dist", dist);
    const int spacing = dist == "PACK" ? 2 : 1;
    const Pointer to = placeOf(step, "dst", offset, true);
    if (offset != nullptr && !isAddressRegister(offset) && step.integer("post_update", 0) == 0)
        step.lacks("post_update=False");
    requireAligned(step, to, maskBytes / spacing);
    storeBytes(step, to, packedBits(mask, spacing), 0, maskBytes / spacing);
}

void storeAligned(Step& step) {
    const Register& source = step.vector("src");
    const std::vector<const Operand*> others = step.all("args");
    const auto other = [&](std::size_t index) { return index < others.size() ? others[index] : nullptr; };
    const auto registerAt = [&](std::size_t index, bool isMask) -> const Register& {
        const Register* const found = registerIn(other(index));
        if (found == nullptr || found->isMask != isMask)
            step.lacks(step.function().textOf(step.operation().span));
        return *found;
    };
    if (source.isMask)
        return storeMask(step, source, other(0));
    if (movesBlocks(step))
        return moveBlocks(step, "dst", registerAt(0, true), {other(1), other(2)},
                          [&](Pointer to, int first) { storeBytes(step, to, source, first, blockBytes); });
    const Distribution dist(step, source.dtype, "NORM");
    if (dist.kind == "INTLV" && others.size() == 2)
        return storeInterleaved(step, pointerOf(step, "dst"), {&source, &registerAt(0, false)}, registerAt(1, true),
                                std::min(dist.width, 4));
    // With an address register, the compiler drops `dist`.
    if (dist.kind != "NORM" && (dist.width == 8 || isAddressRegister(other(1))))
        lacksOption(step, "dist", dist.name);
    const Pointer to = placeOf(step, "dst", other(1), false);
    if (dist.kind == "FIRST_ELEMENT") {
        requireAligned(step, to, dist.width);
        return storeBytes(step, to, source, 0, dist.width);
    }
    const Register& mask = registerAt(0, true);
    if (dist.kind == "NORM")
        storeActive(step, to, source, mask, dist.width, dist.width);
    else if (dist.kind == "PACK")
        storeActive(step, to, source, mask, std::max(dist.width, 2), std::max(dist.width, 2) / 2);
    else if (dist.kind == "PACK4")
        storeActive(step, to, source, mask, 4, 1);
    else
        lacksOption(step, "dist", dist.name);
}

} // namespace

void addAlignedMoves(Operations& operations) {
    operations["vf.create_addr_reg"] = createAddressRegister;
    operations["vf.load_align"] = loadAligned;
    operations["vf.store_align"] = storeAligned;
}

} // namespace kshelf::run::vf
