// The gaps of a scaffold that are not filled in yet.
#pragma once

#include "core/base/rule.h"
#include "core/kb/source_file.h"

namespace kshelf {

Rule openTodoRule();
/// In Python and Ascend C files that could be parsed. Other files are passed over.
Outcome findOpenTodos(const std::vector<SourcePtr>& files);

} // namespace kshelf
