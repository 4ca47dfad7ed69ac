// How a kernel goes through the open axes of its tensors, and which sizes its code takes for granted.
#pragma once

#include "core/ir/ir.h"

namespace kshelf {

/// All 0 for a fixed axis, and where the loads and stores do not make it clear.
struct Axis {
    int group = 0;          ///< The same for axes that the kernel goes through in step, which have one size.
    long long step = 0;     ///< The tile's extent along it.
    bool isTiled = false;   ///< The tile moves along it.
    bool takesTail = false; ///< Each load and store along it is narrowed to fit a tensor's size.
};

/// A size that the signature leaves open but the code does not. Meeting them all proves nothing: there may be more.
struct ShapeCondition {
    enum class Kind {
        AtMost,     ///< No load or store reaches further.
        Exactly,    ///< Likewise, and none is narrowed, so a smaller tensor is overrun.
        MultipleOf, ///< Every offset and every window is a multiple.
        AtLeast,    ///< With less, a matmul chain never reaches its `Final` phase.
    };

    Kind kind = Kind::AtMost;
    std::size_t parameter = 0;
    std::size_t axis = 0;
    long long size = 0;
    int line = 0;
    /// Of `Exactly`: a sum along the axis is scaled by the constant `size`, which its author may have meant.
    bool unlessMeant = false;

    bool holdsFor(long long extent) const;
};

struct Shapes {
    std::vector<std::vector<Axis>> axes;    ///< By parameter, then as its `shape`.
    std::vector<ShapeCondition> conditions; ///< By parameter and axis.
    bool handlesTails = false;              ///< A valid shape or a mask is set from a value that only a run decides.
};

/// Without `isComplete`, code that was not followed may do anything, so no axis is clear and there is no condition.
Shapes shapesOf(const ir::Function& function, bool isComplete);

} // namespace kshelf
