// The families of `vf` operations.
#pragma once

#include "core/run/operations/operations.h"

namespace kshelf::run::vf {

void addMasks(Operations& operations);
void addArithmetic(Operations& operations);
void addComparisons(Operations& operations);
void addLogic(Operations& operations);
void addReductions(Operations& operations);
void addConversions(Operations& operations);
void addFills(Operations& operations);
void addRearrangements(Operations& operations);
void addAlignedMoves(Operations& operations);
void addUnalignedMoves(Operations& operations);
void addIndexedMoves(Operations& operations);

} // namespace kshelf::run::vf
