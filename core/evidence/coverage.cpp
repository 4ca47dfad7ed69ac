#include "core/evidence/coverage.h"

#include "core/base/phrase.h"

namespace kshelf {

std::vector<CoverageRow> coverageRows(const Evidence& evidence) {
    std::vector<CoverageRow> rows;
    for (const KernelEvidence& kernel : evidence.kernels) {
        CoverageRow& row = rows.emplace_back(CoverageRow{&kernel});
        row.verdict = row.isCovered() ? phrase("Covered") : phrase("Not covered");
        row.facts.push_back(
            {phrase("Record"), kernel.words.empty() ? Strings{phrase("Says nothing of this kernel.")} : kernel.words});
        if (row.isCovered() && !kernel.hasAccuracyResult)
            row.cautions.push_back(phrase("The record gives no accuracy result."));
    }
    return rows;
}

} // namespace kshelf
