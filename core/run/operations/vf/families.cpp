#include "core/run/operations/vf/families.h"

#include "core/run/operations/vf/buffer.h"

namespace kshelf::run {

void addVectorOperations(Operations& operations) {
    for (const auto add :
         {vf::addMasks, vf::addArithmetic, vf::addComparisons, vf::addLogic, vf::addReductions, vf::addConversions,
          vf::addFills, vf::addRearrangements, vf::addAlignedMoves, vf::addUnalignedMoves, vf::addIndexedMoves})
        add(operations);
    operations["vf.mem_bar"] = vf::memoryBarrier;
}

} // namespace kshelf::run
