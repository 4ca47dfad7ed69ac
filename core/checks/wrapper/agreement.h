// Where the tensors that a wrapper passes contradict its kernel's signature.
#pragma once

#include "core/checks/wrapper/rules.h"

namespace kshelf::audit {

struct Disagreement {
    Site site;
    std::string message;
};

/// Whether `jit` refuses a tensor of another dtype there. A pointer takes any, and torch lacks the packed dtypes.
bool hasCheckedDtype(const ir::Parameter& parameter);

std::optional<Disagreement> dtypeDisagreement(const TensorClaims& passed, const ir::Parameter& parameter);
std::optional<Disagreement> shapeDisagreement(const TensorClaims& passed, const ir::Parameter& parameter);

/// Arguments that stand in each other's places.
struct Misorder {
    std::vector<std::size_t> places; ///< Empty if there are none.
    bool isCertain = false;          ///< More than their names shows it.
};

Misorder misorderOf(const Subject& subject, const Launch& launch);

/// Reports what `find` gives for each argument, unless a wrong order explains it.
void reportDisagreements(const Subject& subject, Outcome& outcome,
                         std::optional<Disagreement> (*find)(const TensorClaims&, const ir::Parameter&));

} // namespace kshelf::audit
