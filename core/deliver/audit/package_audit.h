#pragma once

#include "core/base/rule.h"
#include "core/kb/source_file.h"

namespace kshelf {

Rules packageRules();
/// The rules for Ascend C launch-verification packages, on their `.asc` files and `CMakeLists.txt`.
Outcomes auditPackageFiles(const std::vector<SourcePtr>& files);
bool isPackageFile(std::string_view path);

} // namespace kshelf
