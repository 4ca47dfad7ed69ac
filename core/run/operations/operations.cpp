#include "core/run/operations/operations.h"

namespace kshelf::run {

const Operations& modelledOperations() {
    static const Operations all = [] {
        Operations operations;
        addScalarOperations(operations);
        addDescriptorOperations(operations);
        addDebugOperations(operations);
        addTransfers(operations);
        addMatrixProducts(operations);
        addControlRegister(operations);
        addTileOperations(operations);
        addVectorOperations(operations);
        addSimtOperations(operations);
        return operations;
    }();
    return all;
}

} // namespace kshelf::run
