// The families of SIMT operations.
#pragma once

#include "core/run/operations/operations.h"

namespace kshelf::run::simt {

/// `name` lacks the "simt.".
Perform& entryOf(Operations& operations, std::string_view name);

void addRealFunctions(Operations& operations);
/// After the real ones, since some names stand for both.
void addIntegerFunctions(Operations& operations);
void addConversions(Operations& operations);
void addThreadPlaces(Operations& operations);
void addAtomics(Operations& operations);
void addWarpOperations(Operations& operations);

} // namespace kshelf::run::simt
