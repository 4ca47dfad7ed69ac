#include "core/run/operations/transfer/transfers.h"

#include <fmt/core.h>

namespace kshelf::run {

void addTransfers(Operations& operations) {
    addTensorTransfers(operations);
    addMoves(operations);
    addElementAccess(operations);
}

void requireOneWidth(Step& step, Dtype to, Dtype from) {
    if (bitsOf(to) != bitsOf(from))
        step.lacks(fmt::format("{} -> {}", nameOf(from), nameOf(to)));
}

} // namespace kshelf::run
