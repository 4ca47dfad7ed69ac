// What follows from a PyPTO-Pro kernel's IR: directions, kind, sync, axes and shape conditions.
#pragma once

#include "core/anatomy/shapes.h"
#include "core/base/text.h"
#include "core/ir/ir.h"

namespace kshelf {

enum class Direction { Unknown, In, Out, InOut };
const char* directionName(Direction direction);

/// By its sections. It decides what the core count of a launch counts.
enum class CoreKind { Unknown, Cube, Vector, Mixed };
const char* coreKindName(CoreKind kind);

struct ParameterUse {
    Direction direction = Direction::Unknown;
    bool isAccumulated = false; ///< The target of an atomic add, so its content at the launch counts.
};

struct Anatomy {
    /// Derives all the rest from the function.
    explicit Anatomy(std::shared_ptr<const ir::Function> lowered);

    std::shared_ptr<const ir::Function> function; ///< Never null.
    std::vector<ParameterUse> uses;               ///< One for each of the function's parameters.
    Shapes shapes;
    CoreKind kind = CoreKind::Unknown;
    Strings manualSync; ///< The calls it uses, sorted, once each.
    Strings operations; ///< Once each, with its sections: "matmul", "vf.add", "sum(dim=1)", "section_cube".
    Strings dtypes;     ///< Of its tensors and tiles, once each.
    /// No code was skipped and every operation is in the table, so what was not found is not there.
    bool isComplete = true;

    /// These two take an element of `function->parameters`, not a copy of one.
    const ParameterUse& useOf(const ir::Parameter& parameter) const;
    const std::vector<Axis>& axesOf(const ir::Parameter& parameter) const;
    /// It asks which core it is on.
    bool isMultiCore() const;
    /// It has tensors, and the signature gives every size.
    bool hasFixedShapes() const;
};

using AnatomyPtr = std::shared_ptr<const Anatomy>;

} // namespace kshelf
