#pragma once

#include "core/deliver/export_write.h"

// Writing a scaffold over an earlier one without losing what the user wrote in it.
namespace kshelf::scaffold {

/// `text` with a last comment line that holds a hash of its generated part, by which an edit is noticed later.
std::string withGeneratedLine(const std::string& path, const std::string& text);

/// Revises writes of a scaffold's files, the kernel's first. Host code that was edited stays. A kernel's file that must
/// go although it was edited is first copied to `NAME.orig`, by one more write.
void keepEdits(std::vector<ExportWrite>& writes);

} // namespace kshelf::scaffold
