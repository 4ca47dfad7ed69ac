// What an Ascend C kernel's code and its sample say about how to build and launch it.
#pragma once

#include "core/deliver/ascendc/program.h"

namespace kshelf::scaffold {

/// An NPU architecture, with the text that shows it. Both are empty if nothing does.
struct ArchSign {
    std::string arch;
    std::string text;
};

/// The architecture that exported code cannot do without. What an `#if` keeps to one architecture does not count.
ArchSign archNeededBy(std::string_view code);
/// The architecture that a `CMakeLists.txt` builds for unless it is told otherwise.
std::string archOfBuildFile(std::string_view text);

struct DynamicUb {
    std::string bytes; ///< A C++ expression of literals. Empty if it cannot be derived.
    Strings given;     ///< As the sample's launches write it.
};

/// The size of the dynamic UB in the sample's launches of a kernel, whose export is `code`.
DynamicUb dynamicUbOf(const Program& program, const Kernel& kernel, std::string_view code);

} // namespace kshelf::scaffold
