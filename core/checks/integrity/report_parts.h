#pragma once

#include "core/kb/source_file.h"

namespace kshelf::integrity {

/// What follows a `# Part <ROMAN>` heading, up to the next.
struct ReportPart {
    std::string numeral;
    LineRange lines;
};

std::vector<ReportPart> partsOf(const SourceFile& page);

} // namespace kshelf::integrity
