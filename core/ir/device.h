// The parts of an Ascend core that a kernel names.
#pragma once

namespace kshelf::ir {

enum class Space { Gm, L1, L0A, L0B, L0C, Ub, Bias, Scaling, ScaleLeft, ScaleRight, Unknown };
/// "GM", "L0A", "UB", ...
const char* spaceName(Space space);

enum class Section { None, Cube, Vector };
const char* sectionName(Section section);

enum class Pipe { Mte1, Mte2, Mte3, Matrix, Vector, Fix, Scalar };
/// As `pl.PipeType` spells it.
const char* pipeName(Pipe pipe);

} // namespace kshelf::ir
