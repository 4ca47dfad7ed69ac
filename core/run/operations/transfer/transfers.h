// The parts of `addTransfers`.
#pragma once

#include "core/run/operations/operations.h"

namespace kshelf::run {

void addTensorTransfers(Operations& operations);
void addMoves(Operations& operations);
void addElementAccess(Operations& operations);

/// Halts unless the bytes of one dtype can be copied as the other.
void requireOneWidth(Step& step, Dtype to, Dtype from);

} // namespace kshelf::run
