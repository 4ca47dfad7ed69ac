// The families of tile operations.
#pragma once

#include "core/run/operations/operations.h"

namespace kshelf::run::tile {

void addElementwise(Operations& operations);
void addComparisons(Operations& operations);
void addConversions(Operations& operations);
void addReductions(Operations& operations);
void addBroadcasts(Operations& operations);
void addFills(Operations& operations);
void addRearrangements(Operations& operations);
void addSorts(Operations& operations);

} // namespace kshelf::run::tile
