#include "core/run/operations/tile/families.h"

namespace kshelf::run {

void addTileOperations(Operations& operations) {
    tile::addElementwise(operations);
    tile::addComparisons(operations);
    tile::addConversions(operations);
    tile::addReductions(operations);
    tile::addBroadcasts(operations);
    tile::addFills(operations);
    tile::addRearrangements(operations);
    tile::addSorts(operations);
}

} // namespace kshelf::run
