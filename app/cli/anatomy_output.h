#pragma once

#include "core/base/finding.h"
#include "core/base/json.h"
#include "core/kernel/anatomy/platform.h"
#include "core/kernel/kernel_file.h"

#include <memory>

namespace kshelf::cli {

class Console;

/// One kernel as `show` was asked to see it.
struct ShownKernel {
    const Kernel* kernel = nullptr;
    std::shared_ptr<const Anatomy> anatomy; ///< With the values being tried. Null for other dialects.
    const Platform* platform = nullptr;     ///< Null if there is no anatomy.
    Findings findings;
};

void printAnatomy(const ShownKernel& shown, Console& console);
/// Adds the anatomy's fields to a kernel's JSON.
void addAnatomyJson(const ShownKernel& shown, Json& kernel);
/// Adds a port's fields to its parameter's JSON.
void addPortJson(const Port& port, Json& parameter);

} // namespace kshelf::cli
