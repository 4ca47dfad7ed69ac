// How a vector function reaches UB: its pointers, and the order of its loads and stores.
#pragma once

#include "core/run/operations/vf/lanes.h"

namespace kshelf::run::vf {

struct Pointer {
    const TileView* tile = nullptr;
    long long at = 0; ///< In bytes, from the slot's first.

    Pointer operator+(long long bytes) const { return {tile, at + bytes}; }
    long long address() const { return tile->address + at; }
};

/// `count * unit`. Halts if that is so large that it could overflow, and so lies far outside any memory.
long long bytesOf(Step& step, long long count, long long unit);
/// The tile, with what the kernel added to it.
Pointer pointerOf(Step& step, std::string_view parameter);
/// With `post_update`, all uses of one pointer in a call share a cursor. Gives it, and then moves it on.
Pointer advance(Step& step, std::string_view parameter, long long bytes);
void requireAligned(Step& step, Pointer pointer, int alignment);

/// Fills `length` bytes of `to`, from byte `first` on. If they cross the tile's end, those past it are undefined.
void loadBytes(Step& step, Pointer from, Register& to, int first, int length);

enum class Store { Plain, Scatter };
void storeBytes(Step& step, Pointer to, const Register& from, int first, int length, Store kind = Store::Plain);

void memoryBarrier(Step& step);

} // namespace kshelf::run::vf
