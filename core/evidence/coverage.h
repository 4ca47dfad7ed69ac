// What a record really covers, one row for each kernel. The Evidence tab, `show` and the report present these rows.
#pragma once

#include "core/evidence/evidence.h"
#include "core/ir/host/tested_launches.h"

namespace kshelf {

/// A test of the sample's own file, as it bears on one kernel.
struct KernelTest {
    std::string name;
    int line = 0;
    bool canFail = false;
    std::vector<ir::TestedLaunch> launches; ///< Empty if none could be followed.
};

struct CoverageRow {
    struct Fact {
        std::string label; ///< "Record", "Tests", "Tested with".
        Strings lines;     ///< Plain text. Never empty.
    };

    const KernelEvidence* evidence = nullptr;
    std::string verdict; ///< "Covered" or "Not covered".
    std::vector<KernelTest> tests;
    std::vector<Fact> facts;
    Strings cautions; ///< It has no test, the record gives no accuracy result, no tested shape has a tail.

    bool isCovered() const { return evidence->state == State::Validated; }
};

/// In source order. The rows point into `evidence`. It evaluates the file's tests, so no state depends on it.
std::vector<CoverageRow> coverageRows(const Evidence& evidence);

} // namespace kshelf
