#include "core/run/operations/simt/families.h"

namespace kshelf::run {

Perform& simt::entryOf(Operations& operations, std::string_view name) {
    return operations[std::string("simt.").append(name)];
}

void addSimtOperations(Operations& operations) {
    for (const auto add : {simt::addRealFunctions, simt::addIntegerFunctions, simt::addConversions,
                           simt::addThreadPlaces, simt::addAtomics, simt::addWarpOperations})
        add(operations);
}

} // namespace kshelf::run
