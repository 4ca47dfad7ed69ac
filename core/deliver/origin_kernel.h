#pragma once

#include "core/deliver/origin_line.h"
#include "core/kb/source_file.h"

namespace kshelf {

/// The kernel of today's sample that an export came from: of several of that name, the nearest to where it was.
/// Null if there is none.
const Kernel* kernelOf(const SourceFile& file, const Origin& origin);

} // namespace kshelf
