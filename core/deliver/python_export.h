// Takes a Python kernel out of its file, with what it needs of the modules beside that.
#pragma once

#include "core/deliver/extraction.h"
#include "core/select/sample.h"

namespace kshelf {

/// The modules of a shelf are read through its snapshot, and so never from outside it.
Result<Extraction> extractPythonKernel(const Sample& sample, const Kernel& kernel, const std::string& name);

} // namespace kshelf
