// What a record really covers, one row for each kernel. The Evidence tab, `show` and the report present these rows.
#pragma once

#include "core/evidence/evidence.h"

namespace kshelf {

struct CoverageRow {
    struct Fact {
        std::string label; ///< "Record", "Tested with", "Tests".
        Strings lines;     ///< Plain text. Never empty.
    };

    const KernelEvidence* evidence = nullptr;
    std::string verdict; ///< "Covered" or "Not covered".
    std::vector<Fact> facts;
    Strings cautions; ///< It has no test, the record gives no accuracy result, no tested shape has a tail.

    bool isCovered() const { return evidence->state == State::Validated; }
};

/// In source order. The rows point into `evidence`.
std::vector<CoverageRow> coverageRows(const Evidence& evidence);

} // namespace kshelf
