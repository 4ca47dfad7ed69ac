// What each operation of the API computes. Each family adds its own, under their names in the operation table.
#pragma once

#include "core/run/model/step.h"

#include <functional>
#include <map>

namespace kshelf::run {

using Perform = std::function<void(Step&)>;
using Operations = std::map<std::string, Perform, std::less<>>;

/// An operation that is not here is not modelled.
const Operations& modelledOperations();

/// What the scalar unit does when it issues a `reshape`: from then on, `out` starts where `src` does.
void reshapeTile(Step& step);

void addScalarOperations(Operations& operations);
void addDescriptorOperations(Operations& operations);
void addDebugOperations(Operations& operations);

void addTransfers(Operations& operations);
void addMatrixProducts(Operations& operations);
void addControlRegister(Operations& operations);

void addTileOperations(Operations& operations);

void addSimtOperations(Operations& operations);

void addVectorOperations(Operations& operations);

} // namespace kshelf::run
