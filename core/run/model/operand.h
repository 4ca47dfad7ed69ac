// What an expression of the IR stands for while a kernel runs.
#pragma once

#include "core/ir/device.h"
#include "core/run/model/array.h"

#include <array>
#include <memory>
#include <span>
#include <string>
#include <variant>

namespace kshelf::run {

struct Scalar {
    long long integer = 0; ///< Unless the dtype is a float.
    double real = 0;
    Dtype dtype = Dtype::Int64;
    bool isTyped = false; ///< A literal or a counter is not, and takes the dtype of what it meets.
    Origin origin = 0;

    static Scalar ofInteger(long long value) { return {.integer = value}; }
    static Scalar ofReal(double value) { return {.real = value, .dtype = Dtype::Fp32}; }

    double asReal() const;
    /// As a cast in C gives it.
    Scalar as(Dtype wanted) const;
};

/// A tile, a slice of one, or a pointer into one.
struct TileView {
    ir::Space space = ir::Space::Ub;
    Dtype dtype = Dtype::Fp32;
    long long address = 0; ///< Of the slot's first byte.
    long long bytes = 0;   ///< Of the slot.
    long long rows = 0;    ///< As declared. With `columns` and `layout`, it decides where an element lies.
    long long columns = 0;
    long long firstRow = 0; ///< Of a slice.
    long long firstColumn = 0;
    long long validRows = 0;
    long long validColumns = 0;
    long long offset = 0;    ///< In elements, from `tile + n` in a vector function.
    std::string_view layout; ///< "ND", "DN", "NZ", "ZN", "ZZ" or "NN". The space's default if the type names none.
    std::string_view pad;    ///< The member of `pl.TilePad`. Empty if the type names none.
    long long fractal = 0;   ///< 0 if the type names none.
    int compact = 0;
    int subblock = 0;     ///< In UB: which of the block's vector cores holds it.
    std::size_t tile = 0; ///< Its number in the function.
    std::size_t slot = 0;
    std::size_t window = 0; ///< Which of the core's valid shapes it follows.
};

/// A tensor, or a pointer, which has no shape.
struct TensorView {
    std::size_t parameter = 0; ///< Whose memory it views.
    Dtype dtype = Dtype::Fp32;
    long long address = 0; ///< In bytes, from the parameter's first.
    std::vector<long long> shape;
    std::vector<long long> strides; ///< In elements.
    std::string_view layout = "ND";
    bool hasOwnStrides = false; ///< The kernel gave them, so they need not be those of contiguous rows.
    /// From `set_stride`: a transfer's steps to the tile's next row and next column. Offsets still go by `strides`.
    std::optional<std::array<long long, 2>> steps;
};

/// A register of a vector function. A mask keeps each of its bits in a byte.
struct Register {
    static constexpr long long size = 256;

    alignas(16) std::array<std::uint8_t, size> data;
    std::array<Origin, size> origins;
    Dtype dtype;
    bool isMask;
    std::size_t variable; ///< The same for all the values that one variable of the kernel holds in turn.
};

/// A text, a dtype such as "DT_FP32", or a member of an enum such as "RoundMode.CAST_RINT".
struct Word {
    std::string_view text;
};

struct Group {
    std::size_t tile = 0;
};

struct Record;

/// `monostate` is `None`. What is large is shared, and never changed once made.
using Operand = std::variant<std::monostate, Scalar, Word, Group, TileView, std::shared_ptr<const TensorView>,
                             std::shared_ptr<const Register>, std::shared_ptr<const Record>>;

/// A list, or with `names` a struct.
struct Record {
    std::vector<Operand> items;
    std::vector<std::string> names;
};

Operand listOf(std::vector<Operand> items);
/// Of a list. Anything else is its own one item.
std::span<const Operand> itemsOf(const Operand& operand);

} // namespace kshelf::run
