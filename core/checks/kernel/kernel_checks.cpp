#include "core/checks/kernel/kernel_checks.h"

#include "core/base/work.h"
#include "core/checks/kernel/kernel_subject.h"

#include <set>

namespace kshelf {
namespace {

using namespace checks;
using Checks = std::vector<KernelCheck>;

Checks kernelChecks() {
    return {unknownOperation(), apiVersion(),      wrongArguments(), offsetRank(),    operandDtype(),
            operandShape(),     operandSpace(),    wrongSection(),   nestedVf(),      cppName(),
            tileOverflow(),     tileAlignment(),   tileOverlap(),    rowBytes(),      scaleAddress(),
            readBeforeWrite(),  unstoredResult(),  mrgsort2Order(),  mutexRange(),    unguardedTile(),
            keywordTile(),      waitWithoutSet(),  inertEventIds(),  mixBarrier(),    eventAcrossBarrier(),
            cubeVPipe(),        unphasedStore(),   phaseThenMove(),  castMaskWidth(), shortUnalign(),
            castTies(),         maskPerRegister(), neverRotates()};
}

Outcomes noOutcomes(const Checks& checks) {
    Outcomes outcomes;
    for (const KernelCheck& check : checks)
        outcomes.push_back({.rule = check.rule});
    return outcomes;
}

/// A helper is inlined wherever it is called, so one mistake in it may be found many times.
void dropRepeats(Findings& findings) {
    std::set<std::tuple<int, int, std::string>> seen;
    std::erase_if(findings, [&](const Finding& finding) {
        return !seen.emplace(finding.line, finding.column, finding.message).second;
    });
}

/// The kernels are of one file.
Outcomes examine(const Checks& checks, const std::string& path, const std::vector<const ir::Function*>& kernels,
                 const ir::Target* target) {
    Outcomes outcomes = noOutcomes(checks);
    for (const ir::Function* kernel : kernels) {
        const KernelSubject subject(path, *kernel, target);
        for (std::size_t index = 0; index < checks.size(); ++index)
            checks[index].run(subject, outcomes[index]);
    }
    for (Outcome& outcome : outcomes)
        dropRepeats(outcome.findings);
    return outcomes;
}

} // namespace

Rules kernelRules() {
    return rulesOf(kernelChecks());
}

Outcomes checkKernels(const std::vector<SourcePtr>& files, const ir::Target* target) {
    const Checks checks = kernelChecks();
    std::vector<Outcomes> byFile(files.size());
    forEachInParallel(files.size(), [&](std::size_t index) {
        std::vector<const ir::Function*> kernels;
        for (const auto& function : files[index]->functions()) {
            if (function)
                kernels.push_back(function.get());
        }
        if (!kernels.empty())
            byFile[index] = examine(checks, files[index]->path(), kernels, target);
    });
    Outcomes outcomes = noOutcomes(checks);
    for (const Outcomes& ofFile : byFile) {
        for (std::size_t index = 0; index < ofFile.size(); ++index)
            outcomes[index].merge(ofFile[index]);
    }
    return outcomes;
}

Findings kernelFindings(const std::string& path, const ir::Function& function, const ir::Target* target) {
    return findingsOf(examine(kernelChecks(), path, {&function}, target));
}

Findings kernelFindings(const SourceFile& file, const Kernel& kernel, const ir::Target* target) {
    const auto& function = file.functions().at(file.indexOf(kernel));
    return function ? kernelFindings(file.path(), *function, target) : Findings();
}

} // namespace kshelf
